# Makes its parent an entity. The parent's variables are the properties of the same names.
class_name PinealEntity
extends "res://addons/pineal/entity.gd"

export var kind: String = ""  # Its class in the contract.
export var id: String = ""  # By default, the parent's name.
export var mind: String = ""  # One of the server's, if it is an agent.
export var knows: Array = []  # The ids or classes on which it is briefed.
export var params: Dictionary = {}
export var aliases: Dictionary = {}  # Where a property has another name, as in {"hp": "stats:hp"}.


func _terms():
	return {
		"kind": kind, "id": id, "mind": mind, "knows": knows, "params": params, "aliases": aliases
	}
