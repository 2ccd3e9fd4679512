"""The one decorator for numeric inner loops."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

try:
    import numba
except ImportError:  # A shipped game may leave numba out; kernels then run as plain Python.
    numba = None

F = TypeVar("F", bound=Callable[..., Any])


def kernel(signature: str, *, inline: bool = False) -> Callable[[F], F]:
    """Mark a function for numba. `prepare` compiles it, for this signature alone.

    An `inline` one is built into the kernels that call it, which spares the cost of passing arrays in an inner loop.
    """
    options = {"nogil": True, "error_model": "numpy", "forceinline": inline}

    def decorate(function: F) -> F:
        if numba is None or numba.config.DISABLE_JIT:
            return function
        try:
            compiled = numba.njit(cache=True, **options)(function)
        except RuntimeError:  # No folder to keep the cache in.
            compiled = numba.njit(**options)(function)
        compiled.only_signature = signature
        return cast(F, compiled)

    return decorate


def prepare(*kernels: Any) -> None:
    """Compile now, or load from the cache, so that no later call can. Name callees before callers."""
    for compiled in kernels:
        if hasattr(compiled, "only_signature") and not compiled.signatures:
            compiled.compile(compiled.only_signature)
            compiled.disable_compile()
