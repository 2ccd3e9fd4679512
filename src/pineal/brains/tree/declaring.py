"""The functions with which a tree is written in Python."""

from collections.abc import Sequence
from typing import Any

from pineal.brains.amounts import amount_or_formula
from pineal.brains.core.brain import check_name
from pineal.brains.core.formulas import checked
from pineal.brains.core.nodes import Behaviour, Formula
from pineal.brains.tree.composites import InOrder, Parallel, Shuffled
from pineal.brains.tree.decorators import Cooldown, Delay, Loop, Once, Recast, Subtree, Timeout, Wait
from pineal.brains.tree.nodes import Check, Shape, TreeNode, child_of
from pineal.contract.errors import ContractError


def _shape(kind: str, builds: type[TreeNode], children: Sequence[Any], name: str | None, **settings: Any) -> Shape:
    if not children and builds not in (Wait, Check):
        raise ContractError(f"a {kind} needs at least one child")
    if not isinstance(name, str | None):
        raise ContractError(f"the name of a {kind} is text, not {name!r}")
    return Shape(kind, builds, tuple(child_of(child, f"a {kind}") for child in children), settings, name)


def _ordered(kind: str, children: Sequence[Any], reactive: bool, random: Any, name: str | None) -> Shape:
    if random is False:
        return _shape(kind, InOrder, children, name, reactive=bool(reactive))
    if reactive:
        raise ContractError(f"a {kind} cannot be both reactive and random")
    weights = [1] * len(children) if random is True else random
    if not isinstance(weights, list | tuple) or len(weights) != len(children):
        raise ContractError(f"random= takes True, or a weight for each of the {len(children)} children, not {random!r}")
    return _shape(kind, Shuffled, children, name, weights=[amount_or_formula(weight, "a weight") for weight in weights])


def _loop(kind: str, child: Any, times: Any) -> Shape:
    times = None if times is None else amount_or_formula(times, f"{kind}'s times")
    return _shape(kind, Loop, (child,), None, times=times)


def _timer(kind: str, builds: type[TreeNode], children: Sequence[Any], seconds: Any) -> Shape:
    return _shape(kind, builds, children, None, seconds=amount_or_formula(seconds, f"the seconds of {kind}"))


def sequence(
    *children: Any, reactive: bool = False, random: bool | Sequence[Any] = False, name: str | None = None
) -> Behaviour:
    """Each in turn, until one fails. A `reactive` one begins each tick with its first, and halts any that it then
    does not reach. `random` draws the order at each start, and may be a list of weights.
    """
    return _ordered("sequence", children, reactive, random, name)


def selector(
    *children: Any, reactive: bool = False, random: bool | Sequence[Any] = False, name: str | None = None
) -> Behaviour:
    """Each in turn, until one succeeds. Its options are those of `sequence`."""
    return _ordered("selector", children, reactive, random, name)


def parallel(*children: Any, succeed: int | None = None, fail: int = 1, name: str | None = None) -> Behaviour:
    """All at once, until `succeed` have succeeded (all, by default) or `fail` have failed. The rest are halted."""
    for count in (len(children) if succeed is None else succeed, fail) if children else ():
        if not (isinstance(count, int) and 0 < count <= len(children)):
            raise ContractError(f"a parallel of {len(children)} children cannot wait for {count!r} of them")
    return _shape("parallel", Parallel, children, name, succeed=-1 if succeed is None else succeed, fail=fail)


def check(condition: Any, *, name: str | None = None) -> Behaviour:
    """Succeeds if a condition holds. Text and `find` need no `check`, but a bare function would be an action."""
    return _shape("check", Check, (), name, condition=checked(condition, "a condition"))


def wait(seconds: Any) -> Behaviour:
    """Runs for this long, and succeeds."""
    return _timer("wait", Wait, (), seconds)


def invert(child: Any) -> Behaviour:
    """Fails when the child succeeds, and succeeds when it fails."""
    return _shape("invert", Recast, (child,), None)


def force_success(child: Any) -> Behaviour:
    """Succeeds however the child ends."""
    return _shape("force success", Recast, (child,), None)


def force_failure(child: Any) -> Behaviour:
    """Fails however the child ends."""
    return _shape("force failure", Recast, (child,), None)


def repeat(child: Any, times: Any = None) -> Behaviour:
    """Again and again, until it fails or has succeeded this many times."""
    return _loop("repeat", child, times)


def retry(child: Any, times: Any = None) -> Behaviour:
    """Again and again, until it succeeds or has failed this many times."""
    return _loop("retry", child, times)


def timeout(child: Any, seconds: Any) -> Behaviour:
    """Halts it, and fails, if it has not ended after this long."""
    return _timer("timeout", Timeout, (child,), seconds)


def delay(child: Any, seconds: Any) -> Behaviour:
    """Waits this long before it starts."""
    return _timer("delay", Delay, (child,), seconds)


def cooldown(child: Any, seconds: Any) -> Behaviour:
    """Fails, without ticking it, for this long after it has succeeded."""
    return _timer("cooldown", Cooldown, (child,), seconds)


def once(child: Any) -> Behaviour:
    """After it has ended, gives the same result without ticking it."""
    return _shape("once", Once, (child,), None)


def subtree(child: Any, /, **ports: Any) -> Behaviour:
    """Gives a tree, or any brain, a blackboard of its own. Only `team` and the `ports` cross.

    `target="foe"` makes its `target` the `foe` outside, to read and to set. Other text is a formula, and any other
    value is where the name starts.
    """
    for port in ports:
        check_name(port, "a subtree's port")
    names = {port: v for port, v in ports.items() if isinstance(v, str) and v.isidentifier() and v != "me"}
    formulas = {
        p: v
        for p, v in ports.items()
        if p not in names and (isinstance(v, str) or callable(v) or isinstance(v, Formula))
    }
    values = {port: checked(source, f"a subtree's {port}") for port, source in formulas.items()}
    own = {port: value for port, value in ports.items() if port not in names and port not in values}
    return _shape("subtree", Subtree, (child,), None, ports=names, values=values, own=own, shares=False, checked=True)
