"""Imports what comes with one of Pineal's extras, or says how to get it."""

import importlib
from typing import Any


def require(module: str, package: str, extra: str, needer: str = "") -> Any:
    """The `needer` is by default the adapter that has the extra's name."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] != module.partition(".")[0]:
            raise
        raise ModuleNotFoundError(
            f"{needer or f'pineal.engines.{extra}'} needs {package}, which comes with Pineal's extra {extra!r}; "
            f'install it with: pip install "path/to/pineal[{extra}]"',
            name=error.name,
        ) from None
