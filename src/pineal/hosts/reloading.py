"""Runs a module of minds again, from its file as it now is."""

import tokenize
from collections.abc import Iterable
from enum import Enum
from types import ModuleType
from typing import Any

from pineal.contract.contract import model_of
from pineal.contract.errors import ContractError
from pineal.contract.fitting import may_fit
from pineal.mind.mind import Mind

Namespace = dict[str, Any]


def _scopes(mind: Mind) -> list[Namespace]:
    functions = [plan.function for goal in mind._goals for plan in goal._plans]
    functions += [answer.function for answer in mind._answers.values()]
    scopes = (getattr(function, "__globals__", {}) for function in functions)
    return list({id(scope): scope for scope in scopes}.values())


def enums_beside(minds: Iterable[Mind]) -> set[type[Enum]]:
    """The enums that these minds' code goes by. Each reading of a module makes its own."""
    values = (value for mind in set(minds) for scope in _scopes(mind) for value in scope.values())
    return {value for value in values if isinstance(value, type) and issubclass(value, Enum)}


def home_of(source: Mind | ModuleType) -> Namespace:
    """The globals of the module that defines a mind."""
    if isinstance(source, ModuleType):
        homes = [vars(source)]
    else:
        homes = [scope for scope in _scopes(source) if any(value is source for value in scope.values())]
    if not homes or "__file__" not in homes[0] or not any(isinstance(value, Mind) for value in homes[0].values()):
        raise ContractError(
            "only a mind that is a global of a module with a file can be read again; "
            "build the new one yourself, and call world.reload(old, new)"
        )
    if homes[0].get("__name__") == "__main__":
        raise ContractError("reading the main script again would start the game again; move its minds to a module")
    return homes[0]


def has_strays(home: Namespace, minds: Iterable[Mind]) -> bool:
    """Whether any of these minds has code from the module, but is not among its globals."""
    named = [value for value in home.values() if isinstance(value, Mind)]
    return any(mind not in named and any(scope is home for scope in _scopes(mind)) for mind in set(minds))


def run_again(home: Namespace) -> dict[Mind, Mind]:
    """Each of the module's minds, with the new one of the same name. The module that was imported is left as it is."""
    path = home["__file__"]
    fresh: Namespace = {
        name: home[name] for name in ("__name__", "__file__", "__package__", "__spec__") if name in home
    }
    with tokenize.open(path) as file:  # Not through the import system, whose cache misses an edit within a second.
        exec(compile(file.read(), path, "exec", dont_inherit=True), fresh)
    successors = {}
    for name, old in home.items():
        if isinstance(old, Mind) and (new := fresh.get(name)) is not old:
            if not isinstance(new, Mind):
                raise ContractError(f"{path} no longer defines the mind {name}")
            if not may_fit(model_of(new._contract), model_of(old._contract)):
                raise ContractError(f"{path} makes its own contract, and the world's cannot change; import it instead")
            successors[old] = new
    return successors
