# All that the shared scripts need of Godot 3, and that Godot 4 calls otherwise.

# By default a message of over 64 KB silently kills the link. This holds all the parts of a frame.
const BUFFER_KB = 16384

var _certificate = ""
var _client = null
var _inbox = []


func _init(certificate):
	_certificate = certificate


static func tile_side(tile_map):
	return tile_map.cell_size.x


func now():
	return OS.get_ticks_msec() / 1000.0


func parse(text):
	return JSON.parse(text).result


func utf8(text):
	return text.to_utf8()


func cut(bytes, start, stop):
	return bytes.subarray(start, stop - 1)


func strikes(viewer, ends, ignored, mask):
	var world = viewer.get_world_2d() if viewer is Node2D else viewer.get_world()
	return not world.direct_space_state.intersect_ray(ends[0], ends[1], ignored, mask).empty()


# Gives "", or why no attempt can ever succeed.
func dial(url):
	if not (url.begins_with("ws://") or url.begins_with("wss://")):
		return "the server's address must start with ws:// or wss://, unlike " + url
	_client = WebSocketClient.new()
	_client.set_buffers(BUFFER_KB, 1024, BUFFER_KB, 1024)
	_client.connect("data_received", self, "_on_data")
	if _certificate != "":
		var authority = X509Certificate.new()
		if authority.load(_certificate) != OK:
			return "the certificate %s cannot be read" % _certificate
		_client.trusted_ssl_certificate = authority
	_client.connect_to_url(url)
	return ""


func hang_up():
	if _client:
		_client.disconnect_from_host()
		_client = null


func is_up():
	return _client.get_connection_status() == WebSocketClient.CONNECTION_CONNECTED


func is_down():
	return _client.get_connection_status() == WebSocketClient.CONNECTION_DISCONNECTED


# The messages that have come.
func poll():
	_inbox = []
	_client.poll()
	return _inbox


func send(bytes):
	if is_up():
		_client.get_peer(1).put_packet(bytes)


func _on_data():
	_inbox.append(_client.get_peer(1).get_packet())
