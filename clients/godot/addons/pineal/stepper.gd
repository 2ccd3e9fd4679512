# The half of PinealBridge that keeps the scene and the server in step.
extends Node

signal opened
signal closed(code, reason)
signal action_started(action)
signal said(speech)
signal problem(reason)

const Action = preload("action.gd")
const Link = preload("link.gd")
const Mirror = preload("mirror.gd")

var time = 0.0  # The world's clock, as of the latest answer.
var is_open = false

var _mirror = Mirror.new()
var _port = null
var _link = null
var _parameters = {}  # Of each action.
var _running = {}  # Actions, by id.
var _orders = {}
var _due = {"dt": 0.0, "events": [], "orders": []}  # What the next step will carry.
var _seq = 0
var _is_owed = false  # An answer.
var _is_busy = false
var _is_leaving = false


func _physics_process(delta):
	if _link == null:
		_connect()
	_hear(false)
	if is_open and _terms().automatic and not get_tree().paused:
		_due.dt += delta
		if not _is_owed:
			_send()
			_hear(_link.welcome.lockstep)
	if _is_leaving:
		close()


func _exit_tree():
	if _link:
		_link.leave()
		_finish()
		_link = null  # If it comes back to the tree, it begins a new session.


# Sends the last changes and endings, and says goodbye.
func close():
	_is_leaving = true
	if _is_busy or _link == null or _link.is_over:
		return
	if is_open:
		_hear(true)
		_send()
		_hear(true)
	_link.leave()
	_finish()


# The exported settings, whose syntax differs between the versions.
func _terms():
	return {}


func _connect():
	var terms = _terms()
	var url = _setting(terms.url, "PINEAL_URL", "ws://127.0.0.1:7463/")
	var hello = {"type": "hello", "version": 1, "role": "engine", "name": "Godot", "speech": true}
	hello["token"] = _setting(terms.token, "PINEAL_TOKEN", "")
	hello["actions"] = _mirror.plain(terms.actions)
	_port = terms.port.new(terms.certificate)
	_link = Link.new(_port, url, hello)
	_mirror = Mirror.new()
	_mirror.space.unit = terms.unit
	_seq = 0
	_is_owed = false
	_is_leaving = false
	if hello.token == "":
		_link.end("token", "the server needs a token: give the bridge one, or set PINEAL_TOKEN")
	elif terms.unit <= 0:
		_link.end("settings", "the bridge's unit must be above 0")


func _setting(given, variable, otherwise):
	if given == "":
		given = OS.get_environment(variable)
	return otherwise if given == "" else given


# To wait is to block until the latest step has been answered.
func _hear(wait):
	while _port != null:
		var answer = _link.poll()
		if _link.welcome and not is_open and not _link.is_over:
			_open(_link.welcome.contract)
		if answer:
			_take(answer)
		if _link.is_over:
			_finish()
		elif wait and _is_owed:
			OS.delay_usec(100)
		else:
			break


func _open(contract):
	_mirror.learn(contract)
	for action in contract.actions:
		_parameters[action.name] = action.parameters
	_parameters["goto"] = [{"name": "place", "type": "point"}]
	is_open = true
	emit_signal("opened")


func _send():
	if not is_open:
		return
	var step = _due
	_due = {"dt": 0.0, "events": [], "orders": []}
	_seq += 1
	step["type"] = "step"
	step["seq"] = _seq
	for part in ["removed", "added", "changed", "endings"]:
		step[part] = []
	_mirror.read(get_tree().get_nodes_in_group("pineal_entities"), step)
	if _terms().sight_mask != 0:
		step["sight"] = _mirror.look(self)
	for id in _running.keys():
		if _running[id].is_over:
			var ending = _mirror.plain(_running[id]._ending)
			ending["id"] = id
			step.endings.append(ending)
			_running.erase(id)
	for id in _orders:
		if _orders[id]._is_called_off:
			_orders[id]._is_called_off = false
			step.orders.append({"type": "cancel", "id": "cancel", "target": id})
	_is_owed = true
	_link.send(step)


func _take(answer):
	_is_owed = false
	_is_busy = true
	time = answer.time
	for change in answer.changed:
		_mirror.write(change.id, change["values"])
	for id in answer.cancelled:
		var action = _running.get(int(id))
		if _running.erase(int(id)):
			action._cancel()
	for started in answer.actions:
		_start(started)
	for speech in answer.said:
		speech["body"] = _mirror.body_of(speech.agent)
		emit_signal("said", speech)
	for result in answer.results:
		if result.id is float and _orders.has(int(result.id)):
			var order = _orders[int(result.id)]
			_orders.erase(int(result.id))
			order._end(result)
	for each in answer.problems:
		_mirror.problems.append(each.reason)
	while _mirror.problems.size() > 0:
		push_warning("Pineal: " + _mirror.problems[0])
		emit_signal("problem", _mirror.problems.pop_front())
	_is_busy = false


func _start(started):
	var action = Action.new()
	_running[int(started.id)] = action
	action.name = started.action
	action.body = _mirror.body_of(started.agent)
	action.args = started.args
	if action.body == null:
		action.fail("its body has left the game", "removed")
		return
	for parameter in _parameters[action.name]:
		var given = action.args[parameter.name]
		action.args[parameter.name] = _mirror.native(given, parameter.type, action.body)
		if given != null and action.args[parameter.name] == null:
			action.fail("%s is gone" % given, "missing")
			return
	if action.name == "goto":
		action.args["within"] *= _mirror.space.unit
	if action.body.has_method("do_" + action.name):
		action.body.call("do_" + action.name, action)
	elif get_signal_connection_list("action_started").size() > 0:
		emit_signal("action_started", action)
	else:
		var reason = "%s has no method do_%s" % [action.body.get_path(), action.name]
		_mirror.problems.append(reason)
		action.fail(reason, "crashed")


func _finish():
	if _port == null:
		return
	_port = null
	is_open = false
	var actions = _running.values()
	var orders = _orders.values()
	_running = {}
	_orders = {}
	_due.orders.clear()
	for action in actions:
		action._cancel()
	for order in orders:
		order._end({"state": "cancelled", "code": "closed", "reason": _link.reason, "value": null})
	if _link.code != "bye":
		push_error("Pineal: " + _link.reason)
	emit_signal("closed", _link.code, _link.reason)
