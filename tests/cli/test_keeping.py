"""`--keep`, for `pineal run` and `pineal play`."""

import contextlib
import json
import signal
import subprocess
import sys

import pytest
from inspector.visits import ask, until
from support import ROOT, command

pytestmark = pytest.mark.slow

INN = ROOT / "tests/cli/inn.py"
HOUSE = ROOT / "src/pineal/games/firefighters/house.tmx"


@pytest.fixture
def kept(tmp_path):
    return tmp_path / "kept"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """The inn's save after one run with no options."""
    run(path := tmp_path_factory.mktemp("saved") / "kept")
    return path.read_bytes()


def run(kept, *options, game=INN):
    done = command("run", game, "--keep", kept, "--json", *options)
    assert done.returncode == 0 and done.stderr.startswith(f"Saved in {kept}, at "), done.stderr
    return json.loads(done.stdout)


def play(kept, *lines, options=(), game=INN):
    done = command("play", game, "--text", "--keep", kept, *options, typed="\n".join(lines))
    assert done.returncode == 0 and done.stderr.startswith(f"Saved in {kept}, at "), done.stderr
    return done.stdout


@contextlib.contextmanager
def started(*args):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    argv = [sys.executable, "-u", "-m", "pineal", *map(str, args)]
    with subprocess.Popen(argv, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def read_until(process, wanted):
    seen = ""
    while not seen.endswith(wanted):
        seen += (letter := process.stdout.read(1))
        assert letter, seen


def interrupt(process):
    """Its input stays open, since the end of that would stop it too."""
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
    return process.stderr.read()


def test_an_endless_game_goes_on_from_where_it_was_with_the_same_command_line(kept):
    options = "--seed", 7, "--set", "more=3"
    assert [run(kept, *each)["seconds"] for each in (options, options, ())] == [3, 6, 9]


@pytest.mark.parametrize(
    ("options", "error"),
    [
        (("--seed", 2), "was saved with --seed 1, not 2"),
        (("--set", "more=5"), "was saved with --set more=4, not 5"),
        (("--set", "mroe=4"), "has no setting 'mroe'"),
        (("--level", HOUSE), "on another level"),
        (("--save", "other"), "neither --load nor --save"),
        (("--load", "other"), "neither --load nor --save"),
    ],
)
def test_options_that_differ_from_the_save_are_refused(kept, saved, options, error):
    kept.write_bytes(saved)
    refused = command("run", INN, "--keep", kept, *options, cwd=kept.parent)
    assert (refused.returncode, refused.stdout, kept.read_bytes()) == (2, "", saved) and error in refused.stderr


def test_the_same_level_may_be_named_again(kept):
    assert [run(kept, "--level", HOUSE, "--seconds", s, game="firefighters")["seconds"] for s in (1, 2)] == [1, 2]


@pytest.mark.parametrize("how", [("run",), ("play", "--text"), ("play", "--no-browser")])
def test_a_file_that_cannot_be_gone_on_from_is_left_alone(kept, saved, how):
    for game, data, error in ((INN, saved[:-9], "it is damaged"), ("arena", saved, "a save of Inn, not of Arena")):
        kept.write_bytes(data)
        refused = command(*how, game, "--keep", kept, typed="")
        assert (refused.returncode, refused.stdout, kept.read_bytes()) == (2, "", data)
        assert error in refused.stderr and refused.stderr.count("\n") == 1


@pytest.mark.parametrize("how", [("run",), ("play", "--text"), ("play", "--no-browser")])
@pytest.mark.parametrize("game", [("swap",), (INN, "--set", "flaw=state")])
def test_a_game_that_cannot_be_saved_does_not_start(kept, how, game):
    refused = command(*how, *game, "--keep", kept, typed="")
    assert (refused.returncode, refused.stdout, kept.exists()) == (2, "", False)
    assert "cannot be saved" in refused.stderr and refused.stderr.count("\n") == 1


@pytest.mark.parametrize("host", ["inline", "process"])
def test_a_player_takes_over_from_a_mind_whose_action_and_claim_are_given_up(kept, host):
    run(kept, "--set", "more=1")
    record = kept.with_name("record")
    said = play(kept, "wait 4", "look slate", options=("--host", host, "--record", record))
    assert "It says" not in said and "slate is a Sign" in said and "claimed" not in said
    assert command("replay", record).stdout.startswith("The same for all")


def test_the_mind_has_its_body_back_and_agrees_to_things_again(kept):
    play(kept, options=("--set", "more=110"))
    transcript = command("run", INN, "--keep", kept).stdout
    assert "you there did read_aloud slate" in transcript and "you there did whistle" in transcript


def test_a_story_goes_on_through_changes_of_hands(kept):
    run(kept, "--seconds", 2, game="firefighters")
    assert "Done: swap" in play(kept, "wait", "yes", options=("--as", "ann"), game="firefighters")
    assert "You are chief" in play(kept, "wait 1", game="firefighters")
    assert run(kept, game="firefighters")["outcome"] == "success"


def test_a_question_is_still_waiting_in_the_next_session(kept):
    play(kept, "wait 60")
    said = play(kept, "6", "yes")
    assert said.count("haggle hat?") == 1 and "You have 16 gold." in said


def test_ctrl_c_stops_a_run_between_steps_and_saves_it(kept):
    with started("run", INN, "--keep", kept, "--set", "more=1e9") as process:
        read_until(process, "watch this")
        assert interrupt(process).startswith(f"Saved in {kept}")
    result = run(kept, "--seconds", 0)
    assert result["seconds"] >= 6 and not result["measures"]["half done"]


def test_ctrl_c_at_the_prompt_saves(kept):
    with started("play", INN, "--text", "--keep", kept) as process:
        read_until(process, "> ")
        assert interrupt(process) == f"Saved in {kept}, at 0.2 s.\n"
        assert "Stopped after 0.2 s" in process.stdout.read()


def test_ctrl_c_saves_while_the_browser_has_it_paused(kept):
    with started("play", INN, "--keep", kept, "--no-browser") as process:
        url = process.stderr.readline().split()[-1]
        ask(url, "command", do="step")
        until(url, lambda answer: answer["game"]["seat"]["offers"])
        ask(url, "command", do="take", key="do//read_aloud", args=["slate"], channel=None)
        for _ in range(16):
            ask(url, "command", do="step")
        notices = until(url, lambda answer: answer["game"]["seat"]["notices"])["game"]["seat"]["notices"]
        assert notices[0][1].startswith("It says: ")
        assert interrupt(process).startswith(f"Saved in {kept}")
    result = run(kept, "--seconds", 0)
    assert result["seconds"] > 3 and not result["measures"]["half done"]


def test_a_second_ctrl_c_quits_without_saving(kept):
    stuck = kept.with_name("stuck.py")
    stuck.write_text(
        f"import signal, sys\nsys.path.insert(0, {str(INN.parent)!r})\nfrom inn import Inn\n"
        "class Stuck(Inn):\n"
        "    def update(self, world, dt):\n"
        "        signal.raise_signal(signal.SIGINT)\n"
        "        print('stuck')\n"
        "        while True: pass\n"
    )
    with started("run", stuck, "--keep", kept) as process:
        read_until(process, "stuck")
        assert interrupt(process).strip() == ""
    assert not kept.exists()
