# One session, over as many connections as it takes. It gives each answer once.

const Values = preload("values.gd")

const MAX_SIZE = 262144  # Bytes in one message.
const FIRST_PATIENCE = 15.0  # Seconds.
const LEAST_PAUSE = 0.05  # Seconds between attempts to connect, doubling to the next.
const MOST_PAUSE = 2.0

var welcome = null
var is_open = false  # Whether the present connection has been welcomed.
var is_over = false
var code = ""  # Why it is over. It is "bye" if nothing went wrong.
var reason = ""

var _values = Values.new()
var _port
var _url
var _hello
var _dialled = false
var _greeted = false
var _latest = null
var _taken = 0
var _joined = null
var _heard = 0.0  # Seconds on the wall clock, as are the next two.
var _redial_at = 0.0
var _give_up_at = 0.0
var _pause = LEAST_PAUSE


func _init(port, url, hello):
	_port = port
	_url = url
	_hello = hello
	_hello["session"] = Marshalls.raw_to_base64(Crypto.new().generate_random_bytes(18))
	_hello["max_size"] = MAX_SIZE
	_give_up_at = port.now() + FIRST_PATIENCE


func send(step):
	_latest = step
	if is_open:
		_write(step)


# The answer to the latest step, if it has just come.
func poll():
	var answer = null
	if not (_dialled or is_over) and _port.now() >= _redial_at:
		_dial()
	if not _dialled:
		return null
	for message in _port.poll():
		_heard = _port.now()
		var frame = _read(message)
		if frame != null and not is_over and _take(frame):
			answer = frame
	if is_over:
		return answer
	if _port.is_up() and not _greeted:
		_greeted = true
		_hello["resume"] = welcome != null
		_write(_hello)
	if _port.is_down():
		_lose("the connection closed")
	elif _port.now() - _heard > 3 * (welcome.heartbeat if welcome else 5.0):
		_lose("the server is silent")
	return answer


# It waits a moment for the server's own bye, since a socket that closes at once may lose this one.
func leave():
	var until = _port.now() + 1.0
	if is_open:
		_write({"type": "bye"})
	while is_open and _port.now() < until:
		OS.delay_usec(500)
		poll()
	end("bye", "the game has left")


func end(why, words):
	if not is_over:
		is_over = true
		code = why
		reason = words
		_hang_up()


func _dial():
	_dialled = true
	_greeted = false
	_joined = null
	_heard = _port.now()
	var trouble = _port.dial(_url)
	if trouble != "":
		end("unreachable", trouble)


func _hang_up():
	_port.hang_up()
	_dialled = false
	is_open = false


func _lose(why):
	if is_open:
		_give_up_at = _port.now() + welcome.patience
	_hang_up()
	if _port.now() < _give_up_at:
		_redial_at = _port.now() + _pause
		_pause = min(2 * _pause, MOST_PAUSE)
	elif welcome:
		end("lost", "lost the server at %s: %s" % [_url, why])
	else:
		end("unreachable", "no Pineal server that is trusted answers at %s" % _url)


# True for an answer that is new.
func _take(frame):
	match frame.type:
		"welcome":
			welcome = frame
			is_open = true
			_pause = LEAST_PAUSE
			if _latest != null:
				_write(_latest)
		"ping":
			_write({"type": "pong"})
		"error":
			end(frame.code, frame.reason)
		"bye":
			end("bye", "the session has ended")
		"stepped":
			if frame.seq > _taken:
				_taken = frame.seq
				return true
	return false


# Null while a frame's parts are still coming.
func _read(message):
	var frame = _port.parse(message.get_string_from_utf8())
	if not (frame is Dictionary and frame.has("type")):
		end("malformed", "%s sent a frame that cannot be read" % _url)
		return null
	if frame.type != "part":
		return frame
	var bytes = Marshalls.base64_to_raw(frame.data)
	_joined = bytes if _joined == null else _joined + bytes
	if not frame.last:
		return null
	bytes = _joined
	_joined = null
	return _read(bytes)


func _write(frame):
	var bytes = _port.utf8(_values.encode(frame))
	if not is_open or bytes.size() <= welcome.max_size:
		_port.send(bytes)
		return
	var room = int((welcome.max_size - 64) / 4) * 3
	for at in range(0, bytes.size(), room):
		var stop = int(min(at + room, bytes.size()))
		var data = Marshalls.raw_to_base64(_port.cut(bytes, at, stop))
		_write({"type": "part", "data": data, "last": stop == bytes.size()})
