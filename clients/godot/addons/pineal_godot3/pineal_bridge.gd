# Joins the scene to a Pineal server. A scene has one.
class_name PinealBridge
extends "res://addons/pineal/bridge.gd"

const Port = preload("port.gd")

export var url: String = ""  # By default PINEAL_URL, or ws://127.0.0.1:7463/.
export var token: String = ""  # By default PINEAL_TOKEN.
# The authority to trust for wss://, if not Godot's own.
export(String, FILE, "*.crt") var certificate: String = ""
export var unit: float = 1.0  # Of Godot's units to one of the contract's.
export var actions: Array = []  # The names of those that the game carries out.
export var automatic: bool = true  # Whether it steps the world in each physics frame.
# The physics layers that stop sight. With none, the level's walls do.
export(int, LAYERS_2D_PHYSICS) var sight_mask: int = 0
export var eye_height: float = 1.0  # In 3D, how far above the nodes' origins sight runs.


func _init():
	pause_mode = Node.PAUSE_MODE_PROCESS  # A paused game must still answer pings.


func _terms():
	return {
		"port": Port,
		"url": url,
		"token": token,
		"certificate": certificate,
		"unit": unit,
		"actions": actions,
		"automatic": automatic,
		"sight_mask": sight_mask,
		"eye_height": eye_height,
	}
