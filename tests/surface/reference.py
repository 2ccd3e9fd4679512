"""Writes docs/api.md from the signatures and docstrings."""

from support import ROOT
from surface.reading import commands

FILE = ROOT / "docs" / "api.md"

_HEAD = """# API reference

This is all of Pineal's public Python, and its commands. Whatever is not here is internal, even where it can be
imported, apart from `pineal.games.swap.minds`, the shipped games' own classes, and what
[generated stubs](contract-files.md) import. A class shown without brackets is made by Pineal alone. `help()` gives
each docstring in full, with the types.

This page is made from the source, by `python3 dev.py api`.
"""

# The page that teaches each module, or a name that has a page of its own.
PAGES = {
    "contract": "Contract ContractError",
    "actions": "ActionFailed Later",
    "minds": "Agent Goal Mind",
    "world": "World Explanation Happening",
    "experiments": "Batch batch",
    "games": "Game",
    "hosts": "Inline Process",
    "ray": "Ray",
    "levels": "Level LevelError LevelObject",
    "talk": "Message",
    "organisations": "Organisation",
    "recordings": "Recording RecordingError Replay",
    "saves": "SaveError",
    "senses": "Trail Scent Sound",
    "engines": "accept",
    "inspector": "inspect",
    "testing": "pineal.testing",
    "paths": "Graph Pathfinder",
    "tactics": "Influence Tactics",
    "steering": "pineal.space.steering",
    "brains": "pineal.brains",
    "rules": "Layers Rules Table",
    "machines": "Machine",
    "trees": "Tree",
    "planning": "Plan Planner",
    "operators": "Operators",
    **{kind: f"pineal.brains.{kind}" for kind in ("utility", "fuzzy", "search", "learning", "apollo", "agentspeak")},
    "society": "pineal.society",
    "understanding": "Topics",
    "trade": "Trade",
    "personality": "Personality",
    "negotiation": "Negotiation Recogniser",
    **{kind: f"pineal.engines.{kind}" for kind in ("pygame", "panda3d", "evennia")},
    "pettingzoo": "pineal.engines.pettingzoo Encoding Policy",
}
_PAGE_OF = {name: page for page, names in PAGES.items() for name in names.split()}


def _see(name):
    if name not in _PAGE_OF:
        return ""
    page = FILE.with_name(f"{_PAGE_OF[name]}.md")
    return f"See [{page.read_text(encoding='utf-8').splitlines()[0].lstrip('# ')}]({page.name})."


def _row(*cells):
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _table(items, dot=""):
    plain = [f"`{dot}{item.name}`" for item in items if item.call is None and not item.text]
    rows = [_row(", ".join(plain), "")] * bool(plain)
    for item in items:
        if item.call is not None or item.text:
            text = f"{item.text} {'' if dot else _see(item.name)}".strip()
            rows.append(_row(f"`{'await ' * item.awaited}{dot}{item.name}{item.call or ''}`", text))
    return ["\n".join(["| | |", "|---|---|", *rows])] * bool(rows)


def _class(item):
    source = f"From `{item.route}`." if item.route else ""
    kin = "".join(f"A kind of `{base}`." for base in item.bases)
    words = " ".join(filter(None, [source, item.text, kin, "" if item.route else _see(item.name)]))
    made = [f"`{item.name}{item.call}`"] if item.call else []
    return [f"### {item.name}", *made, words, *_table(item.members, ".")]


def text(surface):
    contents = [f"[`{module}`](#{module.replace('.', '')})" for module in surface.modules]
    parts = [_HEAD.strip(), ", ".join([*contents, "[what they return](#what-they-return)", "[commands](#commands)"])]
    for module, items in surface.modules.items():
        classes = [item for item in items if item.name[0].isupper() and (item.members or item.text)]
        parts += [f"## {module}", _see(module), *_table([item for item in items if item not in classes])]
        parts += [part for item in classes for part in _class(item)]
    parts += ["## What they return", "These classes have no public import."]
    parts += [part for item in sorted(surface.returned.values(), key=lambda item: item.name) for part in _class(item)]
    rows = [
        _row(f"`{item.name}`", item.text, " ".join(f"`{each.name}`" for each in item.members)) for item in commands()
    ]
    parts += ["## Commands", "Each explains its flags under `pineal COMMAND --help`."]
    parts.append("\n".join(["| | | Takes |", "|---|---|---|", *rows]))
    return "\n\n".join(filter(None, parts)) + "\n"
