import pytest
from story.keep import Chest, Gate, Keep, Person, contract, dance, loot, people
from support import attempt, probe

HEAD = """\
things: {gate: Gate, chest: Chest}
roles:
  lord: {class: Person, when: me.rank > 0}
  folk: {class: Person%s}
"""


def realm(rest, folk="", **options):
    cast = Person("ann", rank=1), Person("bob"), Gate(), Chest()
    return Keep(HEAD % (folk and f", {folk}") + rest, *cast, **options).run(0.1)


def test_an_action_that_is_somebodys_right_is_refused_to_all_others():
    keep = realm("", "rights: unbar")
    deed = keep.do("ann", "unbar", "gate")
    assert (deed.code, deed.reason) == ("no_right", "ann, as lord, has no right to unbar")
    assert keep["ann"].pos == (0, 0)
    assert keep.do("bob", "unbar", "gate").state == "succeeded"
    assert keep.do("ann", "bar", "gate").state == "succeeded"


def test_a_right_in_a_scene_ends_with_it():
    keep = realm("scenes: {a: {roles: {folk: {rights: sing}}, within: 1}, b: {results: false}}")
    assert keep.do("bob", "sing").state == "succeeded"
    assert keep.run(1).do("bob", "sing").code == "no_right"


def test_options_leave_out_what_it_has_no_right_to_and_what_is_enforced():
    keep = realm("norms: {mine: {forbid: loot, when: chest.id == 'chest', enforce: true}}", "rights: unbar")
    keep.add(Chest("box"))
    options = {option["name"]: option for option in keep.run().world.view("ann").options()}
    assert "unbar" not in options
    assert options["loot"]["schema"]["properties"]["chest"]["enum"] == ["box"]


def test_an_enforced_prohibition_refuses_the_action():
    keep = realm("norms: {no theft: {for: folk, forbid: loot, when: not gate.open, enforce: true}}")
    deed = keep.do("bob", "loot", "chest")
    assert (deed.code, keep["chest"].full, keep.broken) == ("forbidden", True, [])
    assert deed.reason == 'bob is held to the norm "no theft" (as folk, it must not loot when not gate.open)'
    keep["gate"].open = True
    assert keep.do("bob", "loot", "chest").state == "succeeded"


@pytest.mark.parametrize("moment", [0.2, 0.8])
def test_a_prohibition_that_arises_on_the_way_or_during_the_work_still_refuses(moment):
    keep = realm("norms: {curfew: {forbid: unbar, when: not chest.full, enforce: true}}")
    deed = keep.world.request("bob", "unbar", "gate")
    keep.run(moment)["chest"].full = False
    assert (keep.run(2)["gate"].open, deed.code) == (False, "forbidden")


def test_a_prohibition_that_can_be_broken_is_recorded_and_sanctioned():
    keep = realm("norms: {no theft: {forbid: loot, sanction: {gives: me.gold == old(me.gold) - 7}}}")
    assert keep.do("bob", "loot", "chest").state == "succeeded"
    assert [str(h) for h in keep.story.violations] == ['bob, as folk, breaks the norm "no theft" by doing loot chest']
    assert keep.run()["bob"].gold == -2


def test_a_sanction_can_take_the_role_away_for_good():
    keep = realm("norms: {dignity: {for: lord, forbid: sing, sanction: {dismiss: me}}}")
    keep.do("ann", "sing")
    assert keep.run().story.cast == {"lord": (), "folk": ("bob", "ann")}


def test_a_permission_lifts_a_prohibition():
    keep = realm("""norms:
  quiet: {forbid: sing, enforce: true}
  tact: {forbid: sing}
  privilege: {for: lord, permit: sing, over: quiet}
""")
    assert [keep.do(id, "sing").state for id in ("ann", "bob")] == ["succeeded", "refused"]
    assert keep.broken == [("ann", "tact")]


def test_a_forbidden_state_is_one_breach_for_each_time_that_it_arises():
    keep = realm("norms: {watch: {for: folk, never: not me.awake}}")
    for awake in (False, False, True, False):
        keep["ann"].awake = keep["bob"].awake = awake
        keep.run()
    assert keep.broken == [("bob", "watch")] * 2


def test_a_joint_action_is_held_to_the_norms_of_both():
    mind, results = people(), []
    mind.agree(dance)

    @mind.goal(when="me.rank > 0", every=None)
    async def invite(me):
        results.append(await attempt(me.propose(dance, "bob")))

    keep = realm("norms: {no dancing: {for: folk, forbid: dance, enforce: true}}", mind=mind).run(3)
    assert (keep.done("dance"), "no dancing" in results[0].reason) == ([], True)


def test_a_cutscene_is_free_of_norms():
    keep = realm("norms: {quiet: {forbid: sing, enforce: true}}")
    keep.world.suspend("bob")
    assert keep.do("bob", "sing").state == "succeeded"


HOMAGE = "norms: {homage: {for: folk, oblige: bow, when: gate.open, within: 2%s}}"


@pytest.mark.parametrize(("wait", "broken"), [(1.5, []), (2.5, [("bob", "homage")])])
def test_an_obligation_must_be_met_by_its_deadline(wait, broken):
    keep = realm(HOMAGE % "").run(3)
    keep["gate"].open = True
    keep.run(wait).do("bob", "bow")
    assert keep.run(5).broken == broken


def test_an_obligation_with_a_goal_is_pursued_and_why_cites_the_norm():
    duty = "for: folk, ensure: not chest.full, each: {chest: Chest}, within: 9, goal: rob, weight: 4"
    keep = realm(f"norms: {{thrift: {{{duty}}}}}")
    why = str(keep.run(0.3).world.why("bob"))
    assert '(priority 4) at 0.1 s, to keep the norm "thrift", as folk' in why
    assert [norm.deadline for norm in keep.story.norms("bob")] == [pytest.approx(9.1)]
    assert (keep.run(12).broken, keep["bob"].gold, keep.story.norms("bob")) == ([], 5, ())


def test_an_overdue_enforced_obligation_bars_all_else():
    keep = realm(HOMAGE % ", enforce: true")
    keep["gate"].open = True
    deed = keep.run(3).do("bob", "sing")
    assert (deed.code, deed.reason) == ("overdue", 'bob must bow first, by the norm "homage"')
    assert [keep.do("bob", *call).state for call in (("goto", (1, 1)), ("bow",), ("sing",))] == ["succeeded"] * 3


@pytest.mark.parametrize(("enforce", "opens", "broken"), [("true", False, []), ("false", True, [("bob", "ask")])])
def test_an_obligation_that_is_due_before_a_landmark(enforce, opens, broken):
    keep = realm(f"""norms: {{ask: {{for: folk, oblige: bow, before: opened, enforce: {enforce}}}}}
scenes: {{a: {{landmarks: {{opened: gate.open}}}}}}""")
    keep.do("ann", "unbar", "gate")
    assert (keep["gate"].open, keep.broken) == (opens, broken)


def test_a_scenes_obligation_is_due_by_its_end_unless_excused():
    keep = realm("scenes: {a: {within: 1, norms: {homage: {oblige: bow, unless: me.rank > 0}}}}").run(2)
    assert [str(h) for h in keep.story.violations] == [
        'bob, as folk, breaks the norm "homage" since it did not bow before the scene ended'
    ]


@pytest.mark.parametrize(("priority", "steals"), [(3, False), (5, False), (6, True)])
def test_a_mind_breaks_a_norm_only_for_a_goal_that_outweighs_it(priority, steals):
    keep = realm("norms: {no theft: {forbid: loot, weight: 5}}", f"objectives: {{rob: {{priority: {priority}}}}}")
    why = str(keep.run(0.3).world.why("bob"))
    assert (
        f'It breaks the norm "no theft" (as folk, it must not loot), as priority {priority} outweighs 5' in why
    ) == steals
    assert ('bob keeps the norm "no theft"' in why) != steals
    assert keep.run(3).broken == [("bob", "no theft")] * steals


def test_a_mind_has_its_own_weights_and_thinks_again_when_they_change():
    mind = people()
    mind.weigh("me.gold", "no theft")
    keep = realm("norms: {no theft: {forbid: loot, weight: 0}}", "objectives: {rob: {priority: 2}}", mind=mind)
    keep.world.remove("bob")
    keep.add(Person("cal", gold=9))
    assert keep.run(20)["chest"].full
    keep["cal"].gold = 1
    assert not keep.run(1.5)["chest"].full


def test_a_mind_reads_its_norms_and_judges_by_what_it_believes():
    keep = realm("norms: {hush: {forbid: sing, when: me.secret > 0}, mine: {forbid: loot, when: not gate.open}}")
    me = probe(keep.world, contract, Person("cal", secret=1))
    assert [(norm.name, norm.kind, norm.role) for norm in me.norms] == [
        ("hush", "prohibition", "folk"),
        ("mine", "prohibition", "folk"),
    ]
    assert ([norm.name for norm in me.breaks(loot, "chest")], me.breaks("sing")) == (["mine"], [])
    keep.do("cal", "sing")
    assert keep.broken == [("cal", "hush")]


def test_a_copy_of_a_mind_has_its_goals_and_can_be_given_weights_and_goals_of_its_own():
    honest = people()
    rogue = honest.copy()
    rogue.weigh(-1)

    @rogue.goal(when="me.gold > 0", every=None)
    async def gloat(me):
        await me.do("sing")

    for mind, thieves in ((honest, []), (rogue, ["bob"])):
        keep = realm("norms: {no theft: {forbid: loot, weight: 5}}", "objectives: rob", mind=mind)
        keep["bob"].gold = 1
        assert keep.run(3).done("loot") == keep.done("sing") == thieves
