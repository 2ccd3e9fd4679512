# NOT RUN IN GODOT 4: only its syntax has been checked, by gdtoolkit.
# All that the shared scripts need of Godot 4, and that Godot 3 calls otherwise.

const BUFFER = 16 * 1024 * 1024  # Bytes. It holds all the parts of a frame.

var _certificate = ""
var _peer = null


func _init(certificate):
	_certificate = certificate


static func tile_side(tile_map):
	return tile_map.tile_set.tile_size.x


func now():
	return Time.get_ticks_msec() / 1000.0


func parse(text):
	return JSON.parse_string(text)


func utf8(text):
	return text.to_utf8_buffer()


func cut(bytes, start, stop):
	return bytes.slice(start, stop)


func strikes(viewer, ends, ignored, mask):
	var own: Array[RID] = []
	own.assign(ignored)
	if viewer is Node2D:
		var flat = PhysicsRayQueryParameters2D.create(ends[0], ends[1], mask, own)
		return not viewer.get_world_2d().direct_space_state.intersect_ray(flat).is_empty()
	var ray = PhysicsRayQueryParameters3D.create(ends[0], ends[1], mask, own)
	return not viewer.get_world_3d().direct_space_state.intersect_ray(ray).is_empty()


# Gives "", or why no attempt can ever succeed.
func dial(url):
	if not (url.begins_with("ws://") or url.begins_with("wss://")):
		return "the server's address must start with ws:// or wss://, unlike " + url
	var options = null
	if _certificate != "":
		var authority = X509Certificate.new()
		if authority.load(_certificate) != OK:
			return "the certificate %s cannot be read" % _certificate
		options = TLSOptions.client(authority)
	_peer = WebSocketPeer.new()
	_peer.inbound_buffer_size = BUFFER
	_peer.outbound_buffer_size = BUFFER
	_peer.connect_to_url(url, options)
	return ""


func hang_up():
	if _peer:
		_peer.close(-1)
		_peer = null


func is_up():
	return _peer.get_ready_state() == WebSocketPeer.STATE_OPEN


func is_down():
	return _peer.get_ready_state() == WebSocketPeer.STATE_CLOSED


# The messages that have come.
func poll():
	var inbox = []
	_peer.poll()
	while _peer.get_available_packet_count() > 0:
		inbox.append(_peer.get_packet())
	return inbox


func send(bytes):
	if is_up():
		_peer.send(bytes)
