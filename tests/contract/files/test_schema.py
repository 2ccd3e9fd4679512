"""The JSON Schema says what the reader reads."""

import json
from importlib import resources

import pytest
from contract.files import manor
from contract.files.hall import HALL
from docs.manual import block
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML
from support import ROOT

import pineal
from pineal.contract.channels import SPEECH_ACTS
from pineal.contract.files import keys

SCHEMA = json.loads((resources.files(pineal) / "schemas" / "contract.json").read_bytes())
PARTS = ["class", "event", "property", "sense", "subscription", "parameter", "action", "channel", "time_words"]


def complaints(data):
    data = YAML(typ="safe").load(data) if isinstance(data, str) else data
    return [error.message for error in Draft202012Validator(SCHEMA).iter_errors(data)]


def test_it_has_the_readers_keys_and_describes_each():
    Draft202012Validator.check_schema(SCHEMA)
    for name, part in {"top": SCHEMA, **{name: SCHEMA["$defs"][name] for name in PARTS}}.items():
        assert set(part["properties"]) == set(getattr(keys, name.upper())), name
        assert part["additionalProperties"] is False
        assert all("description" in value for key, value in part["properties"].items() if key != "$schema")
    assert SCHEMA["properties"][keys.KEY]["const"] == keys.VERSION
    assert SCHEMA["$defs"]["act"]["enum"] == list(SPEECH_ACTS)


def test_real_files_fit_it(tmp_path):
    manor.declare().save(tmp_path / "manor.yaml")
    manor.declare().save(tmp_path / "manor.json")
    assert complaints(json.loads((tmp_path / "manor.json").read_bytes())) == []
    texts = [path.read_text(encoding="utf-8") for path in (tmp_path / "manor.yaml", *ROOT.glob("src/**/contract.yaml"))]
    texts.append(block("contract-files", "contract: 1").text)
    assert len(texts) >= 3
    for text in (*texts, f"contract: 1\n{HALL}"):
        assert complaints(text) == []


@pytest.mark.parametrize(
    ("text", "fits"),
    [
        ("classes: [A, {B: }]", True),
        ("classes: {A: {properties: [open, {hp: int}], placeless: yes, base: }}", True),
        ("actions: {rest: , wait: {parameters: n, subscribes: }}", True),
        ("classes: {A: {sihgt: 3}}", False),
        ("classes: {A: {sight: -3}}", False),
        ("classes: {A: {properties: {hp: {privat: true}}}}", False),
        ("classes: {A: {senses: {smell: {walls: false}}}}", False),
        ("events: {E: {speed: 1}}", False),
        ("regions: {hall: [1, 2, 3]}", False),
        ("subscriptions: [{who: A}]", False),
        ("actions: {rest: {joint: maybe}}", False),
        ("channels: {radio: {loss: 30}}", False),
        ("channels: {radio: {says: [shout]}}", False),
    ],
)
def test_it_agrees_with_the_reader(load, text, fits):
    assert (not complaints(f"contract: 1\n{text}")) is fits
    if fits:
        load(text)
    else:
        with pytest.raises(pineal.ContractError):
            load(text)
