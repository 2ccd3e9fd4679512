"""A contract that is saved and loaded again is the same contract, in every format."""

import enum
import json
import sys
from dataclasses import dataclass
from typing import Literal
from xml.etree import ElementTree

import pytest
from contract.files import manor
from hypothesis import given
from hypothesis import strategies as st
from support import example, run

import pineal
from pineal.contract.files import keys
from pineal.games.firefighters import Firefighters, things

FORMATS = ["yaml", "json", "xml"]
formats = pytest.mark.parametrize("suffix", FORMATS)


def again(contract, path, *code):
    contract.save(path)
    return pineal.Contract.load(path, *code)


def test_the_manor_uses_every_key(tmp_path):
    manor.declare().save(tmp_path / "c.json")
    text = (tmp_path / "c.json").read_text(encoding="utf-8")
    parts = (value for value in vars(keys).values() if isinstance(value, tuple))
    assert {key for part in parts for key in part if f'"{key}":' not in text} == {"$schema", "long_ago"}


@pytest.fixture(scope="module")
def original():
    """The manor's contract as Python declares it, and how it plays."""
    contract = manor.declare()
    return contract, manor.play(contract)


@formats
@pytest.mark.parametrize("classes", [True, False], ids=["classes", "handlers alone"])
def test_the_manor_plays_the_same(tmp_path, suffix, classes, original):
    contract, expected = original
    code = [manor] if classes else [manor.push, manor.on, manor.greet, manor.drift, manor.hop]
    log, ann, (door, *_) = expected
    assert (door.angle, ann.gold, ann.mood, ann.x) == (90, 2, manor.Mood.CROSS, 12)
    assert "on" in log and "(1.0, 2.5)" in log
    assert manor.play(again(contract, tmp_path / f"c.{suffix}", *code), contract) == expected


@formats
@pytest.mark.parametrize("declare", [manor.declare, lambda: Firefighters(1).contract, pineal.Contract])
def test_the_text_survives_a_trip_through_any_format(tmp_path, suffix, declare):
    loaded = again(declare(), tmp_path / f"c.{suffix}")
    for other in FORMATS:
        declare().save(first := tmp_path / f"first.{other}")
        loaded.save(second := tmp_path / f"second.{other}")
        assert second.read_bytes() == first.read_bytes()


def test_other_programs_can_read_what_is_written(tmp_path):
    for suffix in FORMATS:
        manor.declare().save(tmp_path / f"c.{suffix}")
    data = json.loads((tmp_path / "c.json").read_bytes(), parse_constant=pytest.fail)
    assert data["classes"]["Guard"]["properties"] == {
        "post": "Door | None",
        "grudges": "dict[any, list[Mood]]",
        "gold": {"type": "int", "private": True},
    }
    assert ElementTree.parse(tmp_path / "c.xml").find("Agent[@name='Person']/physical").get("speed") == "me.pace"
    assert '"no": [2, 1, 3, 2]' in (tmp_path / "c.yaml").read_text(encoding="utf-8")


@formats
def test_the_first_game_plays_the_same(tmp_path, suffix):
    game = example("01_first_game")

    def play(contract):
        log, fire = [], game.Fire("fire", (9.5, 1.5))
        with pineal.World(contract, pineal.Level.from_text(game.HOUSE), seed=7, strict=True) as world:
            world.listen(lambda happening: log.append(str(happening)))
            world.add(game.Door("door", (6.5, 2.5)))
            world.add(fire)
            world.add(game.Firefighter("ann", (1.5, 0.5), "opener", "hose"), mind=game.crew)
            world.add(game.Firefighter("bob", (1.5, 4.5), "sprayer", "axe"), mind=game.crew, knows=[fire])
            run(world, 60, until=lambda: not fire.burning)
        assert not fire.burning
        return log

    assert play(again(game.contract, tmp_path / f"c.{suffix}", game)) == play(game.contract)


@pytest.fixture(scope="module")
def blaze():
    return Firefighters(1, loss=0.2).run(seconds=30, strict=True)


@pytest.mark.slow
@formats
def test_the_firefighters_play_the_same(tmp_path, suffix, blaze):
    game = Firefighters(1, loss=0.2)
    game.contract = again(
        game.contract, tmp_path / f"c.{suffix}", things, sys.modules[things.__package__ + ".contract"]
    )
    assert game.run(seconds=30, strict=True) == blaze


def hp_of(monster):
    return 1


@formats
def test_every_callable_is_named_and_the_file_is_left_alone(tmp_path, suffix):
    (path := tmp_path / f"c.{suffix}").write_text("mine")
    contract = pineal.Contract()
    contract.expose("Orc", get={"hp": hp_of}, pos=hp_of, move=manor.drift, sight=hp_of, holds=len, blocks=lambda: 1)
    contract.derive("Orc", "weak", hp_of)
    contract.subscribe("Orc", "Orc", when=hp_of)
    contract.channel("voice", needs=hp_of)

    @contract.action(takes=hp_of)
    def wait(me, how=hp_of): ...

    with pytest.raises(pineal.ContractError, match=f"c.{suffix} was not written") as raised:
        contract.save(path)
    places = ["Orc.hp", "Orc's pos", "range of Orc's sight", "Orc.weak", "subscription to Orc", "voice's needs"]
    for place in [*places, "wait's takes", "default of wait's how"]:
        assert f"{place} is the function hp_of (test_export.py:{hp_of.__code__.co_firstlineno})" in str(raised.value)
    for words in ["move is the function drift (manor.py:", "holds is the function len", "blocks is a lambda (test_"]:
        assert words in str(raised.value)
    assert path.read_text() == "mine" and list(tmp_path.iterdir()) == [path]


def by_number(me, table={1: 2}): ...  # noqa: B006
def ill_typed(me, count: int = 0.5): ...
def untyped(me, mood=manor.Mood.CALM): ...
def two_moods(me, a: manor.Mood, b: enum.Enum("Mood", "GLAD")): ...


@pytest.mark.parametrize(
    ("handler", "cause"),
    [
        (by_number, "the default of by_number's table is {1: 2}"),
        (ill_typed, "the default of count must be a whole number"),
        (untyped, "would not read back the same, at actions.untyped.parameters.0.default"),
        (two_moods, "cannot have both .*Mood and .*Mood"),
    ],
)
def test_what_would_be_lost_is_refused(tmp_path, handler, cause):
    (contract := pineal.Contract()).action(handler)
    with pytest.raises(pineal.ContractError, match=cause):
        contract.save(tmp_path / "c.yaml")
    assert not list(tmp_path.iterdir())


def test_a_place_that_cannot_be_written(tmp_path):
    with pytest.raises(pineal.ContractError, match=r"must end in \.yaml"):
        pineal.Contract().save(tmp_path / "c.txt")
    with pytest.raises(FileNotFoundError, match="no such folder"):
        pineal.Contract().save(tmp_path / "none" / "c.xml")


def test_handlers_that_share_a_name_are_not_mixed_up(tmp_path):
    contract = pineal.Contract()
    for kind in ("Bird", "Fish"):
        contract.expose(kind)

        def goto(me, place): ...

        contract.action(by=kind)(goto)
        contract.action(name=f"call {kind}")(goto)
    contract.save(tmp_path / "c.json")
    actions = json.loads((tmp_path / "c.json").read_bytes())["actions"]
    assert [own["handler"] for each in actions for own in each.values()] == [True, True, "goto_bird", "goto_fish"]


@formats
def test_several_bases_keep_their_order(tmp_path, suffix):
    a, c = type("A", (), {}), type("C", (), {})
    b = type("B", (a,), {})
    d = dataclass(type("D", (b, c), {"__annotations__": {"id": str, "pos": tuple}}))
    contract = pineal.Contract()
    for cls, sight in ((c, 1), (a, 9), (b, None), (d, None)):
        contract.expose(cls, sight=sight)
    world = pineal.World(again(contract, tmp_path / f"c.{suffix}"))
    world.add(d("near", (0, 0)))
    world.add(d("far", (5, 0)))
    assert world.view("near").get("far")


AWKWARD = [
    "no",
    "On",
    "5",
    "1e3",
    ".inf",
    "~",
    "tRue",
    "<<",
    "a: b",
    "#",
    "[",
    "'",
    '"',
    "\\",
    "&amp;",
    " ",
    "\n",
    "\x85",
]


@given(st.lists(st.sampled_from([*AWKWARD, "\u2028", "é", "😀", "\t", "\r", "x"]), max_size=3).map("".join))
def test_any_text_survives(tmp_path_factory, text):
    def say(me, word=text): ...

    say.__annotations__, say.__doc__ = {"word": Literal[text, "other"]}, f"a{text}b"
    (contract := pineal.Contract()).action(needs=f"word != {text!r}")(say)
    for suffix in FORMATS:
        action = again(contract, tmp_path_factory.getbasetemp() / f"text.{suffix}")._model.actions["say"]
        assert (action.parameters[0].default, action.parameters[0].type.choices) == (text, (text, "other"))
        assert action.about == contract._model.actions["say"].about
