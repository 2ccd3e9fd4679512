"""Writes the inspector as one HTML file. It cannot ask a server, so it holds the answers for a sample of moments."""

import base64
import gzip
import hashlib
import json
from typing import Any, TextIO

from pineal.contract.values import EntityId
from pineal.inspector import assets, talk
from pineal.inspector.pages import Pages
from pineal.inspector.words import ref
from pineal.record.format import id_of, key_of
from pineal.record.reading.file import File
from pineal.record.reading.moments import Moment

_MOST_AGENTS = 24  # Whose minds it holds: the first to come.
_MOST_MESSAGES = 5000
_FEWEST_SAMPLES, _MOST_SAMPLES = 4, 400
_CLOSEST = 0.5  # Seconds between samples.
_BUDGET = 100_000  # Entities and beliefs, in all samples together.


class _Pool:
    """Most of one moment is like the last, so each distinct value is kept once, and lists and dicts hold numbers."""

    def __init__(self) -> None:
        self.values: list[Any] = []
        self._numbers: dict[Any, int] = {}

    def add(self, value: Any) -> int:
        if isinstance(value, dict):
            value = (1, *(self.add(part) for item in value.items() for part in item))
        elif isinstance(value, list | tuple):
            value = (0, *map(self.add, value))
        elif isinstance(value, float) and value - value != 0:
            value = None
        number = self._numbers.setdefault((type(value), value), len(self.values))
        if number == len(self.values):
            self.values.append(value)
        return number


def _sample(pages: Pages, moment: Moment, agents: list[EntityId]) -> dict[str, Any]:
    minds = {}
    for id in (id for id in agents if key_of(id) in moment.state.minded):
        mind = minds[ref(id)] = pages.sight(moment, id, with_truth=True, listed=True) | pages.mind(moment, id)
        mind["whyNots"] = {name: pages.why_not(moment, id, name) for name, _ in mind.get("goals", ())}
    return {"world": pages.world(moment), "minds": minds}


def _contents(file: File) -> dict[str, Any]:
    pages, pool, first, last = Pages(file), _Pool(), file.span()[0], file.last()
    everyone = [id_of(key) for (key,) in file.rows("SELECT id FROM agents GROUP BY id ORDER BY min(rowid)")]
    agents, end = everyone[:_MOST_AGENTS], pages.cursor.seek(last, everyone[:_MOST_AGENTS])
    size = 1 + len(end.entities) + sum(len(end.memory(id).records) for id in agents)
    count = max(min(_BUDGET // size, _MOST_SAMPLES, max(round(file.latest() / _CLOSEST), 20)), _FEWEST_SAMPLES)
    frames = sorted({first + round((last - first) * n / count) for n in range(count + 1)})
    costs, samples, parts = pages.costs(end), [], {}
    for frame in frames:
        samples.append(pool.add(sample := _sample(pages, pages.cursor.seek(frame, agents), agents)))
        for kind in ("level", "plot"):
            if (name := sample["world"][kind]) and name not in parts:
                parts[name] = pages.part(kind, name)
    rest = {
        "about": pages.about() | {"sampled": {"agents": len(agents), "of": len(everyone)}},
        "span": pages.span(-1) | {"closed": True},
        "frames": frames,
        "parts": parts,
        "costs": costs,
        "talk": talk.messages(file, last, None, _MOST_MESSAGES),
    }
    return {"rest": pool.add(rest), "samples": samples, "pool": pool.values}


def write_debrief(file: File, out: TextIO) -> None:
    """What the game has named or said is in it only as compressed data, so none of that can be taken for markup."""
    with file.reading():
        data = gzip.compress(json.dumps(_contents(file), separators=(",", ":")).encode(), 6, mtime=0)
    script, style = assets.one_script(), assets.read("style.css")
    allowed = (
        f"'sha256-{base64.b64encode(hashlib.sha256(each.encode()).digest()).decode()}'" for each in (script, style)
    )
    policy = "default-src 'none'; img-src data:; script-src {}; style-src {}".format(*allowed)
    head = f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n<style>{style}</style>'
    body = f'<script type="text/plain" id="recorded">{base64.b64encode(data).decode()}</script>'
    page = assets.read("index.html").replace('<link rel="stylesheet" href="style.css">', head)
    out.write(
        page.replace(
            '<script type="module" src="main.js"></script>', f'{body}\n<script type="module">{script}</script>'
        )
    )
