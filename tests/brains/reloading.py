"""Going on from a save, for a brain's run and for a world."""

import json

import pineal


def reload(brain, run):
    """A new run of the same character, from a save that has been through JSON."""
    return brain.load(run.me, json.loads(json.dumps(run.save())))


def reloaded(world, contract, body, mind, others):
    """A new world that goes on from a save of this one, which is closed."""
    data = world.save()
    world.close()
    world = pineal.World(contract, strict=True)
    for thing in others:
        world.add(thing)
    world.add(body, mind)
    world.load(data)
    return world
