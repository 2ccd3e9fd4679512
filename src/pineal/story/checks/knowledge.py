"""Finds the roles that must know what they cannot perceive, or must talk with no channel."""

from collections.abc import Iterator

from pineal.contract.channels import Channel
from pineal.contract.errors import FileError
from pineal.contract.kinds import Kind
from pineal.story.checks.powers import Powers
from pineal.story.plot import Party


def problems(powers: Powers) -> Iterator[FileError]:
    plot = powers.plot
    for name, role in plot.roles.items():
        for node, kind, prop in role.perceives:
            if cause := blindness(powers, name, (kind,), prop):
                yield node.error(f"{name} must perceive {node.text('it')}, but {cause}")
    # A mind can weigh a prohibition only if it can tell when that applies.
    for rule in (rule for rule in plot.rules.values() if rule.weight is not None and not rule.enforced):
        reads = sorted({each for when in rule.when_doing.values() for each in plot.reads[when.text]})
        for name in plot.roles_of(rule.parties, rule.scene):
            for kinds, prop in reads:
                if cause := ignorance(powers, name, kinds, prop):
                    yield rule.node.error(
                        f"{name} must know {prop} to keep the norm {rule.name!r}, but {cause}", "when"
                    )
    for scene in plot.scenes.values():
        for each in scene.patterns.values():
            if cause := _silence(powers, each.speaker, each.listener, each.says, each.channel):
                yield each.node.error(f"{each.speaker} must talk to {each.listener} for {each.name!r}, but {cause}")
            causes = [ignorance(powers, role, (each.about or "",), None) for role in plot.parties[each.speaker]]
            if each.about and each.says == "tell" and all(causes):
                yield each.node.error(f"{each.speaker} must know of {each.about} to tell of it, but {causes[0]}")
    for need in plot.dependencies:
        if cause := _silence(powers, need.client, need.server, "request", None):
            yield need.node.error(f"{need.client} must talk to {need.server} to ask for {need.name}, but {cause}")


def blindness(powers: Powers, role: str, kinds: tuple[str, ...], prop: str | None) -> str | None:
    """Why the role can never perceive these classes, or this property of theirs."""
    bodies, targets = powers.bodies(role), powers.family(kinds)
    own = {kind.name for kind in bodies}
    if prop and prop != "id":
        access = {kind.name: kind.properties[prop].access for kind in targets if prop in kind.properties}
        if any(how != "hidden" and name in own for name, how in access.items()):
            return None
        targets = [kind for kind in targets if access.get(kind.name) == "public"]
        if access and not targets:
            return "that is {1} in {0}".format(*next(iter(access.items())))
    if any(_picks_up(body, target) for body in bodies for target in targets):
        return None
    senses = " or ".join(dict.fromkeys(sense for kind in targets for sense in kind.sensed_by or ())) or "no sense"
    return f"{' or '.join(kinds)} is sensed by {senses}, which {' or '.join(powers.plot.roles[role].kinds)} lacks"


def _picks_up(body: Kind, target: Kind) -> bool:
    if target.known_to or body.commands or (body.holds and target.contained):
        return True
    return not (target.placeless and not target.contained) and any(s in body.senses for s in target.sensed_by or ())


def ignorance(powers: Powers, role: str, kinds: tuple[str, ...], prop: str | None) -> str | None:
    """As `blindness`, unless the organisation has it briefed or told."""
    plot, targets = powers.plot, powers.family(kinds)
    if (cause := blindness(powers, role, kinds, prop)) is None:
        return None
    names = list(plot.roles[role].knows)
    names += [n for each in plot.remedies() for p, ns in each.brief.items() if role in plot.parties[p] for n in ns]
    for pattern in (each for scene in plot.scenes.values() for each in scene.patterns.values()):
        if role in plot.parties[pattern.listener]:
            names += [pattern.speaker, *[pattern.about or ""] * (pattern.says == "tell")]
    told = {kind.name for name in names for kind in _classes(powers, name)}
    public = (k for k in targets if prop is None or (prop in k.properties and k.properties[prop].access == "public"))
    return None if any(kind.name in told for kind in public) else cause


def _classes(powers: Powers, name: str) -> list[Kind]:
    """Of a thing, a party or a class."""
    plot = powers.plot
    if name in plot.parties:
        return [kind for role in plot.parties[name] for kind in powers.bodies(role)]
    return powers.family((plot.things[name].kind if name in plot.things else name,))


def _silence(powers: Powers, speaker: Party, listener: Party, says: str, only: str | None) -> str | None:
    """Why no channel serves. All but `tell` need an answer on the same one."""
    channels = [each for name, each in powers.plot.model.channels.items() if only in (None, name)]
    pairs = [(a, b) for a in _classes(powers, speaker) for b in _classes(powers, listener)]
    causes = []
    for channel in channels:
        found = [_unfit(channel, a, speaks=True) or _unfit(channel, b, speaks=says != "tell") for a, b in pairs]
        if says not in channel.says:
            found = [f"{channel.name} does not carry a {says}"]
        if None in found:
            return None
        causes += found[:1]
    return f"no channel serves: {'; '.join(filter(None, causes))}"


def _unfit(channel: Channel, kind: Kind, *, speaks: bool) -> str | None:
    if not kind.is_a(channel.by):
        return f"{kind.name} cannot use {channel.name}"
    if channel.has_range and kind.placeless and not kind.contained:
        return f"{kind.name} has no place, so it is never in range of {channel.name}"
    return f"{kind.name} has no voice" if speaks and channel.has_range and not (channel.range or kind.voice) else None
