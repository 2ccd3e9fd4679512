"""The examiner's sockets. It decides for itself what is sent on them, and when they break."""

import asyncio
import contextlib
from dataclasses import dataclass
from typing import Any

from aiohttp import WSMsgType, web

from pineal.hosts.remote.gateway import refusal
from pineal.protocol.wire.encoding import JSON, Joiner, encoding_of, frame_of
from pineal.protocol.wire.link import Part, Ping, Pong
from pineal.protocol.wire.switchboard import hello_in
from pineal.protocol.wire.terms import LEAST_SIZE, MOST_BATCH, WireError

HEARTBEAT = 1.0  # Seconds.


class Fault(Exception):
    """What the peer did wrong, in words."""


@dataclass(frozen=True)
class Frame:
    name: str
    tree: dict[str, Any]
    read: Any


class Line:
    """One connection, whose agreed size is the least that there is."""

    def __init__(self, request: web.BaseRequest, websocket: web.WebSocketResponse) -> None:
        self._transport, self._websocket = request.transport, websocket
        self._arrived: asyncio.Queue[Frame | Fault | None] = asyncio.Queue()
        self._encoding, self._joiner, self._greeted = JSON, Joiner(MOST_BATCH["engine"]), False
        self.beats = self.has_split = False
        self.ponged = asyncio.Event()

    async def attend(self) -> None:
        beating = asyncio.create_task(self._beat())
        try:
            async for message in self._websocket:
                if message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                    self._take(message.data.encode() if message.type is WSMsgType.TEXT else message.data)
        except WireError as error:
            self._arrived.put_nowait(Fault(error.reason))
        finally:
            beating.cancel()
            self._arrived.put_nowait(None)

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(HEARTBEAT)
            if self.beats:
                await self.send(Ping())

    def _take(self, data: bytes) -> None:
        if not self._greeted:
            self._greeted, self._encoding = True, encoding_of(data)
            self._arrived.put_nowait(Frame("hello", {}, hello_in(data, self._encoding)))
            return
        if len(data) > LEAST_SIZE:
            raise WireError("too_large", f"it sent {len(data):,} bytes in one message, and {LEAST_SIZE:,} were agreed")
        if isinstance(frame := frame_of(tree := self._encoding.tree(data)), Part):
            if (whole := self._joiner.add(frame)) is None:
                return
            frame, self.has_split = frame_of(tree := self._encoding.tree(whole)), True
        if isinstance(frame, Pong):
            self.ponged.set()
        else:
            self._arrived.put_nowait(Frame(tree["type"], tree, frame))

    async def send(self, frame: Any) -> None:
        """There is a ping between any two parts."""
        for index, part in enumerate(self._encoding.cut(frame, LEAST_SIZE)):
            for message in [self._encoding.encode(Ping())] * (index > 0) + [part]:
                with contextlib.suppress(OSError):
                    text = self._encoding is JSON
                    await (self._websocket.send_str(message.decode()) if text else self._websocket.send_bytes(message))

    async def receive(self, seconds: float) -> Frame | None:
        """The next frame but a pong, or None if there is none in that time."""
        try:
            frame = await asyncio.wait_for(self._arrived.get(), seconds)
        except TimeoutError:
            return None
        if not isinstance(frame, Frame):
            raise frame or Fault("it closed the connection")
        return frame

    def cut(self) -> None:
        if self._transport:
            self._transport.abort()

    async def close(self) -> None:
        self.beats = False
        await asyncio.sleep(0.25)  # As the real server does.
        await self._websocket.close()


class Exchange:
    """Takes connections."""

    def __init__(self) -> None:
        self._calls: asyncio.Queue[Line] = asyncio.Queue()
        self._lines: list[Line] = []

    async def attend(self, request: web.BaseRequest) -> web.StreamResponse:
        websocket = web.WebSocketResponse(compress=False, timeout=1)
        if (refused := refusal(request, websocket, [])) is not None:
            return refused
        await websocket.prepare(request)
        self._lines.append(line := Line(request, websocket))
        self._calls.put_nowait(line)
        await line.attend()
        return websocket

    async def next(self, seconds: float | None) -> Line | None:
        with contextlib.suppress(TimeoutError):
            return await asyncio.wait_for(self._calls.get(), seconds)
        return None

    def cut_all(self) -> None:
        for line in self._lines:
            line.cut()
