"""Unmodified Jason 3.2 agents as the minds of a Python game."""

import contextlib
import json
import os
import re
import subprocess
from pathlib import Path

import depot
import pytest
from support import ROOT, attempt, run, script
from wiring import Cutter, assert_conforms, assert_swapped, call, listening, outside_swap, tool

import pineal

pytestmark = pytest.mark.slow

CLIENT = ROOT / "clients" / "jason"
PORTER = Path(__file__).with_name("jason")


@pytest.fixture(scope="module")
def jason():
    """The build has javac's warnings as errors."""
    java = tool("java")
    call(tool("mvn"), "--batch-mode", "--quiet", "package", cwd=CLIENT)
    return [java, "-Dfile.encoding=UTF-8", "-jar", CLIENT / "target/pineal-jason.jar"]


@pytest.fixture
def porters(jason, tmp_path):
    """A world in which ann, bob and the distant cy are Jason's. What they note is in `notes` once it has closed."""

    @contextlib.contextmanager
    def porters(notes):
        agents = [f'{name} porter.asl [mind="porters"] agentArchClass pineal.jason.PinealArch;' for name in places]
        (project := tmp_path / "depot.mas2j").write_text(
            f'MAS depot {{ agents: {" ".join(agents)} aslSourcePath: "{PORTER.as_posix()}"; }}'
        )
        with pineal.World(depot.contract, lockstep=True, strict=True) as world:
            server = pineal.accept(world, "porters", port=0)
            for name, pos in places.items():
                world.add(depot.Porter(name, pos), server.mind("porters"), params={"shift": ["Early", 2]})
            world.add(depot.Porter("game", (0.5, 1.5)))
            world.add(depot.Crate("box", (3.5, 0.5)))
            env = os.environ | {"PINEAL_URL": server.url, "PINEAL_TOKEN": server.token}
            with subprocess.Popen([*jason, project], env=env, stderr=subprocess.PIPE, encoding="utf-8") as host:
                try:
                    server.wait(120)
                    assert listening(host.pid) == []
                    world.step(0.1)
                    yield world
                finally:
                    server.close()
                    print(log := host.communicate(timeout=120)[1])
        notes |= dict(re.findall(r"NOTE (\w+) (.*)", log))
        assert host.returncode == 0

    places = {"ann": (0.5, 0.5), "bob": (0.5, 3.5), "cy": (50.5, 0.5)}
    return porters


def test_jason_passes_checkstyle(jason):
    call(tool("mvn"), "--batch-mode", "--quiet", "checkstyle:check", cwd=CLIENT)


@pytest.mark.parametrize(("flags", "cuts"), [(["--lockstep"], 0), (["--lockstep"], 3), (["--host", "process"], 0)])
def test_jason_agents_do_the_swap(jason, tmp_path, flags, cuts):
    with outside_swap(*flags, "--record", path := tmp_path / "swap.rec") as game:
        with Cutter(game.url, cuts=cuts) as line:
            log = call(*jason, "sample/swap.mas2j", cwd=CLIENT, env=game.env | {"PINEAL_URL": line.url}).stderr
        assert (json.loads(game.finish())["outcome"], line.cuts) == ("success", cuts)
    assert_swapped(path)
    assert log.index("ann needs my axe") < log.index("The door is open") < log.index("I am going in")
    with pineal.Recording(path) as recording:
        assert "way_in(door)" in [each.data["content"] for each in recording.happenings() if each.kind == "said"]


def test_jason_actions_last_fail_and_are_called_off_with_their_intention(porters):
    with porters(notes := {}) as world:
        world.say("game", {"what": "act"}, "ann")
        run(world, 10)
    here, there = json.loads(notes.pop("stood"))
    assert (here == there, 1.5 < here[1] < 3.5) == (True, True)
    refusals = {"again": "needs", "unknown": "unknown_action", "unbound": "bad_arguments", "claim": "bad_arguments"}
    assert notes == {"value": "2", "lifted": "2", "mark": "done", "params": '[shift(["Early",2])]'} | refusals


def test_jason_messages_go_through_the_world_so_only_those_in_earshot_hear(porters):
    with porters(notes := {}) as world:
        world.say("game", {"what": "talk"}, "ann")
        run(world, 3)
    assert notes == {"answer": "Zoë 火", "achieved": "yes", "learnt": "yes", "bob": "ann"}


def test_jason_agent_answers_a_python_mind_though_another_never_rests(porters):
    got = []

    async def deal(me):
        got.append(await me.ask("ann", "double", 4))
        got.append((await attempt(me.request("ann", depot.mark, "box"))).reason)
        await me.propose(depot.shake, "ann")

    with porters({}) as world:
        world.say("game", "spin", "bob")
        dee = world.add(depot.Porter("dee", (1.5, 0.5)), script(depot.contract, deal))
        run(world, 3)
    assert (got[0], "I am resting" in got[1], dee.lifted) == ({"twice": 8}, True, 100)


def test_jason_says_why_it_cannot_join(jason):
    with outside_swap() as game:
        ran = call(*jason, "sample/swap.mas2j", cwd=CLIENT, env=game.env | {"PINEAL_TOKEN": "wrong"}, status=2)
    assert "the token is wrong" in ran.stderr


def test_jason_conforms(jason):
    assert_conforms(*jason, "sample/swap.mas2j", cwd=CLIENT)
