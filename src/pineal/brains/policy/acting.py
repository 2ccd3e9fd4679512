"""The node that observes, and does what an index says. Training and the trained brain both go through it."""

from typing import Any, NamedTuple, TypedDict, cast

import numpy as np
from numpy.typing import NDArray

from pineal.brains.core.builder import Builder
from pineal.brains.core.leaves import Do
from pineal.brains.core.nodes import FAILURE, RUNNING, Formula, Node, Reader
from pineal.brains.core.run import Run
from pineal.brains.core.session import Session
from pineal.brains.policy.encoding import Layout
from pineal.brains.policy.menu import CARRY_ON, STOP
from pineal.brains.policy.minds import joined
from pineal.brains.policy.observing import Call, Scene
from pineal.contract.errors import ContractError
from pineal.contract.values import a_or_an
from pineal.mind.runtime import Runtime


class Observation(TypedDict):
    """What a learner believes, as numbers, and which actions it thinks possible."""

    observation: NDArray[np.float32]
    action_mask: NDArray[np.int8]


class Moment(NamedTuple):
    """What an agent decides on. Its mask is its own, whatever a policy does to the observation that it is shown."""

    scene: Scene
    vector: NDArray[np.float32]
    mask: NDArray[np.int8]

    def shown(self) -> Observation:
        return {"observation": self.vector.copy(), "action_mask": self.mask.copy()}


class _Chosen(Formula):
    """One argument of the action in hand."""

    def __init__(self, name: str, slot: int, place: int) -> None:
        self.text, self._slot, self._place = name, slot, place

    def _reader(self, builder: Builder) -> Reader:
        return lambda run: run._slots[self._slot].args[self._place]


class _Calls:
    def encode(self, run: Run, value: Call) -> Any:
        return tuple(value)

    def decode(self, run: Run, data: Any, halted: bool) -> Call:
        return Call(data[0], tuple(data[1]))


class Acting(Node):
    def __init__(self, builder: Builder, layout: Layout) -> None:
        self.layout = layout
        self._doing, self._failure = builder.slot("doing", None, _Calls()), builder.slot("failure")
        self._joined = builder.slot("joined", 0)  # As it was when the action in hand began.
        self._stands = builder.slot("stands", False, self)  # It has been ticked since it last had the body back.
        self._leaves = {}
        for name, verb in layout.menu.verbs.items():
            named = {parameter: _Chosen(parameter, self._doing, n) for n, parameter in enumerate(verb.arguments)}
            self._leaves[name] = builder.node(Do(name, (), named, None))

    def encode(self, run: Run, value: bool) -> Any:
        return value

    def decode(self, run: Run, data: Any, halted: bool) -> bool:
        return bool(data) and not halted

    def begin(self, run: Run) -> bool:
        """True in its first tick, and in the first after a pre-emption, which ends the action that it had in hand."""
        if run._slots[self._stands]:
            return False
        runtime, trained = _runtime(run), self.layout.kind.name
        if run._body is not None:
            raise ContractError(f'the policy "{self.label}" steers its own body, so it cannot be put in each(...)')
        if not (kind := runtime.memory.records[runtime.id].kind).is_a((trained,)):
            raise ContractError(
                f'the policy "{self.label}" is for {a_or_an(trained)}, and {runtime.id} is {a_or_an(kind.name)}'
            )
        self._drop(run)
        run._slots[self._stands], run._slots[self._failure] = True, None
        return True

    def follow(self, run: Run) -> None:
        """Start the action in hand, or see how it has gone."""
        if (call := self.call(run)) and (status := self._leaves[call.action].tick(run)) is not RUNNING:
            # When two propose the same to each other, it is done once, and the second proposal is refused.
            failed = status is FAILURE and joined(_runtime(run)) == run._slots[self._joined]
            run._slots[self._doing] = None
            run._slots[self._failure] = run._failure.reason if failed and run._failure else None
            run._failure = None  # It is news for the policy, and no failure of the brain.

    def call(self, run: Run) -> Call | None:
        return cast(Call | None, run._slots[self._doing])

    def failure(self, run: Run) -> str | None:
        return cast(str | None, run._slots[self._failure])

    def moment(self, run: Run) -> Moment:
        return moment_of(self.layout, _runtime(run), self.call(run), self.failure(run) is not None)

    def take(self, run: Run, index: int, moment: Moment) -> None:
        """What the mask rules out counts as carrying on, and so does the action in hand."""
        runtime, slots = _runtime(run), run._slots
        slots[self._failure] = None
        if index == CARRY_ON or not moment.mask[index]:
            return
        call = None if index == STOP else self.layout.menu.call(index, runtime.memory, moment.scene)
        if call != self.call(run):
            self._drop(run)
            slots[self._doing], slots[self._joined] = call, joined(runtime)
            self.follow(run)

    def _drop(self, run: Run) -> None:
        if call := self.call(run):
            run._slots[self._doing] = None
            self._leaves[call.action].halt(run)

    def halt(self, run: Run) -> None:
        self._drop(run)
        run._slots[self._stands], run._slots[self._failure] = False, None

    def doing(self, run: Run) -> str | None:
        return call.action if (call := self.call(run)) else None


def moment_of(layout: Layout, runtime: Runtime, doing: Call | None, failed: bool) -> Moment:
    memory = runtime.memory.current()
    scene = layout.observer.scene(memory)
    return Moment(scene, layout.observer.vector(memory, scene, doing, failed), layout.menu.mask(runtime, scene))


def read_index(given: Any, count: int) -> int | None:
    """A whole number of any library's, alone or as an array of no dimensions. None unless it is one of the actions."""
    value = np.asarray(given) if isinstance(given, int | np.integer) or hasattr(given, "__array__") else None
    is_index = value is not None and value.shape == () and value.dtype.kind in "iu"
    return int(given) if is_index and 0 <= int(given) < count else None


def _runtime(run: Run) -> Runtime:
    return cast(Session, run._host).runtime
