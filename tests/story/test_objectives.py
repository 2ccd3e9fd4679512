import logging

import pytest
from story.keep import Chest, Gate, Keep, Person, contract, people, sing
from support import attempt

import pineal


def story(objectives, rest=""):
    return f"things: {{gate: Gate}}\nroles:\n  porter: {{class: Person, objectives: {objectives}}}\n{rest}"


def test_an_objective_becomes_a_goal_for_each_entity_that_fits():
    keep = Keep(story("rob"), "ann", Chest(), Chest("box", (2, 2))).run(4)
    assert keep["ann"].gold == 10


def test_an_objective_with_nothing_to_call_for_it_again_is_achieved_once():
    assert Keep(story("greet"), "ann").run(5).done("bow") == ["ann"]
    assert len(Keep(story("{greet: {every: 2}}"), "ann").run(5).done("bow")) == 3


def test_an_objective_may_narrow_its_goal_and_rank_it():
    aims = "{greet: {priority: 1}, rob: {when: chest.id == 'box', priority: 2}}"
    keep = Keep(story(aims), "ann", Chest(), Chest("box", (4, 0))).run(0.5)
    assert keep.world.why("ann").goal == "empty box"
    assert keep.run(3)["chest"].full
    assert keep.done("bow") == ["ann"]


def test_an_objective_tells_its_holder_of_the_thing_that_it_names():
    keep = Keep(story("{open_up: {with: {gate: gate}}}"), "ann", Gate(pos=(14, 0)), Gate("postern", (1, 0))).run(6)
    assert (keep["gate"].open, keep["postern"].open) == (True, False)


def test_why_cites_the_role_the_scene_and_the_larger_objective():
    keep = Keep(
        """
        roles: {porter: {class: Person}}
        scenes:
          dawn:
            roles: {porter: {objectives: {start the day: {parts: [open_up]}}}}
            results: false
        """,
        "ann",
        Gate(),
    ).run()
    why = keep.world.why("ann")
    assert 'as porter, in the scene "dawn", toward "start the day", because it knew of gate' in str(why)
    assert (why.chain[0].origin.role, why.chain[0].origin.scene) == ("porter", "dawn")
    assert 'nor is it an objective of porter just now, in the scene "dawn"' in str(keep.world.why_not("ann", "greet"))


def test_objectives_go_with_the_role():
    text = "roles: {porter: {class: Person, count: 1, when: me.awake, objectives: open_up}}"
    keep = Keep(text, "ann", "bob", Gate(pos=(9, 0))).run()
    assert [keep.world.why(id).goal for id in ("ann", "bob")] == ["open gate", None]
    keep["ann"].awake = False
    keep.run()
    assert [keep.world.why(id).goal for id in ("ann", "bob")] == [None, "open gate"]
    assert keep.run(4).done("unbar") == ["bob"]
    assert keep["ann"].pos[0] < 3


@pytest.mark.parametrize(("shared", "arrivals"), [("true", ["ann"]), ("false", ["ann", "bob"])])
def test_a_group_is_released_from_a_shared_objective_by_whoever_achieves_it(shared, arrivals):
    text = f"""
        roles: {{scout: {{class: Person}}}}
        groups:
          party: {{roles: scout, objectives: {{visit: {{with: {{place: [4, 0]}}, shared: {shared}}}}}}}
    """
    assert Keep(text, "ann", Person("bob", (24, 0))).run(8).done("goto") == arrivals


def test_landmarks_open_and_close_objectives():
    keep = Keep(
        """
        things: {gate: Gate}
        roles:
          bard: {class: Person, objectives: {perform: {every: 1, until: opened}, greet: {after: opened}}}
        scenes: {wait: {landmarks: {opened: gate.open}, results: false}}
        """,
        "ann",
        Gate(),
    ).run(2.5)
    assert (len(keep.done("sing")), keep.done("bow")) == (3, [])
    keep["gate"].open = True
    keep.run(3)
    assert (len(keep.done("sing")), keep.done("bow")) == (3, ["ann"])


@pytest.mark.parametrize(
    ("outside", "sings", "bows"), [("free", True, False), ("wait", False, False), ("{extra: greet}", True, True)]
)
def test_what_those_outside_the_scene_do(outside, sings, bows):
    mind = people()

    @mind.goal(when="me.trade == 'none'")
    async def hum(me):
        await me.do(sing)

    keep = Keep(
        f"""
        roles:
          lead: {{class: Person, when: me.trade == 'actor'}}
          extra: {{class: Person}}
        outside: {outside}
        scenes: {{solo: {{roles: lead, within: 3}}}}
        """,
        Person("ann", trade="actor"),
        "bob",
        mind=mind,
    ).run(2.5)
    assert ("bob" in keep.done("sing"), keep.done("bow") == ["bob"]) == (sings, bows)
    assert "bob" in keep.run(2).done("sing")


@pytest.mark.parametrize("goal", ["open_up", "'open {gate}'"])
def test_a_role_serves_only_the_roles_that_depend_on_it(goal):
    results, mind = {}, people()

    @mind.goal(when="me.trade != 'porter'", every=None)
    async def order(me):
        await me.sleep(0.5 + me.body.rank)
        results[me.id] = await attempt(me.request("pia", "open_up", await me.find(Gate)))

    keep = Keep(
        """
        roles:
          porter: {class: Person, when: me.trade == 'porter'}
          lord: {class: Person, when: me.rank > 0, depends: {porter: {GOAL: 7}}}
        """.replace("GOAL", goal),
        Person("pia", trade="porter"),
        Person("ann", rank=1),
        "bob",
        Gate(),
        mind=mind,
    ).run(2)
    assert "(priority 7) at 1.7 s, as porter, because ann asked" in str(keep.world.why("pia"))
    keep.run(3)
    assert isinstance(results["bob"], pineal.ActionFailed)
    assert (results["ann"], keep["gate"].open) == (None, True)


def test_an_objective_with_no_goal_is_reported_with_its_line_and_stops_no_other(caplog):
    with caplog.at_level(logging.ERROR):
        keep = Keep(story("[gret, perform]"), "ann", Gate(), strict=False).run()
    assert "story.yaml:4" in caplog.text
    assert "did you mean 'greet'?" in caplog.text
    assert keep.done("sing") == ["ann"]


def test_a_player_has_a_role_but_no_goals():
    keep = Keep(story("greet"))
    keep.world.add(Person("you"))
    assert keep.do("you", "sing").state == "succeeded"
    assert (keep.run().story.cast, keep.done("bow")) == ({"porter": ("you",)}, [])


def test_python_declares_the_same_story_as_a_file():
    mind = pineal.Mind(contract)

    @mind.goal(done="gate.open")
    async def let_in(me, gate: Gate):
        await me.do("unbar", gate)

    play = pineal.Organisation("story", things={"gate": Gate})
    play.role("porter", Person, count=(1, 2), when=lambda me: me.awake)
    play.scene("dawn", roles={"porter": {"objectives": [let_in]}}, landmarks={"opened": lambda gate: gate.open})
    play.scene("noon", landmarks={"song": {"did": sing}})
    play.transition("dawn", "noon")
    play.transition("noon", "end")
    text = """
        things: {gate: Gate}
        roles: {porter: {class: Person, count: 1..2, when: me.awake}}
        scenes:
          dawn: {roles: {porter: {objectives: let_in}}, landmarks: {opened: gate.open}}
          noon: {landmarks: {song: {did: sing}}}
    """
    keeps = [Keep(each, "ann", Gate(), mind=mind).run(3) for each in (play, text)]
    for keep in keeps:
        keep.do("ann", sing)
    assert keeps[0].log == keeps[1].log
    assert keeps[0].story.ended


def test_an_idle_player_says_where_it_stands_in_the_story():
    keep = Keep(
        """
        roles: {lord: {class: Person, count: 1, best: me.rank}, page: {class: Person}}
        scenes: {feast: {roles: lord, results: false, outside: wait}}
        """,
        Person("ann", rank=1),
        "bob",
    ).run()
    assert str(keep.world.why("ann")).endswith('It plays lord, in the scene "feast".')
    assert str(keep.world.why("bob")).endswith("It plays page, and waits for a scene.")
