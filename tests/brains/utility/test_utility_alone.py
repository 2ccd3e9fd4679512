"""With no world: the game ticks the brain on its own objects."""

import json
import math
import random
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

import pytest

from pineal import ContractError
from pineal.brains import FAILURE, RUNNING, SUCCESS, Layers, Machine, Rules, Tree, each, sequence, wait
from pineal.brains.utility import Utility, consider, levels, linear, logistic, outcome, power


@dataclass
class Thing:
    id: str
    pos: tuple = (0.0, 0.0)
    offers: dict = field(default_factory=dict)
    value: float = 1.0


@dataclass
class Sim:
    id: str = "ann"
    pos: tuple = (0.0, 0.0)
    things: list = field(default_factory=list)
    a: float = 0.5
    b: float = 0.5
    log: list = field(default_factory=list)


def rest(me):
    pass


def lasting(name, ticks=10**9, works=True):
    def leaf(me):
        me.log.append(f"+{name}")
        try:
            for _ in range(ticks):
                yield
        except GeneratorExit:
            me.log.append(f"-{name}")
            raise
        return works

    leaf.__name__ = name
    return leaf


def use(me, thing):
    me.log.append(thing.id)
    for _ in range(3):
        yield
    return thing.value > 0


def chosen(run, dt=1):
    run.tick(dt)
    return next(each for each in run.why().choices if each.form == "scores").chosen


def scores(run):
    run.tick(0)
    return {row.label: row.value for row in run.why().choices[0].options if row.depth == 0}


def pair(**settings):
    brain = Utility("pair", **settings)
    brain.option("a", lasting("a"), "me.a")
    brain.option("b", lasting("b"), "me.b")
    return brain


# Scores.


@pytest.mark.parametrize(
    ("combine", "four", "weighted"),
    [("geometric", 0.8, (0.9**3 * 0.1) ** 0.25), ("mean", 0.8, 0.7), ("product", 0.8**4, 0.9**3 * 0.1)],
)
def test_considerations_combine_so_that_having_more_is_no_handicap(combine, four, weighted):
    brain = Utility("b", combine=combine)
    brain.option("one", rest, 0.8)
    brain.option("four", rest, 0.8, 0.8, 0.8, 0.8)
    brain.option("weighted", rest, consider(0.9, weight=3), 0.1)
    brain.option("heavy", rest, 7, weight="me.a * 4")
    assert scores(brain.start(Sim())) == pytest.approx({"one": 0.8, "four": four, "weighted": weighted, "heavy": 2})


def test_a_zero_an_unknown_or_a_false_condition_rules_an_option_out_and_it_says_which():
    brain = Utility("b")
    brain.option("zero", rest, 1, consider("me.a", linear(0.5, 1), name="nerve"), weight=100)
    brain.option("unknown", rest, "1 / (me.a - 0.5)")
    brain.option("false", rest, when="me.a > 1")
    brain.option("lonely", rest, among={"thing": "me.things"})
    run = brain.start(Sim())
    assert run.tick() is FAILURE
    choice = run.why().choices[0]
    assert [row.note.removeprefix("ruled out, as ") for row in choice.options if row.mark == "failed"] == [
        '"nerve" vetoed it',
        "1 / (me.a - 0.5) was unknown",
        '"me.a > 1" did not hold',
        "it had no target",
    ]
    assert choice.words.startswith('found nothing to do: "zero" was ruled out, as "nerve" vetoed it;')


def test_its_choice_says_what_won_by_how_much_and_over_what():
    run = pair().start(Sim(a=0.25, b=0.75))
    assert run.tick() is RUNNING
    (choice,) = run.why().choices
    assert str(choice) == 'Its utility brain "pair" chose "b" (0.75) over "a" (0.25), by 0.5.'
    assert choice.form == "scores"
    assert [(row.label, row.mark, row.depth, row.value) for row in choice.options] == [
        ("b", "chosen", 0, 0.75),
        ("me.b", "", 1, 0.75),
        ("a", "", 0, 0.25),
        ("me.a", "", 1, 0.25),
    ]
    run.me.a = 0.8
    run.tick()
    assert run.why().choices[0].words == 'kept to "b" (0.75) by inertia, though "a" (0.8) led by 0.05'


def test_expected_utility_follows_the_odds_and_shows_them():
    brain = Utility("b", inertia=0)
    brain.option("safe", rest, outcome("paid", 1, 3))
    brain.option("gamble", rest, outcome("lose", None, -2), outcome("win", "me.a", "20 * me.b"))
    run = brain.start(Sim())
    assert chosen(run) == "gamble"
    assert [(row.label, row.value, row.note) for row in run.why().choices[0].options[:3]] == [
        ("gamble", 4, ""),
        ("win", 5, "probability 0.5 x utility 10"),
        ("lose", -1, "probability 0.5 x utility -2"),
    ]
    run.me.a = 0.4
    assert chosen(run) == "safe"


def test_among_losses_it_takes_the_least_and_a_poor_response_never_helps():
    brain = Utility("b")
    brain.option("doubtful", rest, 0.1, outcome("hurt", 1, -2))
    brain.option("sure", rest, outcome("hurt", 1, -2))
    brain.option("worse", rest, outcome("hurt", 1, -3))
    assert chosen(brain.start(Sim())) == "sure"


def test_a_consideration_may_be_a_name_of_the_teams():
    brain, team = Utility("b"), {"alarm": 0.75}
    brain.option("rally", rest, "@alarm")
    assert scores(brain.start(Sim(), team=team)) == {"rally": 0.75}
    assert brain.score([Sim(), Sim()], team=team)["rally"].tolist() == [0.75, 0.75]


def test_it_turns_to_a_better_target_and_starts_its_leaf_afresh():
    brain = Utility("b")
    brain.option("use", use, "thing.value", among={"thing": "me.things"})
    me = Sim(things=[Thing("x", value=0.4), Thing("y", value=0.6)])
    run = brain.start(me)
    assert chosen(run) == "use y"
    me.things[0].value = 0.9
    assert chosen(run) == "use x"
    assert me.log == ["y", "x"]


def test_targets_that_are_made_anew_in_each_tick_are_still_the_same_targets():
    def go(me, spot):
        me.log.append(spot)
        while True:
            yield

    brain = Utility("b")
    brain.option("go", go, among={"spot": lambda me: [[4.0, 0.0], [1.0, 0.0]]}, falloff=5)
    run = brain.start(Sim())
    assert [chosen(run) for _ in range(3)] == ["go [1, 0]"] * 3
    assert run.me.log == [[1, 0]]


# Steadiness and chance.


def switches(**settings):
    noise, run, picks = random.Random(1), pair(**settings).start(Sim(), seed=1), []
    for _ in range(500):
        run.me.a, run.me.b = (0.5 + noise.uniform(-0.02, 0.02) for _ in range(2))
        picks.append(chosen(run))
    return sum(first != second for first, second in pairwise(picks)), run


def test_inertia_stops_dithering_under_noise_but_not_a_real_change():
    assert switches(inertia=0)[0] > 200
    count, run = switches()
    assert count == 0
    held, other = run.why().choices[0].chosen, {"a": "b", "b": "a"}
    setattr(run.me, other[held], 0.6)
    assert chosen(run) == other[held]
    assert run.me.log == [f"+{held}", f"-{held}", f"+{other[held]}"]


def test_endless_inertia_lasts_until_the_option_ends_or_is_ruled_out():
    brain = Utility("b")
    brain.option("a", lasting("a", ticks=2), "me.a", inertia=math.inf)
    brain.option("b", lasting("b"), "me.b")
    finisher, quitter = (brain.start(Sim(a=0.02, b=0.01)) for _ in range(2))
    for run in finisher, quitter:
        assert chosen(run) == "a"
        run.me.b = 1
    quitter.me.a = 0
    assert [chosen(finisher) for _ in range(3)] == ["a", "a", "b"]
    assert chosen(quitter) == "b"


def test_a_spread_draws_among_the_near_best_in_proportion_from_the_runs_own_stream():
    brain = Utility("b", spread=0.5, inertia=0)
    for name, score in {"top": 0.9, "near": 0.6, "far": 0.4}.items():
        brain.option(name, rest, score)

    def draws(seed):
        run = brain.start(Sim(), seed=seed)
        return [chosen(run) for _ in range(1000)]

    counts = Counter(first := draws(1))
    assert set(counts) == {"top", "near"}
    assert 550 < counts["top"] < 650
    assert first == draws(1) != draws(2)


def test_what_was_drawn_is_not_drawn_again_while_it_runs():
    assert switches(spread=0.5, inertia=0)[0] == 0


def test_an_option_that_fails_is_passed_over_for_longer_each_time():
    brain = Utility("b", rest=2)
    brain.option("best", lambda me, run: me.log.append(run.time) or me.a > 1)
    brain.option("next", rest, 0.5)
    run = brain.start(Sim())
    assert chosen(run) == "next"
    assert run.why().choices[0].words.endswith('it passed over "best", as it had just failed')
    for _ in range(16):
        run.tick()
    assert run.me.log == [1, 3, 7, 15]
    run.me.a = 2
    assert chosen(run, 14) == "best"
    run.me.a = 0
    assert [chosen(run) for _ in range(3)] == ["next"] * 3
    assert run.me.log[-2:] == [32, 34]


def test_between_scorings_it_goes_on_with_its_choice():
    brain, looks = Utility("b", every=1), []
    brain.option("step", lambda me: me.log.append("step"), lambda me, run: looks.append(run.time) or 1)
    run = brain.start(Sim())
    assert [run.tick(0.25) for _ in range(9)] == [RUNNING] * 9
    assert (looks, len(run.me.log)) == ([0.25, 1.25, 2.25], 9)


# Needs.


def household(reserve=True, **settings):
    brain = Utility("home", **settings)
    brain.need("food", decay="0.02 * me.a", urgency=logistic(0.5, 12), weight=2)
    brain.need("energy", decay=0.01, urgency=power(2))
    brain.option("use", use, among={"thing": "me.things"}, satisfies="thing.offers", falloff=10, reserve=reserve)
    return brain


def test_needs_decay_on_game_time_at_each_characters_rate_and_the_game_can_read_and_set_them():
    brain = household()
    slow, quick = brain.start(Sim(a=0.5)), brain.start(Sim(a=2), food=0.9)
    for _ in range(40):
        slow.tick(0.25)
    quick.tick(10)
    assert slow.blackboard == pytest.approx({"food": 0.9, "energy": 0.9})
    assert quick.blackboard["food"] == pytest.approx(0.5)
    quick.blackboard["food"] = 0.1
    quick.tick(1)
    assert levels(quick.why()) == pytest.approx({"food": 0.06, "energy": 0.89})
    quick.tick(60)
    assert quick.blackboard["food"] == levels(quick.why())["food"] == 0


def test_an_advert_scores_the_urgency_that_it_would_remove_less_for_distance():
    things = [Thing("bed", (10.0, 0.0), {"energy": 0.5}), Thing("drug", offers={"energy": 9, "food": -0.1, "ink": 1})]
    run = household().start(Sim(things=things), energy=0.2, food=0.6)
    hunger = logistic(0.5, 12)
    assert scores(run) == pytest.approx(
        {"use bed": (0.8**2 - 0.3**2) / 2, "use drug": 0.8**2 + 2 * (hunger(0.4) - hunger(0.5))}
    )


@pytest.mark.parametrize(("value", "energy"), [(1, 0.2 - 0.04 + 0.5), (0, 0.2 - 0.04)])
def test_a_need_is_filled_only_if_the_option_succeeds(value, energy):
    run = household().start(Sim(things=[Thing("bed", offers={"energy": 0.5}, value=value)]), energy=0.2)
    for _ in range(4):
        run.tick()
    assert run.blackboard["energy"] == pytest.approx(energy)
    assert "thing" not in run.blackboard


def test_a_need_may_be_the_games_own_on_any_scale():
    brain = Utility("b")
    brain.need("food", level="me.a", empty=100, full=0, urgency=linear())
    brain.option("eat", rest, satisfies={"food": "me.b"})
    run = brain.start(Sim(a=80, b=30))
    assert scores(run) == pytest.approx({"eat": 0.3})
    assert (run.me.a, run.blackboard) == (80, {})
    run.me.a = 0
    assert run.tick() is FAILURE


def test_needs_decay_once_and_are_seen_from_outside_while_their_brain_is_not_the_one_that_runs():
    inner, outer = household(), Rules("day")
    outer.rule("energy < 0.5", inner, name="go home")
    outer.rule("energy < 0.1", inner, name="collapse")
    outer.rule(True, lasting("work"))
    run = outer.start(Sim(things=[Thing("bed", offers={"energy": 1})]))
    for _ in range(16):
        run.tick(3)
    assert run.me.log == ["+work"]
    run.tick(3)
    assert (run.time, run.me.log) == (51, ["+work", "bed", "-work"])


# Reservations.


def housemates(brain=None, team=None, names=("ann", "bob")):
    things = [Thing("bed", offers={"energy": 0.9}), Thing("sofa", offers={"energy": 0.3})]
    brain, team = brain or household(), {} if team is None else team
    return [brain.start(Sim(name, things=things), team=team, energy=0.1) for name in names]


@pytest.mark.parametrize("team", [dict, lambda: Thing("family")])
def test_the_loser_of_a_reservation_takes_its_next_best(team):
    brain = household()
    ann, bob, cat = housemates(brain, team(), ["ann", "bob", "cat"])
    assert [chosen(run) for run in (ann, bob, cat)] == ["use bed", "use sofa", None]
    assert 'passed over "use bed", as another had reserved it' in str(bob.why())
    assert chosen(housemates(brain, team())[1]) == "use bed"
    assert [chosen(run) for run in housemates(household(reserve=False))] == ["use bed", "use bed"]


@pytest.mark.parametrize("how", ["halt", "success", "failure", "pre-emption", "gone", "until"])
def test_a_reservation_is_given_back_however_its_option_ends(how):
    brain, team = household(until="me.b < 0"), {}
    brain.option("flee", lasting("flee"), when="me.b > 1", weight=9)
    ann, bob = housemates(brain, team)
    ann.me.things = [bed := Thing("bed", offers={"energy": 0.9}, value=how != "failure")]
    assert chosen(ann, 0) == "use bed"
    assert len(team["reserved"]) == 1
    ann.me.b = {"pre-emption": 2, "until": -1}.get(how, 0)
    if how == "halt":
        ann.halt()
    elif how == "gone":
        ann.me.things.remove(bed)
    for _ in range({"halt": 0, "success": 3, "failure": 3}.get(how, 1)):
        ann.tick(0)
    assert team["reserved"] == {}
    assert chosen(bob) == "use bed"


def test_a_layer_that_was_subsumed_must_reserve_its_target_again():
    layers = Layers("layers")
    layers.layer("live", household())
    layers.layer("flee", lasting("flee"), when="me.b > 1")
    ann, bob = housemates(layers)
    assert chosen(ann) == "use bed"
    ann.me.b = 2
    ann.tick()
    assert chosen(bob) == "use bed"
    ann.me.b = 0
    assert chosen(ann) == "use sofa"


@pytest.mark.parametrize("team_was", ["made anew", "saved", "left running"])
def test_needs_and_reservations_are_right_after_a_load(team_was):
    brain, team = household(), {}
    ann, bob = housemates(brain, team)
    ann.blackboard["energy"] = 1
    assert (chosen(ann, 0), chosen(bob)) == (None, "use bed")
    ann.blackboard["energy"] = 0.05
    saves, saved_team = json.loads(json.dumps([[ann.save(), bob.save()], team]))
    before = str(bob.why()), dict(bob.blackboard)
    if team_was == "left running":
        bob.halt()
        assert (chosen(ann), chosen(bob)) == ("use bed", "use sofa")
    team = {"made anew": {}, "saved": saved_team, "left running": team}[team_was]
    objects = {thing.id: thing for thing in ann.me.things}
    ann, bob = (
        brain.load(run.me, save, objects=objects, team=team) for run, save in zip((ann, bob), saves, strict=True)
    )
    assert (str(bob.why()), bob.blackboard["energy"]) == (before[0], before[1]["energy"])
    assert len(team["reserved"]) == 1
    assert (chosen(ann), chosen(bob)) == ("use sofa", "use bed")


def test_the_bodies_of_one_commander_grow_tired_and_share_by_their_team():
    things = [Thing("bed", offers={"energy": 0.9}), Thing("sofa", offers={"energy": 0.3})]
    boss = Sim("boss", things=[Sim(name, things=things) for name in ("ann", "bob")])
    Tree("boss", each(household(), among="me.things")).start(boss, team={}).tick(50)
    assert [body.log for body in boss.things] == [["bed"], ["sofa"]]


# Among other brains.


def test_it_holds_other_brains_and_sits_in_them():
    inner = Utility("inner", until="me.b > 1")
    inner.option("chores", Tree("chores", sequence(wait(1), lasting("sweep"))), "me.a")
    inner.option("choose", pair(), 0.4)
    machine = Machine("day")
    machine.state("home", do=inner)
    run = machine.start(Sim())
    for _ in range(3):
        run.tick()
    assert [each.name for each in run.why().choices] == ["day", "inner", "chores"]
    run.me.a = 0.1
    run.tick()
    assert [each.name for each in run.why().choices] == ["day", "inner", "pair"]
    run.halt()
    assert run.me.log == ["+sweep", "-sweep", "+b", "-b"]
    assert inner.start(Sim(b=2)).tick() is SUCCESS


# Mistakes.


@pytest.mark.parametrize(
    ("parts", "named", "words"),
    [
        ([consider("me.a", linear(), name="nerve")], {}, 'consideration "nerve" of the option "fight".*me.a gave nan'),
        ([consider(1, lambda x: math.nan, name="nerve")], {}, 'consideration "nerve" of the option "fight".*curve'),
        ([], {"weight": "me.a"}, 'weight of the option "fight".*nan'),
        ([outcome("win", 1, "me.a")], {}, 'utility of "win" of the option "fight".*nan'),
        ([outcome("win", "me.b * 3", 1)], {}, 'probability of "win".*from 0 to 1.*1.5'),
        ([outcome("win", "me.b", 1), outcome("lose", 0.75, 1)], {}, 'option "fight".*add up to 1.25'),
        (["foe.value"], {"among": {"foe": "me.things"}}, 'consideration "foe.value" of the option "fight".*nan'),
        ([], {"satisfies": "me.b"}, 'advert of the option "fight".*a number for each need'),
    ],
)
def test_a_nan_or_a_bad_figure_is_an_error_that_names_its_option_and_its_part(parts, named, words):
    brain = Utility("guard")
    brain.need("food")
    brain.option("fight", rest, *parts, **named)
    me = Sim(a=math.nan, things=[Thing("wolf", value=math.nan)])
    with pytest.raises(ContractError, match=words):
        brain.start(me).tick()
    with pytest.raises(ContractError, match=words):
        brain.score([me], **dict.fromkeys(named.get("among", ()), me.things))


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda b: Utility("b", combine="geometrik"), "did you mean 'geometric'"),
        (lambda b: Utility("b", spread=2), "spread.*from 0 to 1"),
        (lambda b: Utility("b").start(Sim()), "is empty"),
        (lambda b: b.option("use", rest), 'already has an option "use"'),
        (lambda b: b.option(rest, "me.a"), "takes a name first"),
        (lambda b: b.option("x", consider("me.a")), "action of the option"),
        (lambda b: b.option("x", rest, reserve=True), "no among="),
        (lambda b: b.option("x", rest, among=Thing), "one name for its targets"),
        (lambda b: b.option("x", rest, among={"it": Thing}), "with no world nothing lists those"),
        (lambda b: b.option("x", rest, among={"food": "me.things"}), "name of a need"),
        (lambda b: b.option("x", rest, satisfies={"fod": 1}), "did you mean 'food'"),
        (lambda b: b.option("x", rest, "enrgy"), "did you mean 'energy'"),
        (lambda b: b.option("x", rest, "held(it.value > 1, 2)", among={"it": "me.things"}), "for each it"),
        (lambda b: b.option("x", rest, outcome("a", 0.7, 1), outcome("b", 0.7, 1)), "add up to 1.4"),
        (lambda b: b.need("food"), "already has 'food'"),
        (lambda b: b.need("fun", level="me.a", decay=1), "takes no decay"),
        (lambda b: b.need("fun", start=50), "from 0 to 1"),
        (lambda b: b.start(Sim(), food="lots").tick(), "need food.*'lots'"),
        (lambda b: (b.start(Sim()), b.need("fun")), "is in use"),
    ],
)
def test_a_mistake_in_the_declaration_is_named(mistake, words):
    brain = household()
    with pytest.raises(ContractError, match=words):
        mistake(brain)
        brain.start(Sim())


def test_endless_inertia_does_not_keep_an_option_that_ends_in_each_tick():
    brain = Utility("b", inertia=math.inf)
    brain.option("a", rest, "me.a")
    brain.option("b", rest, "me.b")
    run = brain.start(Sim(a=0.9))
    run.tick()
    run.me.a = 0.1
    run.tick()
    assert run.why().choices[0].chosen == "b"


def test_what_the_spread_keeps_is_not_put_down_to_inertia():
    run = pair(spread=0.5, inertia=0).start(Sim(a=0.8, b=0.1))
    run.tick()
    run.me.b = 1
    run.tick()
    assert run.why().choices[0].words == 'kept to "a" (0.8) as near enough to the best, though "b" (1) led by 0.2'


def duel(**options):
    def fight(me, foe):
        me.log.append("draws")
        while True:
            foe["health"] -= 1
            yield

    brain = Utility("duel")
    brain.option("fight", fight, among={"foe": "me.things"}, **options)
    return brain.start(Sim(things=[{"name": "orc", "health": 9}, {"name": "orc", "health": 9}]), team={})


def test_a_dict_with_no_id_is_the_same_target_when_it_changes():
    run = duel()
    for _ in range(4):
        run.tick()
    assert run.me.log == ["draws"] and [foe["health"] for foe in run.me.things] == [5, 9]


def test_a_dict_that_changes_needs_an_id_to_be_reserved():
    run = duel(reserve=True)
    run.tick()
    with pytest.raises(ContractError, match='"fight orc", which changes; give it an id'):
        run.tick()


def test_brains_side_by_side_keep_their_own_targets_under_one_name():
    both = Layers("both")
    for part in ("eyes", "legs"):
        brain = Utility(part, every=10)
        brain.option("turn", lambda me, to: me.log.append(to), among={"to": [part]})
        both.layer(part, brain, uses=part)
    run = both.start(Sim())
    for _ in range(3):
        run.tick()
    assert Counter(run.me.log) == {"eyes": 3, "legs": 3}
