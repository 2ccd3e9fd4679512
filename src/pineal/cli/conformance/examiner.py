"""The checks, in the order in which they are made. The first that fails ends the run."""

import asyncio
import contextlib
import secrets
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from typing import Any

import msgspec

from pineal.cli.conformance.lines import HEARTBEAT, Exchange, Fault, Frame, Line
from pineal.cli.conformance.tables import EngineTable, HostTable, Table
from pineal.protocol.wire.link import Bye, Error, Hello, Ping, Welcome
from pineal.protocol.wire.terms import LEAST_SIZE, VERSION

_WITHIN = 10.0  # Seconds for the peer to do what is due.
_QUIET = 0.4  # Seconds for which it is watched, when it must send nothing,
_GONE = 2.0  # and when it must not come back.
_LONGEST = 60.0  # Seconds of game time.
_MOST_BATCHES = 100_000

CHECKS = {
    "hello": "opens with a hello that fits the game",
    "parts": "joins parts, with pings between them, and sends its first batch",
    "pong": "answers a ping",
    "unknown": "ignores frames and fields that it does not know",
    "one_batch": "sends nothing while its batch is unanswered",
    "resume": "reconnects after a cut, and sends its latest batch again",
    "silence": "reconnects after three heartbeats of silence",
    "repeat": "ignores a batch that it has had",
    "swap": "plays the swap to its end, with no mistake in any batch",
    "bye": "ends its session with a bye",
    "split": "cuts its own large frames into parts",
    "error": "does not reconnect after an error",
}


@dataclass
class Verdict:
    check: str
    passed: bool | None = None  # None if it was not tried.
    reason: str = "an earlier check failed"


class Examiner:
    """`first_line` waits for the peer's first connection. It is called twice if the peer `restarts`."""

    def __init__(self, exchange: Exchange, token: str, first_line: Callable[[], Awaitable[Line]]) -> None:
        self._exchange, self._token, self._first_line = exchange, token, first_line
        self.verdicts = {name: Verdict(name) for name in CHECKS}
        self.role: str | None = None
        self._has_split, self._taken = False, 0
        self._line: Line
        self._hello: Hello
        self._table: Table
        self._batch: Frame  # The peer's latest, which has not been answered.

    async def run(self, *, restarts: bool) -> None:
        with contextlib.suppress(Fault), contextlib.ExitStack() as stack:
            with self._checking("hello"):
                await self._greet()
                self._table = (EngineTable if self.role == "engine" else HostTable)(self._hello)
                stack.enter_context(self._table.world)
            steps = self._parts, self._pong, self._unknown, self._one_batch, self._resume, self._silence, self._repeat
            for step in (*steps, self._swap, self._bye):
                with self._checking(step.__name__[1:]):
                    await step()
            split = self._has_split or self._line.has_split
            self.verdicts["split"] = Verdict("split", split or None, "" if split else "none of its frames was large")
            self.verdicts["error"].reason = "that needs a command, to start it again"
            if restarts:
                with self._checking("error"):
                    await self._greet()
                    await self._dismiss(Error(code="taken", reason="this error is a part of the check"))

    @contextlib.contextmanager
    def _checking(self, name: str) -> Iterator[None]:
        try:
            yield
        except Fault as fault:
            self.verdicts[name] = Verdict(name, False, str(fault))
            raise
        self.verdicts[name] = Verdict(name, True, "")

    # The checks.

    async def _greet(self) -> None:
        self._line = await self._first_line()
        hello = self._hello = (await self._due("hello")).read
        self.role = hello.role
        if not secrets.compare_digest(hello.token.encode(), self._token.encode()):
            raise Fault("its token is wrong")
        if hello.resume:
            raise Fault("it says that it resumes, but it has never been welcomed")

    async def _parts(self) -> None:
        await self._welcome()
        await self._next()

    async def _pong(self) -> None:
        await self._line.send(Ping())
        try:
            await asyncio.wait_for(self._line.ponged.wait(), _WITHIN)
        except TimeoutError:
            raise Fault(f"no pong came within {_WITHIN:g} s") from None

    async def _unknown(self) -> None:
        await self._line.send({"type": "later", "about": [1, {"a": None}]})
        await self._answer(later={"a": [1.5]})

    async def _one_batch(self) -> None:
        await self._expect_nothing(f"before {self._table.due} {self._taken} was answered")

    async def _resume(self) -> None:
        self._line.cut()
        await self._rejoin(_WITHIN)

    async def _silence(self) -> None:
        self._line.beats = False
        await self._rejoin(3 * HEARTBEAT + _WITHIN)

    async def _repeat(self) -> None:
        """The batch that comes twice is one that has an action or an ending."""
        while not self._table.is_telling and self._goes_on():
            await self._answer()
        self._line.cut()
        await self._rejoin(_WITHIN)
        await self._answer()
        if self._table.repeats:
            raise Fault(self._table.repeats[0])

    async def _swap(self) -> None:
        table = self._table
        while self._goes_on() and self._batch.name != "bye":
            await self._reply()
            if self._goes_on():
                await self._next(or_bye=True)
        if mistakes := table.problems + table.repeats:
            raise Fault(mistakes[0])
        table.judge()

    async def _bye(self) -> None:
        """An engine leaves by itself, and a host is told to."""
        while self.role == "engine":
            await self._next(or_bye=True)
            if self._batch.name == "bye":
                break
            if self._table.world.time > 2 * _LONGEST or self._taken > 2 * _MOST_BATCHES:
                raise Fault("it goes on stepping long after the fire is out")
            await self._reply()
        await self._dismiss(Bye())

    # Their steps.

    def _goes_on(self) -> bool:
        table = self._table
        return not (table.is_won or table.problems or table.world.time > _LONGEST or self._taken > _MOST_BATCHES)

    async def _due(self, *names: str) -> Frame:
        if (frame := await self._line.receive(_WITHIN)) is None:
            raise Fault(f"no {names[0]} came within {_WITHIN:g} s")
        if frame.name not in names:
            raise Fault(f"a {frame.name} came where a {names[0]} was due")
        return frame

    async def _expect_nothing(self, when: str) -> None:
        if frame := await self._line.receive(_QUIET):
            raise Fault(f"it sent a {frame.name} {when}")

    async def _welcome(self) -> None:
        terms: dict[str, Any] = {"max_size": LEAST_SIZE, "heartbeat": HEARTBEAT, "patience": 30.0, "lockstep": True}
        await self._line.send(msgspec.to_builtins(Welcome(version=VERSION, contract=self._table.outline, **terms)))
        self._line.beats = True
        if self._table.latest:
            await self._line.send(self._table.latest)

    async def _next(self, *, or_bye: bool = False) -> None:
        self._batch = batch = await self._due(self._table.due, *["bye"] * or_bye)
        if batch.name != "bye":
            self._taken += 1
            if batch.read.seq != self._taken:
                raise Fault(f"{batch.name} {batch.read.seq:.0f} came where {self._taken} was due")

    async def _reply(self, **extra: Any) -> None:
        self._table.take(self._batch)
        await self._line.send((self._table.latest or {}) | extra)

    async def _answer(self, **extra: Any) -> None:
        await self._reply(**extra)
        await self._next()

    async def _rejoin(self, seconds: float) -> None:
        if (line := await self._exchange.next(seconds)) is None:
            raise Fault(f"it did not connect again within {seconds:g} s")
        self._has_split |= self._line.has_split
        self._line.cut()
        self._line = line
        hello = (await self._due("hello")).read
        if (hello.session, hello.resume) != (self._hello.session, True):
            raise Fault('its new hello must have the same session, and "resume": true')
        await self._welcome()
        if (await self._due(self._table.due)).tree != self._batch.tree:
            raise Fault(f"after the welcome it must send {self._table.due} {self._taken} again, unchanged")
        await self._expect_nothing("in answer to a batch that it had had")

    async def _dismiss(self, frame: Bye | Error) -> None:
        await self._line.send(frame)
        await self._line.close()
        if await self._exchange.next(_GONE):
            raise Fault("it connected again after its session had ended")
