"""Keeps one side of a comparison in a fresh process, so that it pays for its own garbage collection and no other's."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

_here = []  # In that process.


class Apart:
    """It makes `cls(*args)` there, and `call` runs one of its methods and waits for the result."""

    def __init__(self, cls, *args):
        self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        self._pool.submit(_make, cls, args).result()

    def call(self, method, *args):
        return self._pool.submit(_call, method, args).result()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._pool.shutdown()


def _make(cls, args):
    _here.append(cls(*args))


def _call(method, args):
    return getattr(_here[0], method)(*args)
