extends Node2D

var burning = true


func _draw():
	draw_circle(Vector2.ZERO, 24, Color("#d9480f") if burning else Color("#8a8a8a"))
