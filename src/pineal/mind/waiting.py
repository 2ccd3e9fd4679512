"""Waiting on beliefs: until a condition holds, or an entity is found."""

import functools
from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING, Any

from pineal.contract.conditions import Expression, Memo, Source
from pineal.contract.conditions.expression import arity
from pineal.contract.ontology import KindRef, Ontology
from pineal.contract.types import ANY, ENTITY, ValueType
from pineal.contract.values import EntityId, show
from pineal.mind.memory import Belief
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
) -> Any:
    """The first result of `test` that is not None. It is tried at once, so what already holds never hangs."""
    pursuit, future = runtime.pursuit(), Future()

    def check() -> None:
        if not future.done:
            with runtime.memory.recording() as reads:
                found = test()
            pursuit.root.reads.update(reads)
            if found is not None:
                mine = {(id, n): None for id, n in reads if found is True or id in (found, runtime.id)}
                pursuit.rests_on(mine)
                future.settle(found)

    check()
    watch = runtime.watches.add(triggers, ids, check)
    try:
        return await runtime.scheduler.wait(future, what, timeout, late)
    finally:
        runtime.watches.remove(watch)


async def until(runtime: "Runtime", condition: Source, timeout: float | None, extra: Mapping[str, Any]) -> None:
    pursuit, records = runtime.pursuit(), runtime.memory.records
    names, bound = dict(pursuit.goal._names), dict(pursuit.bound)
    for name, value in extra.items():
        record = records.get(value.id) if isinstance(value, Belief) else None
        names[name] = ValueType("entity", (record.kind.name,)) if record else ANY
        bound[name] = runtime.to_world(value)
    expression = _parse(runtime, condition, names, "me.until")
    memo: Memo = {}
    ids = [value for value in bound.values() if isinstance(value, str | int)]

    def test() -> bool | None:
        return expression.holds(runtime.memory, bound, memo) or None

    text = expression.text
    await _watch(
        runtime, test, Triggers([expression]), ids, timeout, f"waiting until {text}", f"{text} did not come true"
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
        aliases += [kind.name.lower()] * (kind.name.lower() not in pursuit.bound)
        expression = _parse(runtime, where, pursuit.goal._names | dict.fromkeys(aliases, wanted), "me.find's where")
    memos: dict[EntityId, Memo] = {}

    def fits(id: EntityId) -> bool:
        bound = pursuit.bound | dict.fromkeys(aliases, id)
        return expression is None or expression.holds(runtime.memory, bound, memos.setdefault(id, {}))

    def test() -> Any:
        found = next((each for each in runtime.agent.beliefs.all(kind.name, **props) if fits(each.id)), None)
        if found is not None:
            runtime.memory.note_read(found.id, "pos")
        return found

    terms = [f"{name} {show(value)}" for name, value in props.items()] + ([expression.text] if expression else [])
    what = kind.name + (f" with {' and '.join(terms)}" if terms else "")
    return await _watch(
        runtime, test, Triggers([expression], props), None, timeout, f"looking for a {what}", f"no {what} was found"
    )
