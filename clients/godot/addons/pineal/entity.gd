# What PinealEntity is in both versions of Godot.
extends Node


func _enter_tree():
	add_to_group("pineal_entities")


func get_id():
	var id = _terms().id
	return id if id != "" else str(get_parent().name)


# The exported settings, whose syntax differs between the versions.
func _terms():
	return {}
