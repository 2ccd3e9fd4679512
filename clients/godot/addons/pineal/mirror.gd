# The scene's entities, and what the server has been told of them.

const Space = preload("space.gd")
const Values = preload("values.gd")

var space = Space.new()
var problems = []

var _values = Values.new()
var _classes = {}
var _records = {}  # By id.
var _ids = {}  # By the instance id of a body.
var _refused = {}  # The instance ids of entity nodes that could not be added.


class Record:
	var id
	var entity
	var body
	var kind
	var paths = {}  # Where the body keeps each property. It is "" for its own place and heading.
	var types = {}
	var sent = {}
	var clear = null


func learn(contract):
	for kind in contract.classes:
		_classes[kind.name] = kind


func body_of(id):
	var record = _records.get(_values.ident(id))
	return record.body if record and is_instance_valid(record.body) else null


# As a frame can hold it. A node becomes its id, and a vector a point.
func plain(value, depth = 0):
	var result = value
	if depth > Values.DEEPEST:
		problems.append("a value is nested over %d deep, and is cut off there" % Values.DEEPEST)
		result = null
	elif typeof(value) == TYPE_OBJECT:
		result = _id_of(value) if is_instance_valid(value) else null
	elif value is Vector2 or value is Vector3:
		result = space.to_point(value)
	elif value is Dictionary:
		result = {}
		for key in value:
			result[str(key)] = plain(value[key], depth + 1)
	elif typeof(value) >= TYPE_ARRAY:  # The packed arrays follow it.
		result = []
		for item in value:
			result.append(plain(item, depth + 1))
	elif not (value == null or value is bool or value is int or value is float):
		result = str(value)
	return result


# From a frame, as the game would have it.
func native(value, type, body):
	if value == null:
		return null
	if type == "point":
		return space.to_vector(value, body)
	if type == "entity":
		return body_of(value)
	return int(value) if type == "int" else value


# Fills in a step's `removed`, `added` and `changed`.
func read(entities, step):
	var present = {}
	for entity in entities:
		present[entity.get_instance_id()] = entity
	for id in _records.keys():
		var entity = _records[id].entity
		if not (is_instance_valid(entity) and present.erase(entity.get_instance_id())):
			_forget(id)
			step.removed.append(id)
	var arrivals = []
	for key in present:
		if not _refused.has(key):
			arrivals.append(_add(present[key]))
	for record in arrivals:  # Afterwards, so that one may refer to another.
		if record:
			var terms = record.entity._terms()
			var added = {"id": record.id, "class": terms.kind, "values": _changes(record)}
			added["knows"] = plain(terms.knows)
			added["params"] = plain(terms.params)
			added["mind"] = terms.mind if terms.mind != "" else null
			step.added.append(added)
	for record in _records.values():
		var values = _changes(record)
		if values.size() > 0:
			step.changed.append({"id": record.id, "values": values})


# Takes what the world has set. Where the game has changed a value meanwhile, the game's stands.
func write(id, values):
	var record = _records.get(_values.ident(id))
	if body_of(id) == null or not record.body.is_inside_tree():
		return
	for name in values:
		if record.paths.has(name) and _values.same(_fetch(record, name), record.sent[name]):
			_put(record, name, values[name])
			# Read back, or a rounded copy of an old position would go to the server as news.
			record.sent[name] = _fetch(record, name)


# The entries of `sight` that have changed. `judge` has the method `is_clear`.
func look(judge):
	var entries = []
	var placed = []
	for record in _records.values():
		if record.sent.get("pos") != null:
			placed.append([record, Vector2(record.sent.pos[0], record.sent.pos[1])])
	for viewer in placed:
		var reach = INF if viewer[0].kind.sight == null else viewer[0].kind.sight
		var clear = []
		for other in placed if reach > 0 else []:
			if other[0] != viewer[0] and viewer[1].distance_to(other[1]) <= reach:
				if judge.is_clear(viewer[0].body, other[0].body):
					clear.append(other[0].id)
		if reach > 0 and not _values.same(clear, viewer[0].clear):
			viewer[0].clear = clear
			entries.append({"id": viewer[0].id, "clear": clear})
	return entries


func _id_of(node):
	if _ids.has(node.get_instance_id()):
		return _ids[node.get_instance_id()]
	for child in node.get_children() if node is Node else []:  # It may be on its way in.
		if child.is_in_group("pineal_entities"):
			return child.get_id()
	return null


func _add(entity):
	var terms = entity._terms()
	var record = Record.new()
	record.id = entity.get_id()
	record.entity = entity
	record.body = entity.get_parent()
	record.kind = _classes.get(terms.kind)
	var trouble = ""
	if record.kind == null:
		trouble = "the contract has no class '%s', but only %s" % [terms.kind, _classes.keys()]
	elif _records.has(record.id):
		trouble = "another entity has the id '%s'" % record.id
	else:
		trouble = _fit(record, terms.aliases)
	if trouble != "":
		_refused[entity.get_instance_id()] = true
		problems.append("%s was not added, since %s" % [record.body.get_path(), trouble])
		return null
	_records[record.id] = record
	_ids[record.body.get_instance_id()] = record.id
	return record


func _fit(record, aliases):
	for property in record.kind.properties:
		var name = property.name
		var path = aliases.get(name, name)
		if not property.stored:
			continue
		record.types[name] = property.type
		if path.split(":")[0] in record.body:
			record.paths[name] = path
		elif (name == "pos" or name == "facing") and space.is_placed(record.body):
			record.paths[name] = ""
		elif not name in ["pos", "inside", "holds"]:  # The server says if it needs one of these.
			return "it has no '%s'; give it that variable, or an entry in aliases" % path
	return ""


func _forget(id):
	_records.erase(id)
	for key in _ids.keys():
		if _ids[key] == id:
			_ids.erase(key)


func _changes(record):
	var values = {}
	for name in record.paths:
		var value = _fetch(record, name)
		if not (record.sent.has(name) and _values.same(value, record.sent[name])):
			values[name] = value
			record.sent[name] = value
	return values


func _fetch(record, name):
	if record.paths[name] != "":
		return plain(record.body.get_indexed(record.paths[name]))
	return plain(space.place_of(record.body)) if name == "pos" else space.facing_of(record.body)


func _put(record, name, value):
	var body = record.body
	if record.paths[name] != "":
		body.set_indexed(record.paths[name], native(value, record.types[name], body))
	elif value != null and name == "pos":
		space.move(body, value)
	elif value != null:
		space.turn(body, value)
