"""When minds wake, as the world's own figures show it."""


def wakings(world, seconds):
    """Move game time on, and give the time of each step in which a mind thought."""
    times, before = [], world.stats.costliest
    assert before, "no mind has thought yet, so the figures may be counting nothing"
    for _ in range(round(seconds * 10)):
        world.step(0.1)
        if (after := world.stats.costliest) != before:
            times.append(round(world.time, 1))
        before = after
    return times
