"""The nodes that a file may use without supplying them: BehaviorTree.CPP's, and Pineal's own."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, cast

from pineal.brains.core.finding import find, remember
from pineal.brains.core.nodes import FAILURE, RUNNING, SKIPPED, SUCCESS, Behaviour
from pineal.brains.tree import declaring
from pineal.brains.tree.files import controls, decorators, scripts
from pineal.brains.tree.files.documents import INPUT, OUTPUT, NodeModel
from pineal.brains.tree.files.formulas import Constant, Entry, Placed, Script
from pineal.brains.tree.files.literals import PortType
from pineal.brains.tree.files.ports import Ports
from pineal.brains.tree.nodes import Shape, TreeNode

Children = tuple[Behaviour, ...]
Maker = Callable[[Ports, Children], Behaviour]

_LEAF, _ONE, _SOME = (0, 0), (1, 1), (1, math.inf)


@dataclass(frozen=True)
class Word:
    make: Maker
    children: tuple[float, float]  # The fewest and the most.
    ports: tuple[str, ...] = ()


def _with(shape: Behaviour, **settings: Any) -> Shape:
    return replace(cast(Shape, shape), settings={**cast(Shape, shape).settings, **settings})


def _declared(function: Callable[..., Behaviour], **options: Any) -> Maker:
    return lambda _, children: function(*children, **options)


def _built(kind: str, builds: type[TreeNode], **settings: Any) -> Maker:
    return lambda _, children: Shape(kind, builds, children, settings)


def _threshold(ports: Ports, port: str, default: str, children: Children) -> Any:
    """-1 is all of them, -2 all but one, and so on."""
    count = ports.count(port, default)
    if isinstance(count, int) and not 0 < abs(count) <= len(children):
        raise ports.element.error(f"<{ports.id}> has {len(children)} children, so its {port} cannot be {count}", port)
    return count


def _parallel(ports: Ports, children: Children) -> Behaviour:
    succeed, fail = (
        _threshold(ports, "success_count", "-1", children),
        _threshold(ports, "failure_count", "1", children),
    )
    return _with(declaring.parallel(*children), succeed=succeed, fail=fail)


def _parallel_all(ports: Ports, children: Children) -> Behaviour:
    return Shape(
        "parallel all", controls.ParallelAll, children, {"fail": _threshold(ports, "max_failures", "1", children)}
    )


def _switch(ports: Ports, children: Children) -> Behaviour:
    variable = ports.source("variable")
    cases = [ports.source(f"case_{number}", default="") for number in range(1, len(children))]
    word = variable.value if isinstance(variable, Constant) else None
    if isinstance(word, str) and all(isinstance(case, Constant) and case.value != word for case in cases):
        raise ports.element.error(f"no case is the text {word!r}; for an entry, write {{{word}}}", "variable")
    return Shape("switch", controls.Switch, children, {"variable": variable, "cases": cases})


def _try(ports: Ports, children: Children) -> Behaviour:
    return Shape("try, then catch", controls.TryCatch, children, {"on_halt": ports.flag("catch_on_halt", "false")})


def _looping(function: Callable[..., Behaviour], port: str) -> Word:
    def make(ports: Ports, children: Children) -> Behaviour:
        return function(children[0], None if (times := ports.count(port)) == -1 else times)

    return Word(make, _ONE, (port,))


def _timed(function: Callable[..., Behaviour], port: str, children: tuple[int, int] = _ONE, zero: float = 0.0) -> Word:
    return Word(lambda ports, children: function(*children, ports.seconds(port, zero)), children, (port,))


def _once(ports: Ports, children: Children) -> Behaviour:
    return _with(declaring.once(*children), then_skip=ports.flag("then_skip", "true"))


def _precondition(ports: Ports, children: Children) -> Behaviour:
    settings = {"condition": ports.condition("if"), "otherwise": ports.status("else", "FAILURE")}
    return Shape("precondition", decorators.Precondition, children, settings)


def _for_each(items: str, ports: Ports, children: Children) -> Behaviour:
    wanted = PortType.modelled(f"vector<{items}>")
    queue = ports.source("queue", wanted) if "{" not in ports.text("queue") else ports.source("queue")
    key, if_empty = "value" in ports and ports.key("value"), ports.status("if_empty", "SUCCESS")
    settings = {"queue": queue, "type": wanted, "key": key, "if_empty": if_empty, "origin": ports.element.origin()}
    return Shape("for each", decorators.ForEach, children, settings)


def _on_update(kind: str, builds: type[TreeNode], children: tuple[int, int], **settings: Any) -> Word:
    def make(ports: Ports, children: Children) -> Behaviour:
        entry = Entry(ports.key("entry"), ports.what("entry"), ports.element.origin("entry"))
        return Shape(kind, builds, children, {"entry": entry, **settings})

    return Word(make, children, ("entry",))


def _assign(script: Script) -> Behaviour:
    return Shape("script", decorators.Assign, (), {"script": script})


def _set(ports: Ports, _: Children) -> Behaviour:
    key, value = ports.key("output_key"), ports.source("value", default=ports.all.get("value"))
    text = f"{key} := {getattr(value, 'text', ports.all['value'])}"
    return _assign(Script(text, [(key, True, value)], ports.what("value"), ports.element.origin()))


def _unset(ports: Ports, _: Children) -> Behaviour:
    return Shape("unset", decorators.Unset, (), {"key": ports.key("key"), "origin": ports.element.origin()})


def _random(function: Callable[..., Behaviour]) -> Word:
    def make(ports: Ports, children: Children) -> Behaviour:
        if "weights" not in ports:
            return function(*children, random=True)
        weights = [ports.formula("weights", text) for text in scripts.statements(ports.text("weights"))]
        if len(weights) != len(children):
            cause = f"<{ports.id}> has {len(children)} children and {len(weights)} weights; put ; between them"
            raise ports.element.error(cause, "weights")
        return function(*children, random=weights)

    return Word(make, _SOME, ("weights",))


def _find(ports: Ports, _: Children) -> Behaviour:
    word, supply = ports.text("among").strip(), ports.scope.supply
    is_class = supply.has(word) and isinstance(supply.value(word), type)
    # A bare word stays text, since it may be one of the contract's classes.
    among = ports.scope.take(word) if is_class else word if word.isidentifier() else ports.expression("among")
    where, best = (
        "where" not in ports or ports.expression("where"),
        ports.expression("best") if "best" in ports else None,
    )
    return declaring.check(Placed(find(ports.key("key"), among, where, best=best), ports.element.origin()))


def _remember(ports: Ports, _: Children) -> Behaviour:
    return remember(**{name: value for name, _, value in ports.assignments("values")})


STANDARD: dict[str, Word] = {
    "Sequence": Word(_declared(declaring.sequence), _SOME),
    "Fallback": Word(_declared(declaring.selector), _SOME),
    "ReactiveSequence": Word(_declared(declaring.sequence, reactive=True), _SOME),
    "ReactiveFallback": Word(_declared(declaring.selector, reactive=True), _SOME),
    "AsyncSequence": Word(_built("async sequence", controls.Stepwise, go_on=SUCCESS), _SOME),
    "AsyncFallback": Word(_built("async selector", controls.Stepwise, go_on=FAILURE), _SOME),
    "SequenceWithMemory": Word(_built("sequence with memory", controls.WithMemory, go_on=SUCCESS), _SOME),
    "Parallel": Word(_parallel, _SOME, ("success_count", "failure_count")),
    "ParallelAll": Word(_parallel_all, _SOME, ("max_failures",)),
    "IfThenElse": Word(_built("if, then, else", controls.Branches, reactive=False), (2, 3)),
    "WhileDoElse": Word(_built("while, do, else", controls.Branches, reactive=True), (2, 3)),
    "TryCatch": Word(_try, (2, math.inf), ("catch_on_halt",)),
    "Finally": Word(_built("do, and finally", controls.Finally), (2, 2), ("halt_timeout_msec",)),
    **{
        f"Switch{n}": Word(_switch, (n + 1, n + 1), ("variable", *(f"case_{k + 1}" for k in range(n))))
        for n in range(2, 7)
    },
    "Inverter": Word(_declared(declaring.invert), _ONE),
    "ForceSuccess": Word(_declared(declaring.force_success), _ONE),
    "ForceFailure": Word(_declared(declaring.force_failure), _ONE),
    "Repeat": _looping(declaring.repeat, "num_cycles"),
    "RetryUntilSuccessful": _looping(declaring.retry, "num_attempts"),
    "KeepRunningUntilFailure": Word(_built("until it fails", decorators.UntilFailure), _ONE),
    "Timeout": _timed(declaring.timeout, "msec", zero=math.inf),
    "Delay": _timed(declaring.delay, "delay_msec"),
    "RunOnce": Word(_once, _ONE, ("then_skip",)),
    "Precondition": Word(_precondition, _ONE, ("if", "else")),
    **{
        f"Loop{items}": Word(functools.partial(_for_each, items.lower()), _ONE, ("queue", "value", "if_empty"))
        for items in ("Int", "Bool", "Double", "String")
    },
    "SkipUnlessUpdated": _on_update("skip unless there is a new", decorators.OnUpdate, _ONE, otherwise=SKIPPED),
    "WaitValueUpdate": _on_update("wait for a new", decorators.OnUpdate, _ONE, otherwise=RUNNING),
    "WasEntryUpdated": _on_update("was updated", decorators.WasUpdated, _LEAF),
    "AlwaysSuccess": Word(_built("succeed", decorators.Always, status=SUCCESS), _LEAF),
    "AlwaysFailure": Word(_built("fail", decorators.Always, status=FAILURE), _LEAF),
    "Sleep": _timed(declaring.wait, "msec", _LEAF),
    "Script": Word(lambda ports, _: _assign(ports.script("code")), _LEAF, ("code",)),
    "ScriptCondition": Word(lambda ports, _: declaring.check(ports.condition("code")), _LEAF, ("code",)),
    "SetBlackboard": Word(_set, _LEAF, ("value", "output_key")),
    "UnsetBlackboard": Word(_unset, _LEAF, ("key",)),
}

OWN: dict[str, Word] = {
    "RandomSequence": _random(declaring.sequence),
    "RandomFallback": _random(declaring.selector),
    "Cooldown": _timed(declaring.cooldown, "msec"),
    "Check": Word(lambda ports, _: declaring.check(ports.expression("if")), _LEAF, ("if",)),
    "Find": Word(_find, _LEAF, ("among", "key", "where", "best")),
    "Remember": Word(_remember, _LEAF, ("values",)),
}

_ABOUT = {
    "weights": "One for each child, with ; between them. Left blank, all are as likely.",
    "msec": "For this long after its child has succeeded, it fails.",
    "if": "A condition, such as me.health < 3",
    "among": "A class, or a formula that gives several things.",
    "key": "The entry that gets what is found, such as {foe}",
    "where": "A condition that it must fit.",
    "best": "A formula. The highest wins.",
    "values": "Such as a := me.pos; b := 0. None is set unless all are known.",
}


def word_for(ports: Ports) -> Word | None:
    """A game may have a leaf of its own called Check or Find. Pineal's is the one that has its first port."""
    if (own := OWN.get(ports.id)) is None:
        return STANDARD.get(ports.id)
    return own if (own.ports[0] in ports.all if own.children == _LEAF else ports.element.children) else None


def own_model(id: str) -> NodeModel:
    word = OWN[id]
    kinds: dict[Any, str] = {_SOME: "Control", _ONE: "Decorator", _LEAF: "Action" if id == "Remember" else "Condition"}
    model = NodeModel(kinds[word.children])
    for port in word.ports:
        model.add(port, OUTPUT if port == "key" else INPUT, _ABOUT[port])
    return model
