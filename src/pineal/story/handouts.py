"""Works out each player's part, and sends it whenever it changes."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from pineal.contract.files.nodes import Node
from pineal.contract.values import EntityId, is_id
from pineal.protocol.parts import REACHED, Norm, Objective, Origin, Part, Service
from pineal.story.duties import Duties
from pineal.story.plot import Aim, Charge, Named, Party, Rule, Scene
from pineal.story.setting import Setting
from pineal.story.state import Duty, DutyKey
from pineal.world.view import View

_NO_PART = Part()


class Handout(NamedTuple):
    part: Part
    rights: frozenset[str]


def objective_for(aim: Aim, origin: Origin, given: Mapping[str, Any], number: int = 0) -> Objective:
    """`number` tells one run of a scene from the next."""
    return Objective(f"{aim.key}#{number}", aim.goal, origin, _place(aim.node), aim.terms, aim.every, given)


def objective_of(rule: Rule, role: str, about: EntityId | None, number: int = 0) -> Objective:
    """The one that keeps an obligation."""
    assert rule.goal
    terms: dict[str, Any] = {"when": True} | ({} if rule.weight is None else {"priority": rule.weight})
    given = {rule.each[0]: about} if rule.each else {}
    origin = Origin(role, rule.scene, rule.name)
    # It comes back while the obligation is owed, since achieving the goal may not have met that.
    return Objective(f"norm {rule.name}#{number}", rule.goal, origin, _place(rule.node), terms, 1.0, given)


def _place(node: Node) -> str:
    return f"{node.file}:{node.line}"


class Handouts:
    def __init__(self, setting: Setting, duties: Duties, told: Mapping[View, Part]) -> None:
        self._setting, self._plot, self._state, self._duties = setting, setting.plot, setting.state, duties
        self.told = dict(told)
        self._extra = Handout(Part(lacks=tuple(sorted(self._plot.reserved))), frozenset())  # For one with no role.
        self._current: dict[EntityId, Handout] = {}
        self._turnover = -1
        self._concerned: dict[tuple[tuple[Party, ...], str | None], dict[EntityId, str]] = {}
        self._owed: dict[EntityId, list[tuple[Rule, DutyKey, Duty]]] = {}
        setting.outdate()

    def of(self, id: EntityId) -> Handout:
        return self._current.get(id, self._extra)

    def send(self) -> None:
        setting, views = self._setting, self._setting.mirror.views
        ids, setting.outdated = setting.outdated, {}
        if ids:
            self._concerned, self._owed = {}, {}
            for owed in self._duties.owed():
                self._owed.setdefault(owed[1][1], []).append(owed)
            for id in ids:
                self._current.pop(id, None)
                if id in self._among((), None):
                    self._current[id] = self._compose(id)
        if self._turnover != setting.mirror.turnover:
            if self._turnover < 0:  # Any may have had a part from a save, or from another organisation.
                ids |= dict.fromkeys(views)
            self._turnover = setting.mirror.turnover
            self.told = {view: part for view, part in self.told.items() if not view.body.gone}
            ids |= {id: None for id, view in views.items() if view not in self.told}
        for view in filter(None, map(views.get, ids)):
            self._tell(view, self.of(view.id).part)

    def _tell(self, view: View, part: Part) -> None:
        if view in self._setting.simulation.seats:  # The game moves it, so it has no goals.
            part = replace(part, objectives=(), settled={}, services=())
        before, self.told[view] = self.told.get(view, _NO_PART), part
        if part != before:
            for objective in (each for each in part.objectives if each not in before.objectives):
                self._introduce(view, objective)
            view.news.commands.append(part)

    def _introduce(self, view: View, objective: Objective) -> None:
        """An objective tells its holder of the entities that it names."""
        beliefs = {id: view.belief(id) for id in objective.given.values() if is_id(id)}
        self._setting.introduce(view.id, [id for id, known in beliefs.items() if not known or known.missing])

    def _among(self, parties: tuple[Party, ...], scene: str | None) -> dict[EntityId, str]:
        if (parties, scene) not in self._concerned:
            self._concerned[parties, scene] = self._setting.concerned(parties, scene)
        return self._concerned[parties, scene]

    def _compose(self, id: EntityId) -> Handout:
        plot, state = self._plot, self._state
        scenes = tuple(name for name in state.playing if id in self._among((), name))
        charges = list(self._charges(id, inside=bool(scenes)))
        objectives, settled = [], {}
        for charge, role, scene in charges:
            for aim in charge.aims:
                if objective := self._objective(aim, role, scene):
                    objectives.append(objective)
                    settled[objective.key] = tuple(state.settled.get(aim.key, ()))
        norms = list(self._standing_norms(id))
        for rule, key, duty in self._owed.get(id, ()):
            role, about = self._among(rule.parties, rule.scene).get(id, ""), () if key[2] is None else (key[2],)
            norms.append(replace(self._norm(rule, role), deadline=duty.deadline, about=about))
            objectives += [objective_of(rule, role, key[2], duty.number)] if rule.goal else []
        rights = frozenset(action for charge, _, _ in charges for action in charge.rights)
        permitted = {action for norm in norms if norm.kind == "permission" for action in norm.actions}
        part = Part(
            tuple(role for role in plot.roles if id in self._among((role,), None)),
            scenes,
            tuple(objectives),
            {key: done for key, done in settled.items() if done},
            tuple(norms),
            tuple(self._services(id)),
            tuple(sorted(plot.reserved - rights - permitted)),
            tuple(state.reached) if any(REACHED in (norm.when or "") for norm in norms) else (),
            any(charge.waits for charge, _, _ in charges),
        )
        return Handout(part, rights)

    def _charges(self, id: EntityId, *, inside: bool) -> Iterator[tuple[Charge, str, Scene | None]]:
        """Each with the role in which it is held. A scene's `outside` takes the place of the story's."""
        plot, scenes = self._plot, [self._plot.scenes[name] for name in self._state.playing]

        def own(
            charges: Iterable[Charge], scene: Scene | None, seated: bool = False
        ) -> list[tuple[Charge, str, Scene | None]]:
            found = ((c, self._among((c.party,), scene.name if scene and seated else None).get(id)) for c in charges)
            return [(charge, role, scene) for charge, role in found if role]

        for scene in scenes:
            yield from own(scene.seats.values(), scene, seated=True)
        yield from own(plot.charges, None)
        if not inside and plot.scenes and not self._state.ended:
            yield from [each for scene in scenes for each in own(scene.outside, scene)] or own(plot.outside, None)

    def _objective(self, aim: Aim, role: str, scene: Scene | None) -> Objective | None:
        reached, name = self._state.reached, scene.name if scene else None
        if any(mark not in reached for mark in aim.after) or any(mark in reached for mark in aim.until):
            return None
        given = {k: self._setting.meaning(v.name, name) if isinstance(v, Named) else v for k, v in aim.given.items()}
        if any(given[key] is None for key, value in aim.given.items() if isinstance(value, Named)):
            return None  # It names a role that nobody plays just now.
        number = self._state.showings[name].number if name else 0
        objective = objective_for(aim, Origin(role, name, None, aim.serves), given, number)
        return replace(objective, watched=aim.key in self._plot.watched_aims)

    def _norm(self, rule: Rule, role: str) -> Norm:
        state = rule.state.text if rule.state else None
        force = rule.enforced, rule.weight, bool(rule.sanction)
        return Norm(rule.name, rule.kind, role, rule.scene, rule.actions, state, None, *force, rule.over)

    def _standing_norms(self, id: EntityId) -> Iterator[Norm]:
        setting, plot = self._setting, self._plot
        for rule in plot.rules.values():
            binds = rule.kind != "obligation" and setting.in_force(rule)
            if role := self._among(rule.parties, rule.scene).get(id) if binds else None:
                norm = self._norm(rule, role)
                if when := next(iter(rule.when_doing.values()), None):
                    named = [name for name in sorted(when.names) if name in plot.things or name in plot.parties]
                    names = {} if when.opaque else {name: setting.meaning(name, rule.scene) for name in named}
                    norm = replace(
                        norm, when=when.text, opaque=when.opaque, names=names, since=setting.since(rule.scene)
                    )
                yield norm

    def _services(self, id: EntityId) -> Iterator[Service]:
        for each in self._plot.dependencies:
            if role := self._among((each.server,), None).get(id):
                yield Service(each.name, tuple(self._among((each.client,), None)), each.priority, Origin(role))
