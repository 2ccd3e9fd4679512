"""Waiting: for a time, until a condition holds, or until an entity is found."""

import functools
from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING, Any

from pineal.contract.conditions import Expression, Memo, Source
from pineal.contract.conditions.expression import arity
from pineal.contract.ontology import KindRef, Ontology
from pineal.contract.types import ANY, ENTITY, ValueType
from pineal.contract.values import EPSILON, EntityId, a_or_an, show
from pineal.mind import arguments
from pineal.mind.memory import Belief
from pineal.mind.steps import Nap
from pineal.mind.tasks import Future
from pineal.mind.watches import Triggers

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime


@functools.lru_cache(maxsize=1024)
def _parse_text(ontology: Ontology, text: str, names: tuple[tuple[str, ValueType], ...], where: str) -> Expression:
    return ontology.parse(text, dict(names), where)


def _parse(runtime: "Runtime", source: Source, names: Mapping[str, ValueType], where: str) -> Expression:
    if isinstance(source, str):
        return _parse_text(runtime.model.ontology, source, tuple(names.items()), where)
    return runtime.model.ontology.parse(source, names, where)


async def _watch(
    runtime: "Runtime",
    test: Callable[[], Any],
    triggers: Triggers,
    ids: Collection[EntityId] | None,
    timeout: float | None,
    what: str,
    late: str,
    kinds: tuple[str, ...] = (),
) -> Any:
    """The first result of `test` that is not None. It is tried at once, so what already holds never hangs."""
    pursuit, future = runtime.pursuit(), Future()

    def check() -> None:
        if future.done:
            return
        try:
            with runtime.memory.recording() as reads:
                found = test()
        except Exception as error:  # It belongs to the plan, though the plan is not running.
            future.settle(error=error)
            return
        pursuit.root.reads.update(reads)
        if found is not None:
            pursuit.rests_on({(id, name): None for id, name in reads if found is True or id in (found, runtime.id)})
            future.settle(found)

    check()
    watch = runtime.watches.add(triggers, ids, check, kinds)
    try:
        return await runtime.scheduler.wait(future, what, timeout, late)
    finally:
        runtime.watches.remove(watch)


async def sleep(runtime: "Runtime", seconds: float) -> None:
    pursuit = runtime.pursuit()
    slot, woken = pursuit.slot("sleep", seconds), Future()
    if slot.step and pursuit.block is None and pursuit.ledger.has_lapsed(slot.step, runtime.memory.now):
        slot.step.drop()
        slot.step = None
    elif slot.step and slot.step.until <= runtime.memory.now + EPSILON:
        woken.settle()
    nap = slot.take(lambda: Nap(runtime.memory.now + seconds))
    timer = runtime.scheduler.at(nap.until, woken.settle)
    try:
        await runtime.scheduler.wait(woken, "waiting")
    finally:
        timer.cancel()
        nap.drop()


async def until(runtime: "Runtime", condition: Source, timeout: float | None, extra: Mapping[str, Any]) -> None:
    pursuit, records = runtime.pursuit(), runtime.memory.records
    names, bound = dict(pursuit.goal._names), dict(pursuit.bound)
    for name, value in extra.items():
        record = records.get(value.id) if isinstance(value, Belief) else None
        names[name] = ValueType("entity", (record.kind.name,)) if record else ANY
        bound[name] = runtime.to_world(value)
    expression = _parse(runtime, condition, names, "me.until")
    memo: Memo = {}
    ids, given = arguments.mentioned(bound, expression.subjects), arguments.for_condition(expression, bound)

    def test() -> bool | None:
        return expression.holds(runtime.memory, given, memo) or None

    words, late = f"waiting until {expression.text}", f"{expression.text} did not come true"
    if expression.opaque:
        words += " holds"
    await _watch(
        runtime,
        test,
        Triggers([expression]) if expression.opaque else Triggers.of_text(expression),
        ids,
        timeout,
        words,
        late,
    )


async def find(
    runtime: "Runtime", cls: KindRef, where: Source | None, timeout: float | None, props: Mapping[str, Any]
) -> Any:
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
    memos: dict[EntityId, Memo] = {}

    def fits(id: EntityId) -> bool:
        if expression is None:
            return True
        bound = arguments.for_condition(expression, pursuit.bound | dict.fromkeys(aliases, id))
        return expression.holds(runtime.memory, bound, memos[id])

    def test() -> Any:
        nonlocal memos
        candidates = [each for each in runtime.agent.beliefs.all(kind.name, **props) if runtime.memory.present(each.id)]
        memos = {each.id: memos.get(each.id, {}) for each in candidates}
        found = next((each for each in candidates if fits(each.id)), None)
        if found is not None:
            runtime.memory.note_read(found.id, "pos")
        return found

    what = kind.name
    if props:
        what += " with " + " and ".join(f"{name} {show(value)}" for name, value in props.items())
    if expression:
        what += f" that meets {expression.text}"
    kinds = () if expression and not expression.names <= {"me", *aliases} else (kind.name,)
    words, late = f"looking for {a_or_an(what)}", f"no {what} was found"
    return await _watch(runtime, test, Triggers([expression], props), None, timeout, words, late, kinds)
