"""Files as people type them read the same as clean ones, and mistakes have their lines."""

import json
import re

import pytest

import pineal

YAML = """contract: 1
about: Café
classes:
  Door:
    properties:
      open: bool
    blocks: not me.open
  Guard:
    sight: 5.0
    claims: true
actions:
  kick:
    by: Guard
    parameters:
      door: Door
    needs: distance(me, door) < 2 and not door.open
    gives: door.open
"""
KICK = {"by": "Guard", "parameters": {"door": "Door"}, "needs": "distance(me, door) < 2 and not door.open"}
JSON = json.dumps(
    {
        "contract": 1,
        "about": "Café",
        "classes": {
            "Door": {"properties": {"open": "bool"}, "blocks": "not me.open"},
            "Guard": {"sight": 5.0, "claims": True},
        },
        "actions": {"kick": KICK | {"gives": "door.open"}},
    },
    indent=2,
    ensure_ascii=False,
)
XML = """<contract version="1" about="Café">
  <class name="Door" blocks="not me.open">
    <property name="open" type="bool"/>
  </class>
  <Agent name="Guard" sight="5.0" claims="true">
    <capability name="kick">
      <property name="door" type="Door"/>
      <needs>distance(me, door) &lt; 2 and not door.open</needs>
      <gives>door.open</gives>
    </capability>
  </Agent>
</contract>
"""
CLEAN = {"yaml": YAML, "json": JSON, "xml": XML}
formats = pytest.mark.parametrize("suffix", CLEAN)


@pytest.fixture
def read(tmp_path):
    """What a file says, as the data that it is saved as."""

    def read(suffix, text):
        (path := tmp_path / f"c.{suffix}").write_bytes(text if isinstance(text, bytes) else text.encode())
        pineal.Contract.load(path).save(tmp_path / "out.json")
        return json.loads((tmp_path / "out.json").read_bytes())

    return read


HABITS = {
    "clean": lambda text: text,
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n" + text.replace("\n", "  \n\n"),
    "no last line end": str.rstrip,
    "wide indents": lambda text: text.replace("  ", "    "),
    "5 for 5.0": lambda text: text.replace("5.0", "5"),
    "1.0 for 1": lambda text: text.replace("1", "1.0"),
    "an exponent": lambda text: text.replace("5.0", "0.5E1"),
    "True": lambda text: text.replace("true", "True"),
    "yes": lambda text: text.replace("true", "yes"),
    "Boolean": lambda text: text.replace("bool", "Boolean"),
}


@formats
@pytest.mark.parametrize("habit", HABITS)
def test_habits_of_any_format(read, suffix, habit):
    assert read(suffix, HABITS[habit](CLEAN[suffix])) == json.loads(JSON)


@pytest.mark.parametrize(
    ("suffix", "old", "new"),
    [
        ("yaml", "\n", "  # A note: {with} 'marks'\n# And another.\n"),
        ("yaml", "contract:", "%YAML 1.1\n---\ncontract:"),
        ("yaml", "gives: door.open\n", "gives: door.open\n...\n---\n"),
        ("yaml", "5.0", '"5"'),
        ("yaml", "by: Guard", "by:\n    - Guard\n    takes:"),
        ("yaml", "needs: distance(me, door) < 2 ", "needs: |\n      distance(me,door)<2\n      "),
        ("yaml", "sight: 5.0", "<<: &keen {sight: 5}"),
        ("yaml", "      open: bool", "      - open: {type: bool}"),
        ("json", "\n", ' // A note, with a " in it.\n/* And\nanother. */'),
        ("json", "  ", "\t"),
        ("json", "true", "true,"),
        ("json", "é", "\\u00e9"),
        ("json", '"contract"', '"$schema": "https://example.org/contract.json", "contract"'),
        ("xml", "\n", "<!-- A <note>. -->\n"),
        ("xml", "<contract", '<?xml version="1.0" encoding="utf-8"?>\n<?xml-stylesheet href="a"?>\n<contract'),
        ("xml", "<contract", '<contract xmlns="urn:a" xmlns:xsi="urn:b" xsi:schemaLocation="a b"'),
        ("xml", '"', "'"),
        ("xml", "  ", "\t"),
        ("xml", "Agent", "agent"),
        ("xml", "capability", "Action"),
        ("xml", " and ", "\n          and <!-- why --> "),
        ("xml", "&lt;", "<![CDATA[<]]>"),
        ("xml", ' name="open" type="bool"/>', ">\n<Name>\n open\n</Name><TYPE> bool </TYPE></property>"),
        ("xml", ' claims="true">', "><claims/>"),
    ],
)
def test_habits_of_one_format(read, suffix, old, new):
    assert old in CLEAN[suffix]
    assert read(suffix, CLEAN[suffix].replace(old, new)) == json.loads(JSON)


@formats
@pytest.mark.parametrize("name", ["no", "on", "Off", "yes", "y"])
def test_a_word_that_looks_like_a_flag_can_be_a_name(read, suffix, name):
    for old in ("Guard", "Door", "open", "kick", "door"):
        assert read(suffix, CLEAN[suffix].replace(old, name)) == json.loads(JSON.replace(old, name))


def test_choices_keep_the_type_that_they_were_typed_with(read):
    data = read("yaml", "contract: 1\ntypes: {Say: [no, on, 5, '6', 1.5, true]}")
    assert data["types"] == {"Say": ["no", "on", 5, "6", 1.5, True]}


@formats
def test_another_encoding_is_refused_unless_the_file_names_it(read, suffix):
    with pytest.raises(pineal.ContractError, match=rf"c\.{suffix}:\d: .*UTF-8"):
        read(suffix, CLEAN[suffix].encode("cp1252"))
    assert read("xml", f'<?xml version="1.0" encoding="windows-1252"?>{XML}'.encode("cp1252"))["about"] == "Café"


@formats
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("right", "wrong"),
    [("blocks", "block"), ("sight", "sihgt"), ("claims", "claim"), ("gives", "give"), ("bool", "boool")],
)
def test_an_unknown_word_has_its_line_and_the_nearest_match(read, suffix, line_end, right, wrong):
    text = CLEAN[suffix].replace(right, wrong)
    line = text[: text.index(wrong)].count("\n") + 1
    with pytest.raises(pineal.ContractError, match=rf"c\.{suffix}:{line}: .*{wrong}.*did you mean '{right}'"):
        read(suffix, text.replace("\n", line_end))


@formats
@pytest.mark.parametrize(("old", "new"), [("gives", "needs"), ("Guard", "Door"), ("claims", "sight")])
def test_a_key_that_is_given_twice_has_its_line(read, suffix, old, new):
    line = CLEAN[suffix][: CLEAN[suffix].index(old)].count("\n") + 1
    with pytest.raises(pineal.ContractError, match=rf"c\.{suffix}:{line}: .*'{new}' is given twice"):
        read(suffix, CLEAN[suffix].replace(old, new))


@pytest.mark.parametrize(
    ("suffix", "old", "new", "cause"),
    [
        *((suffix, " and ", "\xa0and ", "retype the no-break space") for suffix in CLEAN),
        *((suffix, " 2 ", " \u20132 ", "retype the en dash") for suffix in CLEAN),
        *((suffix, "bool", "bool\xa0| None", "retype the no-break space") for suffix in CLEAN),
        ("yaml", "contract: ", "contract:\xa0", "has a no-break space"),
        ("yaml", "door: Door", "door:\xa0Door", "has a no-break space"),
        ("yaml", "  Guard", "\xa0 Guard", "has a no-break space"),
        ("json", '"sight": ', '"sight":\xa0', "has a no-break space"),
        ("yaml", "contract", "```yaml\ncontract", "leave out Markdown's"),
    ],
)
def test_what_pasting_brings_in_is_named_with_its_line(read, suffix, old, new, cause):
    line = CLEAN[suffix][: CLEAN[suffix].index(old)].count("\n") + 1
    with pytest.raises(pineal.ContractError, match=rf"c\.{suffix}:{line}: .*{cause}"):
        read(suffix, CLEAN[suffix].replace(old, new))


@formats
def test_text_keeps_its_own_characters(read, suffix):
    text = "Caf\xe9\xa0! \u57ce \u2013 \U0001f525"
    assert read(suffix, CLEAN[suffix].replace("Café", text))["about"] == text


@formats
def test_a_file_that_is_cut_or_garbled_anywhere_never_crashes_the_reader(read, suffix):
    text, refused = CLEAN[suffix], 0
    for at in range(0, len(text), 7):
        for damaged in (text[:at], text[:at] + "\0[<\"'&:,"[at % 8] + text[at + 1 :]):
            try:
                read(suffix, damaged)
            except pineal.ContractError as error:
                refused += 1
                assert re.search(rf"c\.{suffix}:\d+: ", str(error))
    assert refused > len(text) / 7
