"""The guards' page, played on from where it stops."""

from docs.running import runs
from support import run
from wiring import lacking


@runs("guards")
def test_guards_search_the_last_known_place_go_back_and_catch(doc):
    try:
        import pygame  # noqa: F401
    except ImportError:
        lacking("pygame-ce")
    doc.run()
    world, guards = doc.world, (doc.gus, doc.hal)
    doc.player.rect.center = (-500, -500)
    searched = set()
    for _ in range(200):
        world.step(0.1)
        searched |= {each.name for each in guards if world.why(each).action == "wander"}
    assert searched == {"gus", "hal"}
    assert [world.why(each).goal for each in guards] == ["walk the round"] * 2
    doc.player.rect.center = (220, 48)
    run(world, 10, until=lambda: doc.player.caught)
    assert doc.player.caught
