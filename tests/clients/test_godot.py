"""The Godot add-on in real Godot 3, headless. The scenarios are in `godot/scenarios.gd`."""

import os
import shutil
from pathlib import Path

import pytest
from docs.running import runs
from support import ROOT
from wiring import SWAP, YARD, Cutter, assert_conforms, assert_swapped, call, certified, notes_in, serving, tool

pytestmark = pytest.mark.slow

CLIENT = ROOT / "clients" / "godot"


@pytest.fixture(scope="module")
def godot(tmp_path_factory):
    """It runs a copy of the project, in a home of its own. A script's fault leaves the exit status at 0."""
    program, home = tool("godot3-server", "godot3"), tmp_path_factory.mktemp("godot")
    shutil.copytree(CLIENT, home / "game")
    shutil.copy(Path(__file__).parent / "godot/scenarios.gd", home / "game")

    def godot(*args, env, status=0):
        ran = call(*godot.argv, *args, env=env | godot.env, status=status, timeout=120)
        assert "SCRIPT ERROR" not in ran.stdout + ran.stderr, ran.stdout[-3000:] + ran.stderr[-3000:]
        return ran

    godot.argv, godot.env = (
        [program, "--no-window", "--path", home / "game"],
        {"LANG": "en_US.UTF-8", "HOME": str(home)},
    )
    return godot


@pytest.fixture(scope="module")
def server(godot):
    with serving(*YARD) as served:
        yield served


@pytest.fixture
def play(godot, server):
    def play(scenario, **env):
        env = server.env | env | {"SCENARIO": scenario}
        return notes_in(godot("--fixed-fps", 60, "--script", "scenarios.gd", env=env).stdout)

    return play


@pytest.mark.parametrize("lockstep", [True, False], ids=["lockstep", "free"])
def test_godot_sample_does_the_swap(godot, tmp_path, lockstep):
    with serving(*SWAP, *["--lockstep"] * lockstep, "--once", "--record", path := tmp_path / "swap.rec") as served:
        ran = godot(*["--fixed-fps", 60] * lockstep, env=served.env)
        served.finish()
    assert ("shall we swap" in ran.stdout, "The fire is out" in ran.stdout) == (True, True)
    assert "ERROR" not in ran.stderr.replace("ERROR: make_dir_recursive", "")  # Godot says that on its first run.
    assert_swapped(path)


def test_godot_4_scripts_and_the_shared_ones_pass_gdtoolkit():
    folders = CLIENT / "addons/pineal", CLIENT / "godot4"
    call(tool("gdlint"), *folders)
    call(tool("gdformat"), "--check", *folders)


def test_godot_actions_fail_last_and_are_cancelled(play):
    notes = play("actions")
    assert notes["jam"] == [["failed", "jammed", None]]
    assert notes["slowly"] == [["succeeded", "ok", ["bob", [1, 0.5], None, pytest.approx(1 / 3, abs=1e-11)]]]
    assert (notes["for ever"][0][0], notes["stopped"]) == ("cancelled", [True])


@pytest.mark.parametrize(("space", "place"), [("2d", "(35, 15)"), ("3d", "(35, 0, 15)")])
def test_godot_gives_orders_and_names_mistakes(play, space, place):
    notes = play("orders", SPACE=space)
    assert (notes["said"], notes["open"], notes["place"]) == ([[True, "Zoë 火"]], [True], [place])
    assert notes["work"][:3] == ["heard a shot", "1", "2"]
    assert "is suspended" in notes["why not"][0][2]["text"]
    assert notes["time"][1] < notes["time"][0]
    assert ("box" in notes["view"][0][2], notes["stranger"][0][0], notes["paused"]) == (False, "refused", [0])
    ghost, odd = notes["problem"]
    assert ("no class 'Ghost'" in ghost, "has no 'weight'" in odd) == (True, True)


def test_godot_takes_turns(play):
    assert play("turns")["work"][:3] == ["1", "2", "3"]


def test_godot_tile_map_gives_the_walls(play):
    assert ["beyond" in view[2] for view in play("tiles")["view"]] == [False, True]


@pytest.mark.parametrize("space", ["2d", "3d"])
def test_godot_game_may_move_bodies_itself_and_see_by_its_physics(play, space):
    notes = play("own", SPACE=space)
    assert (notes["view"][0][2], notes["x"]) == (["bob", "beyond"], [25, 35, 45, 55, 65])


def test_godot_repeats_no_action_when_its_line_is_cut(play, server):
    with Cutter(server.url, cuts=5) as line:
        notes = play("count", PINEAL_URL=line.url)
    assert (line.cuts, notes["work"]) == (5, [str(number) for number in range(1, 61)])


def test_godot_sends_and_takes_large_frames_in_parts(play):
    notes = play("large")
    assert (len(notes["view"][0][2]), notes["work"] == ['é🔥"\\\t' * 40000 + "\1\v"]) == (302, True)


@pytest.mark.parametrize(
    ("setting", "code"), [({"PINEAL_TOKEN": "wrong"}, "token"), ({"PINEAL_URL": "x"}, "unreachable")]
)
def test_godot_says_why_it_cannot_join(play, setting, code):
    assert play("count", **setting)["closed"] == [code]


def test_godot_connects_by_tls(play, tmp_path):
    with serving(*YARD, *certified(tmp_path)) as served:
        url = served.url.replace("127.0.0.1", "localhost")  # Godot 3 checks names, and not addresses.
        assert len(play("count", PINEAL_URL=url, CERTIFICATE=str(tmp_path / "ca.pem"))["work"]) == 60


def test_godot_conforms(godot):
    assert_conforms(*godot.argv, "--fixed-fps", "60", env=os.environ | godot.env)


@runs("clients/godot", "func do_spray")
def test_godot_puts_the_fire_out_by_the_readme_s_method(doc, godot, tmp_path):
    shutil.copytree(CLIENT, game := tmp_path / "game")
    script = game / "sample/firefighter.gd"
    script.write_text(script.read_text().replace("func do_spray", "func unused") + doc.text())
    with serving(*SWAP, "--lockstep", "--once", "--record", path := tmp_path / "swap.rec") as served:
        call(*godot.argv[:-1], game, "--fixed-fps", 60, env=served.env | godot.env, timeout=120)
        served.finish()
    assert_swapped(path)
