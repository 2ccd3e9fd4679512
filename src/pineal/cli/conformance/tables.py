"""The swap that a peer is examined in: the world for an engine, or the whole game for a host of minds."""

from typing import Any

import msgspec

import pineal
from pineal.cli.conformance.lines import Fault, Frame
from pineal.contract.contract import model_of
from pineal.engines.remote.stage import Stage
from pineal.games.swap import Swap, minds
from pineal.games.swap.game import populate
from pineal.hosts.remote.relay import Switch
from pineal.protocol.happenings import Happening
from pineal.protocol.wire import notes
from pineal.protocol.wire.link import Hello, Outline
from pineal.protocol.wire.outline import outline_of
from pineal.protocol.wire.terms import ident

_MISTAKES = ("bad_arguments", "not_yours", "unknown_action")
_DEEDS = ["chop", "spray", "swap", "swap"]  # Each of the two has its half of the swap.


class Table:
    """`latest` is the server's latest batch. `is_telling` says whether it must not be acted on twice."""

    world: pineal.World
    due: str  # The frame that the peer sends.
    latest: dict[str, Any] | None = None
    is_telling = False

    def __init__(self, hello: Hello) -> None:
        self.outline: Outline = outline_of(model_of(minds.contract), hidden=hello.role == "engine")
        self.problems: list[str] = []
        self.repeats: list[str] = []
        self._deeds: list[str] = []
        self._seen: set[Any] = set()
        self._opened = notes.Opened(1, hello.role, hello.name, hello.minds, hello.actions, hello.speech)

    @property
    def is_won(self) -> bool:
        return "spray" in self._deeds

    def take(self, batch: Frame) -> None:
        """Work out the next `latest`."""
        raise NotImplementedError

    def judge(self) -> None:
        if sorted(self._deeds) != _DEEDS:
            done = ", ".join(self._deeds) or "none"
            raise Fault(
                f"there must be one swap, one chop and one spray, and by {self.world.time:.0f} s there was: {done}"
            )

    def _hear(self, happening: Happening) -> None:
        if happening.kind == "ended" and happening.data["state"] == "succeeded" and happening.data["action"] in _DEEDS:
            self._deeds.append(happening.data["action"])

    def _once(self, id: Any, words: str) -> None:
        self.repeats += [words] * (id in self._seen)
        self._seen.add(id)


class EngineTable(Table):
    due = "step"

    def __init__(self, hello: Hello) -> None:
        super().__init__(hello)
        try:
            self._stage = Stage(minds.contract, {"crew": minds.crew}, self._opened, pineal.World)
        except pineal.ContractError as error:
            raise Fault(str(error)) from None
        self.world, self._started = self._stage.world, set[int]()
        self.world.listen(self._hear)

    def take(self, batch: Frame) -> None:
        for id in (int(report.id) for report in batch.read.endings):
            self._once(id, f"it reported the action {id} twice")
            self.problems += [f"it reported the action {id}, which it was never given"] * (id not in self._started)
        answer = self._stage.step(batch.read)
        self._started |= {action.id for action in answer.actions}
        self.problems += [problem.reason for problem in answer.problems]
        self.latest, self.is_telling = msgspec.to_builtins(answer), bool(answer.actions)


class HostTable(Table):
    """It stands in for the door too. The world takes a step for each reply, which makes it lock-step."""

    due = "reply"

    def __init__(self, hello: Hello) -> None:
        super().__init__(hello)
        if hello.minds != ["crew"]:
            raise Fault(f'its minds must be ["crew"], not {hello.minds}')
        self.desks: dict[str, Any] = {}
        self._switch = Switch(self, lockstep=False)  # type: ignore[arg-type]
        self._switch.opened(self._opened)
        self.world = pineal.World(Swap.contract, Swap.level)
        self.world.listen(self._hear)
        populate(self.world, self._switch.mind(Swap.contract, "crew"))
        self.world.step(0.1)

    def take(self, batch: Frame) -> None:
        for id in (ident(request.id) for request in batch.read.requests):
            self._once(id, f"it gave two requests the id {id!r}")
        self._switch.batch(notes.Batch(1, msgspec.msgpack.encode(batch.tree)))
        self.world.step(0.1)

    def poll(self) -> None:
        """Each reply is handed over as it comes."""

    def send(self, _: int, news: Any) -> None:
        self.problems += [each.reason for each in news.problems]
        self.problems += [each.reason for each in news.endings if each.code in _MISTAKES]
        self.latest, self.is_telling = msgspec.to_builtins(news) | {"lockstep": True}, bool(news.endings)

    def end(self, _: int, code: str, reason: str) -> None:
        raise Fault(reason)
