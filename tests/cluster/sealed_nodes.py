"""Two nodes, of which one loses its cable and its power in mid-run."""

import contextlib
import importlib
import re
import shutil
import sys
from pathlib import Path

import pytest
from cluster import network
from docs.running import runs
from docs.terminal import Home, Terminal
from hosts import yard
from support import ROOT, command

import pineal
from pineal.games.swap import Swap

pytestmark = pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")  # Ray leaves files open.


@pytest.fixture(scope="module")
def nodes():
    network.check_sealed()
    with contextlib.ExitStack() as stack:
        yield network.Nodes(stack)


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A user's folder, which only the first node has."""
    (folder := tmp_path / "project").mkdir()
    shutil.copy(ROOT / "tests/experiments/dice.py", folder)
    shutil.copy(ROOT / "tests/hosts/yard.py", folder)
    monkeypatch.syspath_prepend(folder)
    yield folder
    for name in ("dice", "yard"):
        sys.modules.pop(name, None)


@runs("ray", "pineal batch mygame", "pineal.World")
def test_the_manual_s_batch_and_world_join_a_cluster(doc, nodes, tmp_path):
    terminal = Terminal(Home(tmp_path), Path.cwd())
    terminal.type("pineal new mygame")
    shown = terminal.type(doc.text("pineal batch mygame").replace("--seeds 1000", "--seeds 3"))
    assert re.search(r"^runs +3$", shown, re.MULTILINE) and "Success after" in shown
    doc.run("pineal.World", contract=Swap.contract, level=Swap.level)
    Swap().setup(doc.world)
    yard.hurry(doc.world, lambda: doc.world.why("ann").goal)
    assert [worker.node for worker in doc.world.stats.workers] == [network.HEAD] * 8


def test_a_batch_loses_no_result_with_a_node(nodes, project, tmp_path):
    address, kill = nodes.add(hidden=project)
    refused = command(
        *("batch", project / "dice.py", "--seeds", 200, "--set", "nap=0.1"),
        *("--engine", "ray", "--address", network.ADDRESS),
    )
    assert refused.returncode == 2
    assert f"a worker on {address} cannot load the game" in refused.stderr
    assert "send its folder" in refused.stderr

    dice, diary, killed, ended = importlib.import_module("dice").Dice, tmp_path / "diary.txt", [], []
    (project / "far.py").write_text(FAR)
    far = importlib.import_module("far").Far

    def watch(run):
        """Once the far node has finished one run, and is in the middle of another."""
        ended.append(run)
        if not killed and len(there := begun_far.read_text().split()) == 2:
            kill()
            killed.append(there[1])

    (begun_far := Path(f"{diary}.far")).touch()
    cluster, out = pineal.Ray(address=network.ADDRESS, send=project), tmp_path / "runs.csv"
    # With so little patience, the silent node is given up before Ray knows of its death. That is still no hang.
    result = pineal.batch(far, 24, {"diary": str(diary)}, engine=cluster, patience=3, watch=watch, out=out)
    assert killed
    assert [run.digest for run in result.runs] == [dice(seed).run().digest for seed in range(1, 25)]
    assert len(ended) == 24
    assert {run.measures["far"] for run in result.runs} == {False, True}
    assert diary.read_text().split().count(killed[0]) == 2
    # The nodes read copies of the game, and the store knows them by the originals.
    assert pineal.batch(far, 24, {"diary": str(diary)}, watch=pytest.fail, out=out).runs == result.runs
    (project / "far.py").write_text(FAR + "# Edited.")
    assert (
        not pineal.batch(far, [int(begun_far.read_text().split()[0])], {"diary": str(diary)}, out=out)
        .runs[0]
        .measures["far"]
    )


FAR = """
import socket
from pathlib import Path

from dice import Dice


class Far(Dice):
    def setup(self, world):
        super().setup(world)
        self.far = "eth0" in dict(socket.if_nameindex()).values()
        begun = Path(self.settings["diary"] + ".far")
        with begun.open("a+") as diary:  # As its output, which no run depends on.
            before = (diary.seek(0), len(diary.read().split()))[1]
        self.endless = self.far and before == 1
        self.settings["nap"] = 0.2 if self.endless or not (self.far or before == 2) else 0
        if self.far:
            with begun.open("a") as diary:
                print(self.seed, file=diary)

    def outcome(self, world):
        return None if self.endless else super().outcome(world)

    def measures(self, world):
        return {"far": self.far}
"""


def test_a_world_s_minds_go_on_from_their_checkpoints_on_the_node_that_is_left(nodes, project, caplog):
    address, kill = nodes.add(hidden=project)
    own = importlib.import_module("yard")
    mind = pineal.Mind(own.contract)

    @mind.goal(when=True, every=None)
    async def settle(me):
        for bill in range(8):
            await me.once(bill, lambda: me.do("pay"))
        await me.do("jot", "settled")

    with pineal.World(own.contract, host=pineal.Ray(2, address=network.ADDRESS, send=project), lockstep=True) as world:
        hands = [world.add(own.Hand(f"hand {number}"), mind) for number in range(6)]
        assert {(worker.node, worker.agents) for worker in world.stats.workers} == {(network.HEAD, 3), (address, 3)}
        yard.hurry(world, lambda: all(hand.paid == 3 for hand in hands), dt=0.1)
        kill()
        for _ in range(40):
            world.step(0.1)
        assert [(hand.paid, hand.diary) for hand in hands] == [(8, ["settled"])] * 6
        assert sorted((worker.node, worker.restarts > 0) for worker in world.stats.workers) == [
            (network.HEAD, False),
            (network.HEAD, True),
        ]
    assert f"on {address}" in caplog.text
