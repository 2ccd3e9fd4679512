# Places and headings, between Godot's units and the contract's.
# In 3D the ground is x and z, and the third coordinate is the height.

var unit = 1.0


func is_flat(node):
	return node is Node2D


func is_placed(node):
	return node is Node2D or "global_transform" in node


func place_of(node):
	return node.global_transform.origin


func to_point(vector):
	if vector is Vector3:
		return [vector.x / unit, vector.z / unit, vector.y / unit]
	return [vector.x / unit, vector.y / unit]


# In the space of that node. A point with no height keeps the node's own.
func to_vector(point, node):
	if is_flat(node) or not is_placed(node):
		return Vector2(point[0], point[1]) * unit
	var height = point[2] * unit if point.size() > 2 else place_of(node).y
	return Vector3(point[0] * unit, height, point[1] * unit)


func move(node, point):
	var placed = node.global_transform
	placed.origin = to_vector(point, node)
	node.global_transform = placed


# Degrees, where 0 is right and 90 is down. The front is +x in 2D, and -z in 3D.
func facing_of(node):
	if is_flat(node):
		return node.global_rotation * 180 / PI
	var ahead = -node.global_transform.basis.z
	return atan2(ahead.z, ahead.x) * 180 / PI


func turn(node, degrees):
	if is_flat(node):
		node.global_rotation = degrees * PI / 180
	else:
		node.global_rotate(Vector3.UP, (facing_of(node) - degrees) * PI / 180)
