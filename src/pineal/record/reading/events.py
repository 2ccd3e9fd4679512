"""A recording's happenings, one by one, and as JSON Lines and CSV."""

import csv
import json
from collections.abc import Callable, Iterator
from typing import Any, TextIO

from pineal.contract.values import plain, to_json
from pineal.protocol.acl import Report
from pineal.protocol.happenings import Happening
from pineal.record.format import Frame, id_of
from pineal.record.reading.file import File

_COLUMNS = ("time", "step", "kind", "who", "text", "data")
_FORMULA = ("=", "+", "-", "@", "\t", "\r", "\n")  # A spreadsheet would run a cell that begins with one of these.


def of_frame(file: File, frame: Frame) -> list[Happening]:
    def read(name: str, tree: Any) -> Any:
        return id_of(tree) if name in ("class", "body") else file.unpack(tree)

    rows: list[Any] = frame.happenings
    with file.reading():
        return [
            Happening(time, kind, id_of(who), {name: read(name, tree) for name, tree in data.items()})
            for time, kind, who, data in rows
        ]


def _rows(file: File) -> Iterator[dict[str, Any]]:
    def told(part: Any) -> Any:
        return {"id": part.id, "class": part.kind, "values": part.values} if isinstance(part, Report) else None

    for frame in file.frames(*file.span()):
        for each in of_frame(file, frame):
            with file.reading():
                values = (
                    round(each.time, 6),
                    frame.step,
                    each.kind,
                    each.who,
                    str(each),
                    to_json(plain(each.data, told)),
                )
            yield dict(zip(_COLUMNS, values, strict=True))


def write_lines(file: File, out: TextIO) -> None:
    out.writelines(json.dumps(row) + "\n" for row in _rows(file))


def write_csv(file: File, out: TextIO) -> None:
    def cell(value: Any) -> Any:
        text = json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else value
        return (
            f"'{text}"
            if isinstance(text, str) and (text.startswith(_FORMULA) or text.lstrip().startswith(_FORMULA))
            else text
        )

    out.write("\ufeff")  # Without it, Excel does not read UTF-8.
    table = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)  # Or a semicolon would begin a new cell in some locales.
    table.writerow(_COLUMNS)
    table.writerows(map(cell, row.values()) for row in _rows(file))


WRITERS: dict[str, Callable[[File, TextIO], None]] = {".jsonl": write_lines, ".csv": write_csv}
