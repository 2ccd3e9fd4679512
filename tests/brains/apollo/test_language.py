"""Rules, models and plans on the game's own objects."""

import json

import pytest
from brains.apollo.cellar import CELLAR, Mouse, Owl, rule, town

from pineal.brains import FAILURE, RUNNING, SUCCESS, Tree, do
from pineal.brains.apollo import Apollo


def chosen(run, ticks=1):
    found = []
    for _ in range(ticks):
        run.tick()
        found.append(run.why().choices[0].chosen)
    return found


def test_it_selects_the_highest_in_context_and_a_rise_holds_for_one_evaluation():
    run = Apollo(CELLAR).start(mouse := Mouse(), town=(place := town()))
    assert (chosen(run, 4), mouse.crumbs) == (["nibble"] * 3 + ["bolt"], 3)
    place.cheese["made"] = 10
    assert chosen(run) == ["nest"]
    for _ in range(3):
        mouse.room.append(Owl())
        assert chosen(run) == ["bolt"]
        assert (
            run.why().choices[0].words == 'selected "bolt", at priority 6 (1, +5 as this.room.contains(objtype(owl)))'
        )
        mouse.room.clear()
        assert chosen(run) == ["nest"]
    place.mouse.count, mouse.room = 10, [Owl()]
    assert chosen(run) == ["nest"]
    mouse.cornered = True
    assert (chosen(run), mouse.did[-2:]) == (["bite"], ["stop nest", "bite"])
    notes = {each.label: (each.mark, each.value, each.note) for each in run.why().choices[0].options}
    assert notes["nibble"] == ("failed", 5, '"this.hungry = true" does not hold')


def test_models_and_rules_are_evaluated_only_when_what_they_read_changes():
    sums = []

    class Counted(int):
        def __sub__(self, other):
            sums.append(self)
            return int(self) - other

    text = "model m begin; twice := spare * 2; spare := town.cheese.made - 1; end;"
    text += rule("n := 0; plan p priority 1", {"p": "wait 99"}, "model m; evaluate begin; n := n + 1; x := twice end;")
    (place := town()).cheese["made"] = Counted(9)
    run = Apollo(text).start(Mouse(), town=place)
    chosen(run, 5)
    place.cheese["sold"] = 0
    chosen(run, 5)
    assert (run.blackboard["n"], run.blackboard["x"], sums) == (1, 16, [9])
    place.cheese["made"] = Counted(4)
    chosen(run, 5)
    assert (run.blackboard["n"], run.blackboard["x"], sums) == (2, 6, [9, 4])


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("1 + 2 * 3 - -1", 8),
        ("(1 + 2) * 3 % 4 / 2", 0.5),
        ("!this.cornered && (false || 1 <> 2)", True),
        ("not this.crumbs = 1", True),
        ("this.id in ('rat', \"mouse\") and 3 not in this.did", True),
        ("max(this.crumbs, 007, .5) /* none */ + // A comment.\n len(this.did)", 7),
        ("'this = // true'", "this = // true"),
        ("this.room.contains(4) and this.room[0] == 4 and nil == null", True),
        ("1 / this.crumbs", None),
    ],
)
def test_expressions(expression, value):
    run = Apollo(rule(f"x := {expression}; plan p priority 1", {"p": ""})).start(Mouse(room=[4]))
    run.tick()
    assert run.blackboard["x"] == value


def test_an_achieved_plan_comes_back_when_its_context_does_or_another_puts_it_back_or_at_a_reset():
    plans = {
        "first": ("not this.cornered", "execute this.say(1)"),
        "second": "execute this.say(2); if (not again) again := true; continued first; endif execute this.say(3)",
    }
    more = "reset begin; resets := resets + 1 end; evaluate begin; if (this.crumbs > resets) reset; endif end;"
    run = Apollo(rule("resets := 0; plan first priority 2; plan second priority 1", plans, more)).start(me := Mouse())
    assert ([run.tick() for _ in range(6)][-1], me.did) == (FAILURE, [1, 2, 1, 2, 3])
    assert run.why().choices[0].options[0].note == "it is achieved"
    for me.cornered in (True, False, False):
        run.tick()
    assert me.did[5:] == [1]
    me.crumbs = 1
    chosen(run, 4)
    assert (me.did[6:], run.blackboard["resets"]) == ([1, 2, 3], 1)


def test_a_failure_takes_the_callers_with_it_and_rests_for_a_second():
    plans = {
        "outer": "execute inner; execute this.say('outer'); execute clumsy(); execute this.say('never')",
        "inner": "execute this.say('inner'); achieved; execute this.say('never')",
        "clumsy": "execute this.fumble()",
        "idle": "wait 99",
    }
    run = Apollo(rule("plan outer priority 2; plan idle priority 1", plans)).start(me := Mouse())
    run.tick(0), run.tick(0.9)
    assert (run.why().choices[0].chosen, me.did) == ("idle", ["inner", "outer"])
    assert run.why().choices[0].options[0].note == 'it has failed, since "fumble" failed'
    run.tick(0.1)
    assert me.did == ["inner", "outer"] * 2


def test_a_plan_cannot_call_one_that_is_out_of_context():
    plans = {"outer": "execute inner", "inner": ("this.cornered", "execute this.say(1)")}
    run = Apollo(rule("plan outer priority 1", plans)).start(me := Mouse())
    run.tick(0), run.tick(0)
    assert (me.did, run.why().choices[0].options[0].note) == (
        [],
        'it has failed, since it calls inner, for which "this.cornered" does not hold',
    )


def test_continued_lets_the_rule_evaluate_and_then_goes_on_from_there():
    body = "execute this.say(1); continued; execute this.say(2); if (true) continued; else achieved; endif"
    run = Apollo(rule("plan p priority 1", {"p": body})).start(me := Mouse())
    assert ([run.tick() for _ in range(3)], me.did) == ([RUNNING] * 3, [1, 2, 1])


def test_a_plan_whose_action_ended_its_context_may_still_say_so():
    def wait_to_be_fed(me):
        while me.hungry:
            yield

    plans = {"beg": ("this.hungry", "execute wait_to_be_fed; fed := true; execute this.say('never')")}
    run = Apollo(rule("plan beg priority 1", plans), wait_to_be_fed).start(me := Mouse())
    run.tick()
    me.crumbs = 3
    assert (run.tick(), run.blackboard["fed"], me.did) == (FAILURE, True, [])


def test_it_sends_messages_to_other_objects_and_executes_the_games_code():
    body = "ok := execute this.fumble(); execute friend.say(ok, 2); n := execute add(2, 3); execute wave"
    code = {"add": lambda me, a, b: a + b, "wave": Tree("wave", do("say", "'wave'"))}
    run = Apollo(rule("plan p priority 1", {"p": body}), code, until="n == 5").start(
        Mouse(), friend=(friend := Mouse())
    )
    assert ([run.tick(), run.tick()], friend.did, run.me.did) == ([RUNNING, SUCCESS], [(False, 2)], ["wave"])


def test_rules_models_and_plans_inherit_across_files(tmp_path):
    (tmp_path / "base").mkdir()
    (tmp_path / "base" / "mice.apollo").write_text(CELLAR.replace("\n", "\r\n"), encoding="utf-8-sig")
    (tmp_path / "voles.apollo").write_text("""
        include "base/mice.apollo"; include "voles.apollo";
        model field extends cellar begin; too_few := town.mouse.count < 500; spare := 1 end;
        rule voles extends mice
        begin;
          model field;
          init begin; drop nibble; plan graze priority 8; plan nest priority -1 end;
          evaluate begin; if (this.crumbs > 0) drop bolt; endif end;
        end;
        plan graze extends nibble begin; context begin; this.crumbs < 1 end; end;
    """)
    run = Apollo.from_file(tmp_path / "voles.apollo").start(Mouse(room=[Owl()]), town=town())
    assert (chosen(run, 2), run.me.crumbs) == (["graze", "nest"], 1)
    assert [(each.label, each.value) for each in run.why().choices[0].options] == [("graze", 8), ("nest", 6)]


def test_a_save_keeps_its_place_and_state_and_an_edited_plan_starts_afresh(caplog):
    def text(last):
        plans = {"p": "n := n + 1; execute q", "q": f"execute this.say(n); wait 5; execute this.say({last})"}
        return rule("n := 0; plan p priority 1", plans)

    run = Apollo(text(9)).start(Mouse())
    run.tick()
    saved = json.loads(json.dumps(run.save()))
    same, edited = (Apollo(text(last)).load(Mouse(), saved) for last in (9, 8))
    same.tick(5), edited.tick(5)
    assert (same.me.did, edited.me.did, "has changed" in caplog.text) == ([9], [2], True)


@pytest.mark.parametrize(
    ("old", "new", "plan"), [("< 50", "< 70", "nest"), ("spare > 0", "spare > 5", "bolt"), ("nest", "dig", "dig")]
)
def test_after_a_load_an_edited_model_context_or_name_counts(old, new, plan):
    (place := town()).cheese["made"], place.id = 10, "town"
    run = Apollo(CELLAR).start(Mouse(crumbs=3, room=[Owl()] * (old == "< 50")), town=place)
    assert chosen(run) == ["bolt" if run.me.room else "nest"]
    assert chosen(Apollo(CELLAR.replace(old, new)).load(run.me, run.save(), objects={"town": place})) == [plan]


@pytest.mark.parametrize("heir", ["nibble", "graze"])
def test_a_plan_or_its_heir_eats_its_fill_and_again_when_it_is_hungry_at_once(heir):
    text = CELLAR + f"plan graze extends nibble begin; end; rule one begin; init begin; plan {heir} priority 1 end end"
    run = Apollo(text, rule="one").start(me := Mouse())
    for _ in range(2):
        me.crumbs = 0
        assert (chosen(run, 3), me.crumbs) == ([heir] * 3, 3)


def test_a_called_plan_fails_when_its_context_lapses():
    plans = {"outer": "execute inner", "inner": ("not this.cornered", "execute this.toil('dig')")}
    run = Apollo(rule("plan outer priority 1", plans)).start(me := Mouse())
    run.tick()
    me.cornered = True
    assert (run.tick(), me.did) == (FAILURE, ["dig", "stop dig"])


def test_it_notices_a_change_in_a_container_of_the_games_own_and_a_new_object_with_an_old_id():
    plans = {"a": ("'key' in this.room", "wait 9"), "b": ("foe.crumbs > 0", "wait 9")}
    text = "model m begin; foe := this.did[0] end;" + rule("plan a priority 1; plan b priority 2", plans, "model m;")

    class Bag:
        full = False

        def __iter__(self):
            return iter(["key"] * self.full)

    run = Apollo(text).start(me := Mouse(room=Bag(), did=[Mouse()]))
    found, me.room.full = chosen(run), True
    found += chosen(run)
    me.did = [Mouse(crumbs=1)]
    assert found + chosen(run) == [None, "a", "b"]


def test_a_plan_can_be_proposed_again_after_a_drop():
    more = "evaluate begin; drop p; if (this.cornered) plan p priority 3; endif end;"
    run = Apollo(rule("plan p priority 1", {"p": "wait 9"}, more)).start(me := Mouse())
    assert [chosen(run) for me.cornered in (False, True)] == [[None], ["p"]]
