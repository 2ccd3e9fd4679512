"""Organisations as people type them."""

import inspect
import json

import pytest
from story.keep import Gate, Keep, Person, contract, mistake, organisation

import pineal

CLEAN = """\
organisation: 1
things: {gate: Gate}
roles:
  "no": {class: Person, count: 1, objectives: [open_up]}
scenes:
  "on":
    landmarks:
      "5": {when: gate.open, within: 5.0, early: true}
"""
AS_JSON = {
    "organisation": 1,
    "things": {"gate": "Gate"},
    "roles": {"no": {"class": "Person", "count": 1, "objectives": ["open_up"]}},
    "scenes": {"on": {"landmarks": {"5": {"when": "gate.open", "within": 5, "early": True}}}},
}


@pytest.mark.parametrize(
    ("suffix", "data"),
    [
        ("yaml", CLEAN.encode()),
        ("yaml", CLEAN.replace("\n", "\r\n").encode("utf-8-sig")),
        ("yaml", CLEAN.encode("utf-16")),
        ("yml", ("---\n# A tale\n" + CLEAN.replace("\n", "  # why\n\n")).encode()),
        (
            "yaml",
            CLEAN.replace('"', "")
            .replace("5.0", "5")
            .replace("true", "Yes")
            .replace("count: 1", "count: 1.0")
            .encode(),
        ),
        ("yaml", CLEAN.replace("[open_up]", "open_up").encode()),
        ("json", json.dumps(AS_JSON, indent="\t").encode()),
        ("json", json.dumps({"$schema": "organisation.json", **AS_JSON}).encode()),
    ],
)
def test_the_ways_of_typing_it_read_the_same(tmp_path, suffix, data):
    (path := tmp_path / f"tale.{suffix}").write_bytes(data)
    keep = Keep(pineal.Organisation.load(path), "ann", Gate()).run(3)
    assert [str(h) for h in keep.log] == [
        "ann plays no",
        'the scene "on" begins',
        'the landmark "5" is reached',
        'the scene "on" ends',
        'the story "tale" has ended',
    ]


ROLE = "roles:\n  folk:\n    class: Person\n"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("scene: {}", 2, "no key 'scene'; did you mean 'scenes'?"),
        (ROLE + "    objective: rob", 5, "did you mean 'objectives'?"),
        (ROLE + "    class: Gate", 5, "'class' is given twice; it is also on line 4"),
        ("roles:\n  folk:\n    class: Persn", 4, "did you mean 'Person'?"),
        (ROLE + "    count: some", 5, "head count such as 2, 1..3"),
        (ROLE + "    count: 3..1", 5, "room for nobody"),
        (ROLE + "    rights:\n      - bow\n      - lot", 7, "did you mean 'loot'?"),
        (ROLE + "    when: me.glod > 1", 5, "did you mean 'gold'?"),
        (ROLE + "    when: me.__class__", 5, "__class__"),
        (ROLE + "    when: __import__('os')", 5, "__import__"),
        (ROLE + "    perceives: Gate.opn", 5, "did you mean 'open'?"),
        (ROLE + "    norms:\n      n: {forbid: bow, oblige: sing}", 6, "just one of"),
        (ROLE + "    norms:\n      n: {oblige: sing}", 6, "needs a deadline"),
        (ROLE + "    norms:\n      n: {never: me.awake, enforce: true}", 6, "a state cannot be refused"),
        (ROLE + "scenes:\n  a:\n    roles: [flok]", 7, "did you mean 'folk'?"),
        (
            "scenes:\n  a:\n    landmarks:\n      x: {when: true, after: y}\n      y: {when: true, after: x}",
            5,
            "each other",
        ),
        ("scenes:\n  a:\n    results: \"'x' in reached\"", 4, "no landmark 'x'"),
        ("scenes:\n  a:\n    within: 1\n    overdue: help", 5, "no function 'help'"),
        ("scenes: [dawn]\ntransitions:\n  - {from: dawn, to: dwan}", 4, "did you mean 'dawn'?"),
        ("scenes:\n\ta: {}", 3, "not tabs"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, line, words):
    said = mistake(text)
    assert said.startswith(f"{line}: ")
    assert words in said


def test_bombs_and_newer_versions_are_refused(tmp_path):
    bomb = "about:\n  a0: &a0 [x, x]\n" + "".join(f"  a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
    assert "aliases written out" in mistake(bomb)
    assert "nested more than" in mistake("about: " + "[" * 5000)
    (path := tmp_path / "new.yaml").write_text("organisation: 2\nacts: []")
    with pytest.raises(pineal.ContractError, match="version 2 of the format, and this Pineal reads only up to 1"):
        pineal.Organisation.load(path)


def test_a_mistake_in_python_is_at_the_line_that_declared_it():
    story = pineal.Organisation("tale")
    line = inspect.currentframe().f_lineno + 1
    story.role("folk", Person, cuont=1)
    with pytest.raises(pineal.ContractError, match=rf"test_files\.py:{line}: .* did you mean 'count'"):
        Keep(story)


def test_reserved_keys_may_be_spelt_with_an_underscore_inside_lists_too():
    story = pineal.Organisation("tale", scenes=["a", "b"], transitions=[{"from_": "a", "to": "b"}])
    assert "s0 --> s1" in story.mermaid(contract)


def test_a_condition_is_charged_for_the_derived_properties_that_it_reads():
    rules, ten = contract.copy(), list(range(10))
    rules.derive(Gate, "weight", f"sum(sum(a + b for b in {ten * 5}) for a in {ten * 5})")
    story = "things: {gate: Gate}\nscenes:\n  a:\n    results: sum(gate.weight for x in %s) > 0"
    assert Keep(story % [1, 2], Gate(), rules=rules).run().story.ended
    with pytest.raises(pineal.ContractError, match=r"story\.yaml:\d: results, .*over 100,000 steps"):
        Keep(story % (ten * 2), rules=rules)


def test_an_organisation_may_be_empty():
    assert Keep(organisation(""), "ann").run().story.cast == {}


def test_the_diagram_has_scenes_landmarks_and_the_ways_between():
    story = organisation("""
        roles: {lord: {class: Person, count: 1, depends: {folk: bow}}, folk: {class: Person}}
        scenes:
          a: {roles: {folk: 2}, landmarks: {x: {did: bow}, y: {did: sing, after: x, within: 3, overdue: {go: end}}}}
          'b "<i>"':
          c:
        transitions: [{from: a, to: ['b "<i>"', c]}, {from: c, to: a, when: elapsed < 9}]
    """)
    lines = {line.strip() for line in story.mermaid(contract).splitlines()}
    assert {'subgraph s1["b #34;#60;i#62;#34;"]', "l0 --> l1", "s0 --> t0", "t0 --> s1", "t0 --> s2"} <= lines
    assert {'s2 -->|"elapsed #60; 9"| s0', 's0 -.->|"y overdue"| finish', 's0cast[/"folk (2)"/]'} <= lines
    assert 'p0 -->|"bow"| p1' in story.mermaid(contract, roles=True)
