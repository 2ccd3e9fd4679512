"""Waiting: for a time, until a condition holds, or until an entity is found."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Collection, Mapping
from typing import TYPE_CHECKING, Any

from pineal.contract.conditions import Expression, Memo, Source
from pineal.contract.conditions.expression import arity
from pineal.contract.ontology import KindRef, Ontology
from pineal.contract.types import ANY, ENTITY, ValueType
from pineal.contract.values import EPSILON, EntityId, a_or_an, show
from pineal.mind import arguments
from pineal.mind.memory import Belief
from pineal.mind.steps import Nap
from pineal.mind.tasks import Wait
from pineal.mind.watches import Triggers, Watch

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime


@functools.lru_cache(maxsize=1024)
def _parse_text(ontology: Ontology, text: str, names: tuple[tuple[str, ValueType], ...], where: str) -> Expression:
    return ontology.parse(text, dict(names), where)


def _parse(runtime: "Runtime", source: Source, names: Mapping[str, ValueType], where: str) -> Expression:
    if isinstance(source, str):
        return _parse_text(runtime.model.ontology, source, tuple(names.items()), where)
    return runtime.model.ontology.parse(source, names, where)


class _Vigil(Wait, ABC):
    """It settles with the first result of `_test` that is not None."""

    __slots__ = ("_pursuit", "_runtime", "_watch")

    def __init__(self, runtime: "Runtime") -> None:
        super().__init__()
        self._runtime, self._pursuit = runtime, runtime.pursuit()
        self._watch: Watch | None = None

    @abstractmethod
    def _test(self) -> Any: ...

    def begin(self, triggers: Triggers, ids: Collection[EntityId] | None, kinds: tuple[str, ...] = ()) -> None:
        """It is tried at once, so what already holds never hangs."""
        self._check()
        self._watch = self._runtime.watches.add(triggers, ids, self._check, kinds)

    def _check(self) -> None:
        if self.done:
            return
        runtime, pursuit = self._runtime, self._pursuit
        try:
            with runtime.memory.recording() as reads:
                found = self._test()
        except Exception as error:  # It belongs to the plan, though the plan is not running.
            self.settle(error=error)
            return
        pursuit.root.reads.update(reads)
        if found is not None:
            pursuit.rests_on({(id, name): None for id, name in reads if found is True or id in (found, runtime.id)})
            self.settle(found)

    def close(self) -> None:
        self._runtime.watches.remove(self._watch)
        self._watch = None


class _Until(_Vigil):
    __slots__ = ("_bound", "_condition", "_memo")

    def __init__(self, runtime: "Runtime", condition: Expression, bound: Mapping[str, Any]) -> None:
        super().__init__(runtime)
        self._condition, self._bound = condition, arguments.for_condition(condition, bound)
        self._memo: Memo | None = {} if condition.remembers else None

    def _test(self) -> bool | None:
        return self._condition.holds(self._runtime.memory, self._bound, self._memo) or None


class _Search(_Vigil):
    """In `where`, each of the `aliases` names the candidate."""

    __slots__ = ("_aliases", "_kind", "_memos", "_props", "_where")

    def __init__(
        self, runtime: "Runtime", kind: str, props: Mapping[str, Any], where: Expression | None, aliases: list[str]
    ) -> None:
        super().__init__(runtime)
        self._kind, self._props, self._where, self._aliases = kind, props, where, aliases
        self._memos: dict[EntityId, Memo] = {}

    def _test(self) -> Any:
        memory, believed = self._runtime.memory, self._runtime.agent.beliefs.all(self._kind, **self._props)
        candidates = [each for each in believed if memory.present(each.id)]
        self._memos = {each.id: self._memos.get(each.id, {}) for each in candidates}
        found = next((each for each in candidates if self._fits(each.id)), None)
        if found is not None:
            memory.note_read(found.id, "pos")
        return found

    def _fits(self, id: EntityId) -> bool:
        if self._where is None:
            return True
        bound = arguments.for_condition(self._where, self._pursuit.bound | dict.fromkeys(self._aliases, id))
        return self._where.holds(self._runtime.memory, bound, self._memos[id])


async def sleep(runtime: "Runtime", seconds: float) -> None:
    pursuit = runtime.pursuit()
    slot, woken = pursuit.slot("sleep", seconds), Wait()
    if slot.step and pursuit.block is None and pursuit.ledger.has_lapsed(slot.step, runtime.memory.now):
        slot.step.drop()
        slot.step = None
    elif slot.step and slot.step.until <= runtime.memory.now + EPSILON:
        woken.settle()
    nap = slot.take(lambda: Nap(runtime.memory.now + seconds))
    timer = runtime.scheduler.at(nap.until, woken.settle)
    try:
        await runtime.scheduler.hold(woken, "waiting", None, "")
    finally:
        timer.cancel()
        nap.drop()


def until(runtime: "Runtime", condition: Source, timeout: float | None, extra: Mapping[str, Any]) -> Awaitable[Any]:
    pursuit, records = runtime.pursuit(), runtime.memory.records
    names, bound = pursuit.goal._names, pursuit.bound
    for name, value in extra.items():
        record = records.get(value.id) if isinstance(value, Belief) else None
        names = names | {name: ValueType("entity", (record.kind.name,)) if record else ANY}
        bound = bound | {name: runtime.to_world(value)}
    expression = _parse(runtime, condition, names, "me.until")
    triggers, words, late = (_terms if expression.opaque else _shared_terms)(expression)
    vigil = _Until(runtime, expression, bound)
    vigil.begin(triggers, arguments.mentioned(bound, expression.subjects))
    return runtime.scheduler.hold(vigil, words, timeout, late)


def _terms(condition: Expression) -> tuple[Triggers, str, str]:
    """What a wait for it watches, and its words for `why` and for a time-out."""
    words = f"waiting until {condition.text}{' holds' if condition.opaque else ''}"
    return Triggers([condition]), words, f"{condition.text} did not come true"


_shared_terms = functools.lru_cache(maxsize=1024)(_terms)  # Not for a callable, which may hold a whole world.


def find(
    runtime: "Runtime", cls: KindRef, where: Source | None, timeout: float | None, props: Mapping[str, Any]
) -> Awaitable[Any]:
    pursuit, kind = runtime.pursuit(), runtime.model.ontology.kind(cls)
    wanted = ValueType("entity", (kind.name,))
    expression, aliases = None, ["it"]
    if callable(where):
        names = {"me": ENTITY, "it": wanted} if arity(where, ["me", "it"], "me.find's where") == 2 else {"it": wanted}
        expression = _parse(runtime, where, names, "me.find's where")
    elif where is not None:
        # The class's name in lower case means the candidate too, unless the goal has a parameter of that name.
        if kind.name.lower() not in pursuit.bound:
            aliases.append(kind.name.lower())
        expression = _parse(runtime, where, pursuit.goal._names | dict.fromkeys(aliases, wanted), "me.find's where")
    what = kind.name
    if props:
        what += " with " + " and ".join(f"{name} {show(value)}" for name, value in props.items())
    if expression:
        what += f" that meets {expression.text}"
    kinds = () if expression and not expression.names <= {"me", *aliases} else (kind.name,)
    search = _Search(runtime, kind.name, props, expression, aliases)
    search.begin(Triggers([expression], props), None, kinds)
    return runtime.scheduler.hold(search, f"looking for {a_or_an(what)}", timeout, f"no {what} was found")
