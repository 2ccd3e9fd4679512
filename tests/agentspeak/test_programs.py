"""Each program prints what real Jason printed for it. `record.py` writes that down."""

import re
from pathlib import Path

import pytest

from pineal.brains.agentspeak.actions import ACTIONS
from pineal.cli.agency import Agency

PROGRAMS = Path(__file__).with_name("programs")
SOURCES = {path.stem: path for path in sorted([*PROGRAMS.glob("*.asl"), *PROGRAMS.glob("*/*.mas2j")])}
# Where Pineal differs on purpose, and the docs say so: what it prints instead.
DIFFERENCES = {"control_for_asks_between_rounds": "found 1, found 2, body 1, body 2, 1, 2, 3, 4, 5, end"}


@pytest.mark.parametrize("name", SOURCES)
def test_it_prints_what_jason_does(name, capsys):
    with Agency() as agency:
        agency.load(SOURCES[name])
        agency.run(60)
    expected = (PROGRAMS / f"{name}.out").read_text(encoding="utf-8")
    if name in DIFFERENCES:
        expected = "".join(f"[{name}] {line}\n" for line in DIFFERENCES[name].split(", "))
    assert capsys.readouterr().out == expected


def test_each_recorded_output_has_its_program():
    assert {path.stem for path in PROGRAMS.glob("*.out")} == set(SOURCES) > set(DIFFERENCES)


def test_the_manual_lists_each_internal_action_and_no_other():
    manual = (PROGRAMS.parents[2] / "docs" / "agentspeak-language.md").read_text(encoding="utf-8")
    table = manual[manual.index("| Internal actions") : manual.index("Each of these is an error")]
    assert set(re.findall(r"`(\.[\w.]+)`", table)) == {name for name in ACTIONS if name[0] == "."}
