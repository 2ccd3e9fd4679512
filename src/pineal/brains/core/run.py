"""One character's use of a brain."""

from collections.abc import Callable, Iterator
from typing import Any

from pineal.brains.core import saving
from pineal.brains.core.builder import Program
from pineal.brains.core.hosts import ALONE, Host
from pineal.brains.core.nodes import Status
from pineal.contract.errors import ActionFailed, ContractError, suggest
from pineal.contract.values import check_seconds, is_id
from pineal.protocol.choices import Choice
from pineal.protocol.explanation import Explanation

_MOST_EVENTS = 10_000  # That one tick or event may set off.
_FOR_EVER = float("inf")


class Run:
    """What `brain.start(me)` returns: the character `me`, its `blackboard`, its `time`, and its place in the brain."""

    __slots__ = (
        "_body",
        "_busy",
        "_dt",
        "_failure",
        "_host",
        "_later",
        "_program",
        "_seed",
        "_slots",
        "_tick",
        "blackboard",
        "me",
        "time",
    )

    def __init__(self, program: Program, me: Any, blackboard: dict[str, Any], seed: int = 0, host: Host = ALONE):
        self.me = me
        self.blackboard = blackboard
        self.time = 0.0
        self._program, self._tick = program, program.tick
        self._slots = program.slots.initial.copy()
        self._host: Host = host
        self._seed = seed
        self._dt: float = 0.0
        self._body: Any = None  # In a commander's mind: the id of the body that this run steers.
        self._failure: ActionFailed | None = None  # Of the latest leaf that gave a reason.
        self._busy = False
        self._later: tuple[Callable[[], object], ...] = ()  # What was asked for while it was busy.

    def _begin(self) -> None:
        """Called once on a run that is new, and has no world."""

    def tick(self, dt: float = 1.0) -> Status:
        """Let `dt` seconds of game time pass, and decide. With no `dt`, time counts ticks."""
        if self._busy or not ((type(dt) is float or type(dt) is int) and 0 <= dt < _FOR_EVER):
            self._check_tick(dt)
        self._dt = dt
        self.time += dt
        self._busy = True
        try:
            status = self._tick(self)
        finally:
            self._busy = False
        if self._later:
            self._catch_up()
        return status

    def _check_tick(self, dt: Any) -> None:
        if self._busy:
            raise RuntimeError(f'"{self._program.name}" is ticked from inside one of its own leaves')
        check_seconds(dt, "dt")

    def _catch_up(self) -> None:
        """Each is run to its end before the next begins."""
        self._busy = True
        try:
            for _ in range(_MOST_EVENTS):
                if not self._later:
                    return
                first, self._later = self._later[0], self._later[1:]
                first()
        finally:
            self._busy = False
        self._later = ()
        raise RuntimeError(f'the events of "{self._program.name}" set each other off without end')

    def send(self, event: str, /, **values: Any) -> bool:
        """Give an event to its state machines, and put `values` on the blackboard. True if it caused a transition.

        One that is sent from inside a leaf waits until the tick or the transition is over, and gives False.
        """
        program = self._program
        if event not in program.events:
            raise ContractError(f'"{program.name}" has no event {event!r}; {suggest(event, program.events)}')
        program.check_known(values)
        heard: list[bool] = []
        self._soon(lambda: heard.append(self._hear(event, values)))
        return any(heard)

    def _hear(self, event: str, values: dict[str, Any]) -> bool:
        self.blackboard.update(values)
        # One that this event starts does not hear it.
        listening = [listener for listener in self._program.listeners if listener.listens(self)]
        heard = [listener.hear(self, event, values) for listener in listening if listener.listens(self)]
        return any(heard)

    def _soon(self, work: Callable[[], object]) -> None:
        self._later += (work,)
        if self._host.in_mind:  # Only the plan that awaits the brain may start and stop its leaves.
            self._host.call(self)
        elif not self._busy:
            self._catch_up()

    def halt(self) -> None:
        """Stop its running leaves, and leave its states. The next tick starts afresh, with the same blackboard."""
        self._soon(self._halt)

    def _halt(self) -> None:
        """A leaf that raises does not spare the rest, nor does a crash that kept its parent from learning of it."""
        errors = []
        for node in (self._program.root, *reversed(self._program.lasting)):
            try:
                node.halt(self)
            except Exception as error:
                errors.append(error)
        if errors:
            raise errors[0]

    def random(self) -> float:
        """A number from 0 up to 1, from this character's own stream."""
        return self._host.random(self)

    def _choices(self) -> Iterator[Choice]:
        return self._program.root.choices(self)

    def why(self) -> Explanation:
        """Its latest decision. `str` gives it in English, and each of its `choices` has a `picture`."""
        if self._host.in_mind:
            why: Explanation = self.me.why()
            return why
        names = (getattr(self.me, name, None) for name in ("id", "name"))
        who: Any = next(filter(is_id, names), f"the {type(self.me).__name__}")
        choices, action = tuple(self._choices()), self._program.root.doing(self)
        return Explanation(who, self.time, self._program.name, choices=choices, action=action)

    def save(self) -> dict[str, Any]:
        """Its place, blackboard, time and chances, as data that `json.dumps` takes. See the brain's `load`."""
        return saving.written(self)

    def __repr__(self) -> str:
        return f'<run of "{self._program.name}" at {self.time:g} s>'
