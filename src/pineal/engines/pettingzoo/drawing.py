"""A game as plain text, with two characters to a cell."""

from collections.abc import Collection

from pineal.contract.values import EntityId, show
from pineal.engines.pettingzoo.episode import Episode
from pineal.space.terrain import cell_at

_GROUND = {(True, False): ". ", (False, True): "##", (False, False): "==", (True, True): "%%"}


def drawn(episode: Episode, learners: Collection[EntityId]) -> str:
    game, world = episode.game, episode.world
    measures = "".join(f"  {name} {show(value)}" for name, value in episode.measures().items())
    lines = [f"{type(game).__name__} {world.time:.1f} s{measures}"]
    mirror = world._simulation.mirror
    things = sorted(mirror.entities.values(), key=lambda entity: entity.id in learners)  # So that they are on top.
    if (level := mirror.ground.level) is None:
        return "\n".join(lines + [f"{each.id} at {show(each.pos)}" for each in things if each.pos])
    marks = game.draw(world)
    if marks is None:
        marks = [(each.pos, str(each.id), "") for each in things if each.pos]
    rows = zip(level.walkable.tolist(), level.opaque.tolist(), strict=True)
    cells = [[_GROUND[cell] for cell in zip(*row, strict=True)] for row in rows]
    for pos, text, _ in marks:
        x, y = cell_at(pos, level.scale)
        if 0 <= x < level.width and 0 <= y < level.height and text.strip():
            cells[y][x] = text[:2].ljust(2)
    return "\n".join(lines + ["".join(row).rstrip() for row in cells])
