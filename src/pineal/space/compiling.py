"""Has numba compile a kernel. Its cache only saves time, so no fault of the cache's stops a game."""

import contextlib
import functools
import sys
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from numba.core import event
from numba.extending import typeof_impl

from pineal.space.kernel import Kernel

typeof_impl.register(Kernel, lambda kernel, _: numba.typeof(kernel.compiled))


def build(kernel: Kernel) -> Any:
    """What to call in its place. Its callees must have been built."""
    if numba.config.DISABLE_JIT:
        return kernel.function
    jit = functools.partial(numba.njit, nogil=True, error_model="numpy", forceinline=kernel.inline)
    function = _as_filed(kernel)
    for damaged in (False, True):
        with contextlib.suppress(Exception):  # A fault in the kernel itself is met again below.
            compiled = jit(cache=True)(function)
            if damaged:
                compiled.recompile()  # With nothing compiled yet, this only empties its cache.
            with contextlib.suppress(OSError), _Crier.listening(cached=True):  # The disk may be full.
                compiled.compile(kernel.only_signature)
            if compiled.signatures:
                break
    else:
        compiled = jit()(function)
        with _Crier.listening(cached=False):
            compiled.compile(kernel.only_signature)
    compiled.disable_compile()
    return compiled


def _as_filed(kernel: Kernel) -> Any:
    """A copy of its function, with the name and the file under which numba is to keep it."""
    function, code = kernel.function, kernel.function.__code__
    if getattr(sys, "frozen", False):  # Its own file's name is relative, or in a folder that is new in each run.
        code = code.replace(co_filename=str(Path(sys.executable, f"{function.__module__.replace('.', '_')}.py")))
    copy = FunctionType(code, function.__globals__, None, function.__defaults__, function.__closure__)
    copy.__qualname__ = f"{function.__qualname__}_{kernel.edition}"
    return copy


class _Crier(event.Listener):  # type: ignore[misc]
    """Says once why the program has gone quiet. numba tells it of compiling, and not of loading from the cache."""

    _has_spoken = False

    def __init__(self, cached: bool) -> None:
        self._cached = cached

    @classmethod
    def listening(cls, *, cached: bool) -> Any:
        return event.install_listener("numba:compile", cls(cached))

    def on_start(self, _: object) -> None:
        if _Crier._has_spoken or sys.stderr is None:
            return
        _Crier._has_spoken = True
        if self._cached:
            outlook = "Later runs load them from a cache."
        elif getattr(sys, "frozen", False):
            outlook = "Each run will, since the user's cache folder cannot be written."
        else:
            outlook = "Each run will, until NUMBA_CACHE_DIR names a folder that can be written."
        with contextlib.suppress(OSError, ValueError):
            print(f"Pineal is compiling its kernels, which can take a minute. {outlook}", file=sys.stderr, flush=True)

    def on_end(self, _: object) -> None:
        pass
