"""Runs a module of minds again, from its file as it now is."""

import tokenize
from types import ModuleType
from typing import Any

from pineal.contract.contract import model_of
from pineal.contract.errors import ContractError
from pineal.mind.mind import Mind

Namespace = dict[str, Any]


def home_of(source: Mind | ModuleType) -> Namespace:
    """The globals of the module that defines a mind."""
    if isinstance(source, ModuleType):
        homes = [vars(source)]
    else:
        functions = [plan.function for goal in source._goals for plan in goal._plans]
        functions += [answer.function for answer in source._answers.values()]
        scopes = (getattr(function, "__globals__", {}) for function in functions)
        homes = [scope for scope in scopes if any(value is source for value in scope.values())]
    if not homes or "__file__" not in homes[0] or not any(isinstance(value, Mind) for value in homes[0].values()):
        raise ContractError(
            "only a mind that is a global of a module with a file can be read again; "
            "build the new one yourself, and call world.reload(old, new)"
        )
    if homes[0].get("__name__") == "__main__":
        raise ContractError("reading the main script again would start the game again; move its minds to a module")
    return homes[0]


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
            if model_of(new._contract).family is not model_of(old._contract).family:
                raise ContractError(f"{path} makes its own contract, and the world's cannot change; import it instead")
            successors[old] = new
    return successors
