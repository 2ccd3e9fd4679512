"""Holds the peers' sockets, in a process of its own. Only batches that are well formed and in turn reach the game."""

import asyncio
import contextlib
import os
import socket
import ssl
import time
from urllib.parse import urlsplit

import msgspec
from aiohttp import WebSocketError, WSCloseCode, WSMsgType, web

from pineal.hosts.process import launch
from pineal.hosts.process.wire import HEADER
from pineal.hosts.remote.door import framed, is_loopback
from pineal.protocol.wire import notes
from pineal.protocol.wire.switchboard import Hang, Send, Switchboard
from pineal.protocol.wire.terms import MOST_SIZE, WireError

_MOST_UNSENT = 16  # Frames. A peer that reads has at most a welcome, a batch or two and some pings on their way.
_FAREWELL = 1.0  # Seconds for a last frame to get out.
_GRACE = 0.25  # Seconds between that and the close. Some engines drop whatever arrives together with a close.
_DECODER = msgspec.msgpack.Decoder(notes.ToGateway)


def main() -> None:
    serve(launch.connect())
    os._exit(0)


def serve(line: socket.socket) -> None:
    with contextlib.suppress(OSError):
        asyncio.run(_serve(line))


async def _read(reader: asyncio.StreamReader) -> notes.ToGateway | None:
    try:
        (size,) = HEADER.unpack(await reader.readexactly(HEADER.size))
        note: notes.ToGateway = _DECODER.decode(await reader.readexactly(size))
    except (asyncio.IncompleteReadError, OSError):
        return None
    return note


async def _serve(line: socket.socket) -> None:
    reader, writer = await asyncio.open_connection(sock=line)
    with contextlib.closing(writer):
        if not isinstance(terms := await _read(reader), notes.Listen):
            return
        try:
            context, listening = _context(terms), listen(terms.address, terms.port)
        except ValueError as error:
            writer.write(framed(notes.Listening(failure=str(error))))
            await writer.drain()
            return
        gateway = _Gateway(terms, writer)
        runner = web.ServerRunner(web.Server(gateway.attend, access_log=None), shutdown_timeout=2 * _FAREWELL)
        await runner.setup()
        ticking = asyncio.create_task(gateway.tick())
        try:
            await web.SockSite(runner, listening, ssl_context=context).start()
            host = f"[{terms.address}]" if ":" in terms.address else terms.address
            writer.write(
                framed(notes.Listening(f"{'wss' if context else 'ws'}://{host}:{listening.getsockname()[1]}/"))
            )
            while gateway.obey(await _read(reader)):
                pass
            await gateway.see_off()
        finally:
            ticking.cancel()
            await runner.cleanup()


def _context(terms: notes.Listen) -> ssl.SSLContext | None:
    if terms.certificate is None:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(terms.certificate, terms.key, password=lambda: b"")
    except OSError as error:
        files = " and ".join(filter(None, (terms.certificate, terms.key)))
        cause = (
            "a certificate and its key are needed, in PEM, with no password" if isinstance(error, ssl.SSLError) else ""
        )
        raise ValueError(f"TLS cannot be set up from {files}: {cause or error.strerror}") from None
    return context


def listen(address: str, port: int) -> socket.socket:
    try:
        return socket.create_server((address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "there is no such address"
        raise ValueError(f"the server cannot listen on port {port} of {address}: {cause}") from None


def refusal(request: web.BaseRequest, websocket: web.WebSocketResponse, origins: list[str]) -> web.Response | None:
    if not _allows(origin := request.headers.get("Origin"), origins):
        return web.Response(status=403, text=f"Pages from {ascii(origin)[:200]} are not among the server's origins.")
    if not websocket.can_prepare(request):
        return web.Response(status=426, text="This is a Pineal server. Connect to it by WebSocket.")
    return None


def _allows(origin: str | None, allowed: list[str]) -> bool:
    """Only a browser says where its page is from. Any page can ask it to connect here."""
    if origin is None or origin.lower() in allowed:
        return True
    try:
        parts = urlsplit(origin)
        return parts.scheme in ("http", "https") and is_loopback(parts.hostname)
    except ValueError:
        return False


class _Connection:
    def __init__(self, request: web.BaseRequest, websocket: web.WebSocketResponse) -> None:
        self._transport, self._websocket = request.transport, websocket
        self.unsent: asyncio.Queue[Send | None] = asyncio.Queue()
        self.gone = asyncio.Event()
        self.writing = asyncio.create_task(self._write())
        self._deadline: asyncio.TimerHandle | None = None

    async def _write(self) -> None:
        with contextlib.suppress(OSError):
            while send := await self.unsent.get():
                for message in send.messages:
                    await (
                        self._websocket.send_str(message.decode()) if send.text else self._websocket.send_bytes(message)
                    )
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self.gone.wait(), _GRACE)
            await self._websocket.close()

    def hang(self) -> None:
        if self._deadline is None:
            self.unsent.put_nowait(None)
            self._deadline = asyncio.get_running_loop().call_later(_FAREWELL, self._abort)

    def _abort(self) -> None:
        self.writing.cancel()
        if self._transport:
            self._transport.abort()


class _Gateway:
    def __init__(self, terms: notes.Listen, to_game: asyncio.StreamWriter) -> None:
        self._terms, self._to_game = terms, to_game
        self._board = Switchboard(terms.house)
        self._connections: set[_Connection] = set()

    async def attend(self, request: web.BaseRequest) -> web.StreamResponse:
        websocket = web.WebSocketResponse(max_msg_size=MOST_SIZE + 1, compress=False, timeout=_FAREWELL)
        if (refused := refusal(request, websocket, self._terms.origins)) is not None:
            return refused
        await websocket.prepare(request)
        self._connections.add(connection := _Connection(request, websocket))
        self._board.connect(connection, time.monotonic())
        try:
            self._carry_out()
            async for message in websocket:
                if message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                    data = message.data.encode() if message.type is WSMsgType.TEXT else message.data
                    self._board.receive(connection, data, time.monotonic())
                elif isinstance(error := message.data, WebSocketError):
                    code = "too_large" if error.code == WSCloseCode.MESSAGE_TOO_BIG else "malformed"
                    self._board.breach(
                        connection, WireError(code, f"it broke WebSocket's rules: {error}"), time.monotonic()
                    )
                self._carry_out()
        finally:
            self._board.disconnect(connection, time.monotonic())
            connection.gone.set()
            connection.hang()
            await asyncio.wait([connection.writing])
            self._connections.discard(connection)
        return websocket

    async def tick(self) -> None:
        while True:
            await asyncio.sleep(min(self._terms.house.heartbeat / 5, 1.0))
            self._board.tick(time.monotonic())
            self._carry_out()

    def obey(self, note: notes.ToGateway | None) -> bool:
        """False if it is the last."""
        now = time.monotonic()
        if isinstance(note, notes.Batch):
            self._board.send(note, now)
        elif isinstance(note, notes.End):
            self._board.end(note, now)
        else:
            self._board.end_all(None if note else WireError("crashed", "the server has stopped"), now)
        self._carry_out()
        return isinstance(note, notes.Batch | notes.End)

    async def see_off(self) -> None:
        if writing := [connection.writing for connection in self._connections]:
            await asyncio.wait(writing, timeout=_FAREWELL)

    def _carry_out(self) -> None:
        while effects := self._board.effects():
            for effect in effects:
                if not isinstance(effect, Send | Hang):
                    if not self._to_game.is_closing():
                        self._to_game.write(framed(effect))
                    continue
                connection = effect.line
                assert isinstance(connection, _Connection)
                if isinstance(effect, Hang):
                    connection.hang()
                elif connection.unsent.qsize() < _MOST_UNSENT:
                    connection.unsent.put_nowait(effect)
                else:
                    self._board.breach(connection, WireError("too_slow", "it does not read"), time.monotonic())
