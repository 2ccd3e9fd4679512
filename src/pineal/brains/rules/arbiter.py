"""Gives the body to the first rule that holds, or each part of it to the highest layer that wants that."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pineal.brains.core.builder import Builder
from pineal.brains.core.calls import Leaf
from pineal.brains.core.formulas import text_of
from pineal.brains.core.nodes import FAILURE, RUNNING, SUCCESS, Behaviour, Node, Status
from pineal.brains.core.run import Run
from pineal.brains.core.standing import fingerprint, listed, name_for
from pineal.contract.values import EPSILON
from pineal.protocol.choices import Choice, Mark, Weighed

# How each rule fared in the last tick. These letters are part of the save format.
_BELOW, _FALSE, _FAILED, _RESTING, _RUNNING, _DONE = " xfr>+"
_MARKS: dict[str, Mark] = {_FALSE: "failed", _FAILED: "failed", _RESTING: "failed", _RUNNING: "chosen", _DONE: "chosen"}
_SETBACKS = {_FALSE: "did not apply", _FAILED: "failed", _RESTING: "had just failed"}
_MOST_GROUNDS = 3


@dataclass(frozen=True)
class Rule:
    when: Any
    then: Behaviour
    name: str | None = None
    hold: float = 0.0
    uses: frozenset[str] | None = None  # None is the whole body.


class _Built:
    def __init__(self, builder: Builder, rule: Rule, parts: list[str], *, resumes: bool) -> None:
        first = len(builder.program.slots.initial)
        self.node = builder.node(rule.then)
        self.span = range(first, len(builder.program.slots.initial))
        self.label = rule.name or self.node.label
        self.test: Callable[[Run], Any] = builder.test(rule.when, f"the condition of {self.label}")
        self.condition = "" if rule.when is True else text_of(rule.when)
        self.uses = -1 if rule.uses is None else sum(1 << parts.index(part) for part in rule.uses)
        self.sure = isinstance(self.node, Leaf) or not self.node.repeats  # It does not choose whether to start.
        self.hold = rule.hold
        self.held = builder.slot("held until") if rule.hold else 0
        self.paused = builder.slot("paused") if resumes else None
        self.rests = builder.slot("rests until")
        self.reason = builder.slot("failed since")  # Of its last failure, if that gave one.

    def applies(self, run: Run) -> Any:
        if not self.hold:
            return self.test(run)
        slots = run._slots
        if self.test(run):
            slots[self.held] = True
            return True
        if slots[self.held] is True:
            slots[self.held] = run.time + self.hold
        if slots[self.held] is not None and run.time + EPSILON < slots[self.held]:
            run._host.wake_at(slots[self.held])
            return True
        slots[self.held] = None
        return False

    def is_resting(self, run: Run) -> bool:
        if run.time + EPSILON < run._slots[self.rests]:
            run._host.wake_at(run._slots[self.rests])
            return True
        run._slots[self.rests] = None
        return False

    def ground(self, run: Run) -> str:
        if self.hold and run._slots[self.held] is not True:
            return f'"{self.condition}" had held in the last {self.hold:g} s'
        return f'"{self.condition}" held'

    def setback(self, run: Run, letter: str) -> str:
        reason = letter != _FALSE and run._slots[self.reason]
        return f'"{self.label}" {_SETBACKS[letter]}' + (f" ({reason})" if reason else "")

    def give_way(self, run: Run) -> None:
        """A layer keeps its place for when it comes back."""
        if self.paused is None:
            self.node.halt(run)
            return
        run._slots[self.paused] = run._program.slots.encode(run, self.span)
        with run._host.keeping():
            self.node.halt(run)

    def come_back(self, run: Run) -> None:
        if self.paused is not None and (place := run._slots[self.paused]) is not None:
            run._slots[self.paused] = None
            run._program.slots.decode(run, place, halted=True)

    def stop(self, run: Run) -> None:
        self.come_back(run)
        self.node.halt(run)


class Arbiter(Node):
    """`rules` come highest first. One that fails after it has been running is passed over for `rest` seconds."""

    def __init__(self, builder: Builder, kind: str, rules: Sequence[Rule], rest: float, *, resumes: bool = False):
        parts = sorted({part for rule in rules for part in rule.uses or ()})
        self._kind, self._rest, self._resumes = kind, rest, resumes
        with builder.within(fingerprint([rule.name or name_for(rule.then) for rule in rules])):
            self._rules = [_Built(builder, rule, parts, resumes=resumes) for rule in rules]
            self._slot = builder.slot("fared", _BELOW * len(rules))

    def is_running(self, run: Run) -> bool:
        return _RUNNING in run._slots[self._slot]

    def has_acted(self, run: Run) -> bool:
        """Whether an action came to its end in the last tick."""
        return _DONE in run._slots[self._slot]

    def tick(self, run: Run) -> Status:
        slots, taken = run._slots, 0
        fared = list(slots[self._slot])
        try:
            for place, rule in enumerate(self._rules):
                was_running = fared[place] == _RUNNING
                if taken & rule.uses:
                    fared[place] = _BELOW
                    if rule.hold and slots[rule.held] is True:  # It is not looked at from now on.
                        slots[rule.held] = run.time + rule.hold
                    if was_running:
                        rule.give_way(run)
                elif slots[rule.rests] is not None and rule.is_resting(run):
                    fared[place] = _RESTING
                elif not rule.applies(run):
                    fared[place] = _FALSE
                    if was_running or self._resumes:
                        rule.stop(run)
                elif self._follow(run, place, fared):
                    taken |= rule.uses
        finally:
            slots[self._slot] = "".join(fared)
        return RUNNING if taken else FAILURE

    def _follow(self, run: Run, place: int, fared: list[str]) -> bool:
        """False if it fails, so that the next gets its turn."""
        rule, was_running = self._rules[place], fared[place] == _RUNNING
        if not was_running:
            # Room is made first, so that it has the last word; but not for one that may well find nothing to do.
            if rule.sure and fared[place] != _FAILED and _RUNNING in fared:
                for lower in range(place + 1, len(fared)):
                    if fared[lower] == _RUNNING and self._rules[lower].uses & rule.uses:
                        fared[lower] = _BELOW
                        self._rules[lower].give_way(run)
            rule.come_back(run)
        fared[place] = _RUNNING  # If it crashes, it may have begun something that must be halted.
        earlier, status = run._failure, rule.node.tick(run)
        if status is FAILURE:
            run._slots[rule.reason] = run._failure.reason if run._failure and run._failure is not earlier else None
        fared[place] = _RUNNING if status is RUNNING else _DONE if status is SUCCESS else _FAILED
        if was_running and status is SUCCESS:
            run._host.again()
        elif was_running and status is not RUNNING and self._rest and not rule.node.idle(run):
            run._slots[rule.rests] = run.time + self._rest
            run._host.wake_at(run.time + self._rest)
        elif was_running and status is not RUNNING and not self._rest:
            run._host.poll()  # No timer will bring it another try.
        return fared[place] != _FAILED

    def idle(self, run: Run) -> bool:
        return _FAILED not in run._slots[self._slot]

    def halt(self, run: Run) -> None:
        fared, run._slots[self._slot] = run._slots[self._slot], _BELOW * len(self._rules)
        for rule, letter in zip(self._rules, fared, strict=True):
            if rule.hold:
                run._slots[rule.held] = None
            if letter == _RUNNING or self._resumes:
                rule.stop(run)

    def _chosen(self, run: Run) -> list[_Built]:
        fared = zip(self._rules, run._slots[self._slot], strict=True)
        return [rule for rule, letter in fared if letter in (_RUNNING, _DONE)]

    def choices(self, run: Run) -> Iterator[Choice]:
        fared, chosen = list(zip(self._rules, run._slots[self._slot], strict=True)), self._chosen(run)
        options = tuple(
            Weighed(rule.label, _MARKS.get(letter, ""), note=f"when {rule.condition}" if rule.condition else "")
            for rule, letter in fared
        )
        setbacks = [rule.setback(run, letter) for rule, letter in fared if letter in _SETBACKS]
        held = [rule.ground(run) for rule in chosen if rule.condition]
        grounds = [*held, *setbacks[-_MOST_GROUNDS:]]
        words = "chose " + listed([f'"{rule.label}"' for rule in chosen]) if chosen else "found nothing to do"
        words = f"{words}, as {listed(grounds)}" if grounds else words if chosen else "chose nothing"
        yield Choice(self._kind, self.label, chosen[0].label if chosen else None, words, "list", options)
        for rule in chosen:
            yield from rule.node.choices(run)

    def doing(self, run: Run) -> str | None:
        return next((rule.node.doing(run) for rule in self._chosen(run)), None)
