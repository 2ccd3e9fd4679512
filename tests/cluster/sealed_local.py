"""The cluster that Pineal starts for itself."""

import ipaddress
import json
import os
import signal
import socket
from pathlib import Path

import psutil
import pytest
from cluster import network
from docs.running import runs
from docs.terminal import Home, Terminal
from experiments.dice import Dice
from hosts import yard
from support import command

import pineal
from pineal.games.firefighters import Firefighters

pytestmark = pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")  # Ray leaves files open.


@pytest.fixture(scope="module", autouse=True)
def sealed():
    network.check_sealed()
    network.lay_dead_end()


def rays():
    return [each for each in psutil.process_iter(["name", "status"]) if each.info["name"] in ("raylet", "gcs_server")]


def test_it_stays_on_loopback_and_its_batches_and_worlds_are_those_of_one_machine(caplog):
    import ray  # noqa: F401 - Ray reads its variables now, before Pineal can set them.

    before = dict(os.environ), signal.getsignal(signal.SIGTERM)
    with pineal.World(yard.contract, host=pineal.Ray(2)) as world:
        hands = [world.add(yard.Hand(name), yard.ticker()) for name in "ab"]
        assert [(worker.node, worker.agents) for worker in world.stats.workers] == [("127.0.0.1", 1)] * 2
        assert psutil.Process(yard.pids(world)[0]).environ()["HOME"] == os.environ["HOME"]
        with pytest.raises(ValueError, match="already connected"):
            pineal.World(yard.contract, host=pineal.Ray(address="127.0.0.1:1"))

        def ring(alarm):
            for hand in hands:
                hand.alarm = alarm
            yard.hurry(world, lambda: all(alarm in hand.diary for hand in hands))

        yard.hurry(world, lambda: all(world.why(hand).goal for hand in hands))
        ring(1)
        os.kill(psutil.Process(yard.pids(world)[0]).ppid(), signal.SIGKILL)  # The actor.
        yard.hurry(world, lambda: world.stats.workers[0].restarts and world.stats.workers[0].pid)
        restarted = world.stats.steps
        yard.hurry(world, lambda: world.stats.steps - world.stats.workers[0].behind > restarted)
        ring(2)
        assert [hand.diary for hand in hands] == [[1, 2]] * 2
        assert "its actor or its node was lost" in caplog.text

        played = Firefighters(3, loss=0.3).run(seconds=20, host=pineal.Ray(2), lockstep=True, strict=True)
        assert played == Firefighters(3, loss=0.3).run(seconds=20)

        settings = {"sides": [4, 6], "fault": ["", "raise", "exit"]}
        spread, local = pineal.batch(Dice, 3, settings, engine="ray"), pineal.batch(Dice, 3, settings)
        for there, here in zip(spread.runs, local.runs, strict=True):
            assert vars(there) == vars(here)

        listening = [each.laddr.ip for each in psutil.net_connections() if each.status == "LISTEN"]
        assert len(listening) >= 3
        assert [x for x in listening if not ipaddress.ip_address(x.removeprefix("::ffff:")).is_loopback] == []

    yard.wait_for(lambda: all(each.info["status"] == "zombie" for each in rays()))
    assert pineal.batch(Dice, 1, engine="ray").runs[0].digest == Dice(1).run().digest  # It can be started again.
    assert signal.getsignal(signal.SIGTERM) == before[1]
    assert {name: os.environ[name] for name in before[0] if "PYTEST" not in name}.items() <= before[0].items()


def test_the_command_gives_the_same_on_both_engines():
    words = "batch", "firefighters", "--seeds", 2, "--set", "loss=0,0.3", "--seconds", 10, "--json"
    local, spread = command(*words), command(*words, "--engine", "ray")
    assert (spread.returncode, spread.stderr) == (0, "")
    assert json.loads(spread.stdout) == json.loads(local.stdout)
    assert len({run["digest"] for run in json.loads(spread.stdout)["runs"]}) == 4


@runs("figures", "--engine ray")
def test_the_commands_that_time_it(doc, tmp_path):
    shown = Terminal(Home(tmp_path), Path.cwd()).type(doc.text().replace("--json", "--json --seconds 3"))
    results = [json.loads(line) for line in shown.splitlines() if line.startswith("{")]
    assert len(results) == 4 and results[::2] == results[1::2]


@pytest.mark.parametrize(
    ("address", "words"), [("127.0.0.1:6379", "no Ray cluster answers at 127.0.0.1:6379"), ("head", "is HOST:PORT")]
)
def test_a_wrong_address_is_said_at_once(address, words):
    run = command("batch", "swap", "--seeds", 1, "--engine", "ray", "--address", address)
    assert run.returncode == 2
    assert words in run.stderr


def test_none_of_that_has_sent_a_packet_off_the_machine():
    assert network.packets_out() == 0
    with socket.socket(type=socket.SOCK_DGRAM) as line:  # As one would have been counted.
        line.sendto(b"x", ("192.0.2.9", 9))
    yard.wait_for(network.packets_out)
