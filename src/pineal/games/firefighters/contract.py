"""What the characters can perceive, do and say. Each game adds its own building's regions to a copy."""

import pineal
from pineal.games.firefighters.things import (
    Backdraft,
    Bystander,
    Cry,
    Door,
    Engine,
    Fire,
    Firefighter,
    Police,
    Room,
    Victim,
)

contract = pineal.Contract()

contract.expose(Firefighter, "tool", "post", "load", static="role", sight="me.view", voice=12, speed="me.pace")
contract.sense(Firefighter, "hearing", range=6, walls=False)
contract.expose(Bystander, sight=10, voice=12, speed=1.2)
contract.expose(Police, sight=12, voice=12, speed=2)
contract.expose(Engine, "breathing_sets")
contract.expose(Fire, "burning")

contract.expose(Room, "burning")
contract.derive(Room, "hot", "me.heat > 150")
contract.derive(Room, "smoky", "me.smoke > 0.3")

# A lock cannot be seen from across the hall: it is found by coming up to the door.
contract.expose(Door, on_request="locked")
contract.derive(Door, "open", "me.angle > 30")
contract.expose(Door, blocks="not me.open")
contract.subscribe(Firefighter, Door, "locked", when="distance(me, it) < 2")

contract.expose(Victim, "carrier", "outside", "treated")
contract.derive(Victim, "alive", "me.health > 0")
contract.derive(Victim, "state", "'dead' if me.health <= 0 else 'critical' if me.health < 35 else 'conscious'")

contract.event(Cry, sensed_by="hearing", lasts=20)
contract.event(Backdraft, sensed_by="hearing", on_request=True, lasts=2)

contract.channel("voice", delay=0.2)
contract.channel("radio", by=Firefighter, delay=0.3)

# Only whoever has a hand on the door feels the air rush in.
FEELS_THE_DRAUGHT: dict[type | str, float] = {Backdraft: 0.3}


@contract.action(reach=1.5, takes=1, joint=True)
def swap(me: Firefighter, mate: Firefighter) -> None:
    me.tool, mate.tool = mate.tool, me.tool


@contract.action(needs="not door.locked", gives="door.open", reach=1.5, takes=0.5, subscribes=FEELS_THE_DRAUGHT)
def push(me: Firefighter, door: Door) -> None:
    door.angle = 90


@contract.action(
    needs="me.role == 'opener' and me.tool == 'axe' and not door.open",
    gives="door.open",
    reach=1.5,
    takes=2.5,
    subscribes=FEELS_THE_DRAUGHT,
)
def chop(me: Firefighter, door: Door) -> None:
    door.locked, door.angle = False, 90


@contract.action(
    needs="me.role == 'sprayer' and me.tool == 'extinguisher' and fire.burning",
    gives="not fire.burning",
    reach=2.5,
    takes=1.5,
)
def spray(me: Firefighter, fire: Fire) -> None:
    fire.burning = False


@contract.action(needs="me.post is None and engine.breathing_sets > 0", gives="me.post == 'inside'", reach=2, takes=2)
def mask_up(me: Firefighter, engine: Engine) -> None:
    engine.breathing_sets -= 1
    me.post = "inside"


@contract.action(needs="me.post is None", gives="me.post == 'outside'")
def stand_by(me: Firefighter) -> None:
    me.post = "outside"


@contract.action(
    needs="me.post == 'inside' and me.load is None and victim.carrier is None and not victim.outside",
    gives="victim.carrier == me",
    reach=1.5,
    takes=1,
)
def lift(me: Firefighter, victim: Victim) -> None:
    me.load, victim.carrier = victim, me


@contract.action(needs="victim.carrier == me", gives="me.load is None", takes=0.5)
def lay_down(me: Firefighter, victim: Victim) -> None:
    me.load = victim.carrier = None
    victim.outside = not victim.indoors


@contract.action(needs="victim.outside and victim.alive", gives="victim.treated", reach=1.5, takes=3)
def treat(me: Firefighter, victim: Victim) -> None:
    victim.treated = True
