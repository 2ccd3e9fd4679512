"""The manual's `pineal` commands, and the files and messages that it shows."""

import contextlib
import io
import itertools
import json
import re
import shlex
import sys
from pathlib import Path
from typing import Annotated

import jsonschema
import pytest
import typer
from docs.manual import PAGES, block, blocks, fits, prose
from docs.running import runs
from docs.setting import settle
from support import ROOT

import pineal
from pineal.cli import app, main
from pineal.cli.batch import _values
from pineal.cli.loading import load_game, shipped_games

COMMANDS = typer.main.get_command(app).commands


def lines(page):
    """Each command on a page, and whether it stands in a block. One that is named in a sentence may be cut short."""
    for each in blocks(page):
        if each.language in ("", "console", "sh"):
            text = re.sub(r"\n +(?=\[)", " ", each.text)
            yield from ((line, True) for line in re.findall(r"^(?:\$ )?pineal (.*?)(?: +[#&>|] .*| &)?$", text, re.M))
    for span in re.findall(r"`([^`]+)`", re.sub(r"named `.*?`", "", prose(page))):
        if found := re.fullmatch(r"(?:\.venv/bin/)?pineal ([^>]+)(?:>.*)?", " ".join(span.split())):
            yield found[1], False


def words_of(line):
    """Of a synopsis, every option is given, with the first of its choices and 1 for each number."""
    line = re.sub(r"(?<= )\[|(?<=[\w\]])\](?= |\]|\.|$)|\.\.\.|\|[\w|]+", "", line)
    return ["1" if word in ("N", "S", "X") else word for word in shlex.split(line)]


def check(line, whole):
    name, *words = words_of(line)
    if name in ("COMMAND", "--help"):
        return
    assert name in COMMANDS, f"there is no command {name}"
    try:
        given = COMMANDS[name].make_context(name, words).params
    except typer.TyperException as error:
        assert not whole and re.match("Missing|.* requires an argument", error.format_message()), error.format_message()
        return
    if given.get("game") in shipped_games():
        game = load_game(given["game"])
        choices = _values(given.get("settings") or [], game.settings)
        for values in itertools.product(*choices.values()):
            game(1, **dict(zip(choices, values, strict=True)))


@pytest.mark.parametrize("page", [page for page in PAGES if any(lines(page))])
def test_each_command_is_parsed_and_its_game_takes_its_settings(page):
    for line, whole in lines(page):
        print("pineal", line)
        check(line, whole)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("walk firefighters", "no command walk"),
        ("run GAME [--seed N] [--sped X]", "No such option"),
        ("why fire.rec", "Missing"),
        ("batch firefighters --seeds 5 --set los=0,0.3", "did you mean 'loss'"),
    ],
)
def test_a_wrong_command_would_be_caught(line, words):
    with pytest.raises((AssertionError, ValueError), match=words):
        check(line, whole=True)


@pytest.fixture
def shell(monkeypatch, capsys):
    """Run a line of `pineal` in this process, and give all that it printed."""

    def shell(line, typed="", status=0):
        monkeypatch.setattr(sys, "argv", shlex.split(line, comments=True))
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        monkeypatch.setattr(sys, "path", [*sys.path])
        monkeypatch.setenv("COLUMNS", "200")
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        assert (stop.value.code or 0) == status, err
        return err + out

    return shell


@pytest.mark.slow
@runs("recordings", "pineal.Recording")
def test_a_recording_is_made_asked_replayed_and_exported(doc, shell):
    *commands, _inspect = block("recordings", "pineal run firefighters").text.splitlines()
    _, why, why_not, _, _ = map(shell, commands)
    doc.run("pineal.Recording")
    assert why.startswith("At 20.0 s, bob is") and doc.printed.startswith(f"{why.strip()} {why_not.strip()} (")
    assert "bob" in Path("events.csv").read_text(encoding="utf-8")


@runs("paths", "yard.map")
def test_a_path_round_a_wall(doc, shell):
    Path("yard.map").write_text("type octile\nheight 3\nwidth 3\nmap\n.@.\n.@.\n...\n")
    line, _, shown = doc.text().rpartition("$ ")[2].partition("\n")
    assert shell(line) == shown


@runs("playing", "$ pineal play firefighters")
def test_the_commander_sounds_the_alarm(doc, shell):
    line, _, shown = doc.text().removeprefix("$ ").partition("\n")
    assert fits(shown + "...", real := shell(line, typed="alarm\n")), real


@runs("town", "> go smithy")
def test_the_smith_haggles(doc, shell):
    typed = "".join(re.findall(r"^> (.*\n)", shown := doc.text(), re.MULTILINE))
    real = shell("pineal play town --text", typed)
    assert fits("..." + shown.replace("\n", "\n..."), real), real


@runs("contract-files", "contract: 1", "has no key", "was not written")
def test_mistakes_in_contracts_read_as_shown(doc, shell):
    Path("contract.yaml").write_text(doc.text("contract: 1").replace("blocks:", "block:"))
    with pytest.raises(pineal.ContractError) as error:
        pineal.Contract.load("contract.yaml")
    assert f"{error.value}\n" == doc.text("has no key")
    source = 'import pineal\ncontract = pineal.Contract()\ncontract.expose("Orc", get={"hp": lambda orc: 3})\n'
    Path("game.py").write_text(source)
    with contextlib.ExitStack() as stack:
        stack.callback(lambda: [sys.modules.pop(name, None) for name in ("game", "_game_game")])
        assert shell("pineal export game.py c.yaml", status=2) == doc.text("was not written")


@runs("contract-files", "yaml-language-server")
def test_the_line_for_editors_names_the_schema_as_a_new_project_does(doc, shell):
    shell("pineal new mygame")
    first = Path("mygame/contract.yaml").read_text(encoding="utf-8").partition("\n")[0]
    comment, _, schema = first.partition("=")
    assert doc.text() == f"{comment}=contract.schema.json\n"
    assert json.loads(shell("pineal schema contract")) == json.loads(Path("mygame", schema).read_bytes())


@runs("levels", "there is no such file")
def test_a_missing_tileset_reads_as_shown(doc):
    Path("keep.tmx").write_text(
        '<?xml version="1.0"?>\n<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">\n'
        '<tileset firstgid="1" source="art/walls.tsx"/></map>'
    )
    with pytest.raises(pineal.LevelError) as error:
        pineal.Level.load("keep.tmx")
    assert f"{error.value}\n" == doc.text()


@runs("conditions", "victim.carrier")
def test_the_sample_conditions_are_read(doc):
    contract = pineal.Contract()
    for name, prop in {"Firefighter": "tool", "Door": "open", "Victim": "carrier"}.items():
        contract.expose(name, prop, sight=9)
    for number, needs in enumerate(doc.text().splitlines()):

        @contract.action(name=f"try {number}", needs=needs)
        def attempt(
            me: Annotated[dict, "Firefighter"], door: Annotated[dict, "Door"], victim: Annotated[dict, "Victim"]
        ): ...

    world = doc.open(contract)
    door = world.add({"pos": (0, 0), "open": False}, id="door", kind="Door")
    victim = world.add({"pos": (0, 0), "carrier": None}, id="victim", kind="Victim")
    world.add({"pos": (0, 0), "tool": "axe"}, id="ann", kind="Firefighter")
    for state in ("succeeded", "refused"):
        for number in (0, 1):
            assert settle(world, world.request("ann", f"try {number}", "door", "victim")) == state
        door["open"], victim["pos"] = True, (6, 0)
        world.step(0)


@runs("clients/jason", "agentArchClass")
def test_the_line_of_a_project_is_the_sample_s(doc):
    assert doc.text() in (ROOT / "clients/jason/sample/swap.mas2j").read_text(encoding="utf-8")


@runs("protocol", '"type": "hello"')
def test_the_frames_of_the_session_fit_the_schema(doc, shell):
    schema = json.loads(shell("pineal schema wire"))
    for line in doc.text().splitlines():
        frame = json.loads(line[2:].replace("{…}", "{}").replace("[…]", "[]").replace(", …}", "}"))
        (kind,) = [
            each
            for each in schema["$defs"].values()
            if each.get("properties", {}).get("type") == {"enum": [frame["type"]]}
        ]
        if line.startswith("→"):
            jsonschema.validate(frame, schema)
        assert frame.keys() <= kind["properties"].keys()
