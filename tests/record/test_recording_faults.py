"""Kills, full disks, and files that are not what they should be."""

import contextlib
import logging
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys

import psutil
import pytest
from record import depot
from support import ROOT, command, run

import pineal

OPENING = """
import sys, time, pineal
from record import depot
world = pineal.World(depot.contract, depot.LEVEL, record=sys.argv[1])
depot.fill(world)
"""
ENDLESS = """
print(world._watching.recorder._writer.process.pid, flush=True)
while True:
    world.step(0.01)
    print(world.time, flush=True)
    time.sleep(0.01)
"""


def python(code, *args, **options):
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT / "tests"), *sys.path])}
    argv = [sys.executable, "-c", code, *map(str, args)]
    return subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=env, **options)


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    return depot.record(tmp_path_factory.mktemp("sound") / "run.rec", 40)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it has no kill -9")
@pytest.mark.parametrize("writer_too", [False, True])
def test_after_kill_9_it_opens_short_of_at_most_its_last_second(tmp_path, writer_too):
    with python(OPENING + ENDLESS, tmp_path / "run") as game:
        writer = int(game.stdout.readline())
        while float(game.stdout.readline()) < 2.5:
            pass
        if writer_too:
            os.kill(writer, signal.SIGKILL)
        game.kill()
        # The writer holds the pipe too, so this also waits for it. A step takes at least its own length.
        reached = float([2.5, *game.stdout.read().split()][-1])
    with pineal.Recording(tmp_path / "run") as recording:
        assert recording.seconds >= reached - (1.0 if writer_too else 1e-6)
        assert recording.why("ann", 0.5).action == "take"
    checked = command("check", tmp_path / "run")
    assert checked.returncode == 0 and "it stops short" in checked.stderr


def test_a_commit_that_was_cut_off_is_undone_without_touching_the_file(tmp_path, sound):
    with contextlib.closing(sqlite3.connect(shutil.copy(sound, tmp_path / "live"))) as writer:
        writer.execute("PRAGMA cache_size = 1")  # So that the change spills into the file.
        writer.execute("UPDATE chunks SET data = zeroblob(50000)")
        files = {name: (tmp_path / name.replace("run", "live")).read_bytes() for name in ("run", "run-journal")}
    assert files["run"] != sound.read_bytes()
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    with pineal.Recording(tmp_path / "run") as recording, pineal.Recording(sound) as whole:
        assert list(map(str, recording.happenings())) == list(map(str, whole.happenings()))
    assert {name: (tmp_path / name).read_bytes() for name in files} == files


FULL = """
import resource, sys, time, pineal
from record import depot
resource.setrlimit(resource.RLIMIT_FSIZE, (120_000, 120_000))
plain = depot.Depot(crates=99).run(seconds=600)
print(depot.Depot(crates=99).run(seconds=600, record=sys.argv[1], watch=lambda _: time.sleep(0.0003)) == plain)
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on a file's size")
def test_a_full_disk_stops_the_recording_with_one_warning_and_not_the_game(tmp_path):
    with python(FULL, tmp_path / "run") as game:
        out, err = game.communicate()
    assert (game.returncode, out) == (0, "True\n"), err
    [warning] = err.splitlines()
    assert "has stopped by" in warning and "the game goes on" in warning and "disk" in warning
    with pineal.Recording(tmp_path / "run") as recording:
        assert 0 < recording.seconds < 600 and recording.why("ann", 0.5).action == "take"


def test_the_death_of_its_writer_stops_the_recording_with_one_warning_and_not_the_game(tmp_path, caplog):
    with pineal.World(depot.contract, depot.LEVEL, record=tmp_path / "run") as world:
        things = depot.fill(world)
        run(world, 1)
        writer = world._watching.recorder._writer.process
        writer.kill()
        writer.wait()
        run(world, 9)
    assert sum(getattr(thing, "taken", 0) for thing in things) == 5
    assert [(each.levelno, "its writer has died" in each.message) for each in caplog.records] == [
        (logging.WARNING, True)
    ]


@pytest.mark.slow
def test_a_program_that_never_closes_its_world_leaves_all_of_it(tmp_path):
    with python(OPENING + "for _ in range(30): world.step(0.1)", tmp_path / "run") as game:
        assert game.wait() == 0
        with pineal.Recording(tmp_path / "run") as recording:
            assert recording.seconds == pytest.approx(3)
        assert game.communicate() == ("", "")


def test_a_frozen_program_records_with_a_thread(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    children = set(psutil.Process().children())
    with pineal.World(depot.contract, depot.LEVEL, seed=3, record=tmp_path / "run") as world:
        depot.fill(world)
        run(world, 2)
        assert set(psutil.Process().children()) <= children
    with pineal.Recording(tmp_path / "run") as recording:
        assert (recording.seconds, recording.why(7, 0.5).action) == (pytest.approx(2), "take")


def test_an_existing_file_is_never_replaced(tmp_path, sound):
    (tmp_path / "notes").write_text("mine")
    for path in (sound, tmp_path / "notes", tmp_path):
        before = path.is_file() and path.read_bytes()
        with pytest.raises(pineal.RecordingError, match="already exists"):
            pineal.World(depot.contract, record=path)
        assert (path.is_file() and path.read_bytes()) == before
    with pytest.raises(pineal.RecordingError, match=r"cannot record to .*No such file"):
        pineal.World(depot.contract, record=tmp_path / "absent" / "run")
    with pytest.raises(TypeError, match="the path of a file to make"):
        pineal.World(depot.contract, record=True)
    (tmp_path / "empty").touch()
    with pineal.Recording(depot.record(tmp_path / "empty", 1)) as recording:
        assert recording.agents == ["ann", 7]


def changed(source, target, statement):
    with contextlib.closing(sqlite3.connect(shutil.copy(source, target) if source else target)) as file, file:
        file.execute(statement)


def test_a_damaged_foreign_or_newer_file_is_named_as_that_and_left_untouched(tmp_path, sound):
    data = sound.read_bytes()
    with pineal.World(depot.contract) as world:
        world.save(tmp_path / "save")
    for name, content in {"empty": b"", "text": b"hello", "stub": data[:50], "half": data[: len(data) // 2]}.items():
        (tmp_path / name).write_bytes(content)
    changed(None, tmp_path / "other", "CREATE TABLE pets (name)")
    changed(sound, tmp_path / "newer", "PRAGMA user_version = 2")
    changed(sound, tmp_path / "gutted", "DROP TABLE keyframes")
    changed(sound, tmp_path / "garbled", "UPDATE keyframes SET data = substr(data, 1, 40)")
    causes = {
        "empty": "it is empty",
        "text": "it is not a Pineal recording",
        "save": "it is a save, not a recording",
        "other": "it is an SQLite database, but not a Pineal recording",
        "newer": "a newer Pineal wrote it in format 2, and this one reads up to format 1",
        **dict.fromkeys(("stub", "half", "gutted", "garbled"), "it is damaged"),
    }
    before = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    for name, cause in (causes | {"absent": "there is no such file"}).items():
        refused = pytest.raises(pineal.RecordingError, match=f"{name} cannot be read: {cause}")
        with refused, pineal.Recording(tmp_path / name) as recording:
            recording.why("ann", 3)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_flipped_bit_is_an_error_or_changes_no_happening(tmp_path, sound):
    data, rng, noticed = sound.read_bytes(), random.Random(1), 0
    with pineal.Recording(sound) as recording:
        expected = list(map(str, recording.happenings())), str(recording.why("ann"))
    for number in range(60):
        flipped = bytearray(data)
        flipped[rng.choice([at for at in rng.sample(range(len(data)), 50) if data[at]])] ^= 1 << rng.randrange(8)
        (path := tmp_path / str(number)).write_bytes(flipped)
        try:
            with pineal.Recording(path) as recording:
                recording._check()
                assert (list(map(str, recording.happenings())), str(recording.why("ann"))) == expected
        except pineal.RecordingError:
            noticed += 1
    assert noticed > 20
