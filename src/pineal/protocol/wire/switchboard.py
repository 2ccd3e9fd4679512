"""The server's side of every session, with no sockets and no clock: bytes and times go in, and effects come out."""

import itertools
import secrets
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec

from pineal.contract.errors import suggest
from pineal.protocol.wire import notes
from pineal.protocol.wire.encoding import JSON, Encoding, Joiner, encoding_of, frame_of, malformed
from pineal.protocol.wire.engine import Step
from pineal.protocol.wire.link import Bye, Error, Hello, Part, Ping, Pong, Welcome
from pineal.protocol.wire.minds import Reply
from pineal.protocol.wire.terms import LEAST_SIZE, MOST_BATCH, MOST_SIZE, VERSION, Role, WireError

_HELLO_WITHIN = 10.0  # Seconds.
_LONGEST_HELLO = 2**16  # Bytes.
_MOST_STRANGERS = 64  # Connections that have not been welcomed.
_MOST_REMEMBERED = 256  # Sessions that have ended.
_CREDIT, _EARNED = 100, 4  # Frames that say nothing: how many in a row, and how many more for each ping or batch.


class Send(NamedTuple):
    line: Hashable
    messages: list[bytes]
    text: bool


class Hang(NamedTuple):
    """Close a connection, after what has been sent on it."""

    line: Hashable


Effect = Send | Hang | notes.Opened | notes.Closed | notes.Batch


@dataclass(eq=False)
class _Line:
    key: Hashable
    heard: float
    pinged: float
    encoding: Encoding = JSON
    size: int = LEAST_SIZE
    session: "_Session | None" = None
    joiner: Joiner = field(default_factory=lambda: Joiner(0))
    credit: int = _CREDIT


@dataclass(eq=False)
class _Session:
    number: int
    hello: Hello
    line: _Line | None = None
    cut: float = 0.0  # When it last lost its line.
    taken: int = 0  # The `seq` of the peer's latest batch,
    sent: int = 0  # and of the server's.
    sent_at: float = 0.0
    latest: bytes | None = None  # The server's latest batch.

    @property
    def role(self) -> Role:
        return self.hello.role

    def clashes(self, hello: Hello) -> bool:
        return self.role == hello.role and (self.role == "engine" or not set(self.hello.minds).isdisjoint(hello.minds))


class Switchboard:
    """A line is a connection, known by any key. After each call, `effects` gives what is to be done, in order."""

    def __init__(self, house: notes.House) -> None:
        self._house = house
        self._lines: dict[Hashable, _Line] = {}
        self._sessions: dict[int, _Session] = {}
        self._ended: dict[str, str | None] = {}  # What went wrong in each, if anything.
        self._numbers = itertools.count(1)
        self._effects: list[Effect] = []

    def effects(self) -> list[Effect]:
        effects, self._effects = self._effects, []
        return effects

    # From the sockets.

    def connect(self, key: Hashable, now: float) -> None:
        strangers = [line for line in self._lines.values() if line.session is None]
        if len(strangers) >= _MOST_STRANGERS:
            self._hang(strangers[0], now)
        self._lines[key] = _Line(key, now, now)

    def disconnect(self, key: Hashable, now: float) -> None:
        if (line := self._lines.pop(key, None)) and line.session:
            line.session.line, line.session.cut = None, now

    def receive(self, key: Hashable, data: bytes, now: float) -> None:
        if line := self._lines.get(key):
            try:
                if line.session:
                    line.heard = now
                    self._take(line, line.session, data, now)
                else:
                    self._greet(line, data, now)
            except WireError as error:
                self.breach(key, error, now)

    def breach(self, key: Hashable, error: WireError, now: float) -> None:
        if (line := self._lines.get(key)) and line.session:
            self._fail(line.session, error, now)
        elif line:
            self._send(line, Error(code=error.code, reason=error.reason))
            self._hang(line, now)

    def tick(self, now: float) -> None:
        """Call it several times in each heartbeat."""
        heartbeat, patience = self._house.heartbeat, self._house.patience
        for line in list(self._lines.values()):
            if line.session is None:
                if now - line.heard > _HELLO_WITHIN:
                    self.breach(line.key, WireError("too_slow", f"no hello came within {_HELLO_WITHIN:g} s"), now)
            elif now - line.heard > 3 * heartbeat:
                self._hang(line, now)
            elif now - line.pinged >= heartbeat:
                line.pinged, line.credit = now, min(line.credit + _EARNED, _CREDIT)
                self._send(line, Ping())
        for session in list(self._sessions.values()):
            if session.line is None and now - session.cut > patience:
                self._fail(session, WireError("too_slow", f"it was without a connection for {patience:g} s"), now)
            elif session.role == "minds" and session.taken < session.sent and now - session.sent_at > patience:
                self._fail(session, WireError("too_slow", f"news {session.sent} had no reply in {patience:g} s"), now)

    # From the game.

    def send(self, batch: notes.Batch, now: float) -> None:
        if session := self._sessions.get(batch.session):
            session.latest, session.sent, session.sent_at = batch.data, session.sent + 1, now
            if session.line:
                self._send(session.line, session.latest)

    def end(self, note: notes.End, now: float) -> None:
        if session := self._sessions.get(note.session):
            self._close(session, None if note.code is None else WireError(note.code, note.reason), now)

    def end_all(self, error: WireError | None, now: float) -> None:
        for session in list(self._sessions.values()):
            self._close(session, error, now)
        for line in list(self._lines.values()):
            self._hang(line, now)

    # The opening.

    def _greet(self, line: _Line, data: bytes, now: float) -> None:
        line.encoding = encoding_of(data)
        hello = hello_in(data, line.encoding)
        self._check_entry(hello)
        if hello.session in self._ended and self._ended[hello.session] is None:
            self._send(line, Bye())
            self._hang(line, now)
            return
        session = self._resumed(hello) or self._opened(hello, line.encoding, now)
        if session.line:
            self._hang(session.line, now)
        line.session, session.line, line.heard, line.pinged = session, line, now, now
        line.size, line.joiner = int(min(hello.max_size, MOST_SIZE)), Joiner(MOST_BATCH[hello.role])
        house = self._house
        terms = {"heartbeat": house.heartbeat, "patience": house.patience, "lockstep": house.lockstep}
        self._send(line, Welcome(version=VERSION, max_size=line.size, contract=house.outlines[hello.role], **terms))  # type: ignore[arg-type]
        if session.latest is not None:
            self._send(line, session.latest)

    def _check_entry(self, hello: Hello) -> None:
        """A stranger learns nothing of the server's minds."""
        house = self._house

        def opens(token: str | None) -> bool:
            return token is not None and secrets.compare_digest(token.encode(), hello.token.encode())

        if not any([opens(token) for token in (house.engine, *house.minds.values())]):  # noqa: C419 - in constant time.
            raise WireError("token", "the token is wrong; use the one that the server printed, or its PINEAL_TOKEN")
        if hello.role == "engine":
            if house.engine is None:
                raise WireError("no_role", "this server belongs to a Python game, and takes only hosts of minds")
            if not opens(house.engine):
                raise WireError("token", "that token is for a mind, and not for the engine")
            return
        for name in hello.minds or [""]:
            if name not in house.minds:
                hint = suggest(name[:80], house.minds) if house.minds else "start it with --outside NAME"
                cause = f"the server has no outside mind {name[:80]!r}" if name else "hello must name its minds"
                raise WireError("unknown_mind", f"{cause}; {hint}")
            if not opens(house.minds[name]):
                raise WireError("token", f"that token is not the one for the mind {name!r}")

    def _resumed(self, hello: Hello) -> _Session | None:
        if session := next((each for each in self._sessions.values() if each.hello.session == hello.session), None):
            if (session.role, session.hello.token, session.hello.minds) != (hello.role, hello.token, hello.minds):
                raise WireError("taken", "another peer has a session of that name; make it up at random")
        elif hello.session in self._ended:
            raise WireError("no_session", f"the session has ended, since {self._ended[hello.session]}")
        elif hello.resume:
            raise WireError("no_session", "the server knows of no such session, so it must have been restarted")
        return session

    def _opened(self, hello: Hello, encoding: Encoding, now: float) -> _Session:
        rivals = [session for session in self._sessions.values() if session.clashes(hello)]
        if any(rival.line for rival in rivals):
            place = "the engine" if hello.role == "engine" else f"the host of {' or '.join(hello.minds)}"
            raise WireError("taken", f"another peer is connected as {place}")
        for rival in rivals:
            self._fail(rival, WireError("taken", "another peer took its place while it had no connection"), now)
        session = _Session(next(self._numbers), hello)
        self._sessions[session.number] = session
        minds = list(dict.fromkeys(hello.minds))
        terms = hello.role, hello.name, minds, hello.actions, hello.speech
        self._effects.append(notes.Opened(session.number, *terms, encoding is JSON))
        return session

    # The rest of a session.

    def _take(self, line: _Line, session: _Session, data: bytes, now: float) -> None:
        if len(data) > line.size:
            raise WireError("too_large", f"a message may have {line.size:,} bytes, not {len(data):,}; send it in parts")
        frame = frame_of(tree := line.encoding.tree(data))
        if isinstance(frame, Part):
            if (whole := line.joiner.add(frame)) is None:
                return
            frame = frame_of(tree := line.encoding.tree(whole))
        elif line.joiner.is_midway and not isinstance(frame, Pong | Bye):
            raise WireError("out_of_order", f"a {tree['type']} came between the parts of another frame")
        if isinstance(frame, Bye):
            self._close(session, None, now)
            self._effects.append(notes.Closed(session.number, None))
        elif not isinstance(frame, Pong) and self._is_new(session, frame, tree["type"]):
            session.taken, line.credit = session.taken + 1, min(line.credit + _EARNED, _CREDIT)
            self._effects.append(notes.Batch(session.number, msgspec.msgpack.encode(tree)))
        elif (credit := line.credit - 1) < 0:
            raise WireError("flooding", "it has sent too many pongs that no ping asked for, or batches over again")
        else:
            line.credit = credit

    def _is_new(self, session: _Session, frame: Any, name: str) -> bool:
        due = "step" if session.role == "engine" else "reply"
        if name != due or not isinstance(frame, Step | Reply):
            raise WireError("out_of_order", f"a {name} came where a {due} was due")
        if 1 <= frame.seq <= session.taken:
            return False
        if frame.seq != session.taken + 1:
            raise WireError("out_of_order", f"{due} {frame.seq:.0f} came where {session.taken + 1} was due")
        if due == "step" and session.sent < session.taken:
            raise WireError("flooding", f"step {frame.seq:.0f} came before step {session.taken} had been answered")
        if due == "reply" and session.sent < frame.seq:
            raise WireError("out_of_order", f"reply {frame.seq:.0f} came before its news")
        return True

    def _send(self, line: _Line, frame: Any) -> None:
        self._effects.append(Send(line.key, line.encoding.cut(frame, line.size), line.encoding is JSON))

    def _hang(self, line: _Line, now: float) -> None:
        self._effects.append(Hang(line.key))
        self.disconnect(line.key, now)

    def _fail(self, session: _Session, error: WireError, now: float) -> None:
        self._close(session, error, now)
        self._effects.append(notes.Closed(session.number, error.reason))

    def _close(self, session: _Session, error: WireError | None, now: float) -> None:
        del self._sessions[session.number]
        self._ended[session.hello.session] = error.reason if error else None
        if len(self._ended) > _MOST_REMEMBERED:
            del self._ended[next(iter(self._ended))]
        if line := session.line:
            self._send(line, Error(code=error.code, reason=error.reason) if error else Bye())
            self._hang(line, now)


def hello_in(data: bytes, encoding: Encoding) -> Hello:
    if len(data) > _LONGEST_HELLO:
        raise WireError("too_large", f"the first message must be a hello of at most {_LONGEST_HELLO:,} bytes")
    tree = encoding.tree(data)
    if tree["type"] != "hello":
        raise WireError("out_of_order", f"the first frame must be a hello, not a {tree['type'][:40]}")
    if "version" not in tree:
        raise malformed("a hello must give its version")
    if (version := tree["version"]) != VERSION or version is True:  # First, since another's hello may have any shape.
        theirs = version if isinstance(version, int | float) and abs(version) < 1e9 else ascii(version)[:40]
        raise WireError(
            "version", f"the server speaks version {VERSION} of the protocol, and the peer version {theirs}"
        )
    hello: Hello = frame_of(tree)
    return hello
