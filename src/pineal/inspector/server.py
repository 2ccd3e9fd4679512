"""Serves the page, in a process of its own. It reads a recording, and passes the page's commands on to a live game.

Game and server speak in lines of JSON. The game's first says what to serve, and each later one how the game stands.
"""

import asyncio
import contextlib
import io
import json
import os
import secrets
import shutil
import socket
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import msgspec
from aiohttp import web

from pineal.contract.errors import RecordingError
from pineal.hosts.process import launch
from pineal.inspector import assets
from pineal.inspector.debrief import write_debrief
from pineal.inspector.pages import Pages
from pineal.inspector.words import id_from
from pineal.record.reading.file import File

_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")  # With any port, so that it works through a tunnel.
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_ABANDONED = 30.0  # Seconds. A recording that has not grown for so long is taken to have lost its game.
_LONGEST_COMMAND = 16_384  # Bytes.
_MOST_SWEEPS = 20

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


def main() -> None:
    serve(launch.connect())
    os._exit(0)


def serve(line: socket.socket) -> None:
    with contextlib.suppress(OSError):
        asyncio.run(_serve(line))


async def _serve(line: socket.socket) -> None:
    reader, writer = await asyncio.open_connection(sock=line, limit=2**26)
    terms = json.loads(await reader.readline())
    with contextlib.ExitStack() as closing:
        closing.callback(writer.close)
        if terms["scratch"]:  # Here too, for a game that is killed.
            closing.callback(_clear_away, terms["scratch"])
        try:
            file = closing.enter_context(contextlib.closing(File(terms["path"])))
            listening = closing.enter_context(socket.create_server(("127.0.0.1", terms["port"])))
        except (RecordingError, OSError) as error:
            cause = (
                f"the inspector cannot use port {terms['port']}: {error.strerror}"
                if isinstance(error, OSError)
                else error
            )
            writer.write(json.dumps({"error": str(cause)}).encode() + b"\n")
            await writer.drain()
            return
        routes = _Routes(Pages(file, terms["player"] and id_from(terms["player"])), writer, terms["game"])
        runner = web.AppRunner(routes.app, access_log=None, shutdown_timeout=0.2)
        await runner.setup()
        try:
            await web.SockSite(runner, listening).start()
            writer.write(
                json.dumps({"url": f"http://127.0.0.1:{listening.getsockname()[1]}/{routes.token}/"}).encode() + b"\n"
            )
            async for news in reader:
                routes.game = json.loads(news)
        finally:
            await runner.cleanup()


def _clear_away(folder: str) -> None:
    """The writer of a killed game is still at work, and may begin a journal in a folder that is nearly empty."""
    for _ in range(_MOST_SWEEPS):
        shutil.rmtree(folder, ignore_errors=True)
        if not Path(folder).exists():
            return
        time.sleep(0.05)


class _Routes:
    def __init__(self, pages: Pages, to_game: asyncio.StreamWriter, game: dict[str, Any] | None) -> None:
        self._pages, self._to_game, self.game = pages, to_game, game
        self.token = secrets.token_urlsafe(18)
        self.app = web.Application(middlewares=[self._guard], client_max_size=_LONGEST_COMMAND)
        self.app.router.add_get("/{token}/debrief.html", self._debrief)
        self.app.router.add_get("/{token}/{name:[a-z.]*}", self._asset)
        self.app.router.add_post("/{token}/{question}", self._answer)

    def _refusal(self, request: web.Request) -> str | None:
        """Another site can have a browser send requests here, and by rebinding its own name, read the answers."""
        host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
        name, _, port = host.rpartition(":")
        if (name if port.isdecimal() else host).lower() not in _LOOPBACK:
            return "The inspector answers only as 127.0.0.1 or localhost."
        if origin not in (None, f"http://{host}"):
            return "The inspector answers only its own page."
        given = request.raw_path.split("/")[1:2] or [""]
        if not secrets.compare_digest(given[0].encode("utf-8", "replace"), self.token.encode()):
            return "This address lacks the token of this run. Use the whole address that Pineal printed."
        return None

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if refusal := self._refusal(request):
            return web.Response(status=403, text=refusal, headers=_HEADERS)
        if request.path == f"/{self.token}":
            raise web.HTTPFound(f"/{self.token}/")
        try:
            response = await handler(request)
        except RecordingError as error:
            response = web.Response(status=500, text=str(error))
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
            response = web.Response(status=400, text=f"That request makes no sense: {ascii(error)[:200]}")
        response.headers.update(_HEADERS)
        return response

    async def _asset(self, request: web.Request) -> web.Response:
        if (name := request.match_info["name"] or "index.html") not in assets.names():
            raise web.HTTPNotFound
        return web.Response(text=assets.read(name), content_type=assets.TYPES[name.rpartition(".")[2]])

    async def _debrief(self, _: web.Request) -> web.Response:
        if self._pages.player is not None:
            return web.Response(status=403, text="The debrief comes when the game is over.")

        def make() -> str:
            with contextlib.closing(File(self._pages.file.path)) as file:
                write_debrief(file, out := io.StringIO())
            return out.getvalue()

        headers = {"Content-Disposition": 'attachment; filename="debrief.html"'}
        return web.Response(text=await asyncio.to_thread(make), content_type="text/html", headers=headers)

    async def _answer(self, request: web.Request) -> web.Response:
        pages, asked = self._pages, json.loads(await request.read())
        if not isinstance(asked, dict):
            raise TypeError("a question is a JSON object")
        match request.match_info["question"]:
            case "about":
                answer: Any = pages.about()
            case "part":
                answer = pages.part(str(asked["kind"]), str(asked["name"]))
            case "view":
                answer = {"span": pages.span(int(asked.get("marksAfter", -1))), "game": self.game}
                if self.game is None and time.time() > pages.file.path.stat().st_mtime + _ABANDONED:
                    answer["span"]["closed"] = True
                answer["view"] = pages.view(asked)
            case "command" if self.game is not None:
                self._to_game.write(json.dumps(asked).encode() + b"\n")
                answer = {}
            case _:
                raise web.HTTPNotFound
        return web.Response(body=_encoded(answer), content_type="application/json")


def _encoded(answer: Any) -> bytes:
    try:
        return msgspec.json.encode(answer)
    except UnicodeEncodeError:  # Half of a surrogate pair, which only an escape can hold.
        return json.dumps(answer).encode()
