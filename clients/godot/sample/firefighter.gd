extends Node2D

export var role = ""
export var held = ""  # The contract calls it tool, which is a keyword here.


func do_chop(action):
	action.args.door.open = true
	action.args.door.update()
	action.succeed()


func do_spray(action):
	action.args.fire.burning = false
	action.args.fire.update()
	action.succeed()


func do_swap(action):
	var mine = held
	held = action.args.mate.held
	action.args.mate.held = mine
	update()
	action.args.mate.update()
	action.succeed()


func _draw():
	draw_circle(Vector2.ZERO, 20, Color("#2b8a3e") if role == "opener" else Color("#1864ab"))
	draw_rect(Rect2(12, -22, 10, 44), Color("#868e96") if held == "axe" else Color("#4dabf7"))
