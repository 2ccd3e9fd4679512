"""How a state machine is declared."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, cast

from pineal.brains.amounts import amount, amount_or_formula
from pineal.brains.core.brain import Brain
from pineal.brains.core.builder import Builder
from pineal.brains.core.finding import Remember
from pineal.brains.core.formulas import checked
from pineal.brains.core.leaves import Do, behaviour_of
from pineal.brains.core.nodes import Behaviour, Node
from pineal.brains.machine.chart import ANY, ActTerms, MoveTerms, StateTerms
from pineal.brains.machine.run import MachineRun
from pineal.brains.machine.running import Running
from pineal.contract.errors import ContractError, suggest
from pineal.contract.values import NOTHING, is_number

Sources = str | Sequence[str]


class Machine(Brain):
    """A state machine, which begins in its first state. It takes its chances once in `every` seconds."""

    _run_type = MachineRun

    def __init__(self, name: str, *, blackboard: Mapping[str, Any] = NOTHING, every: float = 1.0) -> None:
        super().__init__(name, blackboard=blackboard)
        if not (is_number(every) and every > 0):
            raise ContractError(f'the every of "{name}" must be a number of seconds above 0, not {every!r}')
        self._every = every
        self._states: dict[str, StateTerms] = {}
        self._moves: list[MoveTerms] = []
        self._acts: list[ActTerms] = []

    def state(
        self,
        name: str,
        *,
        inside: str | None = None,
        enter: Any = None,
        do: Any = None,
        exit: Any = None,  # noqa: A002 - the field's own word
        history: bool | Literal["deep"] = False,
        final: bool = False,
    ) -> None:
        """Add a state. The first one `inside` another is where that begins, unless its `history` says where it was.

        `do` follows `enter`. A function, a tree or a brain that chooses is ticked for as long as the state lasts; a
        plan, a generator, an action or a machine runs once. Its ending is the event "done" or "failed". A `final`
        state ends the machine, or is the "done" of the state that it is in.
        """
        self._changing()
        if not isinstance(name, str) or not name.strip() or name == ANY:
            raise ContractError(f'a state of "{self.name}" needs a name, not {name!r}')
        if name in self._states:
            raise ContractError(f'"{self.name}" already has a state {name!r}')
        if inside is not None and self._states[self._known(inside)].final:
            raise ContractError(f"the state {inside!r} is final, so it cannot hold others")
        if history not in (False, True, "deep"):
            raise ContractError(f'history= takes True, or "deep" to go back to the innermost state, not {history!r}')
        if final and do is not None:
            raise ContractError(f"the state {name!r} is final, so it has nothing to do; use enter=")
        first, then = (
            None if b is None else behaviour_of(b, f"{k} of the state {name!r}")
            for k, b in (("the enter", enter), ("the do", do))
        )
        last = _instant(exit, f"the exit of the state {name!r}")
        self._states[name] = StateTerms(name, inside, first, then, last, history, bool(final))

    def go(
        self,
        source: Sources,
        target: str | None,
        *,
        on: str | None = None,
        when: Any = True,
        after: Any = None,
        chance: Any = None,
        degree: Any = None,
        threshold: float = 0.5,
        then: Any = None,
        push: bool = False,
    ) -> None:
        """Add a transition from a state, from several, or from any with "*". With no target, it only does `then`.

        It is taken `on` an event, or else as soon as `when` holds and the source has lasted `after` seconds.
        `chance` is its probability. Of those with a fuzzy `degree`, the strongest is taken once it reaches
        `threshold`; with a chance too, the two are multiplied. With `push`, `back` returns to the state it leaves.
        """
        if target is None and (on is None or push):
            raise ContractError(f'a transition of "{self.name}" with no target only answers an event; give it on=')
        amount(threshold, "threshold", 0, 1)
        kind = "push" if push else "stay" if target is None else "go"
        target = None if target is None else self._known(target)
        self._move(source, kind, target, on, when, after, chance, degree, threshold, then)

    def back(
        self, source: Sources, *, on: str | None = None, when: Any = True, after: Any = None, then: Any = None
    ) -> None:
        """Add a transition to the state that the latest `push` left. It is not taken while nothing has been pushed."""
        self._move(source, "back", None, on, when, after, None, None, 0.5, then)

    def _move(
        self,
        source: Sources,
        kind: str,
        target: str | None,
        on: str | None,
        when: Any,
        after: Any,
        chance: Any,
        degree: Any,
        threshold: float,
        then: Any,
    ) -> None:
        self._changing()
        what = f'the transition from {source!r} to {target or kind!r} in "{self.name}"'
        if on is not None and not (isinstance(on, str) and on.strip()):
            raise ContractError(f"on= takes the name of an event, not {on!r}; for a condition, use when=")
        checked(when, what)
        if after is not None:
            amount_or_formula(after, f"the after of {what}")
        _check_shares(chance, degree, what)
        then = _instant(then, f"the then of {what}")
        names = self._sources(source)
        self._moves += [
            MoveTerms(name, kind, target, on, when, after, chance, degree, threshold, then) for name in names
        ]

    def act(self, state: Sources, then: Any, *, when: Any = True, chance: Any = None, degree: Any = None) -> None:
        """Have a state do something more, beside its `do`: with a probability, or to a fuzzy degree.

        With no `chance` it is done in every tick in which `when` holds and its degree is above 0. It finds that under
        `degree` on the blackboard. With both, the two are multiplied.
        """
        self._changing()
        what = f'an act of {state!r} in "{self.name}"'
        checked(when, what)
        _check_shares(chance, degree, what)
        self._acts += [ActTerms(name, behaviour_of(then, what), when, chance, degree) for name in self._sources(state)]

    def _sources(self, source: Sources) -> list[str]:
        if source == ANY:
            return [ANY]
        names = [self._known(name) for name in (source if isinstance(source, list | tuple) and source else [source])]
        for name in (name for name in names if self._states[name].final):
            raise ContractError(f"the state {name!r} is final, so it does nothing and leads nowhere")
        return list(dict.fromkeys(names))

    def _known(self, name: Any) -> str:
        if not isinstance(name, str) or name not in self._states:
            hint = suggest(name, self._states) if self._states else "add it first, with .state(...)"
            raise ContractError(f'"{self.name}" has no state {name!r}; {hint}')
        return name

    def start(self, me: Any, /, *, seed: int | str | None = None, **values: Any) -> MachineRun:
        """As for any brain. The first state is entered at once."""
        return cast(MachineRun, super().start(me, seed=seed, **values))

    def _node(self, builder: Builder) -> Node:
        if not self._states:
            raise ContractError(f'"{self.name}" has no states; add them with .state(...)')
        return Running(builder, list(self._states.values()), self._moves, self._acts, self._every)


def _check_shares(chance: Any, degree: Any, what: str) -> None:
    for name, source in (("chance", chance), ("degree", degree)):
        if source is not None:
            amount_or_formula(source, f"the {name} of {what}", 1)


def _instant(given: Any, what: str) -> Behaviour | None:
    behaviour = None if given is None else behaviour_of(given, what)
    if behaviour is None or isinstance(behaviour, Remember) or (isinstance(behaviour, Do) and not behaviour.lasts):
        return behaviour
    raise ContractError(f"{what} is over at once, so it must be a plain function, remember(...) or an action")
