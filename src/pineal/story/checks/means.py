"""Finds the landmarks and results that no permitted action can bring about."""

from collections.abc import Iterator

from pineal.contract.errors import FileError
from pineal.story.checks.powers import Powers
from pineal.story.plot import Landmark


def problems(powers: Powers) -> Iterator[FileError]:
    plot = powers.plot
    for mark in plot.landmarks.values():
        if cause := _hindrance(powers, mark):
            yield mark.node.error(f"no permitted action can bring about the landmark {mark.name!r}: {cause}")
    for scene in plot.scenes.values():
        results = scene.results if scene.results and scene.results.source is not False else None
        # Results may have come about in any scene, or by the game's own rules.
        if results and (obstacle := powers.obstacle(results, None)) and not obstacle.untouched:
            yield scene.node.error(f"the scene {scene.name!r} cannot be left: {obstacle.words}", "results")


def _hindrance(powers: Powers, mark: Landmark) -> str | None:
    plot = powers.plot
    roles = plot.roles_of(mark.by, mark.scene) if mark.by or mark.everyone else None
    if mark.by_game:
        return None
    if mark.did:
        groups = [[role] for role in roles or ()] if mark.everyone else [roles]
        return next(filter(None, (powers.nobody_may(mark.did, mark.scene, each) for each in groups)), None)
    if mark.achieved and (cause := _unassigned(powers, mark, roles)):
        return cause
    anywhen = mark.early or mark.said or mark.achieved
    obstacle = powers.obstacle(mark.when, None if anywhen else mark.scene) if mark.when else None
    if obstacle and obstacle.untouched:
        if mark.said or mark.achieved:
            return None
        return f"{obstacle.words}; say so in an action's `gives`, or write `by: game` if the game's own rules do it"
    return obstacle.words if obstacle else None


def _unassigned(powers: Powers, mark: Landmark, roles: list[str] | None) -> str | None:
    plot = powers.plot
    held = [(c.party, aim) for c, _ in plot.all_charges() for aim in c.aims if aim.name == mark.achieved]
    holders = {role for party, aim in held if mark.name not in aim.after for role in plot.parties[party]}
    if not holders:
        return f"the objective {mark.achieved!r} is handed out only after it"
    lacking = [role for role in roles or () if holders.isdisjoint(powers.guises(role))]
    if lacking and (mark.everyone or lacking == roles):
        return f"{mark.achieved!r} is no objective of {' or '.join(lacking)}"
    return None
