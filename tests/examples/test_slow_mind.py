import json
import threading

import pytest
from support import example, run

import pineal


@pytest.fixture(scope="module")
def inn():
    return example("06_slow_mind")


def drinks_served(inn, consult):
    with pineal.World(inn.contract, lockstep=True, strict=True) as world:
        guests = inn.open_inn(world, inn.innkeeper(consult, patience=10))
        run(world, 20)
    return [guest.drink for guest in guests]


def test_a_sound_choice_is_followed(inn):
    def consult(beliefs, options, luck):
        beliefs, options = json.loads(json.dumps([beliefs, options]))
        thirsty = [guest["id"] for guest in beliefs["others"] if guest["properties"]["drink"] is None]
        assert options[1]["schema"]["properties"]["guest"]["enum"] == thirsty
        return {"name": "serve", "arguments": json.dumps({"guest": thirsty[0], "drink": "cider"})}

    assert drinks_served(inn, consult) == ["cider"] * 6


@pytest.mark.parametrize(
    "nonsense",
    [
        None,
        "As an innkeeper, I would",
        {"name": "juggle"},
        {"name": "serve", "arguments": "{guest"},
        {"name": "serve", "arguments": {"guest": "the moon", "drink": "ale"}},
        {"name": "serve", "arguments": {"guest": "guest 1", "drink": "lava"}},
        [object()],
    ],
)
def test_after_nonsense_she_falls_back_on_the_plain_plan(inn, nonsense):
    assert drinks_served(inn, lambda *_: nonsense) == ["water"] * 6


@pytest.fixture
def hang():
    """An oracle that does not return until the test is over."""
    released = threading.Event()

    def hang(*_):
        hang.asked.set()
        released.wait()

    hang.asked = threading.Event()
    yield hang
    released.set()


def test_the_game_goes_on_while_the_oracle_hangs(inn, hang):
    with pineal.World(inn.contract, strict=True) as world:
        inn.open_inn(world, inn.innkeeper(hang, patience=3600))
        run(world, 60)
        assert hang.asked.wait(30)
        assert (round(world.time), world.why("mab").waiting) == (60, "thinking with hang")


def test_when_her_patience_runs_out_she_falls_back_on_the_plain_plan(inn, hang):
    with pineal.World(inn.contract, lockstep=True, strict=True) as world:
        guests = inn.open_inn(world, inn.innkeeper(hang, patience=0.01))
        run(world, 20)
        assert [guest.drink for guest in guests] == ["water"] * 6
        assert "hang did not return within 0.01 s" in str(world.why("mab", at=0.3))
