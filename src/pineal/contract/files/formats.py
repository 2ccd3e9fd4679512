"""Chooses among YAML, JSON and XML."""

import os
from pathlib import Path
from typing import Any

from pineal.contract.errors import FileError
from pineal.contract.files import reading, writing, xml_reading, xml_writing
from pineal.contract.files.nodes import Node

SUFFIXES = {".yaml": "yaml", ".yml": "yaml", ".json": "json", ".jsonc": "json", ".xml": "xml"}


def format_of(path: reading.Location) -> str:
    if (suffix := Path(path).suffix.lower()) not in SUFFIXES:
        raise FileError(os.fspath(path), 0, "a contract's file must end in .yaml, .yml, .json or .xml")
    return SUFFIXES[suffix]


def read(path: reading.Location) -> Node:
    format_of(path)
    return parse(reading.read_bytes(path), os.fspath(path))


def parse(data: bytes, file: str) -> Node:
    return (
        xml_reading.parse(data, file) if format_of(file) == "xml" else reading.parse(reading.decode(data, file), file)
    )


def write(data: dict[str, Any], file: str) -> str:
    form = format_of(file)
    return xml_writing.to_xml(data) if form == "xml" else (writing.to_json if form == "json" else writing.to_yaml)(data)
