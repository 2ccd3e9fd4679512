"""Loads contract.yaml, and gives it its handlers. Each game adds its own building's regions to a copy."""

from pathlib import Path

import pineal
from pineal.games.firefighters import things
from pineal.games.firefighters.things import Door, Engine, Firefighter, Victim

contract = pineal.Contract.load(Path(__file__).with_name("contract.yaml"), things)

# What these give says everything, so they have no handler.
sound_alarm, size_up, stand_down = "sound_alarm", "size_up", "stand_down"
check_in, check_out, swap, stand_by = "check_in", "check_out", "swap", "stand_by"
spray, lay_down, treat = "spray", "lay_down", "treat"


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
