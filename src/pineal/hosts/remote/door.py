"""The game's end of the line to its gateway."""

import contextlib
import ipaddress
import os
import secrets
import selectors
import sys
import time
import weakref
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import msgspec

from pineal.contract.model import Model
from pineal.contract.values import is_number
from pineal.hosts.process import launch
from pineal.hosts.process.wire import HEADER
from pineal.protocol.faults import log
from pineal.protocol.wire import notes
from pineal.protocol.wire.encoding import JSON, MESSAGEPACK
from pineal.protocol.wire.outline import outline_of
from pineal.protocol.wire.terms import Role

PORT, PATIENCE, LOOPBACK = 7463, 30.0, "127.0.0.1"

_STARTS_WITHIN = 120.0  # Seconds, on a machine that is very busy.
_DECODER = msgspec.msgpack.Decoder(notes.ToGame)

Location = str | os.PathLike[str]


def framed(note: Any) -> bytes:
    data = msgspec.msgpack.encode(note)
    return HEADER.pack(len(data)) + data


@dataclass(frozen=True)
class Address:
    """Where the server listens, and how it is guarded."""

    port: int = PORT
    bind: str = LOOPBACK
    token: str | None = None
    origins: Iterable[str] = ()
    certificate: Location | None = None
    key: Location | None = None
    patience: float = PATIENCE

    def __post_init__(self) -> None:
        if type(self.port) is not int or not 0 <= self.port <= 65535:
            raise ValueError(f"port is a whole number up to 65535, or 0 for any that is free; not {self.port!r}")
        if not (isinstance(self.bind, str) and self.bind):
            raise ValueError(f'bind is an address of this machine, such as "127.0.0.1" or "0.0.0.0"; not {self.bind!r}')
        if not (is_number(self.patience) and 0.1 <= self.patience <= 1e9):
            raise ValueError(f"patience is seconds on the wall clock, 0.1 or more, not {self.patience!r}")
        if self.key is not None and self.certificate is None:
            raise ValueError("a key is for TLS, which needs a certificate as well")
        if self.token is not None:
            check_token(self.token)

    def allowed_origins(self) -> list[str]:
        origins = [self.origins] if isinstance(self.origins, str) else list(self.origins)
        for origin in origins:
            if not isinstance(origin, str) or not (origin == "null" or origin.rstrip("/").count("/") == 2):
                raise ValueError(f'an origin is a scheme and a host, such as "https://example.org", not {origin!r}')
        return [origin.lower().rstrip("/") for origin in origins]


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def check_token(token: Any) -> str:
    if not (isinstance(token, str) and token and token.isprintable()):
        raise ValueError(f"a token is text that can be typed, and is not empty; not {token!r}")
    return token


class Desk(Protocol):
    """Whatever attends to the peers of one role."""

    def opened(self, note: notes.Opened) -> None: ...

    def batch(self, note: notes.Batch) -> None: ...

    def closed(self, session: int) -> None: ...


class Door:
    """`minds` names the outside minds, each with its own token or None. Only `wait` ever waits."""

    def __init__(
        self, model: Model, address: Address, minds: Mapping[str, str | None], *, engine: bool, lockstep: bool
    ) -> None:
        given = address.token or os.environ.get("PINEAL_TOKEN")
        self.token = check_token(given or secrets.token_urlsafe(18))
        self.url, self._is_made_up = "", not given and (engine or None in minds.values())
        self.desks: dict[Role, Desk] = {}
        self._peers: dict[int, tuple[Desk, str]] = {}
        self._in_json: set[int] = set()
        self._unsent, self._unread = bytearray(), bytearray()
        self._failure: str | None = None
        tokens = {name: self.token if token is None else check_token(token) for name, token in minds.items()}
        outlines: dict[Role, Any] = {"engine": outline_of(model, hidden=True), "minds": outline_of(model, hidden=False)}
        house = notes.House(self.token if engine else None, tokens, outlines, lockstep, float(address.patience))
        certificate, key = (None if path is None else os.fspath(path) for path in (address.certificate, address.key))
        terms = notes.Listen(house, address.bind, address.port, address.allowed_origins(), certificate, key)
        self._aide, self._selector = launch.Aide("pineal.hosts.remote.gateway"), selectors.DefaultSelector()
        self._finish = weakref.finalize(self, _finish, self._aide, self._selector)
        try:
            self._aide.line.setblocking(False)
            self._selector.register(self._aide.line, selectors.EVENT_READ)
            self._post(terms)
            if not self.wait(lambda: self.url or self._failure, _STARTS_WITHIN) or self._failure:
                raise ValueError(self._failure or "the process that holds the server's sockets did not start")
        except BaseException:
            self._finish()
            raise

    @property
    def is_open(self) -> bool:
        return self._finish.alive

    def announce(self, what: str) -> None:
        token = f" with the token {self.token}" if self._is_made_up else ""
        print(f"Pineal is waiting for {what} at {self.url}{token}", file=sys.stderr, flush=True)
        if self.url.startswith("ws:") and not is_loopback(self.url[5:].rpartition(":")[0].strip("[]")):
            log.warning("other machines can reach %s, and with no TLS the token travels in the clear", self.url)

    def send(self, session: int, frame: Any) -> None:
        self._post(notes.Batch(session, (JSON if session in self._in_json else MESSAGEPACK).encode(frame)))

    def end(self, session: int, code: str | None = None, reason: str = "") -> None:
        self._post(notes.End(session, code, reason.encode("utf-8", "replace").decode()))
        self._closed(session, reason or None)

    def poll(self, seconds: float = 0.0) -> None:
        """Hand each note that has come to its desk."""
        if self._unsent:
            self._flush()
        if not (self.is_open and self._selector.select(seconds)):
            return
        try:
            while data := self._aide.line.recv(2**18):
                self._unread += data
                if len(data) < 2**18:
                    break
        except BlockingIOError:
            data = b"."
        except OSError:
            data = b""
        unread = self._unread
        while len(unread) >= HEADER.size and len(unread) >= (end := HEADER.size + HEADER.unpack_from(unread)[0]):
            note = _DECODER.decode(unread[HEADER.size : end])
            del unread[:end]
            self._take(note)
        if not data:
            if self.url:
                log.error("the process that held the server's sockets has stopped")
            self._shut()

    def wait(self, until: Callable[[], object], seconds: float | None = None) -> bool:
        """False if the time ran out, or the door was shut."""
        give_up = None if seconds is None else time.monotonic() + seconds
        self.poll()
        while not until():
            left = 0.25 if give_up is None else min(give_up - time.monotonic(), 0.25)  # Short, for Ctrl-C on Windows.
            if not self.is_open or left <= 0:
                return False
            self.poll(left)
        return True

    def close(self) -> None:
        if self.is_open:
            self._post(notes.Stop())
            with contextlib.suppress(OSError):
                self._aide.line.settimeout(2.0)
                self._aide.line.sendall(self._unsent)
                while self._aide.line.recv(2**18):  # Closing on what is unread could lose what was just written.
                    pass
            self._shut()

    def _shut(self) -> None:
        self._finish()
        for session in list(self._peers):
            self._closed(session, None)

    def _take(self, note: notes.ToGame) -> None:
        if isinstance(note, notes.Listening):
            self.url, self._failure = note.url, note.failure
        elif isinstance(note, notes.Opened):
            who = "the engine" if note.role == "engine" else f"the host of {', '.join(note.minds)}"
            self._peers[note.session] = self.desks[note.role], f"{who} ({note.name!r})" if note.name else who
            if note.in_json:
                self._in_json.add(note.session)
            log.info("%s has joined", self._peers[note.session][1])
            self.desks[note.role].opened(note)
        elif isinstance(note, notes.Closed):
            self._closed(note.session, note.fault)
        elif note.session in self._peers:
            self._peers[note.session][0].batch(note)

    def _closed(self, session: int, fault: str | None) -> None:
        self._in_json.discard(session)
        if peer := self._peers.pop(session, None):
            if fault:
                log.warning("the session of %s has ended: %s", peer[1], fault)
            else:
                log.info("%s has left", peer[1])
            peer[0].closed(session)

    def _post(self, note: Any) -> None:
        if self.is_open:
            self._unsent += framed(note)
            self._flush()

    def _flush(self) -> None:
        if not self.is_open:
            return
        # Taken out first, since Ctrl-C comes most often just after a send, and `close` would then send it again.
        unsent, self._unsent = self._unsent, bytearray()
        with contextlib.suppress(OSError):  # The next poll finds it gone.
            with contextlib.suppress(BlockingIOError):
                del unsent[: self._aide.line.send(unsent)]
            self._unsent = unsent
        self._selector.modify(self._aide.line, selectors.EVENT_READ | selectors.EVENT_WRITE * bool(self._unsent))


def _finish(aide: launch.Aide, selector: selectors.BaseSelector) -> None:
    selector.close()
    aide.end(3.0)
