"""Two firefighters swap tools in Panda3D, with the mind and the contract that every other engine's sample uses.

Needs `pip install "path/to/pineal[panda3d]"`. What they see is decided by the scene's collision solids.
"""

import argparse
import itertools

from direct.gui.OnscreenText import OnscreenText
from direct.showbase.ShowBase import ShowBase
from panda3d.core import CardMaker, CollisionBox, CollisionNode, NodePath, Point3, TextNode

import pineal
from pineal.engines.panda3d import Scene
from pineal.games.swap import Swap, minds

EYES = 0.9  # Above the ground.
TOOLS = {"axe": (0.9, 0.9, 0.95), "hose": (0.2, 0.6, 1.0)}


def box(parent: NodePath, size: tuple[float, ...], colour: tuple[float, ...], *, solid: bool = False) -> NodePath:
    """It stands on its origin. Its sides are shaded by hand, so that the example needs no model and no light."""
    node, card = parent.attach_new_node("box"), CardMaker("side")
    card.set_frame(-0.5, 0.5, -0.5, 0.5)
    (shape := node.attach_new_node("shape")).set_scale(*size)
    shape.set_z(size[2] / 2)
    for heading, pitch, shade in ((0, 0, 0.8), (90, 0, 0.6), (180, 0, 0.8), (270, 0, 0.6), (0, -90, 1.0)):
        side = shape.attach_new_node(card.generate())
        side.set_hpr(heading, pitch, 0)
        side.set_y(side, -0.5)
        side.set_color(shade, shade, shade)
    node.set_color_scale(*colour, 1)
    if solid:
        body = node.attach_new_node(CollisionNode("solid"))
        body.node().add_solid(CollisionBox(Point3(0, 0, size[2] / 2), *(part / 2 for part in size)))
    return node


class House:
    def __init__(self, base: ShowBase, world: pineal.World) -> None:
        self.world, self.scene, self.root = world, Scene(world, base.render), base.render
        level = Swap.level
        for x, y in itertools.product(range(level.width), range(level.height)):
            tint = 0.03 * ((x + y) % 2)
            if level.walkable[y, x]:
                cell = box(self.root, (1, 1, 0.01), (0.25 + tint + 0.15 * (x > 5), 0.36 + tint, 0.26))
            else:
                cell = box(self.root, (1, 1, 1.1), (0.55 + tint, 0.3, 0.25), solid=True)
            cell.set_pos(self.scene.to_point((x + 0.5, y + 0.5)))

        door = self.node("door", "Door", (6.5, 2.5), open=False)
        fire = self.node("fire", "Fire", (9.5, 1.5), burning=True)
        self.plank = box(door, (0.2, 1, 1.1), (0.75, 0.55, 0.3), solid=True)
        self.flame = box(fire, (0.6, 0.6, 1.2), (1, 0.55, 0.1))
        self.door, self.fire = self.scene.add(door, height=EYES), self.scene.add(fire, height=EYES)
        ann = self.firefighter("ann", (1.5, 0.5), (0.9, 0.3, 0.25), role="opener", tool="hose")
        bob = self.firefighter("bob", (1.5, 4.5), (0.95, 0.8, 0.2), role="sprayer", tool="axe")
        self.ann = self.scene.add(ann, minds.crew, height=EYES)
        self.bob = self.scene.add(bob, minds.crew, height=EYES, knows=[fire])
        self.scene.use_sight()
        self.scene.start()

        base.disable_mouse()
        base.set_background_color(0.09, 0.1, 0.13)
        base.camera.set_pos(6, -13, 18)
        base.camera.look_at(6, -2.5, 0)
        style = {"fg": (1, 1, 1, 1), "align": TextNode.ALeft, "scale": 0.05, "wordwrap": 50}
        self.words = OnscreenText(parent=base.a2dTopLeft, pos=(0.05, -0.1), mayChange=True, **style)
        base.task_mgr.add(self.show, "show", sort=26)

    def node(self, name: str, kind: str, pos: tuple[float, float], **props: object) -> NodePath:
        node = self.root.attach_new_node(name)
        node.set_tag("kind", kind)
        node.set_pos(self.scene.to_point(pos))
        for key, value in props.items():
            node.set_python_tag(key, value)
        return node

    def firefighter(self, name: str, pos: tuple[float, float], helmet: tuple[float, ...], **props: str) -> NodePath:
        node = self.node(name, "Firefighter", pos, **props)
        box(node, (0.45, 0.3, 0.8), (0.2, 0.25, 0.45))
        box(node, (0.35, 0.35, 0.25), helmet).set_z(0.8)
        (tool := box(node, (0.15, 0.6, 0.15), TOOLS[props["tool"]])).set_pos(0.33, 0.2, 0.5)
        tool.name = "tool"
        return node

    def show(self, task: object) -> int:
        """The handlers have set the tags. A stashed node is neither drawn nor struck by a ray."""
        if self.door.open:
            self.plank.stash()
        if not self.fire.burning:
            self.flame.set_sz(0.05)
            self.flame.set_color_scale(0.1, 0.1, 0.1, 1)
        for body in (self.ann, self.bob):
            body.node_path.find("tool").set_color_scale(*TOOLS[body.tool], 1)
        self.words.text = "\n".join(self.world.why(body).summary for body in (self.ann, self.bob))
        return task.cont


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--record", metavar="FILE", help="make a recording")
    record, base = parser.parse_args().record, ShowBase()
    with pineal.World(Swap.contract, Swap.level, record=record) as world:
        House(base, world)
        base.run()


if __name__ == "__main__":
    main()
