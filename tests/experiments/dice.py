"""A small game for batches. Its settings can make a chosen seed go wrong in each way that a run can."""

import ctypes
import os
import random
import signal
import time
from dataclasses import dataclass
from pathlib import Path

import pineal


@dataclass
class Thrower:
    id: str
    pos: tuple = (0.0, 0.0)
    total: int = 0


contract = pineal.Contract()
contract.expose(Thrower, "total")
mind = pineal.Mind(contract)
played = []


@contract.action(takes=0.1)
def throw(me: Thrower, pips: int):
    me.total += pips


@mind.goal(when=True, every=None)
async def play(me):
    for _ in range(3):
        await me.do(throw, me.rng.randint(1, me.params["sides"]))
    assert me.params["fault"] != "plan", "the die rolled away"


class Dice(pineal.Game):
    settings = {"sides": 6, "fault": "", "at": 2, "diary": "", "nap": 0.0, "extra": None}
    contract = contract

    def __init__(self, seed=0, **settings):
        super().__init__(seed, **settings)
        if self.settings["sides"] < 1:
            raise ValueError("a die needs sides")
        self.fault = self.settings["fault"] if seed == self.settings["at"] else ""

    def setup(self, world):
        print("rattle")
        played.append(self.seed)
        self.thrower = world.add(Thrower("tam"), mind, params={"sides": self.settings["sides"], "fault": self.fault})
        if self.settings["diary"]:
            with Path(self.settings["diary"]).open("a") as diary:
                print(self.seed, file=diary)

    def update(self, world, dt):
        time.sleep(self.settings["nap"])
        fault = self.fault if world.time > 0.45 else ""
        if fault == "raise":
            raise KeyError("cocked <die>")
        while fault == "spin":
            random.random()
        if fault == "lock":  # Without letting go of Python's lock.
            ctypes.PyDLL(None).sleep(1000)
        if fault == "exit":
            os._exit(7)
        if fault == "quit":
            raise SystemExit(3)
        if fault == "kill" or (fault == "kill once" and self.is_first_try()):
            os.kill(os.getpid(), signal.SIGKILL)
        if fault == "stall once" and self.is_first_try():
            time.sleep(1000)

    def is_first_try(self):
        return Path(self.settings["diary"]).read_text().split().count(str(self.seed)) == 1

    def outcome(self, world):
        return None if world.time < 1 else "success" if self.thrower.total >= 10 else "failure"

    def measures(self, world):
        total = self.thrower.total + 1000 * (self.fault == "jackpot")
        return {"total": total, "even": total % 2 == 0, "runs_before": len(played) - 1, "extra": self.settings["extra"]}
