"""Ctrl-C is a KeyboardInterrupt, and nothing more, wherever in a step it falls."""

import signal
import subprocess
import sys

import pytest
from support import script

import pineal

IN_KERNELS = """
import random, signal, sys
import numpy as np
from pineal.space.routing import Pathfinder

finder, rng, caught = Pathfinder(np.ones((30, 30), bool)), random.Random(1), set()
finder.find((1, 1), (20, 25), smooth=True)
signal.signal(signal.SIGALRM, signal.default_int_handler)
# Python drops one that falls in a finaliser.
sys.unraisablehook = lambda _: signal.setitimer(signal.ITIMER_REAL, 0.001)
for _ in range(300):
    try:
        signal.setitimer(signal.ITIMER_REAL, rng.uniform(0.0005, 0.002))
        while True:
            finder.find((1, 1), (20, 25), smooth=True)
    except BaseException as error:
        caught.add(type(error).__name__)
print(*caught)
"""


def test_a_plan_that_it_cut_short_is_not_said_to_have_crashed(caplog):
    contract = pineal.Contract()
    contract.expose("Hen")

    async def brood(me):
        await me.sleep(0)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), pineal.World(contract) as world:
        world.add({"id": "hen", "pos": (0, 0)}, script(contract, brood), kind="Hen")
        for _ in range(3):
            world.step(0.1)
    assert caplog.text == ""


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="it needs an interval timer")
def test_it_comes_out_of_a_kernel_as_itself():
    run = subprocess.run([sys.executable, "-c", IN_KERNELS], capture_output=True, text=True, timeout=300)
    assert (run.stdout, run.returncode) == ("KeyboardInterrupt\n", 0), run.stderr
