"""The names that a brain's conditions and leaves share. A subtree's own names are told apart by a prefix."""

from collections.abc import Callable, Iterator, Mapping, MutableMapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pineal.brains.core.nodes import Reader
from pineal.contract.conditions import UNKNOWN
from pineal.contract.errors import ContractError
from pineal.contract.values import is_id
from pineal.mind.memory import Belief

if TYPE_CHECKING:
    from pineal.brains.core.run import Run

TEAM = "team"
BUILT_IN: dict[str, Reader] = {
    "dt": lambda run: run._dt,
    "run": lambda run: run,
    "body": lambda run: run._host.body(run),
}
RESERVED = ("me", "blackboard", "seed", *BUILT_IN)


def own_copy(value: Any) -> Any:
    """Containers are copied, so that no two characters share one. Other objects stay as they are."""
    if type(value) is dict:
        return {key: own_copy(item) for key, item in value.items()}
    return type(value)(map(own_copy, value)) if type(value) in (list, set, tuple) else value


@dataclass
class Namespace:
    """`ports` gives each of its names that stands for one outside. With `shares`, so do all that it has not set."""

    outer: "Namespace | None" = None
    prefix: str = ""
    ports: Mapping[str, str] = field(default_factory=dict)
    formulas: Mapping[str, Reader] = field(default_factory=dict)  # Names that can only be read.
    own: frozenset[str] = frozenset()
    shares: bool = False
    asked: set[str] = field(default_factory=set)  # The names that have been looked up in it.

    def resolve(self, name: str) -> str | Reader:
        """Its key on the run's one blackboard, or else what works it out."""
        self.asked.add(name)
        if name in BUILT_IN:
            return BUILT_IN[name]
        if self.outer is None or name == TEAM or name.startswith("@"):
            return name
        if name in self.formulas:
            return self.formulas[name]
        if name in self.ports:
            return self.outer.resolve(self.ports[name])
        shared = self.shares and name not in self.own and not name.startswith("_")
        return self.outer.resolve(name) if shared else self.prefix + name

    def reader(self, name: str) -> Reader:
        """What it returns gives UNKNOWN while the name has no value."""
        key = self.resolve(name)
        if not isinstance(key, str):
            return key
        if key.startswith("@"):
            return lambda run: _read_shared(run, key[1:])
        return lambda run: run.blackboard.get(key, UNKNOWN)

    def writer(self, name: str) -> Callable[["Run", Any], None]:
        key = self.resolve(name)
        if not isinstance(key, str):
            raise ContractError(f"{name!r} is worked out, so it cannot be set")
        if key.startswith("@"):
            return lambda run, value: _write_shared(run, key[1:], value)
        return lambda run, value: run.blackboard.__setitem__(key, value)


def _read_shared(run: "Run", name: str) -> Any:
    """`@name` is the team's, or with no team the outermost blackboard's."""
    team = run.blackboard.get(TEAM)
    if team is None or isinstance(team, Mapping):
        return (run.blackboard if team is None else team).get(name, UNKNOWN)
    return getattr(run._host.entity(team), name, UNKNOWN)


def _write_shared(run: "Run", name: str, value: Any) -> None:
    team = run.blackboard.get(TEAM)
    if is_id(team) or isinstance(team, Belief):
        raise ContractError(f"the team {team} is an entity of the world, so only an action can change its {name}")
    if team is None or isinstance(team, MutableMapping):
        (run.blackboard if team is None else team)[name] = value
    else:
        setattr(team, name, value)


class View(MutableMapping[str, Any]):
    """The blackboard as a leaf in a subtree sees it."""

    def __init__(self, run: "Run", names: Namespace) -> None:
        self._run, self._names = run, names

    def __getitem__(self, name: str) -> Any:
        if (value := self._names.reader(name)(self._run)) is UNKNOWN:
            raise KeyError(name)
        return value

    def __setitem__(self, name: str, value: Any) -> None:
        self._names.writer(name)(self._run, value)

    def __delitem__(self, name: str) -> None:
        del self._run.blackboard[str(self._names.resolve(name))]

    def __iter__(self) -> Iterator[str]:
        names = self._names
        keys = (key.removeprefix(names.prefix) for key in self._run.blackboard)
        return (n for n in dict.fromkeys((*names.ports, *names.formulas, *keys)) if "/" not in n and n in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return repr(dict(self))


class Port:
    """A leaf's parameter that is annotated with this gets the name on the blackboard, and can set its `value`."""

    __slots__ = ("_name", "_view")

    def __init__(self, view: MutableMapping[str, Any], name: str) -> None:
        self._view, self._name = view, name

    @property
    def value(self) -> Any:
        """None while it has none."""
        return self._view.get(self._name)

    @value.setter
    def value(self, value: Any) -> None:
        self._view[self._name] = value
