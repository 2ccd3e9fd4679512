extends Node2D

var open = false


func _draw():
	draw_rect(Rect2(-32, -32, 64, 10) if open else Rect2(-10, -32, 20, 64), Color("#9a6530"))
