"""A plugin that compiles every kernel first, so that no test's program has to say that it is doing so."""

import importlib
from pathlib import Path

import pineal
from pineal.space.kernel import prepare


def pytest_sessionstart(session):
    if hasattr(session.config, "workerinput"):  # xdist's controller has done it.
        return
    home = Path(pineal.__file__).parent
    for file in home.rglob("*.py"):
        if b"\n@kernel(" in file.read_bytes():
            name = ".".join(file.relative_to(home.parent).with_suffix("").parts)
            prepare(*vars(importlib.import_module(name)).values())
