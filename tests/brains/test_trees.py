"""Trees, leaves and blackboards on the game's own objects, with no world."""

import collections
import gc
import json
import logging
import weakref
from dataclasses import dataclass, field

import pytest

import pineal
from pineal.brains import (
    FAILURE,
    RUNNING,
    SUCCESS,
    Port,
    Rules,
    Tree,
    check,
    cooldown,
    do,
    find,
    parallel,
    remember,
    repeat,
    selector,
    sequence,
    subtree,
    timeout,
    wait,
)


@dataclass
class Orc:
    id: str = "orc"
    pos: tuple = (0, 0)
    health: int = 10
    foes: list = field(default_factory=list)
    log: list = field(default_factory=list)

    def shout(self, words, loudly=False):
        self.log.append(words.upper() if loudly else words)

    def march(self, paces):
        yield from range(paces)


def patrol(me):
    me.log.append("patrol")
    try:
        while True:
            yield
    finally:
        me.log.append("stop")


def test_it_says_what_it_runs_and_why_and_draws_itself():
    flee = sequence("me.health < 3", do("shout", "'help'"), name="flee")
    run = Tree("orc", selector(flee, patrol, reactive=True)).start(Orc())
    run.tick()
    assert str(run.why()).splitlines() == [
        'At 1.0 s, orc is doing "patrol", by its behaviour tree "orc".',
        '  Its behaviour tree "orc" is running "patrol", as "me.health < 3" did not hold.',
    ]
    assert run.why().choices[0].picture.splitlines() == [
        "> reactive selector",
        "x   flee  sequence",
        "x     me.health < 3",
        "      shout 'help'",
        ">   patrol",
    ]


def test_a_name_is_a_method_and_its_arguments_are_formulas():
    run = Tree("t", sequence(do("shout", "me.id", loudly=True), do("march", "me.health // 5"))).start(Orc())
    assert [run.tick() for _ in range(3)] == [RUNNING, RUNNING, SUCCESS]
    assert run.me.log == ["ORC"]


def test_a_generator_is_sent_the_time_and_its_result_is_kept():
    def count(me):
        return (yield) + (yield)

    run = Tree("t", do(count, into="seconds")).start(Orc())
    assert [run.tick(dt) for dt in (9, 0.25, 0.5)] == [RUNNING, RUNNING, SUCCESS]
    assert run.blackboard["seconds"] == 0.75


def test_find_keeps_what_it_has_and_a_leaf_starts_afresh_on_another():
    def chase(me, foe):
        me.log.append(foe.id)
        yield from range(99)

    me = Orc(foes=[Orc("far", (9, 0)), Orc("near", (3, 0))])
    run = Tree("t", sequence(find("foe", "me.foes", "distance(me, foe) < 5"), chase, reactive=True)).start(me)
    run.tick()
    me.foes[0].pos = (1, 0)
    run.tick()
    me.foes[1].pos = (7, 0)
    run.tick()
    assert me.log == ["near", "far"]


def test_each_character_has_its_own_blackboard_and_a_team_shares_one():
    def spot(me, seen, mark: Port):
        seen.append(me.id)
        mark.value = me.id

    tree, team = Tree("t", sequence("not known(team.foe)", do(spot, mark="@foe")), blackboard={"seen": []}), {}
    runs = [tree.start(Orc(name), team=team) for name in "ab"] + [tree.start(Orc("c"), team={})]
    assert [run.tick() for run in runs] == [SUCCESS, FAILURE, SUCCESS]
    assert ([run.blackboard["seen"] for run in runs], team) == ([["a"], [], ["c"]], {"foe": "a"})


def test_a_subtree_shares_only_its_ports():
    double = Tree("double", sequence(remember(scratch="value * 2"), remember(result="scratch")))
    root = sequence(subtree(double, value="me.health", result="a"), subtree(double, value="a", result="b"))
    run = Tree("t", sequence(remember(scratch=0), root)).start(Orc())
    run.tick()
    assert [run.blackboard[name] for name in ("a", "b", "scratch")] == [20, 40, 0]


def test_random_order_follows_the_weights_and_the_seed():
    tree = Tree("t", selector(*(do("shout", repr(words)) for words in "abc"), random=[3, 1, 0]))
    logs = [
        [run.tick() is SUCCESS and run.me.log[-1] for _ in range(800)]
        for run in (tree.start(Orc(), seed=n) for n in (1, 1, 2))
    ]
    assert logs[0] == logs[1] != logs[2]
    assert collections.Counter(logs[0]) == pytest.approx({"a": 600, "b": 200}, abs=40)


@pytest.mark.parametrize("heavy", [1e9, float("inf")])
def test_light_children_keep_their_odds_beside_a_far_heavier_one(heavy):
    tree = Tree("t", sequence(*(do("shout", repr(words)) for words in "abc"), random=[1, 3, heavy]))
    run = tree.start(Orc(), seed=1)
    for _ in range(800):
        run.tick()
    seconds = collections.Counter(run.me.log[1::3])
    assert (seconds["a"], seconds["b"]) == pytest.approx((200, 600), abs=40)


def test_an_endless_repeat_of_an_instant_leaf_does_not_hang():
    run = Tree("t", repeat(do("shout", "'ho'"))).start(Orc())
    assert ([run.tick(), run.tick()], run.me.log) == ([RUNNING, RUNNING], ["ho", "ho"])


def test_a_timeout_and_a_cooldown_are_named_as_causes():
    run = Tree("t", selector(cooldown(do("shout", "'ho'"), 9), timeout(patrol, 1), do("shout", "'hm'"))).start(Orc())
    assert [run.tick() for _ in range(3)] == [SUCCESS, RUNNING, SUCCESS]
    assert 'as "cooldown 9 s" was not over and "timeout 1 s" ran out' in str(run.why())


def test_a_repeat_whose_count_is_unknown_fails():
    assert Tree("t", repeat(patrol, "me.foes[0]")).start(Orc()).tick() is FAILURE


def test_a_lone_wait_is_not_spoken_of_as_a_tree_and_an_until_that_holds_is_named():
    rules = Rules("rest", until="me.health > 10")
    rules.rule(True, wait(9))
    (run := rules.start(Orc())).tick()
    assert [choice.name for choice in run.why().choices] == ["rest"]
    run.me.health = 11
    assert (run.tick(), str(run.why().choices[0])) == (SUCCESS, 'Its rules "rest" has ended, as "me.health > 10" held.')


def test_held_counts_game_time():
    run = Tree("t", "held(me.health > 5, 2)").start(Orc())
    assert [run.tick() for _ in range(3)] == [FAILURE, FAILURE, SUCCESS]


def test_after_a_crash_a_halt_still_stops_each_running_leaf_once():
    run = Tree("t", parallel(patrol, lambda me: 1 / 0)).start(Orc())
    with pytest.raises(ZeroDivisionError):
        run.tick()
    run.halt()
    run.halt()
    assert run.me.log == ["patrol", "stop"]


def test_a_leaf_that_halts_its_own_run_waits_for_the_tick_to_end():
    run = Tree("t", sequence(lambda me, run: run.halt(), patrol)).start(Orc())
    run.tick()
    assert run.me.log == ["patrol", "stop"]


def test_a_save_holds_objects_by_id_and_a_changed_tree_starts_afresh(caplog):
    tree, foe = Tree("t", sequence(find("foe", "me.foes"), wait(2), do("shout", "foe.id"))), Orc("elf")
    (run := tree.start(Orc(foes=[foe]))).tick()
    saved = json.loads(json.dumps(run.save()))
    loaded = tree.load(Orc(), saved, objects={"elf": foe})
    assert (loaded.tick(2), loaded.me.log) == (SUCCESS, ["elf"])
    with pytest.raises(pineal.SaveError, match="holding the object 'elf'"):
        tree.load(Orc(), saved)
    with pytest.raises(pineal.SaveError, match="version 2"):
        tree.load(Orc(), saved | {"version": 2})
    with caplog.at_level(logging.WARNING):
        assert Tree("t", sequence(wait(1), patrol)).load(Orc(), saved, objects={"elf": foe}).tick() is RUNNING
    assert "has changed since it was saved" in caplog.text


def test_what_cannot_be_saved_is_named():
    run = Tree("t", patrol, blackboard={"lock": None}).start(Orc(), lock=object())
    with pytest.raises(pineal.SaveError, match="'lock'"):
        run.save()


async def plan(me):
    pass


@pytest.mark.parametrize(
    ("root", "words"),
    [
        (lambda: sequence(), "at least one child"),
        (lambda: sequence([patrol, patrol]), r"write \*children"),
        (lambda: sequence(42), "not 42"),
        (lambda: "me.health <", "not an expression"),
        (lambda: sequence(remember(target=1), "targte > 0"), "did you mean 'target'"),
        (lambda: check(patrol), "must answer at once"),
        (lambda: plan, "needs a world"),
        (lambda: lambda me: patrol(me), "unfinished"),
        (lambda: lambda: None, "first parameter"),
        (lambda: wait(float("nan")), "0 or more"),
        (lambda: wait(lambda me: float("nan")), "the seconds of wait"),
        (lambda: parallel(patrol, succeed=2), "cannot wait for 2"),
        (lambda: subtree(Tree("inner", "value > 1"), valeu=1), "did you mean 'value'"),
        (lambda: "visible(me)", "needs a world"),
    ],
)
def test_a_mistake_is_an_error_that_names_it(root, words):
    with pytest.raises(pineal.ContractError, match=words):
        Tree("t", root()).start(Orc()).tick()


@pytest.mark.parametrize(("root", "meant"), [("me.helth > 1", "health"), (do("shuot", 1), "shout")])
def test_what_the_character_lacks_is_named_with_the_nearest_that_it_has(root, meant):
    with pytest.raises(AttributeError, match=f"did you mean '{meant}'"):
        Tree("t", root).start(Orc()).tick()


def test_a_status_is_not_mistaken_for_a_truth_value():
    with pytest.raises(TypeError, match="neither true nor false"):
        bool(FAILURE)


def test_a_leaf_that_has_failed_keeps_nothing_of_its_own_alive():
    class Map:
        pass

    held = []

    def explore(me):
        chart = Map()
        held.append(weakref.ref(chart))
        raise pineal.ActionFailed("it is lost")

    run = Tree("scout", explore).start(Map())
    assert run.tick() is FAILURE
    gc.collect()
    assert held[0]() is None
    assert "it is lost" in str(run.why())
