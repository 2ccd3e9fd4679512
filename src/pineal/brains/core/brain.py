"""What every brain can do: start on an object, be awaited in a plan, be a whole mind, and sit in another brain."""

import re
from collections.abc import Callable, Coroutine, Mapping
from typing import Any

from pineal.brains.core import saving
from pineal.brains.core.awaiting import follow
from pineal.brains.core.blackboards import RESERVED
from pineal.brains.core.builder import Builder, Program
from pineal.brains.core.nodes import Behaviour, Node
from pineal.brains.core.run import Run
from pineal.contract.contract import Contract, model_of
from pineal.contract.errors import ContractError
from pineal.contract.model import Model
from pineal.contract.values import NOTHING, native
from pineal.mind.agent import Agent
from pineal.mind.mind import Mind
from pineal.protocol.streams import stream

_MOST_CONTRACTS = 8  # That it stays built for. A batch of runs may make thousands.


class Brain(Behaviour):
    """A definition that any number of characters share. `blackboard` declares its names, each with a default.

    It cannot be changed once it is in use. Its name stands for it in explanations and in saves.
    """

    _run_type: type[Run] = Run
    _mind_type: type[Mind] = Mind

    def __init__(self, name: str, *, blackboard: Mapping[str, Any] = NOTHING) -> None:
        if not isinstance(name, str) or not name.strip():
            raise ContractError(
                f'{type(self).__name__} takes a name first, as in {type(self).__name__}("guard"), not {name!r}'
            )
        if not isinstance(blackboard, Mapping):
            raise ContractError(f'"{name}" takes blackboard={{name: default}}, not {blackboard!r}')
        self.name = name
        self._declared = {check_name(key, f'a name on the blackboard of "{name}"'): v for key, v in blackboard.items()}
        self._in_use = False
        self._started = 0
        self._alone: Program | None = None
        self._programs: list[tuple[Model, Program]] = []

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_alone": None, "_programs": []}

    def __repr__(self) -> str:
        return f'<{type(self).__name__} "{self.name}">'

    def _changing(self) -> None:
        if self._in_use:
            raise ContractError(f'"{self.name}" is in use, so it cannot be changed; finish declaring it first')

    def _node(self, builder: Builder) -> Node:
        raise NotImplementedError

    def _build(self, builder: Builder) -> Node:
        with builder.within(self.name):
            builder.brain = self.name
            for name, default in self._declared.items():
                builder.declare(name, default)
            node = self._node(builder)
        builder.afterwards.append(lambda: setattr(self, "_in_use", True))
        node.label = self.name
        return node

    def _program(self, contract: Contract | None) -> Program:
        if contract is None:
            self._alone = self._alone or Builder(self.name, None).build(self)
            return self._alone
        model = model_of(contract)
        program = next((program for known, program in self._programs if known is model), None)
        if program is None:
            program = Builder(self.name, contract).build(self)
            self._programs = [(model, program), *self._programs][:_MOST_CONTRACTS]
        return program

    def start(self, me: Any, /, *, seed: int | str | None = None, **values: Any) -> Run:
        """Begin on one of the game's own objects, with no world. `values` go on its blackboard.

        With no `seed`, its chances follow from how many were started before it.
        """
        if isinstance(me, Agent):
            raise TypeError(f'in a plan, await the brain "{self.name}" itself: await brain(me)')
        program = self._program(None)
        board = program.blackboard(values)
        self._started += 1
        number = self._started << 32 if seed is None else stream(0, "brain", seed).getrandbits(64)
        run = self._run_type(program, me, board, number)
        run._begin()
        return run

    def load(
        self,
        me: Any,
        saved: Mapping[str, Any],
        /,
        *,
        objects: Mapping[Any, Any] | Callable[[Any], Any] = NOTHING,
        team: Any = None,
    ) -> Run:
        """Go on from what `run.save()` returned. `objects` finds, by id, the game's objects that it held."""
        program = self._program(None)
        run = self._run_type(program, me, program.blackboard({} if team is None else {"team": team}, check=False))
        saving.read(run, saved, objects)
        return run

    def __call__(self, me: Agent, /, **values: Any) -> Coroutine[Any, Any, None]:
        """In a plan, `await brain(me)` follows it until it ends, and raises ActionFailed if it fails."""
        if not isinstance(me, Agent):
            raise TypeError(f'"{self.name}" is awaited in a plan, with the agent; for another object, use .start(...)')
        return follow(me, self._program(me._runtime.mind._contract), self._run_type, values, endless=False)

    def mind(self, contract: Contract, **options: Any) -> Mind:
        """A mind whose standing goal, of priority 0, is to follow this brain. `options` are those of Mind."""
        mind = self._mind_type(contract, **options)
        self._program(contract).check(())

        async def plan(me: Agent) -> None:
            await follow(me, self._program(me._runtime.mind._contract), self._run_type, {}, endless=True)

        plan.__name__ = re.sub(r"\W", "_", self.name)
        mind.goal(f"follow {self.name}".replace("{", "{{").replace("}", "}}"), when=True, every=None)(plan)
        return mind


def check_name(name: Any, what: str) -> str:
    if not isinstance(name, str) or not name.isidentifier():
        raise ContractError(f"{what} must be a word such as 'foe', not {name!r}")
    if name in RESERVED:
        raise ContractError(f"{what} cannot be {name!r}, which has a meaning of its own")
    return name


def check_count(value: Any, what: str, *, optional: bool = False) -> None:
    if not (optional and value is None) and not (type(native(value)) is int and value > 0):
        raise ContractError(f"{what} must be a whole number, 1 or more, not {value!r}")
