import pytest
from games.playing import logged, scripted
from support import command

import pineal
from pineal.games.zoo import Zoo, missions
from pineal.games.zoo.things import Animal, Guard, Player


def playing(script, seed=1001, **settings):
    """A script takes the first seat. It yields seconds to let pass, or a deed to wait for."""
    game = Zoo(seed, **{"seats": 1, **settings})
    game.played = game.player

    def seated(world):
        world.suspend(game.player)
        yield from script(game, world)

    return scripted(game, seated)


def order(game, world, who, goal, *args):
    """The player is set down beside it."""
    game.things[game.player].pos = game.things[who].pos
    yield 0.4
    world.say(game.player, pineal.Message("request", "", (who,), {"name": goal, "args": args}))
    yield 0.6


@pytest.mark.slow
@pytest.mark.parametrize("mission", missions.TEXTS)
def test_each_mission_can_be_done_alone(mission):
    assert Zoo(7, seats=1, mission=mission).run(strict=True).outcome == "success"


@pytest.mark.slow
@pytest.mark.parametrize("mission", ["keep", "monkey"])
def test_a_mission_to_keep_things_as_they_are_fails_if_nothing_is_done(mission):
    def idle(game, world):
        yield 200

    assert playing(idle, mission=mission, seats=4 if mission == "monkey" else 1).outcome == "failure"


@pytest.mark.slow
def test_a_mission_scores_less_for_each_second_that_it_takes_and_nothing_if_it_is_not_done():
    def scored(idle):
        game, scores = Zoo(7, seats=1, mission="tiger"), []

        def watch(world):
            if idle and world.time == game.dt:
                world.interrupt("red", idle)
            scores.append(sum(game.score(world).values()))

        result = game.run(strict=True, watch=watch)
        return scores[-1], round(result.seconds)

    (quick, sooner), (slow, later), (never, _) = scored(0), scored(20), scored(999)
    assert (quick - slow, never) == (later - sooner, 0) and quick > slow > 0


def test_one_who_plays_the_tiger_has_a_score_after_walking_out():
    game = Zoo(7, seats=1, mission="tiger")
    game.played, way_out = "tiger", game.things[game.grounds.exits[0]]
    game.things["tiger"].pos, way_out.open = way_out.pos, True
    result, world, _ = logged(game)
    assert (result.outcome, game.score(world)) == ("success", {"Done": 500, "Seconds taken": 0})


@pytest.mark.slow
def test_the_seed_lays_the_zoo_out_and_repeats_the_run():
    plans = [Zoo(seed).level.walkable.tobytes() for seed in (1, 1, 2)]
    assert plans[0] == plans[1] != plans[2]
    assert Zoo(3).run(seconds=12).digest == Zoo(3).run(seconds=12, host="process", lockstep=True).digest


@pytest.mark.slow
def test_players_who_negotiate_have_less_to_do_between_them():
    dealing, silent = (Zoo(1001, negotiate=each).run(seconds=40, strict=True) for each in (True, False))
    assert dealing.measures["effort"] < silent.measures["effort"]


@pytest.mark.slow
def test_one_who_cheats_leaves_its_promises_to_their_owners():
    honest, cheated = (Zoo(1001, cheat=who) for who in ("nobody", "green"))
    for game in (honest, cheated):
        game.run(seconds=62, strict=True)
    assert cheated.things["gold"].effort > honest.things["gold"].effort + 2
    assert not cheated.things["zebra gate"].worn


def test_the_warden_reads_each_mission_from_what_is_done():
    (game := Zoo(1001, negotiate=False)).run(seconds=12, strict=True)
    assert game.things["warden"].guesses == {each.id: each.mission for each in game.all(Player)}


def test_the_same_threat_moves_a_timid_visitor_and_fails_on_a_fearless_keeper():
    def script(game, world):
        for who in ("timid visitor", "bold keeper"):
            yield from order(game, world, who, "see_to", "bait", "tiger gate", "threaten")
            whys[who] = world.why(who)
        yield 25
        assert game.things["tiger gate"].baited

    whys = {}
    assert playing(script, mission="tiger") is None  # The script has reached its end.
    assert whys["timid visitor"].goal == "bait tiger gate"
    assert "it gave in to red's threat, as its fear is 0.9" in str(whys["timid visitor"])
    assert "red's threat only offends it, as its fear is 0.05" in str(whys["bold keeper"])


@pytest.mark.parametrize("has", [[], ["pass"]])
def test_guards_come_for_one_who_forces_a_gate_but_let_one_with_a_pass_by(has):
    def script(game, world):
        red, gate = game.things["red"], game.grounds.openings["bear gate"]
        red.has, red.pos = has, gate.outside
        game.all(Guard)[0].pos = game.grounds.openings["bear gate"].outside
        yield 0.4
        deed = world.request("red", "force", "bear gate")
        yield deed
        seen.append((deed.state == "succeeded", red.asleep > 0))

    seen = []
    playing(script, mission="bear")
    assert seen == [(True, False) if has else (False, True)]


def test_the_gun_drops_an_animal_for_a_while_and_the_horse_is_fast():
    def script(game, world):
        red, wolf = game.things["red"], game.things["wolf"]
        for has in ([], ["horse"]):
            red.has, red.pos, began = has, game.grounds.spots[0], world.time
            yield 0.4
            yield world.request("red", "goto", game.grounds.openings["wolf gate"].outside)
            times.append(world.time - began)
        red.has, game.things["wolf gate"].open = ["gun"], True
        yield 0.4
        yield world.request("red", "dart", wolf)
        yield 0.6
        for seconds in (15, 12):
            before = wolf.pos
            yield seconds
            moved.append(wolf.pos != before)

    times, moved = [], []
    playing(script, mission="tiger")
    assert times[1] < 0.75 * times[0] and moved == [False, True]


def test_a_herd_that_gets_out_keeps_together():
    def script(game, world):
        game.things["zebra gate"].open = True
        yield 40
        herd.extend(each for each in game.all(Animal) if each.species == "zebra")

    herd = []
    playing(script, mission="tiger")
    assert [each.cage for each in herd] == [None] * 4
    assert max(abs(complex(*a.pos) - complex(*b.pos)) for a in herd for b in herd) < 7


@pytest.mark.parametrize("chilled", [False, True])
def test_the_scientist_gives_way_only_to_the_cold(chilled):
    def script(game, world):
        game.things["scientist"].chilled = 10 * chilled
        yield from order(game, world, "scientist", "see_to", "open", "tiger gate", "threaten")
        goals.append(world.why("scientist").goal)

    goals = []
    playing(script, ghost=True)
    assert goals == ["open tiger gate" if chilled else "catch ghost"]


def test_a_ghost_can_touch_nothing_is_caught_if_it_lingers_and_can_get_out_through_others():
    def script(game, world):
        yield (deed := world.request("ghost", "open", "tiger gate"))
        codes.append(deed.code)
        game.things["ghost"].pos = game.things["scientist"].pos
        yield 20

    codes = []
    assert (playing(script, ghost=True).outcome, codes) == ("failure", ["not_allowed"])
    assert Zoo(1001, ghost=True).run(strict=True).outcome == "success"


@pytest.mark.slow
@pytest.mark.parametrize(("settings", "moment"), [({}, 1.2), ({}, 11), ({"ghost": True}, 9)])
def test_it_goes_on_from_a_save(tmp_path, settings, moment):
    Zoo(1001, **settings).run(seconds=moment, save=tmp_path / "zoo.pineal", strict=True)
    result = Zoo.load(tmp_path / "zoo.pineal").run(strict=True)
    assert (result.outcome, result.measures.get("missions_done", 4)) == ("success", 4)


@pytest.mark.parametrize(("name", "value"), [("mission", "lion"), ("seats", 5), ("cheat", "pink")])
def test_a_wrong_setting_is_named(name, value):
    with pytest.raises(ValueError, match=f"the setting {name} is .*; not {value!r}"):
        Zoo(**{name: value})


@pytest.mark.slow
def test_in_text_an_order_is_understood_though_its_goals_text_is_all_blanks():
    typed = "order timid visitor see to bait north exit threaten\n"
    ran = command("play", "zoo", "--text", "--seed", 1002, typed=typed)
    assert "timid visitor says to you: agreed" in ran.stdout


@pytest.mark.slow
def test_one_who_is_told_falsely_that_a_task_is_done_goes_to_look():
    typed = 'ask blue swap tasks "open bear gate" "open spare gate"\nask blue task done open spare gate\n'
    typed += "wait 45\n" * 3
    ran = command("play", "zoo", "--text", "--set", "seats=2", "--set", "mission=tiger", typed=typed)
    assert "Thank you" in ran.stdout and "It was done at" in ran.stdout and "Score: 0" in ran.stdout
