"""Gives the body to the strongest act, and runs those that go beside it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pineal.brains.amounts import optional_number, share
from pineal.brains.core.builder import Builder
from pineal.brains.core.calls import Leaf
from pineal.brains.core.nodes import RUNNING, SUCCESS, Behaviour, Node
from pineal.brains.core.run import Run
from pineal.brains.fuzzy.explaining import BESIDE
from pineal.contract.values import EPSILON
from pineal.protocol.choices import Mark, Weighed

# How each act fared in the last tick. These letters are part of the save format.
_IDLE, _FAILED, _RESTING, _RUNNING, _DONE = " fr>+"
_MARKS: dict[str, Mark] = {_FAILED: "failed", _RESTING: "failed", _RUNNING: "chosen", _DONE: "chosen"}
_NOTES = {_FAILED: "failed", _RESTING: "had just failed"}


@dataclass(frozen=True)
class Act:
    name: str
    then: Behaviour
    degree: Any
    beside: bool


class _Built:
    def __init__(self, builder: Builder, act: Act, *, in_rules: bool) -> None:
        self.name, self.beside = act.name, act.beside
        self.factor = optional_number(builder, act.degree, f"the degree of {act.name}")
        self.fallback = not in_rules and act.degree is None
        with builder.within(act.name):
            self.node = builder.node(act.then)
            self.sure = isinstance(self.node, Leaf) or not self.node.repeats  # It does not choose whether to start.
            self.fared, self.degree = builder.slot("fared", _IDLE), builder.slot("degree", 0.0)
            self.rests = builder.slot("rests until")

    def stop(self, run: Run) -> None:
        fared, run._slots[self.fared] = run._slots[self.fared], _IDLE
        if fared == _RUNNING:
            self.node.halt(run)


class Acting:
    def __init__(self, builder: Builder, acts: Sequence[Act], ruled: Sequence[str], inertia: float, rest: float):
        self._tell, self._key = builder.writer("degree"), builder.key("degree")
        self._acts = [_Built(builder, act, in_rules=act.name in ruled) for act in acts]
        self._rivals = [act for act in self._acts if not act.beside]
        self._inertia, self._rest = inertia, rest

    def tick(self, run: Run, concluded: Mapping[str, float]) -> bool:
        """Whether it has something to do."""
        slots = run._slots
        for act in self._acts:
            slots[act.degree] = concluded.get(act.name, 1.0) * share(act.factor, run)

        def rank(act: _Built) -> tuple[bool, float, bool]:
            current = slots[act.fared] in (_RUNNING, _DONE)
            return not act.fallback, slots[act.degree] + self._inertia * current, current

        taken = False
        for act in sorted(self._rivals, key=rank, reverse=True):
            if taken:
                act.stop(run)
            else:
                taken = self._follow(run, act)
        beside = [self._follow(run, act) for act in self._acts if act.beside]
        return taken or any(beside)

    def _follow(self, run: Run, act: _Built) -> bool:
        """False if it is not done, so that the next gets its turn."""
        slots = run._slots
        if not slots[act.degree]:
            act.stop(run)
            return False
        if slots[act.rests] is not None and run.time + EPSILON < slots[act.rests]:
            slots[act.fared] = _RESTING
            run._host.wake_at(slots[act.rests])
            return False
        slots[act.rests], was_running = None, slots[act.fared] == _RUNNING
        # Room is made first, so that it has the last word; but not for one that may well find nothing to do.
        if act.sure and not act.beside and slots[act.fared] not in (_RUNNING, _FAILED):
            for rival in (rival for rival in self._rivals if slots[rival.fared] == _RUNNING):
                rival.stop(run)
        if self._key:  # Quietly: acts that differ in degree would otherwise keep a mind awake.
            dict.__setitem__(run.blackboard, self._key, slots[act.degree])
        else:
            self._tell(run, slots[act.degree])
        slots[act.fared] = _RUNNING  # If it crashes, it may have begun something that must be halted.
        status = act.node.tick(run)
        slots[act.fared] = _RUNNING if status is RUNNING else _DONE if status is SUCCESS else _FAILED
        if was_running and status is SUCCESS:
            run._host.again()
        elif was_running and status is not RUNNING and not act.node.idle(run):
            if self._rest:
                slots[act.rests] = run.time + self._rest
                run._host.wake_at(slots[act.rests])
            else:
                run._host.poll()
        return status is RUNNING or status is SUCCESS

    def halt(self, run: Run) -> None:
        for act in self._acts:
            act.stop(run)

    def idle(self, run: Run) -> bool:
        return all(run._slots[act.fared] != _FAILED for act in self._acts)

    def _in_order(self) -> list[_Built]:
        return sorted(self._acts, key=lambda act: act.beside)

    def chosen(self, run: Run) -> list[Node]:
        return [act.node for act in self._in_order() if run._slots[act.fared] in (_RUNNING, _DONE)]

    def options(self, run: Run) -> list[Weighed]:
        options = []
        for act in self._in_order():
            fared, degree = run._slots[act.fared], None if act.fallback else run._slots[act.degree]
            kind = BESIDE if act.beside else "the fallback" if act.fallback else "an act"
            options.append(Weighed(act.name, _MARKS.get(fared, ""), 0, degree, _NOTES.get(fared, kind)))
        return options
