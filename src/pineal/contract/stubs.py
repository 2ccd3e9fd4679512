"""What the modules written by `pineal stubs` import. They live on in users' projects, so these names are fixed."""

from collections.abc import Callable
from typing import TypeVar

from pineal.contract.contract import Contract
from pineal.contract.files import reading
from pineal.contract.names import StandIn

__all__ = ["StandIn", "called", "read"]

F = TypeVar("F", bound=Callable[..., object])


def called(name: str) -> Callable[[F], F]:
    """Gives a function or an enum the name that it has in the contract, where Python's had to differ."""

    def rename(stub: F) -> F:
        stub.__name__ = name
        return stub

    return rename


def read(module: str, text: str) -> Contract:
    return Contract._read(reading.parse(text, f"the contract in {module}"))
