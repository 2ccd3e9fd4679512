# Something for a body to do. It lasts until `succeed` or `fail` is called, or it is cancelled.

signal cancelled

var name = ""
var body = null  # The node that acts. In a joint action, it is the proposer.
var args = {}  # By the parameters' names. An entity is its node, and a point is in Godot's units.
var is_over = false

var _ending = null


func succeed(value = null):
	_end({"ok": true, "value": value})


func fail(reason, code = "failed"):
	_end({"ok": false, "reason": str(reason), "code": str(code)})


func _cancel():
	if not is_over:
		is_over = true
		emit_signal("cancelled")


func _end(ending):
	if not is_over:
		is_over = true
		_ending = ending
