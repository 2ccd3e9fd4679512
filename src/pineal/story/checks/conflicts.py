"""Finds norms that cannot be kept together. Two that clash only on some conditions are a dilemma, and no fault."""

import itertools
from collections.abc import Iterator

from pineal.contract.conditions import UNKNOWN, Expression
from pineal.contract.effects import effects_of
from pineal.contract.errors import FileError
from pineal.story.checks.powers import Powers
from pineal.story.plot import Rule


def problems(powers: Powers) -> Iterator[FileError]:
    plot = powers.plot
    duties = [rule for rule in plot.rules.values() if rule.kind == "obligation"]
    for duty in duties:
        for role in plot.roles_of(duty.parties, duty.scene):
            if cause := _unkeepable(powers, duty, role):
                yield duty.node.error(f"the norm {duty.name!r} conflicts with the rest: {cause}")
                break
    states = [rule for rule in plot.rules.values() if rule.state]
    for one, other in itertools.combinations(states, 2):
        if _meet(powers, one, other) and (_excludes(one, other) or _excludes(other, one)):
            yield other.node.error(f"the norm {other.name!r} conflicts with {_cited(one)}: both cannot be kept")
    for ban in (rule for rule in plot.rules.values() if rule.kind == "prohibition"):
        yield from _voided(powers, ban)


def _cited(rule: Rule) -> str:
    return f"{rule.name!r}, on line {rule.node.line}"


def _terms(condition: Expression | None) -> set[str]:
    return {part.text for part in condition.parts} if condition and condition.source is not True else set()


def _implies(known: Expression | None, condition: Expression | None) -> bool:
    return not (condition and condition.opaque) and _terms(condition) <= _terms(known)


def _ranked(one: Rule, other: Rule) -> bool:
    """The designer has said which gives way."""
    return None not in (one.weight, other.weight) and one.weight != other.weight and not other.enforced


def _unkeepable(powers: Powers, duty: Rule, role: str) -> str | None:
    if duty.state:
        # Another may bring the state about, as may the game.
        obstacle = powers.obstacle(duty.state, duty.scene)
        return obstacle.words if obstacle and not obstacle.untouched else None
    causes = [powers.inability(role, action, duty.scene) or _ban(powers, duty, role, action) for action in duty.actions]
    return None if None in causes else "; ".join(filter(None, causes))


def _ban(powers: Powers, duty: Rule, role: str, action: str) -> str | None:
    """An obligation of the whole story may arise in any scene, so a scene's prohibition counts against it."""
    for scene in [duty.scene] if duty.scene else [None, *powers.plot.scenes]:
        for ban in powers.bans(role, action, scene):
            lasting = ban.scene in (None, duty.scene) or duty.within is not None
            if lasting and _implies(duty.when, ban.when_doing.get(action)) and not _ranked(duty, ban):
                return f"{role} must {action}, which is forbidden by {_cited(ban)}"
    return None


def _meet(powers: Powers, one: Rule, other: Rule) -> bool:
    together = other.scene is None or other.scene in powers.flow.beside(one.scene)
    return together and any(powers.binds(other, role) for role in powers.plot.roles_of(one.parties, one.scene))


def _excludes(duty: Rule, other: Rule) -> bool:
    if duty.kind != "obligation" or not (duty.state and other.state) or _ranked(duty, other):
        return False
    if other.kind == "prohibition":
        return _implies(duty.state, other.state)
    ours, theirs = (
        {(e.owner, e.name): e.constant for e in effects_of(state).assignments if e.constant is not UNKNOWN}
        for state in (duty.state, other.state)
    )
    # With different deadlines, one could be met and then the other.
    at_once = _implies(duty.when, other.when) and (duty.within, duty.before) == (other.within, other.before)
    return at_once and any(theirs.get(key, value) != value for key, value in ours.items())


def _voided(powers: Powers, ban: Rule) -> Iterator[FileError]:
    """A permission or a right that says just the opposite, to the same roles at the same time."""
    plot = powers.plot
    roles = set(plot.roles_of(ban.parties, ban.scene))
    for rule in (rule for rule in plot.rules.values() if rule.kind == "permission" and rule.scene in (None, ban.scene)):
        covers = roles <= set(plot.roles_of(rule.parties, rule.scene)) and not (rule.over or rule.when_doing)
        if covers and (both := [action for action in ban.actions if action in rule.actions]):
            cause = f"it always permits {both[0]} to all whom that forbids it"
            yield rule.node.error(f"the norm {rule.name!r} conflicts with {_cited(ban)}: {cause}")
    for charge, scene in plot.all_charges() if ban.enforced and not ban.when_doing else ():
        for action, node in charge.rights.items():
            holders = plot.parties[charge.party]
            if all(ban in powers.bans(role, action, scene.name if scene else None) for role in holders):
                yield node.error(f"{charge.party}'s right to {action} conflicts with the norm {_cited(ban)}")
