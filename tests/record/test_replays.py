"""A game that is fed its recorded requests turns out the same, or says where it does not."""

import json
import shutil

import pytest
from record import depot
from support import ROOT, command, run

import pineal
from pineal.games.firefighters import Firefighters


@pytest.mark.slow
def test_a_free_running_run_in_workers_replays_to_the_same_digest(tmp_path):
    made = command(
        "run",
        "firefighters",
        "--host",
        "process",
        "--seconds",
        6,
        "--set",
        "loss=0.2",
        "--record",
        tmp_path / "run",
        "--json",
    )
    replayed = command("replay", tmp_path / "run", "--json", PYTHONHASHSEED="5")
    assert replayed.returncode == 0, replayed.stderr
    assert json.loads(replayed.stdout) == {"digest": json.loads(made.stdout)["digest"], "seconds": 6.0}


def test_a_run_whose_minds_fell_far_behind_replays(tmp_path):
    """Its requests come at any step, and some so late that they expire."""

    def play(**options):
        heard = []
        with pineal.World(depot.contract, depot.LEVEL, **options) as world:
            world.listen(lambda happening: heard.append((happening.time, str(happening))))
            things = depot.fill(world)
            while (len(heard) < 150 or world.time < 30) if "record" in options else world.time < length:
                world.step(0.1)
            return heard, things, world.time

    *first, length = play(host=pineal.Process(stale_after=0.05), record=tmp_path / "run")
    assert any("expired" in words for _, words in first[0])
    assert [*play(host=pineal.Replay(tmp_path / "run"))] == [*first, length]


@pytest.mark.slow
def test_a_whole_game_replays_with_its_debrief_and_no_mind_runs(tmp_path):
    debriefs = []

    class Told(Firefighters):
        def outcome(self, world):
            if outcome := super().outcome(world):
                debriefs.append(
                    (list(self.debrief(world)), str(world.why_not("bob", "rescue")), len(world.view("ann").all()))
                )
            return outcome

        def debrief(self, world):
            return [str(world.why(id, at)) for id in ("ann", "cal") for at in (world.time / 2, world.time - 1)]

    result = Told(3, loss=0.1).run(record=tmp_path / "run")
    costs = []
    again = Told(3, loss=0.1).run(
        host=pineal.Replay(tmp_path / "run"), watch=lambda w: costs.append(w.stats.reactions.worst)
    )
    assert again == result and debriefs[0] == debriefs[-1] and not any(costs)


def test_turns_loads_and_the_games_own_orders_replay(tmp_path):
    def play(**options):
        heard = []
        with pineal.World(depot.contract, depot.LEVEL, **options) as world:
            world.listen(lambda happening: heard.append(str(happening)))
            depot.fill(world)
            world.add(depot.Porter("me", (3.5, 3.5)))
            run(world, 1)
            save = world.save()
            world.say("me", pineal.Message("query-ref", content={"name": "mood", "args": ()}), to="ann")
            order = world.adopt(7, "loiter", priority=5)
            for id in ("ann", 7, "me") * 4:
                world.turn(id)
            world.end_turns()
            answers = [message.content for message in world.view("me").messages()]
            run(world, 8)
            world.load(save)
            run(world, 3)
        return heard, answers, order.state

    first = play(record=tmp_path / "run")
    assert first[1] and first[2] == "succeeded"
    assert play(host=pineal.Replay(tmp_path / "run")) == first


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    path = tmp_path_factory.mktemp("replays") / "run"
    return depot.record(path, 4)


@pytest.mark.parametrize(
    ("meddle", "words"),
    [
        (lambda things: setattr(things[2], "weight", 8), '"c2\'s weight went from 9 to 8" did not happen then'),
        (lambda things: setattr(things[2], "pos", (8.5, 5.5)), r"c2 stood still then, and moved to \(8.5, 5.5\) now"),
        (lambda things: setattr(things[2], "pos", (8.5 + 1e-12, 0.5)), "c2 stood still then"),
    ],
)
def test_the_first_step_that_differs_is_named_once(recorded, meddle, words):
    with pineal.World(depot.contract, depot.LEVEL, seed=3, host=pineal.Replay(recorded)) as world:
        things = depot.fill(world)
        run(world, 1.1)
        meddle(things)
        with pytest.raises(pineal.RecordingError, match=f"step 12, at 1.20 s, differs from the recording: .*{words}"):
            world.step(0.1)
        run(world, 1)


def test_another_set_up_another_pace_or_a_step_too_many_is_named(recorded):
    for names, dt, steps, words in [
        (("ann", 8), 0.1, 1, 'the set-up differs from the recording: it had "7 was added", and now has "8 was added"'),
        (("ann", 7), 0.2, 1, "step 1, at 0.20 s, differs from the recording: that has it at 0.1 s"),
        (("ann", 7), 0.1, 41, "step 41, .* ends before it"),
    ]:
        with pineal.World(depot.contract, depot.LEVEL, seed=3, host=pineal.Replay(recorded)) as world:
            depot.fill(world, names)
            with pytest.raises(pineal.RecordingError, match=words):
                run(world, steps * dt, dt)


@pytest.mark.slow
def test_the_command_finds_a_users_game_beside_the_recording_and_names_what_an_edit_changed(tmp_path):
    (home := tmp_path / "old").mkdir()
    shutil.copy(ROOT / "tests/record/depot.py", home)
    made = command("run", "depot.py", "--seed", 5, "--set", "crates=4", "--record", "run", "--json", cwd=home)
    home = home.rename(tmp_path / "new")
    assert json.loads(made.stdout)["digest"] in command("replay", home / "run").stdout
    code = (home / "depot.py").read_text()
    (home / "depot.py").write_text(code.replace("takes=0.3", "takes=0.45"))
    edited = command("replay", home / "run")
    assert edited.returncode == 2 and len(edited.stderr.splitlines()) == 1
    with pineal.Recording(home / "run") as recording:
        first = next(each for each in recording.happenings() if each.kind == "ended")
    assert f'at {first.time:.2f} s, differs from the recording: "{first}" no longer happens' in edited.stderr
    (home / "depot.py").write_text(code.replace('>= self.settings["crates"]', ">= 1"))
    assert "the game now ends there in success" in command("replay", home / "run").stderr
    (home / "depot.py").write_text("raise SystemExit('this must not run')")
    assert "the game Depot is no longer in" in command("replay", home / "run").stderr
    (tmp_path / "moved.py").write_text(code)
    assert command("replay", home / "run", "--game", tmp_path / "moved.py").returncode == 0


@pytest.mark.slow
def test_a_run_from_a_save_replays_without_the_save(tmp_path):
    Firefighters(2).run(seconds=10, save=tmp_path / "save")
    result = Firefighters.load(tmp_path / "save").run(seconds=15, record=tmp_path / "run")
    (tmp_path / "save").unlink()
    assert json.loads(command("replay", tmp_path / "run", "--json").stdout) == {"digest": result.digest, "seconds": 15}


def test_a_recording_of_a_bare_world_says_how_to_replay_it(recorded):
    refused = command("replay", recorded)
    assert refused.returncode == 2 and "World(host=pineal.Replay(path))" in refused.stderr
