"""The fragments for pygame-ce and Panda3D, off-screen. Evennia's are in `tests/engines`, beside its server."""

import pytest
from docs.running import runs
from engines.test_panda3d import base  # noqa: F401
from wiring import lacking

import pineal


def patrol(guard):
    contract = pineal.Contract()
    contract.expose(guard, "alert", sight=4, speed=2)
    mind = pineal.Mind(contract)

    @mind.goal(when="not me.alert", every=None)
    async def walk(me):
        await me.do("goto", me.params.get("route", [(3, 0)]))

    return contract, mind


@runs("pygame")
def test_a_sprite_walks_its_route_and_is_drawn(doc):
    try:
        import pygame
    except ImportError:
        lacking("pygame-ce")
    doc.run("class Guard", pygame=pygame)
    contract, mind = patrol(doc.Guard)
    screen = pygame.Surface((200, 200))
    doc.open(contract)
    doc.names.update(screen=screen, camera=screen.get_rect(), dt=0.1, guard_mind=mind)
    (picture := pygame.Surface((8, 8))).fill("red")
    doc.run("guards.add", picture=picture, route=[(3, 2)])
    red, black = (pygame.mask.from_threshold(screen, colour, (1, 1, 1)).count() for colour in ("red", "black"))
    assert red > 0 and 200 * 200 - red - black > 100  # The rest is the overlay.
    for _ in range(30):
        doc.world.step(0.1)
    assert [guard.rect.center for guard in doc.guards] == [(96, 64)]


@runs("panda3d")
def test_a_node_walks_as_the_task_manager_steps(doc, base):  # noqa: F811
    contract, mind = patrol("Guard")
    doc.open(contract)
    doc.run(base=base, guard=base.render.attach_new_node("gus"), guard_mind=mind)
    for _ in range(25):
        base.task_mgr.step()
    assert tuple(doc.guard.get_pos()) == pytest.approx((3, 0, 0))
