"""What the nodes of a tree share: their declaration, and enough of the last tick to draw it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pineal.brains.core.builder import Builder
from pineal.brains.core.calls import Leaf
from pineal.brains.core.formulas import checked, text_of
from pineal.brains.core.leaves import behaviour_of
from pineal.brains.core.nodes import FAILURE, RUNNING, SUCCESS, Behaviour, Formula, Node, Status
from pineal.brains.core.run import Run
from pineal.brains.core.standing import fingerprint, listed, name_for
from pineal.contract.errors import ContractError
from pineal.protocol.choices import Choice, Mark, Weighed

_MARKS: dict[Status | None, Mark] = {RUNNING: "chosen", SUCCESS: "passed", FAILURE: "failed"}
_MOST_GROUNDS = 4


@dataclass(frozen=True, eq=False)
class Shape(Behaviour):
    """One node of a tree, as declared. Anywhere but in a tree, it is a small tree by itself."""

    kind: str
    builds: "type[TreeNode]"
    children: tuple[Behaviour, ...] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)
    name: str | None = None

    def __repr__(self) -> str:
        return f"<{self.name or self.kind}>"

    def _build(self, builder: Builder) -> Node:
        return (Root if self.children else _Lone)(builder, self, self.name or self.kind)


def child_of(given: Any, what: str) -> Behaviour:
    """In a tree, text and `find` are conditions."""
    if isinstance(given, str | Formula):
        return Shape("check", Check, settings={"condition": checked(given, f"a condition in {what}")})
    if isinstance(given, list | tuple):
        raise ContractError(f"{what} takes its children one by one; write *children")
    return behaviour_of(given, f"a child of {what}")


def grow(builder: Builder, behaviour: Behaviour) -> Node:
    node = behaviour.builds(builder, behaviour) if isinstance(behaviour, Shape) else builder.node(behaviour)
    if isinstance(node, Leaf):
        node.reason = builder.slot(f"why {name_for(behaviour)}")
    return node


def _outline(behaviour: Behaviour) -> Any:
    return (behaviour.kind, *map(_outline, behaviour.children)) if isinstance(behaviour, Shape) else name_for(behaviour)


class TreeNode(Node):
    note = ""  # What it is, where its label is the designer's name for it.
    excuse = ""  # Why it has failed, when it does so without its child.

    def __init__(self, builder: Builder, shape: Shape) -> None:
        self.children = self._grow(builder, shape)
        self.label, self.note = (shape.name, self._words(shape)) if shape.name else (self._words(shape), "")

    def _grow(self, builder: Builder, shape: Shape) -> list[Node]:
        return [grow(builder, child) for child in shape.children]

    def _words(self, shape: Shape) -> str:
        return shape.kind

    def seen(self, run: Run, status: Status) -> Sequence[Status | None]:
        """What each child came to, given what it came to itself. None for one that was not reached."""
        return ()


class Check(TreeNode):
    def __init__(self, builder: Builder, shape: Shape) -> None:
        super().__init__(builder, shape)
        self._test = builder.test(shape.settings["condition"], "a condition")
        self.direct = builder.direct(shape.settings["condition"])

    def _words(self, shape: Shape) -> str:
        return text_of(shape.settings["condition"])

    def tick(self, run: Run) -> Status:
        return SUCCESS if self._test(run) else FAILURE


class _StatusCodec:
    def encode(self, run: Run, value: Status) -> str:
        return value.value

    def decode(self, run: Run, data: str, halted: bool) -> Status:
        return Status(data)


class Decorator(TreeNode):
    """A node with one child. It keeps what that last came to."""

    def __init__(self, builder: Builder, shape: Shape) -> None:
        super().__init__(builder, shape)
        self._child = self.children[0]
        self._last = builder.slot(f"{shape.kind} child", None, _StatusCodec())

    def tick(self, run: Run) -> Status:
        status = run._slots[self._last] = self._child.tick(run)
        return status

    def halt(self, run: Run) -> None:
        if run._slots[self._last] is RUNNING:
            run._slots[self._last] = None
            self._child.halt(run)

    def seen(self, run: Run, status: Status) -> Sequence[Status | None]:
        return (run._slots[self._last],)


class Root(Decorator):
    """The top of a tree. It draws the whole, with the trees inside it."""

    def __init__(self, builder: Builder, top: Behaviour, name: str) -> None:
        with builder.within(fingerprint(_outline(top))):
            super().__init__(builder, Shape("tree", Root, (top,), name=name))

    def _walk(self, run: Run) -> Iterator[tuple[Node, Status | None, int]]:
        stack: list[tuple[Node, Status | None, int]] = [(self._child, run._slots[self._last], 0)]
        while stack:
            yield (top := stack.pop())
            node, status, depth = top
            if isinstance(node, TreeNode) and node.children:
                seen = [None] * len(node.children) if status is None else node.seen(run, status)
                stack += reversed([(child, came, depth + 1) for child, came in zip(node.children, seen, strict=True)])

    def _leaves(self, run: Run) -> tuple[list[tuple[Node, Status]], list[Node]]:
        """Those that were reached, and those to speak of: the running, or else the last that did something."""
        reached = [
            (node, status)
            for node, status, _ in self._walk(run)
            if status is not None and status in _MARKS and _is_an_end(run, node, status)
        ]
        acted = [
            node
            for node, _ in reached
            if not isinstance(node, TreeNode) or not (isinstance(node, Check) or node.excuse)
        ]
        return reached, [node for node, status in reached if status is RUNNING] or acted[-1:]

    def choices(self, run: Run) -> Iterator[Choice]:
        options = tuple(
            Weighed(node.label, _MARKS.get(status, ""), depth, note=getattr(node, "note", ""))
            for node, status, depth in self._walk(run)
        )
        status, (reached, foremost) = run._slots[self._last], self._leaves(run)
        names = listed([f'"{node.label}"' for node in foremost])
        if status is None:
            words = "is not running"
        elif status is RUNNING:
            waits = not any(came is RUNNING for _, came in reached)
            words = "is waiting" + (f" after {names}" if names else "") if waits else f"is running {names}"
        else:
            words = {SUCCESS: "succeeded", FAILURE: "failed"}.get(status, "was skipped") + (names and f" with {names}")
        words += (
            _reason(run, foremost[-1]) if status is FAILURE and foremost and (foremost[-1], FAILURE) in reached else ""
        )
        grounds = [_ground(run, node, came) for node, came in reached if node not in foremost]
        if grounds := list(filter(None, grounds))[-_MOST_GROUNDS:]:
            words += f", as {listed(grounds)}"
        yield Choice("behaviour tree", self.label, foremost[-1].label if foremost else None, words, "tree", options)
        for node in [node for node, came in reached if came is FAILURE and node not in foremost] + foremost:
            yield from node.choices(run)

    def doing(self, run: Run) -> str | None:
        foremost = self._leaves(run)[1]
        return foremost[-1].doing(run) if foremost else None


class _Lone(Root):
    """A `wait` or a `check` by itself in another brain. It is a leaf, and no tree to speak of."""

    def choices(self, run: Run) -> Iterator[Choice]:
        return iter(())


def _is_an_end(run: Run, node: Node, status: Status) -> bool:
    if not (isinstance(node, TreeNode) and node.children):
        return True
    return bool(node.excuse) and status is FAILURE and node.seen(run, status)[0] is None


def _reason(run: Run, node: Node) -> str:
    reason = run._slots[node.reason] if isinstance(node, Leaf) and node.reason is not None else None
    return f" ({reason})" if reason else ""


def _ground(run: Run, node: Node, status: Status) -> str:
    if isinstance(node, Check):
        return f'"{node.label}" {"held" if status is SUCCESS else "did not hold"}'
    return f'"{node.label}" {getattr(node, "excuse", "") or "failed"}{_reason(run, node)}' if status is FAILURE else ""
