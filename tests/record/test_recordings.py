"""A recording says what the live world said."""

import csv
import json
import uuid

import pytest
from record import depot
from support import happenings, run
from world.fair import Fair, Thing

import pineal
from pineal.games.firefighters import Firefighters


def rounded(value):
    """A recording keeps motion in 32-bit floats."""
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(rounded, value))
    return pytest.approx(value, abs=1e-3) if isinstance(value, float) else value


def recorded_beliefs(recording, ids, at):
    exports = {id: recording.beliefs(id, at) for id in ids}
    return {(id, each["id"]): each for id, export in exports.items() for each in (export["me"], *export["others"])}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seed", "reading"), [(0, "polled"), (1, "arrays"), (2, "marks"), (3, "polled"), (4, "arrays")]
)
def test_it_has_what_sleeping_minds_would_believe_though_nobody_asked_them(tmp_path, seed, reading):
    boxes, expected = seed % 2 == 0, {}
    slow = Fair(seed, in_python=True, wakeful=True, boxes=boxes)
    fast = Fair(seed, reading, boxes=boxes, record=tmp_path / "fair.rec")
    for step in range(250):
        slow.step()
        fast.step()
        things = {id: {"pos": thing.pos} for id, thing in slow.things.items() if thing.box is None}
        expected[slow.world.time] = slow.beliefs(), things
        if step == 170:
            fast.world.load(fast.world.save())
            del expected[slow.world.time]
    fast.world.close()
    statuses = set()
    with pineal.Recording(tmp_path / "fair.rec") as recording:
        for time, (beliefs, things) in [*expected.items(), *reversed([*expected.items()][::20])]:
            found = recorded_beliefs(recording, {id for id, _ in beliefs}, time)
            assert found == rounded(beliefs), time
            state = recording.state(time)
            assert {id: {"pos": list(state[id]["pos"])} for id in things} == rounded(things)
            statuses |= {belief["status"] for belief in beliefs.values()}
    assert statuses == {"perceived", "remembered", "missing"}


@pytest.mark.slow
def test_it_has_what_minds_would_believe_when_hundreds_have_come_and_gone(tmp_path):
    slow, fast = Fair(0, in_python=True, wakeful=True), Fair(0, "arrays", record=tmp_path / "fair.rec")
    expected = {}
    for step in range(300):
        for fair in (slow, fast):
            for number in range(2):
                fair.world.add(Thing(1000 + 2 * step + number, fair.spot()), kind="Ghost")
            fair.step()
        if step % 7 == 0:
            expected[slow.world.time] = slow.beliefs()
        for fair in (slow, fast):
            for number in range(2):
                fair.world.remove(1000 + 2 * step + number)
    fast.world.close()
    with pineal.Recording(tmp_path / "fair.rec") as recording:
        for time, beliefs in expected.items():
            found = recorded_beliefs(recording, {id for id, _ in beliefs}, time)
            assert found == rounded(beliefs), time


@pytest.mark.slow
@pytest.mark.parametrize("host", ["inline", "process"])
def test_why_and_why_not_are_answered_from_the_file_as_the_world_answered_them(tmp_path, host):
    said = {}
    with pineal.World(depot.contract, depot.LEVEL, host=host, lockstep=True, record=tmp_path / "run") as world:
        depot.fill(world)
        for _ in range(120):
            world.step(0.1)
            for id in ("ann", 7):
                said[id, world.time] = str(world.why(id)), [str(world.why_not(id, goal)) for goal in depot.GOALS]
    with pineal.Recording(tmp_path / "run") as recording:
        assert (recording.agents, recording.seconds) == (["ann", 7], world.time)
        for (id, at), (why, why_nots) in said.items():
            assert str(recording.why(id, at)) == why
            assert [str(recording.why_not(id, goal, at)) for goal in depot.GOALS] == why_nots
    verdicts = " ".join(line for _, lines in said.values() for line in lines)
    for kind in ("it needs me.mood == 2 (me.mood is CALM)", "comes back after 3 s", "put aside", "`when` was false"):
        assert kind in verdicts


@pytest.mark.slow
def test_the_file_answers_for_every_goal_of_the_firefighters_as_the_world_did(tmp_path):
    said, goals = {}, ("rescue", "put_out", "get_open", "search", "duck", "first_aid", "settle")

    def watch(world):
        if world.time and round(world.time * 10) % 13 == 0:
            for id in ("ann", "bob", "cal"):
                said[id, world.time] = str(world.why(id)), [str(world.why_not(id, goal)) for goal in goals]

    Firefighters(4).run(watch=watch, record=tmp_path / "run")
    with pineal.Recording(tmp_path / "run") as recording:
        assert all(str(recording.why(id, at)) == why for (id, at), (why, _) in said.items())
        for (id, at), (_, verdicts) in said.items():
            assert [str(recording.why_not(id, goal, at)) for goal in goals] == verdicts
    assert len(said) > 60


def test_beliefs_are_whole_after_a_why_which_needs_none(tmp_path):
    with pineal.World(depot.contract, depot.LEVEL, record=tmp_path / "run") as world:
        depot.fill(world)
        run(world, 2)
        why = str(world.why("ann"))
    with pineal.Recording(tmp_path / "run") as first, pineal.Recording(tmp_path / "run") as second:
        beliefs = first.beliefs("ann")
        assert str(first.why("ann")) == str(second.why("ann")) == why
        assert second.beliefs("ann") == beliefs
        assert beliefs["others"]


def test_it_has_all_that_a_listener_hears_but_motion(tmp_path):
    with pineal.World(depot.contract, depot.LEVEL, record=tmp_path / "run") as world:
        heard = []
        world.listen(heard.append)
        depot.fill(world)
        world.emit("Bell", pos=(2, 2))
        run(world, 6)
        world.remove("ann")
    with pineal.Recording(tmp_path / "run") as recording:
        kept = [each for each in heard if each.kind != "changed" or each.data["new"].keys() - {"pos"}]
        assert [(each.time, each.kind, each.who, str(each)) for each in recording.happenings()] == [
            (each.time, each.kind, each.who, str(each)) for each in kept
        ]
        assert {each.kind for each in kept} == {
            *("added", "removed", "changed", "event", "requested", "started", "ended", "said", "heard")
        }
        porter = recording.state()[7]
        assert (porter["mood"].name, porter["mood"].value, porter["secret"]) == ("CROSS", 2, "pin")
        assert {"é", (1, 2)} in porter["pockets"].values()
        assert "secret" not in recording.beliefs(7)["me"]["properties"]


@pytest.mark.slow
@pytest.mark.parametrize("host", ["inline", "process"])
def test_recording_does_not_change_the_digest(tmp_path, host):
    plain = Firefighters(2, loss=0.2).run(seconds=25)
    assert Firefighters(2, loss=0.2).run(seconds=25, host=host, lockstep=True, record=tmp_path / "run") == plain


def test_an_agent_that_has_left_answers_for_its_last_moment_and_its_heir_for_itself(tmp_path):
    with pineal.World(depot.contract, depot.LEVEL, record=tmp_path / "run") as world:
        depot.fill(world)
        run(world, 1)
        world.remove("ann")
        last = str(world.why("ann"))
        run(world, 1)
        world.add(depot.Porter("ann", (19.5, 0.5)), depot.mind)
        world.add(depot.Porter("late", (0.5, 0.5)), depot.mind)
        world.add(depot.Porter("puppet", (0.5, 0.5)), knows=["c5"])
        run(world, 0.5)
        heir = str(world.why("ann"))
    with pineal.Recording(tmp_path / "run") as recording:
        assert (str(recording.why("ann", 1.5)), str(recording.why("ann"))) == (last, heir)
        assert "c0" not in {each["id"] for each in recording.beliefs("ann")["others"]}
        assert str(recording.why("late", 1)) == "At 1.0 s, late had not yet begun to think."
        assert "c5" in {each["id"] for each in recording.beliefs("puppet")["others"]}
        for ask, error, words in [
            (lambda: recording.why("puppet"), pineal.ContractError, "the game moves it"),
            (lambda: recording.why("anne"), pineal.ContractError, "no agent 'anne'; did you mean 'ann'"),
            (lambda: recording.why_not("ann", "fech"), pineal.ContractError, "did you mean 'fetch'"),
            (lambda: recording.why("ann", 2.6), ValueError, "from 0 to 2.5 s, and not 2.6"),
            (lambda: recording.why("ann", float("nan")), ValueError, "not nan"),
        ]:
            with pytest.raises(error, match=words):
                ask()
    with pytest.raises(pineal.RecordingError, match="it has been closed"):
        recording.why("ann")


def test_after_a_load_a_time_means_its_latest_pass(tmp_path):
    with pineal.World(depot.contract, depot.LEVEL, record=tmp_path / "run") as world:
        crate = world.add(depot.Crate("c", (1, 1)))
        run(world, 1)
        save, crate.weight = world.save(), 2
        run(world, 3)
        crate.weight = 3
        world.load(save)
        run(world, 1)
    with pineal.Recording(tmp_path / "run") as recording:
        assert [recording.state(at)["c"]["weight"] for at in (0.5, 1.5, 3.5, None)] == [1, 3, 2, 3]


def test_any_id_and_any_words_are_kept(tmp_path):
    names, words = (uuid.UUID(int=2**100).int, "zoë\ud800"), "\udcff 🔥"
    depot.record(tmp_path / "run", 5, names, {"words": words})
    with pineal.Recording(tmp_path / "run") as recording:
        assert recording.agents == list(names)
        assert [recording.why(name, 0.5).action for name in names] == ["take", "take"]
        assert {each.data["content"][0] for each in recording.happenings() if each.kind == "said"} == {words}
        for suffix in ("csv", "jsonl", "html"):
            recording.export(tmp_path / f"out.{suffix}")
            assert (tmp_path / f"out.{suffix}").stat().st_size > 1000


def test_it_holds_the_contract_as_a_file_would(tmp_path):
    depot.contract.save(tmp_path / "contract.json")
    with pineal.Recording(depot.record(tmp_path / "run", 0.1)) as recording:
        held = recording._file.about("contract")
    assert json.loads(json.dumps(held)) == json.loads((tmp_path / "contract.json").read_text())


def test_turns_are_recorded(tmp_path):
    with pineal.World(depot.contract, depot.LEVEL, record=tmp_path / "run") as world:
        done = happenings(world, "ended")
        depot.fill(world)
        for id in ("ann", 7) * 8:
            world.turn(id)
        whys, ended = [str(world.why(id)) for id in ("ann", 7)], list(map(str, done))
    with pineal.Recording(tmp_path / "run") as recording:
        assert [str(recording.why(id)) for id in ("ann", 7)] == whys
        assert [str(each) for each in recording.happenings() if each.kind == "ended"][: len(ended)] == ended != []


def test_events_export_as_json_lines_and_as_csv_in_which_formulas_stay_text(tmp_path):
    names, words = ("=cmd()", " @SUM(1)"), '";=1+1\n-2'
    with pineal.Recording(depot.record(tmp_path / "run", 5, names, {"words": words})) as recording:
        recording.export(tmp_path / "out.jsonl")
        recording.export(tmp_path / "out.CSV")
        texts = list(map(str, recording.happenings()))
        with pytest.raises(ValueError, match=r"\.jsonl, \.csv or \.html"):
            recording.export(tmp_path / "out.xls")
    lines = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert [line["text"] for line in lines] == texts
    said = next(line for line in lines if line["kind"] == "said")
    assert said["who"] in names and said["data"]["content"][0] == words
    with (tmp_path / "out.CSV").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["text"].removeprefix("'") for row in rows] == texts
    assert [json.loads(row["data"]) for row in rows] == [line["data"] for line in lines]
    assert {"'=cmd()", "' @SUM(1)"} <= {row["who"] for row in rows}
    assert not any(cell.lstrip()[:1] in tuple("=+-@") for row in rows for cell in row.values())
