"""Loads contract.yaml, and gives it its handlers. Each game adds its own building's regions to a copy."""

from pathlib import Path

import pineal
from pineal.games.firefighters import things
from pineal.games.firefighters.things import Door, Engine, Firefighter, Victim

contract = pineal.Contract.load(Path(__file__).with_name("contract.yaml"), things)

# What these give says everything, so they have no handler.
spray, stand_by, treat = "spray", "stand_by", "treat"


@contract.bind
def swap(me: Firefighter, mate: Firefighter) -> None:
    me.tool, mate.tool = mate.tool, me.tool


@contract.bind
def push(me: Firefighter, door: Door) -> None:
    door.angle = 90


@contract.bind
def chop(me: Firefighter, door: Door) -> None:
    door.locked, door.angle = False, 90


@contract.bind
def mask_up(me: Firefighter, engine: Engine) -> None:
    engine.breathing_sets -= 1
    me.post = "inside"


@contract.bind
def lift(me: Firefighter, victim: Victim) -> None:
    me.load, victim.carrier = victim, me


@contract.bind
def lay_down(me: Firefighter, victim: Victim) -> None:
    me.load = victim.carrier = None
    victim.outside = not victim.indoors
