"""For `.ci/wheel` to freeze: it uses each part that starts a process, reads its own files or is imported late."""

import logging
import os
import sys
import tempfile
import urllib.error
import urllib.request
from pathlib import Path
from types import SimpleNamespace

import pineal
from pineal.brains import fuzzy
from pineal.brains.agentspeak import AgentSpeak
from pineal.games.swap import Swap

fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
folder = Path(tempfile.mkdtemp(dir="."))
contract = pineal.Contract()
contract.expose("Cat", sight=3)


def cat(name):
    return SimpleNamespace(id=name, pos=(0, 0))


def a_script_s_mind_runs_in_a_worker_and_is_stopped_in_its_own_code():
    mind, crashes = pineal.Mind(contract), []

    @mind.goal(when=True, every=None)
    async def spin(me):
        while os.getpid() != me.params["game"]:
            me.beliefs.all("Cat")

    listener = logging.Handler()
    listener.emit = lambda record: crashes.append(record.getMessage())
    logging.getLogger("pineal").addHandler(listener)
    with pineal.World(contract, host=pineal.Process(1, patience=1), lockstep=True) as world:
        world.add(cat("tom"), mind, kind="Cat", params={"game": os.getpid()})
        world.step(0.1)
    logging.getLogger("pineal").removeHandler(listener)
    assert any("tour.py, line" in each for each in crashes), crashes
    assert any("it ran for 1 s without awaiting" in each for each in crashes), crashes


def a_run_is_recorded():
    result = Swap(1).run(record=folder / "run")
    with pineal.Recording(folder / "run") as recording:
        assert recording.why("bob", result.seconds - 1).action == "spray"


def the_inspector_serves_its_page():
    with pineal.World(contract) as world, pineal.inspect(world, browser=False) as inspector:
        world.step(0.1)
        assert b"main.js" in fetch(inspector.url).read()
        assert b"import" in fetch(inspector.url + "main.js").read()


def the_gateway_listens():
    with pineal.World(contract) as world:
        try:
            answer = fetch(pineal.accept(world, "cats", port=0).url.replace("ws:", "http:"))
        except urllib.error.HTTPError as refusal:
            answer = refusal
        assert b"This is a Pineal server" in answer.read()


def a_batch_runs_and_reports():
    runs = pineal.batch(Swap, 2, out=folder / "runs.csv", workers=1, progress=False).runs
    assert [run.outcome for run in runs] == ["success"] * 2, runs
    assert list(folder.glob("*.html"))


def grammars_and_late_imports_are_there():
    assert AgentSpeak("!go. +!go <- +gone.")
    assert fuzzy.triangle(0, 1, 2)(0.5) == 0.5
    assert all(getattr(home, name) for home in (pineal, pineal.space) for name in home.__all__)


a_script_s_mind_runs_in_a_worker_and_is_stopped_in_its_own_code()
a_run_is_recorded()
the_inspector_serves_its_page()
the_gateway_listens()
a_batch_runs_and_reports()
grammars_and_late_imports_are_there()
print("with numba" if "numba" in sys.modules else "without numba")
