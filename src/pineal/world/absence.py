"""Finds what is no longer where an agent believes it to be.

For what geometry alone can settle, `space.sightings.follow` applies the same rules in bulk.
"""

from pineal.contract.kinds import INSIDE
from pineal.contract.values import NOTHING, EntityId
from pineal.protocol.deliveries import Percept
from pineal.space.sightings import STRIDE
from pineal.space.terrain import Point, distance
from pineal.world.entity import Entity
from pineal.world.hearsay import believed_to_block
from pineal.world.known import Known
from pineal.world.mirror import Mirror
from pineal.world.senses import Senses
from pineal.world.view import View


def watch_leave(mirror: Mirror, view: View, senses: Senses, id: EntityId, before: float) -> None:
    """An entity has just left view. Note whether it was seen to walk away, or to take an exit."""
    known, entity = view.known[id], mirror.entities.get(id)
    own, followed = known.own, INSIDE in (known.live or ())
    view.lose(id, before)
    if entity is None:
        if own:
            view.miss(id, mirror.now)
        return
    inside = entity.values[INSIDE] if entity.kind.contained else None
    if known.inside is not None and inside is not None and inside != known.inside:
        left, entered = mirror.entities.get(known.inside), mirror.entities.get(inside)
        next_door = followed and left and left.kind.is_room and entered in mirror.containment.ways(left, 2)
        if next_door and left and (sense := senses.sense_in(view, left, entity)):
            view.glimpse(entity, {INSIDE: inside}, "perceived", sense, mirror.now)
    elif known.pos and entity.values["pos"] and inside is None:
        pace = entity.kind.speed.number(mirror, {"me": id}) if entity.kind.speed else None
        stride = STRIDE * max(mirror.ground.scale, (pace or 0) * (mirror.now - before))
        untold = view.subscriptions.wanted(id, entity.kind, []).get("pos", 0.0)  # It may have walked so far in view.
        known.seen_leaving = 0 < distance(known.pos, entity.values["pos"]) <= stride + untold


def find_missing(mirror: Mirror, view: View, senses: Senses) -> None:
    moved: list[tuple[EntityId, Point, Known]] = []
    sensed, entities = view.sensed, mirror.entities
    for id, known in view.known.items():
        if known.live or known.missing or known.elsewhere or id in sensed or known.kind.is_event:
            continue
        entity, pos = entities.get(id), known.values.get("pos")
        inside = entity.values[INSIDE] if entity and entity.kind.contained else None
        if known.kind.contained and known.inside is not None:
            if inside != known.inside and senses.sees_into(
                view, known.inside, entity or Entity.ghost(id, known.kind, known.values)
            ):
                view.miss(id, mirror.now)
        elif pos and (entity is None or entity.values["pos"] != pos or inside is not None):
            moved.append((id, pos, known))
    if moved:
        quiet = {index for index, (_, _, known) in enumerate(moved) if known.kind.loudness}  # Silence proves nothing.
        in_view = senses.in_view(view, [(pos, known.kind.sensed_by) for _, pos, known in moved], quiet)
        standing = [here for body in (view.body, *view.bodies.values()) if (here := body.values["pos"])]
        for index, (id, pos, known) in enumerate(moved):
            if index not in in_view:
                known.seen_leaving = False
            elif not known.seen_leaving or any(distance(each, pos) < mirror.ground.scale / 2 for each in standing):
                view.miss(id, mirror.now)


def is_stowed(mirror: Mirror, view: View, target: Entity) -> bool:
    """Whether it, or what it is in, has been put somewhere that the agent neither knows of nor can see into."""
    thing = target
    for outer in mirror.containment.containers(target):
        if view.lists(thing.id) or thing is view.body or thing.id in view.bodies or (outer and outer.kind.is_room):
            return False
        if outer is None:
            return True
        known = view.belief(thing.id)
        # Having been told only of the innermost container is enough.
        if known.inside != outer.id if known else thing is target:
            senses = Senses(mirror, [view])
            senses.sweep()
            if not senses.sees_into(view, outer.id, thing):
                return True
        thing = outer
    return False


def clear_obstacles(mirror: Mirror, view: View, senses: Senses) -> None:
    """A body sees that a cell has been vacated, whether or not its mind is told of such blockers."""
    ground = mirror.ground
    for id, (x, y) in list(view.obstacles.items()):
        entity = mirror.entities.get(id)
        if entity is None or ground.homes.get(entity) != (x, y):
            centre = ((x + 0.5) * ground.scale, (y + 0.5) * ground.scale, *(view.body.values["pos"] or ())[2:])
            if senses.in_view(view, [(centre, ("sight",))]):
                view.note_obstacle(id, None)


def change_level(mirror: Mirror, view: View, before: float) -> None:
    """What is not in the world now was left behind, and its place means nothing here. What is back, counts again."""
    barred, view.obstacles = view.obstacles, NOTHING
    for id, known in view.known.items():
        absent = id not in mirror.entities
        if known.placed and not known.missing and known.elsewhere != absent:
            if known.live is not None:
                view.lose(id, before)
            known.elsewhere = absent
            view.send(Percept(id, known.kind.name, "elsewhere" if absent else "here", time=mirror.now), known.kind)
        if known.pos and not (absent or known.missing) and (id in barred or believed_to_block(mirror, id, known)):
            view.note_obstacle(id, mirror.ground.cell(known.pos))
