"""The mechanisms in docs/sources.md that are put together from several parts."""

from dataclasses import dataclass

import numpy as np
import pytest
from support import probe, run

import pineal
from pineal.brains.learning import Patterns
from pineal.society import Chronicle, Fact
from pineal.space import Tactics


@dataclass
class Body:
    id: str
    pos: tuple = (0.0, 0.0)
    facing: float = 0.0
    view: float = 5.0
    pace: float = 1.0
    lit: bool = False


def test_each_character_has_its_own_range_of_sight_and_rate_of_thinking():
    contract = pineal.Contract()
    contract.expose(Body, sight="me.view")
    noticed = {}

    async def watch(me):
        await me.until(lambda me: me.time > 1.05 and me.beliefs.get("thief"))
        noticed[me.id] = me.time

    with pineal.World(contract, strict=True) as world:
        world.add(Body("thief", (8, 0)))
        for name, view, rate in (("keen", 9, 10), ("dull", 9, 0.2), ("blind", 5, 10)):
            mind = pineal.Mind(contract, think_rate=rate)
            mind.goal(when=True, every=None)(watch)
            world.add(Body(name, view=view), mind)
        run(world, 7)
    assert noticed.keys() == {"keen", "dull"}
    assert noticed["keen"] <= 1.2 < noticed["dull"]


def test_two_sensors_of_one_kind_each_cover_their_own_ground():
    contract = pineal.Contract()
    contract.expose(Body, sight=9, cone=40, sensed_by=["sight", "side vision"])
    contract.sense(Body, "side vision", range=3, cone=200)
    with pineal.World(contract, strict=True) as world:
        for name, pos in {"ahead": (8, 0), "beside": (0, 2), "far beside": (0, 8), "behind": (-2, 0)}.items():
            world.add(Body(name, pos))
        beliefs = probe(world, contract, Body("zombie")).beliefs
        found = {each.id: beliefs.source(each)[1] for each in beliefs.all(Body)}
    assert found == {"ahead": "sight", "beside": "side vision"}


def test_a_walker_changes_its_gait_on_the_way():
    contract = pineal.Contract()
    contract.expose(Body, speed="me.pace")
    with pineal.World(contract, strict=True) as world:
        zombie = world.add(Body("zombie"))
        world.request(zombie, "goto", (50, 0))
        run(world, 2)
        slow, zombie.pace = zombie.pos[0], 4
        run(world, 2)
    assert (slow, zombie.pos[0] - slow) == pytest.approx((2, 8), abs=0.4)


def test_a_mind_can_tell_the_time_between_two_events():
    contract = pineal.Contract()
    contract.expose(Body, "lit", sight=5)
    with pineal.World(contract, strict=True) as world:
        lamp = world.add(Body("lamp", (1, 0)))
        me = probe(world, contract, Body("ann"))
        for lamp.lit, seconds in ((True, 3), (False, 10)):
            run(world, seconds)
        on, off = me.beliefs.history("lamp", "lit")[-2:]
        assert (on.new, off.new, off.time - on.time) == (True, False, pytest.approx(3))


def test_cover_that_a_designer_placed_is_chosen_by_a_query(tmp_path):
    spots = "".join(f'<object id="{x}" type="Cover" x="{x}.5" y="0.5"><point/></object>' for x in (1, 6))
    (tmp_path / "yard.tmx").write_text(
        '<map orientation="orthogonal" width="8" height="1" tilewidth="1" tileheight="1">'
        f'<objectgroup name="spots">{spots}</objectgroup></map>',
        encoding="utf-8",
    )
    level, marked = pineal.Level.load(tmp_path / "yard.tmx"), np.zeros((1, 8))
    for spot in level.objects():
        marked[int(spot.pos[1]), int(spot.pos[0])] = spot.kind == "Cover"
    places = Tactics(level).query((4.5, 0.5), within=9).map(marked, least=1).walk(weight=-1).best(5)
    assert [place.pos for place in places] == [(6.5, 0.5), (1.5, 0.5)]


def test_a_listener_finds_the_pattern_in_what_a_player_does():
    contract, habits = pineal.Contract(), Patterns()
    contract.expose(Body)
    for name in ("kick", "bash", "rest"):
        contract.action(name=name, by=Body)(lambda me: None)
    with pineal.World(contract, strict=True) as world:
        world.listen(lambda event: event.kind == "started" and habits.observe(event.data["action"]))
        world.add(Body("pat"))
        for move in ["kick", "kick", "bash", "rest"] * 5 + ["kick", "kick"]:
            world.request("pat", move)
            world.step(0.1)
    assert habits.predict().move == "bash"


def test_one_chronicle_gives_a_towns_history_and_a_realms_and_takes_a_bards_own_words():
    annals = Chronicle("Annals", {"tale": "{value}"}, {"brawl": 1, "tale": 4, "crown": 9})
    for fact in (Fact("pat", "brawl"), Fact("bard", "tale", value="the moon fell"), Fact("ann", "crown")):
        annals.record(fact, time=0)
    told = [[word for word in ("brawl", "The moon fell.", "crown") if word in annals.page(n)] for n in (0, 3, 8)]
    assert told == [["brawl", "The moon fell.", "crown"], ["The moon fell.", "crown"], ["crown"]]
