"""The nodes with one child, or with none, that only files have."""

from collections.abc import Callable, Iterable, Mapping, MutableMapping
from typing import Any

from pineal.brains.core.blackboards import TEAM, own_copy
from pineal.brains.core.builder import Builder
from pineal.brains.core.formulas import text_of
from pineal.brains.core.nodes import FAILURE, RUNNING, SKIPPED, SUCCESS, Status
from pineal.brains.core.run import Run
from pineal.brains.tree.files.controls import Owed
from pineal.brains.tree.files.formulas import Script, fitted, placed
from pineal.brains.tree.nodes import Decorator, Shape, TreeNode
from pineal.contract.conditions import UNKNOWN
from pineal.contract.errors import ContractError, FileError, Origin
from pineal.contract.types import same
from pineal.contract.values import show

BEFORE = {"_failureIf": FAILURE, "_successIf": SUCCESS, "_skipIf": SKIPPED}  # In the order in which they are asked.
WHILE = "_while"
AFTER = ("_onSuccess", "_onFailure", "_post", "_onHalted")

_WORDS = {
    "_failureIf": "fail if",
    "_successIf": "succeed if",
    "_skipIf": "skip if",
    WHILE: "while",
    "_onSuccess": "on success",
    "_onFailure": "on failure",
    "_post": "afterwards",
    "_onHalted": "if halted",
}


class Guarded(Decorator):
    """A node's pre- and post-conditions."""

    def __init__(self, builder: Builder, shape: Shape) -> None:
        super().__init__(builder, shape)
        given = shape.settings
        self._before = [(builder.test(given[key], key), status) for key, status in BEFORE.items() if key in given]
        self._while = builder.test(given[WHILE], WHILE) if WHILE in given else None
        self._after = {key: given[key].runner(builder) for key in AFTER if key in given}
        self._owed = builder.slot("conditions owed", None, Owed())

    def _words(self, shape: Shape) -> str:
        texts = {key: each.text if isinstance(each, Script) else text_of(each) for key, each in shape.settings.items()}
        return ", ".join(f"{_WORDS[key]} {text}" for key, text in texts.items())

    def _then(self, run: Run, *keys: str) -> None:
        for key in keys:
            if key in self._after:
                self._after[key](run)

    def tick(self, run: Run) -> Status:
        starting = run._slots[self._last] is not RUNNING
        status = next((status for test, status in self._before if test(run)), None) if starting else None
        if status is None and self._while and not self._while(run):
            self.halt(run)
            status = SKIPPED
        if status is None:
            status = super().tick(run)
            run._slots[self._owed] = status is RUNNING or None
        else:
            run._slots[self._last] = None
        if status is SUCCESS or status is FAILURE:
            self._then(run, "_onSuccess" if status is SUCCESS else "_onFailure", "_post")
        return status

    def halt(self, run: Run) -> None:
        owed, run._slots[self._owed] = run._slots[self._owed], None
        super().halt(run)
        if owed:
            self._then(run, "_onHalted")


class _Gate(Decorator):
    """It starts its child only when it is open, and then lets that run to its end."""

    _open: Callable[[Run], Any]

    def __init__(self, builder: Builder, shape: Shape) -> None:
        super().__init__(builder, shape)
        self._otherwise: Status = shape.settings["otherwise"]

    def tick(self, run: Run) -> Status:
        if run._slots[self._last] is RUNNING or self._open(run):
            return super().tick(run)
        run._slots[self._last] = None
        return self._otherwise


class Precondition(_Gate):
    def __init__(self, builder: Builder, shape: Shape) -> None:
        super().__init__(builder, shape)
        self._open = builder.test(shape.settings["condition"], "a precondition")

    def _words(self, shape: Shape) -> str:
        return f"if {text_of(shape.settings['condition'])}"


def _changes(builder: Builder, shape: Shape) -> Callable[[Run], bool]:
    """Whether an entry differs from when it was last asked. Its slot has that value, in a tuple."""
    read, slot = builder.value(shape.settings["entry"], shape.kind), builder.slot(f"{shape.kind} seen")
    shared = builder.key(shape.settings["entry"].text) is None

    def changed(run: Run) -> bool:
        if shared:
            run._host.poll()
        value, seen = read(run), run._slots[slot]
        value = value.tolist() if hasattr(type(value), "tolist") else value  # An array cannot say if it equals another.
        if value is UNKNOWN or (seen and same(seen[0], value)):
            return False
        run._slots[slot] = (own_copy(value),)
        return True

    return changed


class OnUpdate(_Gate):
    def __init__(self, builder: Builder, shape: Shape) -> None:
        super().__init__(builder, shape)
        self._open = _changes(builder, shape)

    def _words(self, shape: Shape) -> str:
        return f"{shape.kind} {shape.settings['entry'].text}"


class WasUpdated(TreeNode):
    def __init__(self, builder: Builder, shape: Shape) -> None:
        super().__init__(builder, shape)
        self._changed = _changes(builder, shape)

    def _words(self, shape: Shape) -> str:
        return f"{shape.settings['entry'].text} has changed"

    def tick(self, run: Run) -> Status:
        return SUCCESS if self._changed(run) else FAILURE


class UntilFailure(Decorator):
    """Unlike `repeat`, it never starts its child again in the tick in which that ended."""

    def tick(self, run: Run) -> Status:
        was_running = run._slots[self._last] is RUNNING
        if (status := super().tick(run)) is FAILURE:
            return FAILURE
        if status is not RUNNING:
            (run._host.again if was_running else run._host.poll)()
        return RUNNING


class ForEach(Decorator):
    """One item a tick. Its slot has the items that are still to come, as they were when it began."""

    def __init__(self, builder: Builder, shape: Shape) -> None:
        super().__init__(builder, shape)
        self._slot, self._settings = builder.slot(shape.kind), shape.settings
        with placed(builder, shape.settings["origin"]):
            self._queue = builder.value(shape.settings["queue"], "a loop's queue")
            self._write = builder.writer(shape.settings["key"]) if shape.settings["key"] else None

    def _words(self, shape: Shape) -> str:
        return f"for each {shape.settings['key'] or 'item'} in {text_of(shape.settings['queue'])}"

    def _items(self, run: Run) -> tuple[Any, ...]:
        origin: Origin = self._settings["origin"]
        found = self._queue(run)
        if type(found) in (str, bool, int, float):
            found = fitted(self._settings["type"], found, "a loop's queue", origin)
        if found is UNKNOWN or found is None:
            return ()
        if not isinstance(found, Iterable):
            raise FileError(*origin, f"a loop's queue must be several things, not {show(found)}")
        return tuple(found.values() if isinstance(found, Mapping) else found)

    def tick(self, run: Run) -> Status:
        if run._slots[self._last] is not RUNNING:
            items = self._items(run) if run._slots[self._slot] is None else run._slots[self._slot]
            if not items:
                if run._slots[self._slot] is None:
                    run._slots[self._last] = None
                run._slots[self._slot] = None
                ending: Status = self._settings["if_empty"]
                return ending
            run._slots[self._slot] = tuple(items[1:])
            if self._write:
                self._write(run, items[0])
        if (status := super().tick(run)) is FAILURE:
            run._slots[self._slot] = None
            return FAILURE
        if status is not RUNNING:
            run._host.again()
        return RUNNING

    def halt(self, run: Run) -> None:
        run._slots[self._slot] = None
        super().halt(run)


class Always(TreeNode):
    def __init__(self, builder: Builder, shape: Shape) -> None:
        super().__init__(builder, shape)
        self._status: Status = shape.settings["status"]

    def tick(self, run: Run) -> Status:
        return self._status


class Assign(TreeNode):
    def __init__(self, builder: Builder, shape: Shape) -> None:
        super().__init__(builder, shape)
        self._run_it = shape.settings["script"].runner(builder)

    def _words(self, shape: Shape) -> str:
        return str(shape.settings["script"].text)

    def tick(self, run: Run) -> Status:
        return SUCCESS if self._run_it(run) else FAILURE


class Unset(TreeNode):
    def __init__(self, builder: Builder, shape: Shape) -> None:
        super().__init__(builder, shape)
        with placed(builder, shape.settings["origin"]):
            builder.key(name := shape.settings["key"])
            if not isinstance(key := builder.names.resolve(name), str):
                raise ContractError(f"{name!r} is worked out, so it cannot be unset")
        self._key = key
        self._origin: Origin = shape.settings["origin"]

    def _words(self, shape: Shape) -> str:
        return f"unset {shape.settings['key']}"

    def tick(self, run: Run) -> Status:
        team = run.blackboard.get(TEAM) if self._key.startswith("@") else None
        board = run.blackboard if team is None else team
        if not isinstance(board, MutableMapping):
            raise FileError(*self._origin, f"{self._key} can be unset only where the team is a dict")
        if board.pop(self._key.removeprefix("@"), UNKNOWN) is not UNKNOWN:
            run._host.poll()  # A condition that was looked at earlier in the tick may now be true.
        return SUCCESS
