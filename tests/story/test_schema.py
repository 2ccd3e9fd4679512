import json

import jsonschema
import pytest
from docs.manual import blocks
from ruamel.yaml import YAML
from story.keep import contract, organisation
from support import ROOT

from pineal.contract.files.nodes import Node

SCHEMA = json.loads((ROOT / "src/pineal/schemas/organisation.json").read_text(encoding="utf-8"))
EVERY_PART = """
things: {gate: {id: front, class: Gate}}
roles: {porter: {class: Person, norms: {quiet: {forbid: sing}}}}
groups: {staff: {roles: porter}}
norms: {honest: {forbid: loot, sanction: {dismiss: me}}}
scenes:
  dawn:
    roles: {porter: {objectives: {open_up: {priority: 1}}}}
    patterns: {hail: {from: porter, to: staff}}
    landmarks: {opened: {when: gate.open, within: 3, overdue: {skip: true}}}
transitions: [{from: dawn, to: end}]
"""


def key_sets(part):
    if isinstance(part, dict) and "properties" in part:
        yield frozenset(part["properties"])
    for each in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        yield from key_sets(each)


def test_the_schema_offers_just_the_keys_that_are_read(monkeypatch):
    read, fields = set(), Node.fields
    monkeypatch.setattr(Node, "fields", lambda *args: read.add(frozenset(args[2])) or fields(*args))
    organisation(EVERY_PART).mermaid(contract)
    offered = set(key_sets(SCHEMA))
    assert offered <= read
    assert all(any(keys <= each for each in offered) for keys in read)


def samples():
    yield "organisation: 1" + EVERY_PART
    yield from (path.read_text(encoding="utf-8") for path in sorted((ROOT / "src").rglob("story.yaml")))
    for page in ("organisations", "norms"):
        for each in blocks(page, "yaml"):
            yield each.text if each.text.startswith("organisation") else "organisation: 1\n" + each.text


@pytest.mark.parametrize("text", list(samples()), ids=lambda text: text.splitlines()[1][:20])
def test_real_stories_fit_the_schema_and_a_stray_key_does_not(text):
    story = YAML(typ="safe").load(text)
    jsonschema.validate(story, SCHEMA)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(story | {"roles": {"a": {"class": "A", "right": "x"}}}, SCHEMA)
