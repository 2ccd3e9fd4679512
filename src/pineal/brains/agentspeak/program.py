"""An AgentSpeak program, which is read and compiled once, and the minds that follow it."""

import functools
import math
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, overload

from pineal.brains.agentspeak import jobs, offering, revision
from pineal.brains.agentspeak.actions import ACTIONS, NOT_SUPPORTED, Action, from_python
from pineal.brains.agentspeak.beliefs import Base
from pineal.brains.agentspeak.building import Slots, builder
from pineal.brains.agentspeak.intentions import Event
from pineal.brains.agentspeak.language.ordering import sourced
from pineal.brains.agentspeak.language.reading import Shelf, Source, read
from pineal.brains.agentspeak.language.terms import SELF, Failure, Lit, Term, Var, is_internal
from pineal.brains.agentspeak.language.unifying import renamed, variables
from pineal.brains.agentspeak.language.writing import written
from pineal.brains.agentspeak.percepts import STATUSES
from pineal.brains.agentspeak.plans import Library, Plan, checked, compiled
from pineal.brains.agentspeak.platform import Platform
from pineal.brains.agentspeak.queries import Rule
from pineal.brains.agentspeak.reasoner import Reasoner
from pineal.brains.agentspeak.tenancy import Tenancy
from pineal.brains.agentspeak.values import as_name, to_term
from pineal.brains.core.brain import check_count
from pineal.contract.actions import MOVES
from pineal.contract.channels import VOICE
from pineal.contract.conditions.check import VISIBLE
from pineal.contract.contract import Contract, model_of
from pineal.contract.errors import ContractError, FileError, Origin, suggest
from pineal.contract.files.reading import Location, read_text
from pineal.contract.kinds import MOTION
from pineal.mind.agent import Agent
from pineal.mind.goals import Errand
from pineal.mind.memory import Belief
from pineal.mind.mind import Mind
from pineal.mind.watches import Triggers

F = TypeVar("F", bound=Callable[..., Any])

CYCLES = 1000


@dataclass
class Setup:
    """What the agents of one mind share. They have no percepts of the `unwanted` names, which no plan mentions."""

    program: "AgentSpeak"
    job: Errand
    channel: str
    cycles: int
    platform: Platform
    perceives: bool
    triggers: Triggers
    unwanted: frozenset[str]

    def entities(self, agent: Reasoner) -> Callable[[Any], Any]:
        """Gives the belief about what a name stands for, or else the name."""
        memory = agent.runtime.memory
        return (lambda id: Belief(memory, id) if id in memory.records else id) if self.perceives else lambda id: id


class AgentSpeak:
    """`file` is what errors call the text. An include is looked for beside that, and then in the `include` folders."""

    def __init__(self, text: str, /, *, file: str = "<agentspeak>", include: Iterable[Location] = ()) -> None:
        if not isinstance(text, str) or text.endswith(".asl"):
            raise ContractError(
                f"AgentSpeak takes the text itself; for a file, use AgentSpeak.from_file({str(text)!r})"
            )
        folders = [include] if isinstance(include, str | os.PathLike) else include
        self._own: dict[str, Callable[..., Any]] = {}
        self._load(text, file, Shelf([Path(file).parent, *map(Path, folders)]))

    @classmethod
    def from_file(cls, path: Location, /, *, include: Iterable[Location] = ()) -> "AgentSpeak":
        """Read a .asl file."""
        return cls(read_text(path, any_size=True) + "\n", file=os.fspath(path), include=include)

    def _load(self, text: str, file: str, shelf: Shelf) -> None:
        self.name, self._text, self._file, self._shelf = Path(file).stem.strip("<>"), text, file, shelf
        self._actions = ACTIONS | {name: from_python(name, function) for name, function in self._own.items()}
        self._source = source = read(text, file, shelf)
        self._library, beliefs = Library(compiled(source)), Base({})
        self._rules: list[tuple[Rule, Origin]] = []
        for term, origin in source.beliefs:
            if type(term) is not Lit:
                self._rules.append((rule := checked(origin, Rule, term), origin))
                beliefs.own(term.args[0].key).put(rule, rule, first=False)
            elif _is_fixed(term):
                beliefs.add(sourced(term), first=False)
        self._tables = beliefs.tables

    def __getstate__(self) -> tuple[Any, ...]:
        return self._own, self._text, self._file, self._shelf

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._own = state[0]
        self._load(*state[1:])

    @functools.cached_property
    def _by_text(self) -> dict[tuple[str, str, int], Plan]:
        return {(written(each.term), *each.origin): each for plan in self._library.plans for each in plan.family()}

    def _start(self, agent: Reasoner, source: Source) -> None:
        """Give an agent the first beliefs and goals of its own source, or of one that it includes as it runs."""

        def made(term: Term) -> Lit:
            slots = Slots(term)
            return sourced(builder(term, slots)([Var(name) for name in slots.names], agent))

        is_own, notes = source is self._source, agent.library.notes
        facts = [term for term, _ in source.beliefs if type(term) is Lit]
        for term, _ in () if is_own else source.beliefs:
            if type(term) is not Lit:
                revision.change_clause(agent, term, adds=True, first=False)
        facts = [made(each) for each in facts if not (is_own and _is_fixed(each)) or notes(each.key)]
        for fact in facts:
            if fact.ground:
                agent.beliefs.add(fact, first=False)
            elif not is_own:
                agent.beliefs.add(renamed(fact), first=False)
        for fact in reversed(facts):
            if notes(fact.key):
                agent.post(Event("+", renamed(fact), cause=f"it began by believing {written(fact.having(()))}"))
        for term, _ in source.goals:
            agent.post(Event("+!", made(term), cause="that is one of its first goals"))

    # Python.

    @overload
    def internal_action(self, function: F, /) -> F: ...

    @overload
    def internal_action(self, name: str, /) -> Callable[[F], F]: ...

    def internal_action(self, function: Any, /, name: str = "") -> Any:
        """Make `def f(me, a, b)` the internal action `.f(A, B)`, a test, and `.f(A, B, Result)`. Or give it a name.

        A generator gives several results, and an `async def` may act and wait as any plan does.
        """
        if isinstance(function, str):
            return functools.partial(AgentSpeak.internal_action, self, name=function)
        name = name or function.__name__
        name = name if "." in name else f".{name}"
        if name in ACTIONS:
            raise ContractError(f"{name} is one of the standard internal actions; give yours another name")
        self._actions[name], self._own[name] = from_python(name, function), function
        return function

    def _action(self, name: str, arity: int) -> Action:
        if (action := self._actions.get(name)) is None:
            cause = NOT_SUPPORTED.get(name) or suggest(name, self._actions)
            raise Failure("action_failed", f"there is no internal action {name} here; {cause}")
        if not action.least <= arity <= action.most:
            takes = str(action.least) + {action.least: "", math.inf: " or more"}.get(action.most, f" to {action.most}")
            raise Failure("wrong_arguments", f"{name} takes {takes} argument{'s' * (takes != '1')}, not {arity}")
        return action

    async def achieve(self, me: Agent, goal: str, /, *args: Any) -> None:
        """In a plan of this program's mind: pursue `!goal(args)`, and raise ActionFailed if that fails."""
        if getattr(getattr(me._runtime.tenant, "setup", None), "program", None) is None:
            raise ContractError(f"{me.id}'s mind was not made from an AgentSpeak program, so it cannot achieve {goal}")
        await jobs.pursue(me, Lit(goal, (*map(to_term, args),), SELF))

    # Minds.

    def _calls(self) -> Iterator[tuple[Lit, Origin]]:
        for plan in (each for outer in self._library.plans for each in outer.family()):
            yield from ((term, (plan.file, line or plan.origin[1])) for term, line in plan.slots.calls)
        for rule, origin in self._rules:
            yield from ((term, origin) for term, _ in rule.slots.calls)

    def _faults(self, contract: Contract | None, platform: Platform) -> Iterator[FileError]:
        """With no contract, its actions are not checked."""
        actions = None if contract is None else [*model_of(contract).actions, *MOVES]
        for term, origin in sorted(self._calls(), key=lambda each: each[1]):
            try:
                if term.name in platform.refuses:
                    platform.serve(None, term.name)  # type: ignore[arg-type]
                elif is_internal(term):
                    self._action(term.name, len(term.args))
                elif actions is not None and term.name not in actions:
                    is_goal = self._library.relevant("+!", term.key)
                    hint = f"for the goal, write !{term.name}" if is_goal else suggest(term.name, actions)
                    yield FileError(*origin, f"the contract has no action {term.name}; {hint}")
                elif actions is not None and (slip := offering.misspelt(term, jobs.OPTIONS)):
                    yield FileError(*origin, slip)
            except Failure as failure:
                yield FileError(*origin, failure.message)

    def mind(self, contract: Contract, *, channel: str = VOICE, cycles: int = CYCLES, **options: Any) -> Mind:
        """`.send` speaks on this `channel`, and an agent has at most so many `cycles` a step. `options` are Mind's."""
        check_count(cycles, "cycles")
        for fault in self._faults(contract, platform := Platform()):
            raise fault
        mind = self._mind(Mind(contract, **options), channel, cycles, platform, perceives=True)
        offering.declare(self, mind)
        return mind

    def _mind(self, mind: Mind, channel: str, cycles: int, platform: Platform, *, perceives: bool) -> Mind:
        model, words = model_of(mind._contract), self._source.words
        job = Errand(mind._contract, jobs.perform, "carry out a step")
        job._background = job._unspoken = True
        names = {name for kind in model.ontology.kinds.values() for name in kind.properties}
        heeded = {name for name in names if as_name(name) in words} | ({VISIBLE} if words & {*STATUSES} else set())
        unwanted = frozenset({*MOTION, "params"} - (words if perceives else set()))
        terms = model.channel(channel).name, cycles, platform, perceives, Triggers([], heeded), unwanted
        mind._tenant = functools.partial(Tenancy, Setup(self, job, *terms))
        return mind


def _is_fixed(belief: Lit) -> bool:
    """Whether it is the same for every agent. One with `math.random` in it is not."""
    return belief.ground or bool(variables(belief))
