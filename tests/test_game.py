from dataclasses import dataclass, field

import pytest

import pineal


@dataclass
class Pot:
    id: str
    pos: tuple[float, float]
    heat: float = 0
    contents: set = field(default_factory=set)


class Boil(pineal.Game):
    settings = {"flame": 10.0, "lid": True}
    contract = pineal.Contract()
    contract.expose(Pot, "heat", "contents")
    dt = 0.5

    def setup(self, world):
        self.pot = world.add(Pot("pot", (0, 0), contents={"leek", "salt"}))

    def update(self, world, dt):
        self.pot.heat += self.settings["flame"] * dt

    def outcome(self, world):
        return "success" if self.pot.heat >= 100 else None

    def measures(self, world):
        return {"heat": self.pot.heat}


def test_a_game_runs_until_its_outcome_or_its_time_limit():
    won, late = Boil(flame=20).run(), Boil().run(seconds=3)
    assert (won.outcome, won.seconds, won.measures) == ("success", 5, {"heat": 100})
    assert (late.outcome, late.seconds, late.measures) == ("timeout", 3, {"heat": 30})


def test_the_digest_follows_what_happened_and_not_who_watched():
    times = []
    assert Boil().run(watch=lambda world: times.append(world.time)).digest == Boil().run().digest
    assert times == [step / 2 for step in range(21)]
    assert Boil(flame=10.001).run().digest != Boil().run().digest


def test_settings_belong_to_one_run():
    assert Boil(lid=False).settings == {"flame": 10.0, "lid": False}
    assert Boil().settings == {"flame": 10.0, "lid": True}


@pytest.mark.parametrize(
    ("settings", "expected"),
    [({"flam": 1}, "did you mean 'flame'"), ({"flame": "hot"}, "must be a number"), ({"lid": 2}, "true or false")],
)
def test_a_wrong_setting_is_named(settings, expected):
    with pytest.raises(ValueError, match=expected):
        Boil(**settings)


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        ({"dt": 0}, "dt must be above 0"),
        ({"outcome": lambda self, world: True}, 'must return "success", "failure" or None'),
        ({"__init__": lambda self: None}, "must call super"),
    ],
)
def test_a_game_that_breaks_the_interface_is_told_how(members, expected):
    with pytest.raises(ValueError, match=expected):
        type("Broken", (Boil,), members)().run()


def test_a_game_is_played_once():
    game = Boil()
    game.run()
    with pytest.raises(RuntimeError, match="make a new Boil"):
        game.run()
