# What PinealBridge is in both versions of Godot. An agent is given as its node or its id.
extends "stepper.gd"

const Order = preload("order.gd")

var _ordered = 0


# `rows` is the level drawn as text, and `cell` the side of a cell in the contract's units.
func set_level(rows, cell = 1.0, legend = {}):
	_due["level"] = {"rows": _plain(rows), "scale": cell, "legend": _plain(legend)}


# Each used cell is a wall. The map stands at the origin, and `cells` is the level's least size.
func set_walls(tile_map, cells = Vector2.ZERO):
	var used = tile_map.get_used_rect()
	if used.position.x < 0 or used.position.y < 0:
		push_error("Pineal: the level starts at the cell (0, 0), but the map is used at %s" % used)
		return
	var rows = []
	for _row in range(int(max(used.end.y, cells.y))):
		rows.append(".".repeat(int(max(used.end.x, cells.x))))
	for wall in tile_map.get_used_cells():
		var row = rows[int(wall.y)]
		rows[int(wall.y)] = row.substr(0, int(wall.x)) + "#" + row.substr(int(wall.x) + 1)
	var side = _terms().port.tile_side(tile_map) * tile_map.global_scale.x
	set_level(rows, side / _terms().unit)


# An event, such as a shot.
func emit(kind, values = {}):
	_due.events.append({"class": kind, "values": _plain(values)})


# It is asked when `sight_mask` is not 0. A game may override it.
func is_clear(viewer, target):
	var space = _mirror.space
	if not (space.is_placed(viewer) and space.is_placed(target)):
		return true
	var own = []
	for node in [viewer, target]:
		if node.has_method("get_rid"):
			own.append(node.get_rid())
	var lift = Vector2.ZERO if space.is_flat(viewer) else Vector3.UP * _terms().eye_height
	var ends = [space.place_of(viewer) + lift, space.place_of(target) + lift]
	return not _port.strikes(viewer, ends, own, _terms().sight_mask)


# With `automatic` off: one agent perceives, decides and acts. It blocks until the server answers.
func turn(agent, seconds = 1.0):
	if is_open and not _is_busy:
		_hear(true)
		_due["turn"] = _name_of(agent)
		_due.dt = seconds
		_send()
		_hear(true)


# Each of the rest gives an order, which has the signal `ended`.
func request(agent, action, args = []):
	return _give("request", agent, {"action": action, "args": args})


func say(agent, content, to = null, channel = "voice"):
	var listeners = to if to == null or to is Array else [to]
	return _give("say", agent, {"content": content, "to": listeners, "channel": channel})


func adopt(agent, goal, args = [], priority = null):
	return _give("adopt", agent, {"goal": goal, "args": args, "priority": priority})


func interrupt(agent, seconds = 0.0):
	return _give("interrupt", agent, {"seconds": seconds})


func suspend(agent):
	return _give("suspend", agent, {})


func resume(agent):
	return _give("resume", agent, {})


func view(agent):
	return _give("view", agent, {})


# With a goal, it says why that is not pursued.
func why(agent, goal = null):
	return _give("why", agent, {"goal": goal})


func save_state():
	return _give("save", null, {})


func load_state(data):
	return _give("load", null, {"data": data})


func _plain(value):
	_mirror.space.unit = _terms().unit
	return _mirror.plain(value)


# A node that is no entity gets a name that the server will refuse, and explain.
func _name_of(agent):
	var id = _plain(agent)
	return str(agent) if id == null else id


func _give(type, agent, fields):
	var order = Order.new()
	if _link and _link.is_over:
		var result = {"state": "refused", "code": "closed", "reason": _link.reason, "value": null}
		order.call_deferred("_end", result)
		return order
	_ordered += 1
	fields = _plain(fields)
	fields["type"] = type
	fields["id"] = _ordered
	if not type in ["save", "load"]:
		fields["agent"] = _name_of(agent)
	_orders[_ordered] = order
	_due.orders.append(fields)
	return order
