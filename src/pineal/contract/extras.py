"""Imports what comes with one of Pineal's extras, or says how to get it."""

import contextlib
import importlib
import json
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
            f"install it with: {command_for(extra)}",
            name=error.name,
        ) from None


def command_for(extra: str) -> str:
    """It names the wheel, folder or commit that Pineal was installed from, where the installer has noted that."""
    from importlib import metadata

    with contextlib.suppress(metadata.PackageNotFoundError, ValueError, KeyError):
        source = json.loads(metadata.distribution("pineal").read_text("direct_url.json") or "")
        if control := source.get("vcs_info"):
            return f'pip install "pineal[{extra}] @ {control["vcs"]}+{source["url"]}@{control["commit_id"]}"'
        if not source.get("dir_info", {}).get("editable"):  # That command would replace an editable install.
            return f'pip install "pineal[{extra}] @ {source["url"]}"'
    return f'pip install "path/to/pineal[{extra}]"'
