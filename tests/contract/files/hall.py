"""A small contract in YAML, and a way to try any contract's actions."""

from support import attempt, run, script

import pineal

HALL = """
types:
  Mood: {CALM: calm, CROSS: cross}
classes:
  Guard:
    properties: {keys: int, mood: Mood, post: Door | None}
    sight: 9
    speed: 4
  Door:
    properties:
      locked: bool
      angle: {type: float, hidden: true}
      open: {derive: me.angle > 30}
actions:
  unlock:
    by: Guard
    parameters: {door: Door}
    needs: me.keys > 0
    gives: not door.locked and me.keys == old(me.keys) - 1 and me.post == door and me.mood == 'cross'
    reach: 1
    takes: 0.5
  push:
    by: Guard
    parameters: {door: Door}
    gives: door.open
"""


def perform(contract, actor, others, *calls, **options):
    """What each call comes to, when the actor's mind makes them in turn."""
    results = []

    async def plan(me):
        for call in calls:
            results.append(await attempt(me.do(*call)))

    with pineal.World(contract, strict=True) as world:
        for other in others:
            world.add(other)
        world.add(actor, script(contract, plan), **options)
        run(world, 5, until=lambda: len(results) == len(calls))
    return [getattr(result, "code", result) for result in results]
