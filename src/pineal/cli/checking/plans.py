"""Finds the objectives for which a mind has no plan, or whose goal reads what the role cannot know."""

import re
from collections.abc import Iterator, Mapping

from pineal import Mind
from pineal.cli.checking.company import Actor
from pineal.contract.errors import ContractError, FileError, suggest
from pineal.contract.files.nodes import Node
from pineal.mind.goals import Goal
from pineal.protocol.parts import Objective, Origin
from pineal.story.checks.knowledge import ignorance
from pineal.story.checks.powers import Powers
from pineal.story.handouts import objective_for, objective_of
from pineal.story.plot import Named, Plot


def problems(powers: Powers, cast: Mapping[str, list[Actor]], minds: Mapping[str, Mind]) -> Iterator[FileError]:
    """For a role that nobody plays at the start, it is the mind of that name, or else any that would do."""
    plot, everyone = powers.plot, [*minds.values(), *(actor.mind for each in cast.values() for actor in each)]

    def actors(role: str) -> Iterator[list[Actor]]:
        """At least one in each list must be able."""
        if role in cast:
            yield from ([actor] for actor in {actor.mind: actor for actor in reversed(cast[role])}.values())
        elif others := [minds[role]] if role in minds else everyone:
            yield [Actor(role, mind) for mind in others]

    for node, role, objective, classes in _objectives(plot):
        for choice in actors(role):
            apt = [actor for actor in choice if actor.mind._find_goal(objective.goal)]
            causes = [_unfit(powers, role, actor, objective, classes) for actor in apt]
            lack = f"has no plan for the objective {objective.goal!r}: no goal has that name"
            if None not in causes:
                cause = causes[0] if apt else f"{lack}; {suggest(objective.goal, _goals(choice))}"
                yield node.error(f"{choice[0].name} {cause}")
    for need in plot.dependencies:
        if need.name in plot.model.actions:
            if cause := powers.nobody_may([need.name], None, plot.roles_of((need.server,))):
                yield need.node.error(f"{need.client} depends on {need.server} to {need.name}, but {cause}")
            continue
        for choice in (choice for role in plot.parties[need.server] for choice in actors(role)):
            if need.name not in (goals := _goals(choice)):
                cause = f"no goal or action has that name; {suggest(need.name, [*goals, *plot.model.actions])}"
                lack = f"has no plan for {need.name!r}, which {need.client} needs"
                yield need.node.error(f"{choice[0].name} {lack}: {cause}")


def _goals(actors: list[Actor]) -> list[str]:
    return [name for actor in actors for goal in actor.mind._goals for name in (goal.__name__, goal._text)]


def _objectives(plot: Plot) -> Iterator[tuple[Node, str, Objective, dict[str, tuple[str, ...]]]]:
    """Each with the classes of the entities that it is given."""
    for charge, _ in plot.all_charges():
        for aim in charge.aims:
            named = {key: value.name for key, value in aim.given.items() if isinstance(value, Named)}
            classes = {
                key: (plot.things[name].kind,) if name in plot.things else plot.classes_of(name)
                for key, name in named.items()
            }
            objective = objective_for(aim, Origin(), {**aim.given, **named})
            yield from ((aim.node, role, objective, classes) for role in plot.parties[charge.party])
    for rule in (rule for rule in plot.rules.values() if rule.goal):
        classes = {rule.each[0]: rule.each[1:]} if rule.each else {}
        for role in plot.roles_of(rule.parties, rule.scene):
            yield rule.node, role, objective_of(rule, role, "it"), classes


def _unfit(
    powers: Powers, role: str, actor: Actor, objective: Objective, classes: Mapping[str, tuple[str, ...]]
) -> str | None:
    try:
        goal = actor.mind._serving(role, objective)
    except ContractError as error:
        return f"cannot take up the objective {objective.goal!r}: {error}"
    for parameter in (each for each in goal._parameters if each.type.form == "entity"):
        kinds, given = parameter.type.kinds, classes.get(parameter.name)
        if given and not any(kind.is_a(kinds) for kind in powers.family(given)):
            taken = f"which {goal.__name__} takes as {parameter.type}"
            return f"is given {' or '.join(given)} for {parameter.name}, {taken}"
        briefed = parameter.name in objective.given or not actor.briefed.isdisjoint(kinds)
        for prop in [*[None] * (not briefed), *_awaited(goal, parameter.name, briefed=briefed)]:
            if kinds and (cause := ignorance(powers, role, kinds, prop)):
                what = f"{parameter.name}.{prop}" if prop else f"of {parameter.type}"
                return f"must know {what} for the objective {objective.goal!r}, but {cause}"
    return None


def _awaited(goal: Goal, name: str, *, briefed: bool) -> list[str]:
    """The properties of a parameter that it must learn for itself. A briefing can start a goal, but not end it."""
    conditions = [goal._done, None if briefed else goal._when]
    return [prop for each in conditions if each for prop in re.findall(rf"(?<![\w.]){name}\.(\w+)", each.text)]
