"""Runs an organisation in a world. It reaches minds only by sending them their parts."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pineal.contract.actions import Action
from pineal.contract.errors import ActionFailed, suggest
from pineal.contract.values import EntityId
from pineal.protocol import acl
from pineal.protocol.acl import Message, Report
from pineal.protocol.faults import Faults
from pineal.protocol.happenings import Happening
from pineal.protocol.parts import Part
from pineal.protocol.requests import Achieved
from pineal.story.casting import Casting
from pineal.story.duties import Duties
from pineal.story.handouts import Handouts
from pineal.story.plot import END, Pattern, Plot, Remedy
from pineal.story.setting import Setting
from pineal.story.stage import Stage
from pineal.story.state import State
from pineal.story.warden import Warden
from pineal.world import effects
from pineal.world.simulation import Simulation
from pineal.world.view import View


@dataclass(frozen=True)
class Direction:
    """What a world keeps of its organisation through a load."""

    plot: Plot
    calls: Mapping[Remedy, Callable[[Happening], object]]


class Director:
    def __init__(
        self,
        direction: Direction,
        simulation: Simulation,
        faults: Faults,
        state: State | None,
        told: Mapping[View, Part],
    ) -> None:
        """`told` is the part that each agent already has."""
        self.direction, self._plot = direction, direction.plot
        self.state = state or State(players={role: [] for role in self._plot.roles})
        setting = self._setting = Setting(self._plot, self.state, simulation, faults)
        self._casting, self._duties = Casting(setting), Duties(setting)
        self.stage = Stage(setting, self._duties)
        self.handouts = Handouts(setting, self._duties, told)
        self._warden = Warden(setting, self.stage, self._duties, self.handouts)
        self._turnover = -1

    def as_data(self) -> dict[str, Any]:
        told = {view.id: part for view, part in self.handouts.told.items() if not view.body.gone}
        return {"name": self._plot.name, "state": self.state.as_data(), "told": told}

    def prepare(self) -> None:
        """A newcomer is cast before it can act."""
        setting = self._setting
        if self._turnover == setting.mirror.turnover:
            return
        with setting.simulation.journal.held():
            first = self.state.began is None
            if first:
                self.state.began = setting.clock.time
            self._cast()
            for name in self._plot.start if first else ():
                self.stage.enter(name)
            self._duties.review()
            self.handouts.send()

    def _cast(self) -> None:
        turnover, self._turnover = self._turnover, self._setting.mirror.turnover
        if self._casting.review() or turnover < 0:
            self.stage.reseat()
        if turnover != self._turnover and self.state.memos:
            here = self._setting.mirror.entities
            self.state.memos = {key: memo for key, memo in self.state.memos.items() if all(id in here for id in key[2])}

    def review(self) -> bool:
        setting = self._setting
        if self.state.began is None:  # A handler or a listener has only just set it going.
            self.prepare()
        with setting.simulation.journal.held():
            self._cast()
            self._duties.review()
            finished = self.stage.review()
            remedied = self._intervene()
            self.stage.close(finished)
            remedied |= self._intervene()  # For what was still owed in scenes that the story's end cut short.
            if setting.outdated:
                self._duties.review(states=False)
            self.handouts.send()
        return remedied

    def _intervene(self) -> bool:
        """True if any remedy was due. Of several that would replace one scene, only the first does."""
        remedies, state = self._setting.remedies, self.state
        due = bool(remedies)
        replaced: set[str | None] = set()
        while remedies:
            remedy, scene, own, cause = remedies.pop(0)
            self._remedy(remedy, scene, own, cause)
            self._cast()
            if replaced.isdisjoint((scene, None)) and scene in (None, *state.showings, *state.over):
                self._steer(remedy, scene, cause.data.get("landmark"))
                replaced.update([scene] if remedy.go else [])
        return due

    def _remedy(self, remedy: Remedy, scene: str | None, own: Mapping[str, Any], cause: Happening) -> None:
        setting, place = self._setting, f"the remedy at {remedy.node.file}:{remedy.node.line}"
        try:
            if remedy.gives:
                effects.apply(setting.mirror, remedy.gives, setting.bind(remedy.gives.gives, scene, own))
        except ActionFailed as failure:
            setting.faults.warn((place, failure.code), f"{place} changed nothing: {failure.reason}")
        except Exception as error:
            setting.faults.crashed(place, error)
        for party, names in remedy.brief.items():
            for id in setting.players(party, scene):
                setting.brief(id, names, scene)
        try:
            if remedy.call:
                self.direction.calls[remedy](cause)
        except Exception as error:
            setting.faults.crashed(place, error)
        for party in remedy.dismiss:
            leaving = {own["me"]: cause.data["role"]} if party == "me" else setting.concerned((party,), scene)
            for id, role in leaving.items():
                self._casting.dismiss(id, role)

    def _steer(self, remedy: Remedy, scene: str | None, landmark: str | None) -> None:
        if remedy.skip and scene in self.state.showings and landmark and landmark not in self.state.reached:
            self.stage.reach(self._plot.landmarks[landmark], skipped=True)
        elif remedy.skip and scene and not landmark:
            self.stage.leave(scene, onward=not remedy.go)
        if remedy.go and not self.state.ended:
            self._go(remedy.go, scene)

    def _go(self, target: str, scene: str | None) -> None:
        """It leaves the scene that it belongs to; or if it belongs to none, all."""
        if scene is None or target == END:
            self.stage.clear()
        else:
            self.stage.leave(scene, onward=False)
            self.state.over = [name for name in self.state.over if name != scene]
        self.stage.enter(target)

    # What the world tells it.

    def vet(self, agent: EntityId, action: Action, bound: Mapping[str, Any], far: Collection[str] | None) -> None:
        self._warden.vet(agent, action, bound, far)

    def begun(self, agent: EntityId, action: Action, bound: Mapping[str, Any]) -> None:
        self._warden.begun(agent, action, bound)

    def succeeded(self, agent: EntityId, action: Action, bound: Mapping[str, Any]) -> None:
        self._warden.succeeded(agent, action, bound)

    def heard(self, listener: EntityId, message: Message) -> None:
        for landmark, showing in self.stage.pending():
            scene = self._plot.scenes[landmark.scene]
            if landmark.said and self._fits(scene.patterns[landmark.said], scene.name, listener, message):
                self.stage.sign(landmark, showing, message.sender)

    def _fits(self, pattern: Pattern, scene: str, listener: EntityId, message: Message) -> bool:
        setting, kinds = self._setting, self._plot.model.ontology.kinds
        if not (acl.opens(message) and message.protocol == pattern.says and pattern.channel in (None, message.channel)):
            return False
        if message.sender not in setting.players(pattern.speaker, scene):
            return False
        if listener not in setting.players(pattern.listener, scene):
            return False
        if pattern.about is None or pattern.says != "tell":
            return pattern.about is None or (
                isinstance(message.content, Mapping) and message.content.get("name") == pattern.about
            )
        return any(kinds[report.kind].is_a((pattern.about,)) for report in _reports(message.content))

    def achieved(self, report: Achieved) -> None:
        """One that comes after its objective has been taken away counts for nothing."""
        state, objectives = self.state, self.handouts.of(report.agent).part.objectives
        aim = self._plot.watched_aims.get(report.objective.rpartition("#")[0])
        if aim is None or all(each.key != report.objective for each in objectives):
            return
        if report.agent not in state.achievers.setdefault(aim.key, []):
            state.achievers[aim.key].append(report.agent)
        if aim.shared and report.entities not in state.settled.setdefault(aim.key, []):
            state.settled[aim.key].append(report.entities)
            self._setting.outdate()

    def players(self, party: str) -> list[EntityId]:
        if party not in self._plot.parties:
            raise ActionFailed(
                f"there is no role {party!r}; {suggest(party, self._plot.parties)}", code="bad_arguments"
            )
        return self._setting.players(party)


def _reports(content: Any) -> Iterator[Report]:
    if isinstance(content, Report):
        yield content
    elif isinstance(content, Collection) and not isinstance(content, str | bytes):
        for part in (*content, *content.values()) if isinstance(content, Mapping) else content:
            yield from _reports(part)
