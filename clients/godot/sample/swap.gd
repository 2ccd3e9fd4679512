# The game only says what exists and what an action does. The rest comes from the server's minds.
extends Node2D

const CELL = 64
const HOUSE = [
	"......######",
	"......#....#",
	"...........#",
	"......#....#",
	"......######",
]


func _ready():
	$Bridge.set_level(HOUSE)


func _physics_process(_delta):
	if not $fire.burning:
		$Bridge.close()


func _draw():
	for y in range(HOUSE.size()):
		for x in range(HOUSE[y].length()):
			var colour = Color("#55504b") if HOUSE[y][x] == "#" else Color("#e9e4d8")
			draw_rect(Rect2(x * CELL, y * CELL, CELL, CELL), colour)


func _on_said(speech):
	print(speech.text)


func _on_closed(_code, reason):
	print(reason if $fire.burning else "The fire is out after %.1f s." % $Bridge.time)
	get_tree().quit(1 if $fire.burning else 0)
