"""The mind that the four crew members share. Their roles and posts decide which goals each takes up."""

import contextlib
import math
from typing import Any

import pineal
from pineal import ActionFailed, Agent
from pineal.games.firefighters.contract import (
    chop,
    contract,
    lay_down,
    lift,
    mask_up,
    push,
    spray,
    stand_by,
    swap,
    treat,
)
from pineal.games.firefighters.things import Backdraft, Cry, Door, Engine, Fire, Firefighter, Room, Victim

# Priorities, lowest first. An order outranks the crew's own ideas, and a life outranks an order.
SWEEP, EXPLORE, SEARCH, OWN_JOB, ORDER, HELP_A_MATE, RESCUE, GET_READY, DUCK = 0, 1, 2, 3, 5, 6, 10, 12, 15

crew = pineal.Mind(contract)


# Getting ready.

crew.agree(swap, when="sender.role != me.role", priority=GET_READY)


@crew.goal("hold the {tool}", done="me.tool == tool")
async def hold(me: Agent, tool: str) -> None:
    await me.propose(swap, await me.find(Firefighter, tool=tool, timeout=2))


@crew.goal("get the axe", when="me.role == 'opener' and me.tool != 'axe'", priority=GET_READY)
async def get_axe(me: Agent) -> None:
    await hold(me, "axe")


@crew.goal("get the extinguisher", when="me.role == 'sprayer' and me.tool != 'extinguisher'", priority=GET_READY)
async def get_extinguisher(me: Agent) -> None:
    await hold(me, "extinguisher")


@crew.answer("how many rooms do you know")
def rooms_known(me: Agent, sender: Firefighter) -> int:
    # Only what it knew on arriving, so that both sides compare the same two numbers.
    return len(me.params["rooms"])


@crew.goal("settle who goes in", when="me.post is None", done="me.post is not None", priority=GET_READY)
async def settle(me: Agent) -> None:
    mate = await me.find(Firefighter, role="rescuer", timeout=1)
    theirs, mine = await me.ask(mate, "how many rooms do you know"), len(me.params["rooms"])
    me.note(f"{me.id} knows {mine} rooms of the house, and {mate.id} says {theirs}.")
    if (mine, str(me.id)) > (theirs, mate.id):
        await me.do(mask_up, await me.find(Engine))
    else:
        await me.do(stand_by)


@settle.plan
async def go_in_unless_beaten_to_it(me: Agent) -> None:
    try:
        await me.do(mask_up, await me.find(Engine))
    except ActionFailed:
        await me.do(stand_by)


# Doors.


async def press_on(me: Agent, action: Any, target: Any) -> None:
    """Do an action, opening each door that turns out to bar the way."""
    while True:
        try:
            await me.do(action, target)
            return
        except ActionFailed as failure:
            if failure.code != "blocked":
                raise
            door = failure.about
        await get_open(me, door)


@crew.goal("open the {door}", done="door.open")
async def get_open(me: Agent, door: Door) -> None:
    await press_on(me, push, door)


@get_open.plan(when="door.locked and me.role == 'opener'")
async def break_it_down(me: Agent, door: Door) -> None:
    await press_on(me, chop, door)


@get_open.plan(when="door.locked and me.role != 'opener'")
async def call_for_the_axe(me: Agent, door: Door) -> None:
    opener = await me.find(Firefighter, role="opener", timeout=1)
    await me.request(opener, get_open, door, channel="radio", within=20)


crew.agree(get_open, when="me.role == 'opener'", priority=HELP_A_MATE)


@crew.goal("clear a way through the {door}", when="me.role == 'opener' and not door.open", priority=OWN_JOB)
async def clear_way(me: Agent, door: Door) -> None:
    await get_open(me, door)


@crew.goal("get clear of the backdraft", when="me.post == 'inside' and distance(me, blast) < 4", priority=DUCK)
async def duck(me: Agent, blast: Backdraft) -> None:
    near = {cell: in_hall for cell, in_hall in me.params["floor"] if 3 <= math.dist(cell, blast.pos) < 4.5}
    best = min(near, key=lambda cell: (not near[cell], math.dist(cell, me.body.pos)), default=me.params["beds"][0])
    me.start("goto", best)
    if me.beliefs.source(blast)[0] == "perceived":
        with contextlib.suppress(ActionFailed):
            await me.tell(None, ["Get back!", blast])
    await me.sleep(2.5)


# Searching.


@crew.goal("sweep the hall", when="me.post == 'inside'", priority=SWEEP)
async def sweep(me: Agent) -> None:
    for end in me.params["sweep"]:
        await press_on(me, "goto", end)


@crew.goal("look past the {door}", when="me.post == 'inside'", every=60, priority=EXPLORE)
async def explore(me: Agent, door: Door) -> None:
    await press_on(me, "goto", door.pos)


@crew.goal("search the {room}", when="me.post == 'inside' and not room.burning", every=60, priority=SEARCH)
async def search(me: Agent, room: Room) -> None:
    await press_on(me, "goto", room)


@crew.goal("find who cried out", when="me.post == 'inside' and me.role == 'rescuer'", drop="me.load", priority=OWN_JOB)
async def follow_cry(me: Agent, cry: Cry) -> None:
    await press_on(me, "goto", cry.pos)


# Victims.


@crew.goal(
    "rescue {victim}",
    # The rescuer goes on hearsay. The others leave their own work only for someone whom they can see.
    when="me.post == 'inside' and me.load in (None, victim) and (visible(victim) or me.role == 'rescuer')",
    done="victim.outside",
    drop="victim.carrier not in (None, me) or not victim.alive",
    priority=RESCUE,
)
async def rescue(me: Agent, victim: Victim) -> None:
    if me.body.load != victim:
        await press_on(me, lift, victim)
    await press_on(me, "goto", me.params["beds"][len(me.beliefs.all(Victim, outside=True)) % 3])
    await me.do(lay_down, victim)


@crew.goal("give {victim} first aid", when="me.post == 'outside' and victim.outside", done="victim.treated")
async def first_aid(me: Agent, victim: Victim) -> None:
    await me.do(treat, victim)


# Fires.


@crew.goal("put out {fire}", when="me.role == 'sprayer' and fire.burning", done="not fire.burning", priority=OWN_JOB)
async def douse(me: Agent, fire: Fire) -> None:
    await press_on(me, spray, fire)


@crew.goal(
    "put out the fire in the {room}",
    when="me.role == 'sprayer' and room.burning",
    done="not room.burning",
    priority=OWN_JOB,
)
async def put_out(me: Agent, room: Room) -> None:
    while True:
        if not (fires := me.beliefs.all(Fire, burning=True, region=room.id)):
            await press_on(me, "goto", room)
            fires = [await me.find(Fire, burning=True, region=room.id, timeout=1)]
        await douse(me, fires[0])


crew.agree(put_out, when="sender.role == 'commander' and me.role == 'sprayer'", priority=ORDER)


@crew.answer("what is keeping you")
def account(me: Agent, sender: Firefighter) -> str:
    why = me.why()
    if any(goal.asked_by == sender.id and goal.retry_at is None for goal in why.put_aside):
        return f"I have to {why.goal} first, and your order comes after that."
    return f"I am trying to {why.chain[-1].goal}." if why.chain else "I am stuck."
