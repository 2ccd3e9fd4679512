import pineal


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
