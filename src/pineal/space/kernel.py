"""The one decorator for numeric inner loops. numba is slow to import, so that waits until a kernel is needed."""

import functools
import hashlib
import importlib.util
import logging
import threading
from collections.abc import Callable, Iterator
from types import CodeType, ModuleType
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

_HAS_NUMBA = importlib.util.find_spec("numba") is not None  # A shipped game may leave it out.
_lock = threading.RLock()


class Kernel:
    """Stands for a function's compiled form, both in Python and in other kernels."""

    # A slot holds what is called, so that no Python frame comes between the caller and the machine code.
    __slots__ = ("__call__", "__dict__")
    __call__: Callable[..., Any]

    def __init__(self, function: Any, signature: str, inline: bool) -> None:
        functools.update_wrapper(cast(Any, self), function)
        self.function, self.only_signature, self.inline = function, signature, inline
        self.compiled: Any = None
        self.__call__ = self._call_unprepared

    def __reduce__(self) -> str:
        return str(self.function.__qualname__)

    @property
    def signatures(self) -> list[Any]:
        return getattr(self.compiled, "signatures", [])

    def _call_unprepared(self, *args: Any, **options: Any) -> Any:
        self.prepare()
        return self.compiled(*args, **options)

    def prepare(self) -> None:
        with _lock:
            if self.compiled is None:
                prepare(*(each for each in self._globals() if isinstance(each, Kernel)))
                self.compiled = _builder()(self)
                gives_arrays_in_a_tuple = "[" in self.only_signature.rpartition(")(")[0]
                self.__call__ = _interruptible(self.compiled) if gives_arrays_in_a_tuple else self.compiled

    def _globals(self) -> Iterator[Any]:
        """Those that it may use, whether by their own names or through a module of Pineal's."""
        names = [name for code in _codes(self.function.__code__) for name in code.co_names]
        own = self.function.__globals__
        modules = [own[name] for name in names if isinstance(own.get(name), ModuleType)]
        for scope in (own, *(vars(module) for module in modules if module.__name__.startswith("pineal."))):
            yield from (scope[name] for name in names if name in scope)

    @functools.cached_property
    def edition(self) -> str:
        """A hash of all that is built into it. numba would miss a change to a callee or constant in another file."""
        parts: list[Any] = [self.only_signature, self.inline]
        for code in _codes(self.function.__code__):
            parts += [code.co_code, code.co_names, [each for each in code.co_consts if not isinstance(each, CodeType)]]
        for each in self._globals():
            if isinstance(each, Kernel):
                parts.append(each.edition)
            elif isinstance(each, int | float | complex | tuple):
                parts.append(each)
            elif hasattr(type(each), "tobytes"):
                parts.append(each.tobytes())
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:8]


@functools.cache
def _builder() -> Callable[[Kernel], Any]:
    try:
        from pineal.space.compiling import build
    except (ImportError, OSError) as error:  # Most often, numpy is newer than numba allows.
        logging.getLogger("pineal").warning("numba cannot be imported, so kernels run slowly, as Python: %s", error)
        return lambda kernel: kernel.function
    return build


def _interruptible(compiled: Callable[..., Any]) -> Callable[..., Any]:
    """numba runs Python to hand an array back. Inside a tuple, it makes a SystemError of a Ctrl-C that falls there."""

    def call(*args: Any, **options: Any) -> Any:
        try:
            return compiled(*args, **options)
        except SystemError as error:
            cause: BaseException = error
            while isinstance(cause, SystemError) and cause.__cause__:
                cause = cause.__cause__
        raise cause

    return call


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield from _codes(each)


def kernel(signature: str, *, inline: bool = False) -> Callable[[F], F]:
    """Mark a function for numba. `prepare` compiles it, for this signature alone. It may not call itself.

    An `inline` one is built into the kernels that call it, which spares the cost of passing arrays in an inner loop.
    """

    def decorate(function: F) -> F:
        return cast(F, Kernel(function, signature, inline)) if _HAS_NUMBA else function

    return decorate


def prepare(*kernels: Any) -> None:
    """Compile these and their callees now, or load them from the cache, so that no later call has to."""
    for each in kernels:
        if isinstance(each, Kernel) and each.compiled is None:
            each.prepare()
