"""What each role is able and allowed to do, as far as a contract and a plot can tell."""

import ast
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from pineal.contract.actions import GOTO, MOVES, Action
from pineal.contract.conditions import UNKNOWN, Expression
from pineal.contract.kinds import PLACE, Kind
from pineal.contract.types import same
from pineal.story.checks.flow import Flow
from pineal.story.foresight import underlying
from pineal.story.plot import Plot, Reading, Rule


class Obstacle(NamedTuple):
    words: str
    untouched: bool = False  # No action at all bears on it, so it may be the game's to change, or true from the start.


class Powers:
    def __init__(self, plot: Plot, flow: Flow) -> None:
        self.plot, self.flow, self._model = plot, flow, plot.model

    def family(self, names: tuple[str, ...]) -> list[Kind]:
        """These classes, and their subclasses."""
        return [kind for kind in self._model.ontology.kinds.values() if kind.is_a(names)]

    def bodies(self, role: str) -> list[Kind]:
        return self.family(self.plot.roles[role].kinds)

    def guises(self, role: str) -> list[str]:
        """The roles that a player of this one may have."""
        return [other for other in self.plot.roles if other == role or self.plot.compatible(role, other)]

    def binds(self, rule: Rule, role: str) -> bool:
        return role in self.plot.roles_of(rule.parties, rule.scene)

    def permits(self, role: str, action: str, scene: str | None) -> list[Rule]:
        """The permissions that a player of the role may have at some time in the scene."""
        rules = (rule for rule in self.plot.rules.values() if rule.kind == "permission" and action in rule.actions)
        near = (rule for rule in rules if rule.scene is None or rule.scene in self.flow.beside(scene))
        return [rule for rule in near if any(self.binds(rule, each) for each in self.guises(role))]

    def bans(self, role: str, action: str, scene: str | None) -> list[Rule]:
        """The prohibitions that bind the role all through the scene, and that no permission could lift."""
        permits = self.permits(role, action, scene)
        rules = (rule for rule in self.plot.rules.values() if rule.kind == "prohibition" and action in rule.actions)
        binding = (rule for rule in rules if rule.scene in (None, scene) and self.binds(rule, role))
        return [rule for rule in binding if all(each.over and rule.name not in each.over for each in permits)]

    def inability(self, role: str, action: str, scene: str | None) -> str | None:
        """Why the role's body, or its rights, do not allow the action."""
        declared, bodies = self._model.action(action), self.bodies(role)
        able = [kind for kind in bodies if kind.is_a(declared.by)]
        if action == GOTO or declared is MOVES.get(action):
            able = [kind for kind in bodies if self._model.walks(kind)]
        if not (able or any(kind.commands for kind in bodies)):
            return f"{role}, as {' or '.join(self.plot.roles[role].kinds)}, is not able to {action}"
        holders = {
            each
            for charge, where in self.plot.all_charges()
            if action in charge.rights and (where is None or where.name in self.flow.beside(scene))
            for each in self.plot.parties[charge.party]
        }
        if action in self.plot.reserved and holders.isdisjoint(self.guises(role)):
            where = f" in {scene!r}" if scene else ""
            return None if self.permits(role, action, scene) else f"{role} has no right to {action}{where}"
        return None

    def refusal(self, role: str, action: str, scene: str | None) -> str | None:
        """Why the role is never permitted the action in the scene."""
        always = (rule for rule in self.bans(role, action, scene) if not rule.when_doing)
        banned = next((f"the norm {rule.name!r} forbids {role} to {action}" for rule in always), None)
        return self.inability(role, action, scene) or banned

    def nobody_may(self, actions: Iterable[str], scene: str | None, roles: list[str] | None = None) -> str | None:
        """Why none of these roles may do any of the actions. With no roles named, bodies that have none count too."""
        causes = []
        cast = {kind.name for role in self.plot.roles for kind in self.bodies(role)}
        for action in actions:
            by = self._model.action(action).by
            extras = [kind for kind in self.family(by) if kind.name not in cast and (by or kind.has_body)]
            if roles is None and extras and action not in self.plot.reserved:
                return None
            found = [self.refusal(role, action, scene) for role in (self.plot.roles if roles is None else roles)]
            if None in found:
                return None
            apt = [cause for cause in found if cause and "is not able" not in cause]
            causes += apt or [cause for cause in found if cause] or [f"nobody is able to {action}"]
        return "; ".join(causes)

    # Conditions.

    def obstacle(self, condition: Expression, scene: str | None) -> Obstacle | None:
        """What keeps permitted actions from making a condition true."""
        if condition.source is False:
            return Obstacle("it is never true")
        if not isinstance(condition.source, str):
            return None
        reads = self.plot.reads.get(condition.text, set())

        def judge(node: ast.expr, wanted: bool) -> Obstacle | None:
            match node:
                case ast.UnaryOp(op=ast.Not(), operand=operand):
                    return judge(operand, not wanted)
                case ast.BoolOp(op=op, values=values):
                    return _joined([judge(each, wanted) for each in values], isinstance(op, ast.And) == wanted)
                case ast.Call(func=ast.Name(id="held"), args=[inner, *_]):
                    return judge(inner, wanted)
                case ast.Call(func=ast.Name(id="any" | "all" as name), args=[ast.GeneratorExp() as loop]):
                    # One member must fit both; or each may be brought to fit, or else be ruled out by the `if`.
                    some = (name == "any") == wanted
                    tests = [judge(test, some) for test in loop.generators[0].ifs]
                    return _joined([judge(loop.elt, wanted), *tests], some)
            if (actions := self._bearing_on(node, wanted, reads)) is None:
                return None
            text = ast.unparse(node if wanted else ast.UnaryOp(ast.Not(), node))
            if not actions:
                return Obstacle(f"no action gives `{text}`", untouched=True)
            cause = self.nobody_may(actions, scene)
            return Obstacle(f"`{text}` takes {' or '.join(actions)}, but {cause}") if cause else None

        return judge(ast.parse(condition.text, mode="eval").body, True)

    def _bearing_on(self, node: ast.expr, wanted: bool, reads: set[Reading]) -> list[str] | None:
        """The actions that could make one test come out as wanted. None if it needs no action, as with time."""
        parts = list(ast.walk(node))
        props = {part.attr for part in parts if isinstance(part, ast.Attribute)} - {"id"}
        calls = {part.func.id for part in parts if isinstance(part, ast.Call) and isinstance(part.func, ast.Name)}
        if not calls.isdisjoint(("age", "ago", "stale", "visible", "distance")) or not props:
            return None
        found = []
        for prop in sorted(props):
            classes = [kinds for kinds, name in reads if name == prop] or [()]
            owners = [kind for kinds in classes for kind in self.family(kinds)]
            sources = underlying(self._model, [prop])
            if not sources.isdisjoint(PLACE) and any(map(self._model.walks, owners)):
                found.append(GOTO)
            found += [
                action.name
                for action in self._model.actions.values()
                if any(
                    name in sources and (name != prop or _may_satisfy(node, wanted, value))
                    for name, value in self._given(action, {kind.name for kind in owners})
                )
            ]
        return list(dict.fromkeys(found))

    def _given(self, action: Action, owners: set[str]) -> Iterator[tuple[str, Any]]:
        """The properties of these classes that it may set, each with its value if that is fixed."""
        if (effects := action.effects) is None:
            return
        classes = {"me": action.by} | {each.name: each.type.kinds for each in action.parameters}
        for effect in effects.assignments:
            if any(kind.name in owners for kind in self.family(classes.get(effect.owner, ()))):
                yield effect.name, effect.constant
                yield from ((name, UNKNOWN) for name in underlying(self._model, [effect.name]) - {effect.name})
        every = {name for kind in self._model.ontology.kinds.values() for name in kind.properties}
        for part in effects.vague:
            yield from ((name, UNKNOWN) for name in (every if part.opaque else underlying(self._model, part.props)))


def _joined(found: list[Obstacle | None], needs_all: bool) -> Obstacle | None:
    obstacles = [each for each in found if each]
    barred = next((each for each in obstacles if not each.untouched), None)
    if needs_all and barred:
        return barred
    if len(obstacles) < len(found):
        return None
    # Where any part will do, one that is the game's to change may still come about.
    return barred._replace(untouched=any(each.untouched for each in obstacles)) if barred else obstacles[0]


def _may_satisfy(node: ast.expr, wanted: bool, value: Any) -> bool:
    """Whether setting its one property to the value could make a test come out as wanted."""
    if value is UNKNOWN:
        return True
    match node:
        case ast.Attribute(value=ast.Name()):
            return bool(value) == wanted
        case ast.Compare(
            left=ast.Attribute(value=ast.Name()),
            ops=[ast.Eq() | ast.Is() | ast.NotEq() | ast.IsNot() as op],
            comparators=[ast.Constant(value=other)],
        ):
            return same(value, other) == (isinstance(op, ast.Eq | ast.Is) == wanted)
    return True
