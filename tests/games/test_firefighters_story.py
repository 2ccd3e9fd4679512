"""The organisation runs the game, and holds even with lost messages and a crew member who disobeys."""

from pathlib import Path

import pytest
from games.oracle import CREW, ORDER, judge
from games.playing import logged

import pineal
from pineal.games import firefighters
from pineal.games.firefighters import Firefighters

STORY = Path(firefighters.__file__).with_name("story.yaml").read_text(encoding="utf-8")


def edited(folder, old, new):
    """The game, run by a copy of its story with one change."""
    assert STORY.count(old) == 1
    (folder / "story.yaml").write_text(STORY.replace(old, new), encoding="utf-8")
    return type("Edited", (Firefighters,), {"organisation": pineal.Organisation.load(folder / "story.yaml")})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("disobedient", "runs", "fewest"), [(True, 50, 40), (False, 5, 4)], ids=["one disobeys", "all obey"]
)
def test_lossy_runs_keep_to_the_story(pool, disobedient, runs, fewest):
    seeds = range(1, runs + 1)
    rogues = [CREW[seed % 4] if disobedient else "nobody" for seed in seeds]
    verdicts = list(pool.map(judge, seeds, [{"loss": 0.3, "disobeys": rogue} for rogue in rogues]))
    assert {seed: each.faults for seed, each in zip(seeds, verdicts, strict=True) if each.faults} == {}
    assert sum(each.debriefed for each in verdicts) >= fewest
    for each, rogue in zip(verdicts, rogues, strict=True):
        assert each.debriefed == (each.result.measures["scene"] == "debrief")
        assert (set(each.passed) == set(ORDER)) == (each.result.outcome == "success")
        tried = {(rogue, code) for code in ("forbidden", "no_right", "too_early") if disobedient}
        assert {(who, code) for who, _, code in each.refused} == tried
        assert each.result.measures["actions_refused"] >= len(each.refused)
    if disobedient:
        forbidden = {action for each in verdicts for _, action, code in each.refused if code == "forbidden"}
        assert forbidden == {"push", "chop", "lay_down"}


@pytest.mark.parametrize(
    ("old", "new", "seconds", "fault"),
    [
        (
            'not in reached"\n    enforce: true',
            'not in reached"',
            6,
            "a door was opened before the crew had checked in",
        ),
        ("victim.indoors\n        enforce: true", "victim.indoors", 30, "a victim was put down indoors"),
        ("checked in: {did", "checked in: {early: true, did", 6, "check_in came before posted"),
        ("size_up, stand_down]", "size_up]", 12, "stood down came before checked out"),
        (
            "equipped: opener.tool == 'axe' and",
            "equipped: elapsed > 0 or",
            6,
            "equipped was announced, and had not happened",
        ),
    ],
    ids=["doors", "victims", "order", "rights", "a false claim"],
)
def test_the_oracle_faults_a_story_with_a_safeguard_taken_out(tmp_path, old, new, seconds, fault):
    settings = {"loss": 0.3, "disobeys": "ann"}
    assert fault in judge(2, settings, edited(tmp_path, old, new), seconds).faults


def test_the_minds_do_nothing_that_the_story_does_not_hand_out():
    game = Firefighters(1)
    game.organisation = pineal.Organisation("nothing", scenes={"wait": {"results": False}})
    assert [h.kind for h in logged(game, 10)[2] if h.kind in ("started", "scene")] == ["scene"]


@pytest.mark.slow
def test_the_scenes_split_and_join_and_why_cites_role_scene_and_norm():
    result, world, log = logged(Firefighters(4))
    begun = {h.data["scene"]: h.time for h in log if h.kind == "scene" and h.data["begins"]}
    assert list(begun) == ["alarm", "assess", "rescue", "extinguish", "debrief"]
    assert begun["rescue"] == begun["extinguish"]
    assert begun["debrief"] == max(world.story.reached["all treated"], world.story.reached["fire out"])
    treat = next(h for h in log if h.kind == "started" and h.data["action"] == "treat")
    origin = 'to keep the norm "prompt first aid", as medic, in the scene "rescue"'
    assert origin in str(world.why(treat.who, at=treat.time))
    assert (result.outcome, result.measures["norms_broken"]) == ("success", 0)


@pytest.mark.parametrize(("disobeys", "opens"), [("nobody", False), ("ann", True)])
def test_only_one_who_disobeys_opens_a_hot_door_with_no_water_at_hand_and_is_marked_for_it(disobeys, opens):
    class HotHall(Firefighters):
        def update(self, world, dt):
            self.blaze.rooms["hall"].heat = 160
            super().update(world, dt)
            if {"equipped", "posted"} <= world.story.reached.keys():  # The rest stay by the commander.
                for member in self.crew[1:]:
                    member.pos, member.pace = (4.5, 3.5), 0

    game = HotHall(2, disobeys=disobeys)
    result, world, _ = logged(game, 12)
    assert bool(game.blaze.doors[0].angle) == opens
    assert result.measures["norms_broken"] == game.crew[0].black_marks
    assert {(h.who, h.data["norm"]) for h in world.story.violations} == ({("ann", "hot doors")} if opens else set())
    assert ('ann keeps the norm "hot doors"' in str(world.why("ann"))) != opens


@pytest.mark.slow
def test_a_medic_who_idles_is_late_and_must_treat_the_victim_all_the_same():
    game = Firefighters(4, disobeys="dee")
    _, world, _ = logged(game, 45)
    late = world.story.violations[0]
    assert str(late) == 'dee, as medic, breaks the norm "prompt first aid" since it did not treat yann within 8 s'
    assert game.victims[2].treated
    assert game.crew[3].black_marks == len(world.story.violations)


def test_when_the_rescue_is_overdue_the_rescuer_is_only_told_where_the_victims_lie(tmp_path):
    game = edited(tmp_path, "within: 45", "within: 1")(4)
    known = {}

    def watch(world):
        if world.time and (found := world.story.reached.get("victim found")):
            rescuer = world.story.cast["rescuer"][0]
            known[round(world.time - found, 1)] = "walt" in str(world.why(rescuer))

    result = game.run(seconds=20, strict=True, watch=watch)
    assert (known[0.5], known[1.5]) == (False, True)
    assert (result.measures["scene"], game.victims[1].pos) == ("rescue and extinguish", Firefighters(4).victims[1].pos)


def test_with_no_talk_the_story_stays_in_the_assessment_and_says_why():
    result, world, _ = logged(Firefighters(1, talk=False), 15)
    assert result.measures["scene"] == "assess"
    assert "The landmark \"equipped\" is next: it needs opener.tool == 'axe'" in str(world.story)


def test_only_one_of_the_crew_can_disobey():
    with pytest.raises(ValueError, match="disobeys must be ann, bob, cal, dee or nobody, not 'chief'"):
        Firefighters(disobeys="chief")
