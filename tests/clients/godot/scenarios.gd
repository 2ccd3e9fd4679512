# Plays the scenario that SCENARIO names in the yard, and prints [name, value] for each note.
extends SceneTree

const Values = preload("res://addons/pineal/values.gd")

var bridge = PinealBridge.new()
var ann
var bob
var thing = GDScript.new()


func _initialize():
	var flat = OS.get_environment("SPACE") != "3d"
	var variables = 'var title = ""\nvar count = 0\nvar label = ""\nvar open = false\nvar stats = {}'
	thing.source_code = "extends %s\n%s" % ["Node2D" if flat else "Spatial", variables]
	thing.reload()
	bridge.unit = 10
	bridge.actions = ["work"]
	bridge.certificate = OS.get_environment("CERTIFICATE")
	bridge.connect("action_started", self, "on_action")
	bridge.connect("closed", self, "on_closed")
	bridge.connect("problem", self, "on_problem")
	bridge.connect("said", self, "on_said")
	root.add_child(bridge)
	ann = add("ann", "Worker", 1.5, 1.5)
	bob = add("bob", "Worker", 2.5, 2.5, "hand")
	yield(call("play_" + OS.get_environment("SCENARIO")), "completed")
	bridge.close()


func note(name, value):
	print(Values.new().encode([name, value]))


func add(id, kind, x, y, mind = ""):
	var body = thing.new()
	var entity = PinealEntity.new()
	body.name = id
	body.stats = {"kg": 1.5}
	body.transform.origin = Vector2(x, y) * 10 if body is Node2D else Vector3(x, 0, y) * 10
	entity.kind = kind
	entity.mind = mind
	entity.params = {"prefix": "heard "}
	entity.aliases = {"name": "title", "load": "count", "weight": "stats:kg"}
	body.add_child(entity)
	root.add_child(body)
	return body


func ended(name, order):
	yield(order, "ended")
	note(name, [order.state, order.code, order.value])
	return order.value


func frames(count):
	for _frame in range(count):
		yield(self, "physics_frame")


func on_closed(code, _reason):
	note("closed", code)
	quit()


func on_problem(reason):
	note("problem", reason)


func on_said(speech):
	note("said", [speech.body == ann, speech.content])


func on_action(action):
	if action.name == "goto":
		while not action.is_over:
			var place = action.body.transform.origin.move_toward(action.args.place, 10)
			action.body.transform.origin = place
			note("x", place.x)
			if place.distance_to(action.args.place) <= action.args.within:
				action.succeed()
			yield(self, "physics_frame")
		return
	note("work", action.args.how)
	if action.args.how == "jam":
		action.fail("it has jammed", "jammed")
	elif action.args.how == "for ever":
		yield(action, "cancelled")
		note("stopped", true)
	elif action.args.how == "slowly":
		yield(frames(3), "completed")
		action.succeed([bob, Vector2(10, 5), INF, 1.0 / 3])
	else:
		action.succeed()


func play_count():
	yield(ended("count", bridge.adopt(bob, "count", [60])), "completed")


func play_large():
	for number in range(300):
		add("crate %d" % number, "Crate", number % 10, number / 30.0)
	var long = add("long", "Crate", 2, 2)
	long.label = 'é🔥"\\\t'.repeat(40000) + char(1) + char(11)
	yield(ended("view", bridge.view(ann)), "completed")
	yield(ended("read", bridge.adopt(bob, "read_out", [long])), "completed")


func play_actions():
	for how in ["jam", "slowly"]:
		yield(ended(how, bridge.request(ann, "work", [how])), "completed")
	var order = bridge.request(ann, "work", ["for ever"])
	yield(frames(5), "completed")
	order.cancel()
	yield(ended("for ever", order), "completed")


func play_orders():
	var box = add("box", "Crate", 3, 3)
	add("ghost", "Ghost", 0, 0)
	add("odd", "Crate", 0, 0).get_child(0).aliases = {}
	yield(ended("say", bridge.say(ann, "Zoë 火", bob)), "completed")
	yield(ended("unseal", bridge.request(ann, "unseal", [box])), "completed")
	note("open", box.open)
	bridge.emit("Bang", {"pos": ann.transform.origin, "what": "a shot"})
	yield(ended("walk", bridge.request(ann, "goto", [[3.5, 1.5]])), "completed")
	note("place", str(ann.transform.origin))
	yield(ended("suspend", bridge.suspend("bob")), "completed")
	var counting = bridge.adopt(bob, "count", [2])
	yield(ended("why not", bridge.why(bob, "count")), "completed")
	var saved = yield(ended("save", bridge.save_state()), "completed")
	bridge.resume(bob)
	yield(ended("count", counting), "completed")
	note("time", bridge.time)
	yield(ended("load", bridge.load_state(saved)), "completed")
	note("time", bridge.time)
	box.free()
	yield(ended("view", bridge.view(ann)), "completed")
	yield(ended("stranger", bridge.view(root)), "completed")
	paused = true
	var before = bridge.time
	yield(frames(5), "completed")
	note("paused", bridge.time - before)


func play_turns():
	bridge.automatic = false
	bridge.adopt(bob, "count", [9])
	yield(bridge, "opened")
	for _turn in range(3):
		bridge.turn(bob)


func play_tiles():
	var map = TileMap.new()
	map.cell_size = Vector2(10, 10)
	for y in range(3):
		map.set_cell(4, y, 0)
	root.add_child(map)
	bridge.set_walls(map, Vector2(10, 4))
	add("beyond", "Crate", 7.5, 1.5)
	yield(ended("view", bridge.view(ann)), "completed")
	yield(ended("walk", bridge.request(ann, "goto", [Vector2(65, 15)])), "completed")
	yield(ended("view", bridge.view(ann)), "completed")


func play_own():
	bridge.actions.append("goto")
	bridge.sight_mask = 2
	bridge.set_level(["....#.....", "....#.....", "....#.....", ".........."])
	add("beyond", "Crate", 7.5, 1.5)
	add("veiled", "Crate", 1.5, 3.5)
	var veil = StaticBody2D.new() if ann is Node2D else StaticBody.new()
	var shape = CircleShape2D.new() if ann is Node2D else SphereShape.new()
	shape.radius = 3
	veil.shape_owner_add_shape(veil.create_shape_owner(veil), shape)
	veil.collision_layer = 2
	veil.transform.origin = Vector2(15, 25) if ann is Node2D else Vector3(15, 1, 25)
	root.add_child(veil)
	yield(frames(3), "completed")
	yield(ended("view", bridge.view(ann)), "completed")
	yield(ended("walk", bridge.request(ann, "goto", [[6.5, 1.5]])), "completed")
