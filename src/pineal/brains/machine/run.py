"""One character's use of a machine."""

from typing import Any, cast

from pineal.brains.core.nodes import SUCCESS, Status
from pineal.brains.core.run import Run
from pineal.brains.machine.running import Running
from pineal.contract.conditions import Unknown
from pineal.contract.errors import ActionFailed


class MachineRun(Run):
    """The run of a Machine. It also has `state` and `states`. One that has reached a final state stays there."""

    __slots__ = ()

    @property
    def _machine(self) -> Running:
        return cast(Running, self._program.root)

    @property
    def states(self) -> tuple[str, ...]:
        """The states that it is in, outermost first."""
        if place := self._slots[0]:
            return tuple(state.name for state in place.state.path[1:])
        return (self.state,) if self.state else ()

    @property
    def state(self) -> str | None:
        """The innermost. None once it has been halted."""
        name: str | None = self._slots[0].state.name if self._slots[0] else self._slots[self._machine.ended]
        return name

    def _begin(self) -> None:
        self._soon(lambda: self._machine.passage.begin(self))

    def tick(self, dt: float = 1.0) -> Status:
        """As `Run.tick`."""
        if self._slots[0] is None and self._slots[self._machine.ended]:
            self._check_tick(dt)
            self.time += dt
            return SUCCESS
        return Run.tick(self, dt)

    def send(self, event: str, /, **values: Any) -> bool:
        """As `Run.send`."""
        # This is Passage.take, written out for the commonest case, since each call costs a fifth of the whole.
        slots = self._slots
        try:
            shortcut = slots[0].quick.get(event)
        except AttributeError:
            shortcut = None
        if shortcut is None or values or self._busy or self._later:
            return self._send(event, values)
        guard, direct, leave, enter, place, since = shortcut
        me, taken = self.me, False
        self._busy = True
        try:
            if guard is None or guard(me if direct else self):
                taken = True
                try:
                    if leave is not None:
                        leave(me)
                except (ActionFailed, Unknown):
                    pass
                finally:
                    slots[0] = place
                    slots[since] = self.time
                    try:
                        if enter is not None:
                            enter(me)
                    except (ActionFailed, Unknown):
                        pass
        finally:
            self._busy = False
        if self._later:
            self._catch_up()
        return taken

    def _send(self, event: str, values: dict[str, Any]) -> bool:
        """With nothing to wait for and nobody else to tell, it needs no queue."""
        machine: Any = self._program.root
        moves = self._slots[0] and self._slots[0].state.on.get(event)
        if not moves or values or self._busy or self._later or not machine.passage.alone:
            return Run.send(self, event, **values)
        self._busy = True
        try:
            taken: bool = machine.answer(self, moves)
        finally:
            self._busy = False
        if self._later:
            self._catch_up()
        return taken
