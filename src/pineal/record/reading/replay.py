"""A host with no thought of its own: it gives the world what the recorded one did, at the same calls."""

import itertools
from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np

from pineal.contract.errors import RecordingError
from pineal.contract.kinds import MOTION
from pineal.contract.model import Model
from pineal.contract.values import EntityId, show
from pineal.hosts.choice import Hosting, Maker
from pineal.hosts.inline import InlineHost
from pineal.mind.goals import Goal
from pineal.mind.mind import Mind
from pineal.mind.runtime import Runtime
from pineal.protocol.attention import Attention
from pineal.protocol.codec import Unpacker
from pineal.protocol.deliveries import Delivery
from pineal.protocol.explanation import Explanation
from pineal.protocol.faults import Faults
from pineal.protocol.happenings import Happening
from pineal.protocol.requests import Forget, Request
from pineal.record.digest import canonical
from pineal.record.format import MOTION_WIDTH, Frame, id_of
from pineal.record.reading import events
from pineal.record.reading.file import File
from pineal.record.reading.moments import Cursor
from pineal.record.saves import Location
from pineal.record.writing.tap import Shot


class Replay(Maker):
    """As `World(host=...)`: no mind runs, and the world gets the requests of a recording instead.

    Set the game up and step it as before. A step that turns out otherwise raises RecordingError, saying how.
    """

    def __init__(self, path: Location) -> None:
        self._path = path

    def _hosting(self, model: Model, faults: Faults, no_mind: Mind) -> Hosting:
        file = File(self._path)
        try:
            if not (terms := file.about("terms"))["from the start"]:
                raise RecordingError(f"{file.name} cannot be replayed, since it began after its world had")
        except BaseException:
            file.close()
            raise
        script = _Script(file, model, faults)
        return Hosting(
            lambda seed: _Puppets(model, seed, faults, no_mind, script), file.close, terms["stale after"], script
        )


class _Script:
    def __init__(self, file: File, model: Model, faults: Faults) -> None:
        self._file, self._faults, self._cursor = file, faults, Cursor(file)
        self._unpack = Unpacker(model.enums)
        self._expected, self._answers = file.frames(*file.span()), self._read_answers()
        self._calls, self._frame = 0, 0
        self._next: tuple[int, Any] | None = 0, None

    def _read_answers(self) -> Iterator[tuple[int, Any]]:
        for frame in self._file.frames(*self._file.span()):
            with self._file.reading():
                answers = self._unpack(msgspec.msgpack.decode(frame.feed)) or ()
            yield from answers

    def answer(self, empty: Any) -> Any:
        self._calls += 1
        while self._next and self._next[0] < self._calls:
            self._next = next(self._answers, None)
        # One of another type is for another call, so the run has strayed, as its next frame will show.
        due = self._next and self._next[0] == self._calls and type(self._next[1]) is type(empty)
        return self._next[1] if self._next and due else empty

    def ask(self, id: EntityId, at: float | None, goal: str | None) -> Explanation:
        frame = min(self._frame, self._frame if at is None else self._file.frame_at(at + 1e-9))
        return self._cursor.why(id, frame, at) if goal is None else self._cursor.of_agent(id, frame).why_not(id, goal)

    # As a sink.

    def take(self, shot: Shot) -> bool:
        frame = next(self._expected, None)
        if not shot.stepped and shot.cast is None:  # It is closing, or about to load.
            return True
        if frame is None or (shot.stepped and not frame.stepped):
            ends = frame is None or frame.number == self._file.span()[1]
            cause = f"{self._file.name} ends before it" if ends else "the recorded game loaded a save before it"
        else:
            self._frame, cause = frame.number, self._difference(frame, shot)
        if cause:
            when = f"step {shot.step}, at {shot.time:.2f} s," if shot.stepped else "the set-up"
            self._faults.insist(RecordingError(f"{when} differs from the recording: {cause}"))
        return not cause

    def _difference(self, frame: Frame, shot: Shot) -> str:
        if frame.time != shot.time:
            return f"that has it at {frame.time!r} s, not {shot.time!r} s"
        now = [Happening(*row) for row in shot.happenings]
        for old, new in itertools.zip_longest(events.of_frame(self._file, frame), now):
            if old is None or new is None:
                return f'"{old}" no longer happens' if new is None else f'"{new}" did not happen then'
            if (was := _essence(old)) != (become := _essence(new)):
                if str(old) != str(new):
                    return f'it had "{old}", and now has "{new}"'
                name = next(name for name in was | become if was.get(name) != become.get(name))
                return f'in "{old}", {name} was {was.get(name)}, and is now {become.get(name)}'
        return "" if frame.check == shot.check else _astray(frame, shot)

    def close(self) -> None:
        return


def _essence(happening: Happening) -> dict[str, str]:
    """Whether a change lists motion depends on whether anyone is listening, so motion is compared apart."""
    data = dict(happening.data)
    if happening.kind == "changed":
        data = {name: value for name, value in data["new"].items() if name not in MOTION}
    elif happening.kind == "added":
        data = {"class": data["class"], **data["values"]}
    return {name: canonical(value) for name, value in data.items()} | {"what": f"{happening.kind} {happening.who!r}"}


def _astray(frame: Frame, shot: Shot) -> str:
    def places(ids: list[EntityId], motion: bytes) -> dict[EntityId, tuple[float, ...]]:
        rows = np.nan_to_num(np.frombuffer(motion, "<f4")).reshape(MOTION_WIDTH, -1).T.tolist()
        return dict(zip(ids, map(tuple, rows), strict=True))

    old, new = places(list(map(id_of, frame.moved)), frame.motion), places(shot.moved, shot.motion)
    for id in (id for id in old | new if old.get(id) != new.get(id)):
        was, now = (f"moved to {show(each[id][:2])}" if id in each else "stood still" for each in (old, new))
        return f"{id} {was} then, and {now} now" if was != now else f"{id} {was}, but now a little aside, or turned"
    return "something has moved by a hair's breadth"


class _Puppets(InlineHost):
    """Agents still come by their beliefs, for `world.view`. A body with no mind works as ever, but is not heeded."""

    def __init__(self, model: Model, seed: int, faults: Faults, no_mind: Mind, script: _Script) -> None:
        super().__init__(model, seed, faults, None, lockstep=True)
        self._no_mind, self._script = no_mind, script

    def _wake(self, runtime: Runtime, deliveries: list[Delivery], turn: str | None) -> None:
        if runtime.mind is self._no_mind:
            super()._wake(runtime, deliveries, turn)
        else:
            runtime.perceive(deliveries)
            runtime.overhear([heard for delivery in deliveries for heard in delivery.heard])
            runtime.asleep = True

    def take(self, only: EntityId | None = None) -> list[Request]:
        super().take(only)
        requests: list[Request] = self._script.answer([])
        for request in requests:
            if isinstance(request, Forget) and request.agent in self.agents:
                self.agents[request.agent].forgetting.fade(request.entity)
        return requests

    def attention(self) -> dict[EntityId, Attention]:
        super().attention()
        stated: dict[EntityId, Attention] = self._script.answer({})
        return stated

    def owes(self, id: EntityId) -> bool:
        return bool(self._script.answer(False))

    def why(self, id: EntityId, at: float | None) -> Explanation:
        super().why(id, None)  # Which refuses a stranger.
        return self._script.ask(id, at, None)

    def why_not(self, id: EntityId, goal: Goal | str) -> Explanation:
        return self._script.ask(id, None, goal if isinstance(goal, str) else goal._name)
