import random

import pytest
from games.stays import staying

from pineal.games.town import Town, land
from pineal.games.town.things import Dragon


def settled(stay):
    yield 4
    return stay.dragons()


def tactics(stay, dragon):
    return [tactic for _, tactic in stay.did(dragon.id, "strike")]


@pytest.mark.slow
@pytest.mark.parametrize(("weapon", "best"), [("sword", "tail"), ("staff", "swoop")])
def test_a_dragon_opens_with_what_another_has_learnt_of_that_kind_of_party(weapon, best):
    def script(stay):
        teacher, pupil, _ = yield from settled(stay)
        for other in ["sword", "staff", "bow"] * 3:
            yield from stay.fight(teacher, other, size=1)
        assert (tactics(stay, teacher)[0], tactics(stay, pupil)) == ("fire", [])
        yield from stay.fight(pupil, weapon, size=1)
        assert tactics(stay, pupil)[0] == best

    staying(script)


@pytest.mark.slow
@pytest.mark.parametrize(("weapon", "way_out", "kept"), [("sword", "take_wing", 75), ("bow", "surrender", 50)])
def test_a_beaten_dragon_flees_if_it_can_and_then_seeks_a_charm(weapon, way_out, kept):
    def script(stay):
        dragon, *others = yield from settled(stay)
        stay.things["ruin"].goods, dragon.gold, stay.visitor.gold = {"charm": 2}, 100, 0
        yield from stay.fight(dragon, weapon, tireless=True)
        assert (len(stay.did(dragon.id, way_out)), dragon.gold, stay.visitor.gold) == (1, kept, 100 - kept)
        assert (yield from stay.until(lambda: dragon.goods == {"charm": 1}, days=1.5))
        assert not any(other.goods for other in others)

    staying(script)


@pytest.mark.slow
@pytest.mark.parametrize("vein", [10, 0])
def test_a_dragon_moves_its_lair_when_the_gold_runs_low(vein):
    def script(stay):
        dragon, *_ = yield from settled(stay)
        home, (empty,) = dragon.lair, set(land.CAVES) - {each.lair for each in stay.dragons()}
        stay.things[home].vein = vein
        yield from stay.until(lambda: dragon.lair != home, days=3.5)
        why = str(stay.world.why(dragon, at=stay.world.time - 0.5))
        assert (dragon.lair, "gives it 0 gold a day" in why) == ((home, False) if vein else (empty, True))

    staying(script)


@pytest.mark.slow
def test_it_moves_after_two_defeats_and_leaves_the_hills_after_four():
    def script(stay):
        dragon, *_ = yield from settled(stay)
        home = dragon.lair
        while dragon.scars < 4:
            assert (dragon.lair == home) == (dragon.scars < 2)
            yield from stay.fight(dragon, "bow", tireless=True)
            yield from stay.until(lambda: dragon.lair != home, days=0.6)
        assert (yield from stay.until(lambda: dragon not in stay.dragons()))
        assert "flew from the hills" in stay.realm.annals.page()

    staying(script)


@pytest.mark.slow
@pytest.mark.parametrize(("vein", "hatched"), [(60, 1), (24, 0)])
def test_they_gather_where_the_gold_is_and_breed_only_if_there_is_plenty(vein, hatched):
    def script(stay):
        stay.veins(north=vein)
        for dragon in stay.dragons():
            dragon.broody = 5 * land.DAY
        yield 5 * land.DAY
        assert {dragon.lair for dragon in stay.dragons()} == {"north cave"}
        yield land.DAY
        assert len(stay.dragons()) == 3 + hatched

    staying(script)


def test_one_that_has_heard_of_a_players_victory_gives_up_sooner():
    def script(stay):
        first, second, _ = yield from settled(stay)
        yield from stay.fight(first, "bow", tireless=True)
        yield land.DAY / 2
        yield from stay.fight(second, "bow", size=2, tireless=True)
        assert (second.health > 25, second.scars) == (True, 1)
        assert f"visitor beat {first.id}" in (why := str(stay.world.why(second, at=stay.world.time - 1)))
        assert f"told by {first.id}" in why

    staying(script)


@pytest.mark.slow
def test_a_dragon_is_not_left_fighting_one_who_has_gone_since_the_save():
    saves = []

    def script(stay):
        dragon, *_ = yield from settled(stay)
        stay.visitor.pos = dragon.pos
        yield 0.25
        stay.world.request("visitor", "attack", dragon)
        assert (yield from stay.until(lambda: dragon.foe and dragon.health < 100))
        stay.realm.rng = random.Random(1)
        saves.append(stay.game.save(stay.world))

    staying(script)
    game = Town.load(saves[0])
    game.run(seconds=land.DAY / 2, strict=True)
    assert {(each.foe, each.health) for each in game.realm.all(Dragon)} == {(None, 100)}


def test_a_party_is_known_by_its_newest_weapon():
    def script(stay):
        for weapon, calling in (("sword", "knights"), ("bow", "archers"), ("sword", "knights")):
            stay.realm.make(stay.visitor, weapon, 1, "made")
            yield 0.25
            assert stay.world.view("visitor").body.calling == calling

    staying(script)
