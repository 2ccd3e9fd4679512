# Values as the protocol has them. Godot's own JSON writer rounds numbers, and spoils some text.

const DEEPEST = 27  # The protocol's limit, less the frame round a value.


# It takes only null, booleans, numbers, text, arrays, and dictionaries with text keys.
func encode(value):
	if value is String:
		return _quote(value)
	if value is float:
		return "null" if is_nan(value) or is_inf(value) else ("%.12f" % value).rstrip("0") + "0"
	var parts = ""
	if value is Array:
		for item in value:
			parts += "," + encode(item)
		return "[" + parts.trim_prefix(",") + "]"
	if value is Dictionary:
		for key in value:
			parts += "," + _quote(key) + ":" + encode(value[key])
		return "{" + parts.trim_prefix(",") + "}"
	return "null" if value == null else str(value).to_lower()


# In Godot 3, == on dictionaries asks whether they are one object, and on unlike types is an error.
func same(a, b):
	if typeof(a) != typeof(b):
		return false
	return encode(a) == encode(b) if a is Array or a is Dictionary else a == b


# JSON has one type of number, so the id 3 comes back as 3.0.
func ident(id):
	return int(id) if id is float else id


func _quote(text):
	text = text.replace("\\", "\\\\").replace('"', '\\"')
	if text.strip_escapes().length() < text.length():
		for code in range(1, 32):
			text = text.replace(char(code), "\\u%04x" % code)
	return '"' + text + '"'
