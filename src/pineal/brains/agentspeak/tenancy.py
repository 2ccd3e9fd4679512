"""An agent's reasoner as its runtime sees it: when it runs, what wakes it, and how it is saved and explained."""

from typing import TYPE_CHECKING, Any

from pineal.brains.agentspeak import explaining, hearing, jobs, percepts, saving
from pineal.brains.agentspeak.intentions import Event
from pineal.brains.agentspeak.language.terms import PERCEPT, Lit
from pineal.brains.agentspeak.reasoner import Reasoner
from pineal.brains.agentspeak.values import as_name, to_term
from pineal.contract.values import NOTHING
from pineal.mind.intentions import Intention
from pineal.mind.memory import Changes
from pineal.mind.tasks import Timer
from pineal.protocol.acl import Message
from pineal.protocol.explanation import Explanation

if TYPE_CHECKING:
    from pineal.brains.agentspeak.program import Setup
    from pineal.mind.runtime import Runtime

_SLEEPING, _AWAKING = Lit("jag_sleeping"), Lit("jag_awaking")


class Tenancy(Reasoner):
    __slots__ = ("_left", "_more", "_waking", "seen", "sleeping", "started")

    def __init__(self, setup: "Setup", runtime: "Runtime") -> None:
        super().__init__(setup, runtime)
        self.seen: percepts.Seen = {} if setup.perceives else NOTHING
        self.started = self.sleeping = False
        self._waking = self._left = 0
        self._more: Timer | None = None  # For the next step, while it has more to do.
        if setup.perceives:
            runtime.watches.add(setup.triggers, None, tuple)

    def _start(self) -> None:
        self.started = True
        self.setup.program._start(self, self.setup.program._source)
        if "params" not in self.setup.unwanted:
            self.beliefs.add(Lit("params", (to_term(self.runtime.given),), PERCEPT))

    def heed(self, changes: Changes) -> None:
        if not self.started:
            self._start()
        if self.setup.perceives and self._waking:
            percepts.update(self, self.seen, changes)

    def run(self) -> bool:
        runtime = self.runtime
        if self._waking != runtime.wakings:
            if not self._waking and self.setup.perceives:  # It is new, or has been loaded.
                self.heed(NOTHING)
                percepts.update(self, self.seen, {**self.seen, **runtime.memory.records})
            self._waking, self._left = runtime.wakings, self.setup.cycles
        if not self.started:
            self._start()
        if self.intentions:
            jobs.drop_orphans(self)
        if runtime.intentions.suspended or not self.is_busy:
            return False
        left, had_any = self._left, bool(self.intentions)
        if self.sleeping:
            self._doze(sleeping=False)
        self._left = self.cycle(left)
        if not self.is_busy:
            self._doze(sleeping=True)
            self._left = self.cycle(self._left)
        if self.is_busy and self._more is None:
            self._more = runtime.scheduler.after(0, self._go_on)
        runtime.intentions.changed |= had_any or bool(self.intentions)
        return self._left < left

    def _go_on(self) -> None:
        self._more = None

    def _doze(self, *, sleeping: bool) -> None:
        self.sleeping = sleeping
        if (signal := _SLEEPING if sleeping else _AWAKING).key in self.library.noted:
            self.post(Event("+", signal))

    def intercept(self, message: Message) -> bool:
        return hearing.intercept(self, message)

    def take(self, message: Message) -> None:
        hearing.take(self, message)

    def considers(self, name: str) -> bool:
        runtime, wanted = self.runtime, as_name(name)
        if name in runtime.mind._agreements or runtime.mind._find_goal(name) or runtime.model.find_action(name):
            return False
        return any(plan.op == "+!" and plan.key and plan.key[0] == wanted for plan in self.library.plans)

    def explain(self, own: Explanation) -> Explanation:
        return explaining.explain(self, own) if self.intentions else own

    def state(self) -> dict[str, Any]:
        return saving.state_of(self)

    def restore(self, state: dict[str, Any]) -> None:
        saving.restore(self, state)

    def resume(self, number: int) -> Intention | None:
        intention = self.intentions.get(number)
        return jobs.start(self, intention) if intention and intention.wait and intention.wait.kind == "job" else None
