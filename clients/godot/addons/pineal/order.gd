# Something that the game has asked of the world. It ends once, in a later frame.

signal ended

var state = ""  # At the end: succeeded, refused, failed, cancelled or expired.
var code = ""
var reason = ""
var value = null
var is_over = false

var _is_called_off = false


# Calls off a request, a speech or a goal, which may still succeed first.
func cancel():
	_is_called_off = true


func _end(result):
	state = result.state
	code = result.code
	reason = result.reason
	value = result.value
	is_over = true
	emit_signal("ended")
