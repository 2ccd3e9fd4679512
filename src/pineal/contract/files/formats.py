"""Chooses among YAML, JSON and XML."""

import os
from pathlib import Path

from pineal.contract.errors import FileError
from pineal.contract.files import reading
from pineal.contract.files.nodes import Node

_SUFFIXES = {".yaml": "yaml", ".yml": "yaml", ".json": "json", ".jsonc": "json"}


def format_of(path: reading.Location) -> str:
    if (suffix := Path(path).suffix.lower()) not in _SUFFIXES:
        raise FileError(os.fspath(path), 0, "a contract's file must end in .yaml, .yml, .json or .xml")
    return _SUFFIXES[suffix]


def read(path: reading.Location) -> Node:
    format_of(path)
    return reading.read(path)
