"""Runs scenes: seats their players, marks their landmarks in order, and takes the transitions between them."""

from collections.abc import Iterator, Mapping

from pineal.contract.conditions import Expression
from pineal.contract.values import EntityId
from pineal.story.duties import Duties
from pineal.story.plot import END, Deadline, Landmark, Scene, Transition
from pineal.story.setting import Setting
from pineal.story.state import Showing


class Stage:
    def __init__(self, setting: Setting, duties: Duties) -> None:
        self._setting, self._plot, self._state, self._duties = setting, setting.plot, setting.state, duties

    # Seats.

    def enter(self, name: str) -> None:
        """A scene that is already under way goes on as it is."""
        state, setting = self._state, self._setting
        if name == END:
            self.clear()
            state.ended = True
            setting.note("scene", None, scene=None, begins=False)
            setting.outdate()
        elif name not in state.showings and not state.ended:
            scene = self._plot.scenes[name]
            state.showings[name] = Showing(state.next_number(), setting.clock.time, seats={p: [] for p in scene.seats})
            state.over = [other for other in state.over if other != name]
            self._duties.landmarks_lost(state.reached.keys() & scene.landmarks.keys())
            state.reached = {mark: time for mark, time in state.reached.items() if mark not in scene.landmarks}
            state.memos = {key: memo for key, memo in state.memos.items() if key[0] != name}
            for aim in (aim for charge in (*scene.seats.values(), *scene.outside) for aim in charge.aims):
                state.achievers.pop(aim.key, None)
                state.settled.pop(aim.key, None)
            self._seat(scene)

    def reseat(self) -> None:
        for name in list(self._state.showings):
            self._seat(self._plot.scenes[name])

    def _seat(self, scene: Scene) -> None:
        """Those who are in no other scene are taken first."""
        setting, showing = self._setting, self._state.showings[scene.name]
        others = (each for each in self._state.showings.values() if each is not showing)
        busy = {id for each in others for ids in each.seats.values() for id in ids}
        for party, seat in scene.seats.items():
            players, before = dict.fromkeys(setting.players(party)), dict.fromkeys(showing.seats[party])
            ids = [id for id in before if id in players]
            ids += sorted((id for id in players if id not in before), key=busy.__contains__)
            showing.seats[party] = ids = ids[: int(min(len(ids), seat.count.most))]
            if changed := [*(id for id in ids if id not in before), *before.keys() - set(ids)]:
                setting.outdate(changed if self._plot.named_roles.isdisjoint(self._plot.parties[party]) else None)
        if showing.began is None and not any(self._vacancies(scene)):
            showing.began = setting.clock.time
            setting.note("scene", None, scene=scene.name, begins=True)
            setting.outdate()

    def _vacancies(self, scene: Scene) -> Iterator[str]:
        for party, ids in self._state.showings[scene.name].seats.items():
            if len(ids) < (least := scene.seats[party].count.least):
                yield f"it needs {least} of {party}, and has {len(ids)}"

    def leave(self, name: str, *, onward: bool) -> None:
        """End a scene. With `onward`, its transitions follow."""
        if showing := self._state.showings.get(name):
            self._duties.scene_ends(name)
            del self._state.showings[name]
            self._state.over += [name] * onward
            if showing.began is not None:
                self._setting.note("scene", None, scene=name, begins=False)
                self._setting.outdate()

    def clear(self) -> None:
        for name in list(self._state.showings):
            self.leave(name, onward=False)
        self._state.over = []

    # Landmarks.

    def pending(self) -> Iterator[tuple[Landmark, Showing]]:
        """Those of the scenes in play that have not been reached."""
        for name, showing in self._state.playing.items():
            landmarks = self._plot.scenes[name].landmarks.values()
            yield from ((each, showing) for each in landmarks if each.name not in self._state.reached)

    def out_of_turn(self, landmark: Landmark) -> str | None:
        """What must come before it."""
        if earlier := [name for name in landmark.after if name not in self._state.reached]:
            return f'"{earlier[0]}" comes first'
        return self._duties.holding_up(lambda rule, _: rule.before == landmark.name)

    def sign(self, landmark: Landmark, showing: Showing, id: EntityId) -> None:
        """Someone has done or said what a landmark asks for."""
        if (landmark.early or not self.out_of_turn(landmark)) and id not in showing.signs.get(landmark.name, ()):
            showing.signs.setdefault(landmark.name, []).append(id)

    def _lacking(self, landmark: Landmark, showing: Showing) -> str | None:
        """The deed or the word that it still waits for."""
        if landmark.achieved:
            aims = self._plot.awaited_aims[landmark.name]
            signs = [id for aim in aims for id in self._state.achievers.get(aim.key, ())]
        elif landmark.did or landmark.said:
            signs = showing.signs.get(landmark.name, [])
        else:
            return None
        deed = " or ".join(landmark.did) or (
            f'say "{landmark.said}"' if landmark.said else f'achieve "{landmark.achieved}"'
        )
        wanted = self._setting.concerned(landmark.by, landmark.scene) if landmark.by or landmark.everyone else None
        if landmark.everyone and wanted:
            return next((f"{id} has yet to {deed}" for id in wanted if id not in signs), None)
        if landmark.achieved and wanted is not None:
            signs = [id for id in signs if id in wanted]
        return None if signs else f"{' or '.join(landmark.by) or 'someone'} has yet to {deed}"

    def reach(self, landmark: Landmark, *, skipped: bool) -> None:
        self._state.reached[landmark.name] = self._setting.clock.time
        self._setting.note("landmark", None, landmark=landmark.name, scene=landmark.scene, skipped=skipped)
        self._duties.landmark_reached(landmark.name)
        self._setting.outdate()

    # Going on.

    def review(self) -> dict[str, Showing]:
        """Returns the scenes that have run their course. They stay until `close`, so sanctions find their players."""
        setting, state = self._setting, self._state
        for landmark, showing in self.pending():
            holds = landmark.when is None or setting.follows(landmark.when, landmark.scene)
            if all(name in state.reached for name in landmark.after):
                opened = showing.opened.setdefault(landmark.name, setting.clock.time)
                if holds and not (self.out_of_turn(landmark) or self._lacking(landmark, showing)):
                    self.reach(landmark, skipped=False)
                else:
                    self._check_time(landmark.deadline, opened, landmark.scene, landmark.name)
        finished = {}
        for name, showing in state.showings.items():
            scene = self._plot.scenes[name]
            if over := self._is_over(scene, showing):
                finished[name] = showing
                self._duties.scene_ends(name)
            if not over or (scene.is_timed and scene.deadline and scene.deadline.overdue):
                since = showing.began if scene.is_timed and showing.began is not None else showing.entered
                self._check_time(scene.deadline, since, name, None)
        return finished

    def close(self, finished: Mapping[str, Showing]) -> None:
        """A scene that begins here is not looked at until the next time, so a loop of scenes cannot spin."""
        for name, showing in finished.items():
            if self._state.showings.get(name) is showing:
                self.leave(name, onward=True)
        self._go_on()

    def _is_over(self, scene: Scene, showing: Showing) -> bool:
        if showing.began is None:
            return False
        results = scene.results is None or self._setting.follows(scene.results, scene.name)
        if scene.is_timed and scene.deadline:
            results = self._setting.clock.reached(showing.began + scene.deadline.within)
        marked = all(each.optional or each.name in self._state.reached for each in scene.landmarks.values())
        return results and marked and not self._duties.holding_up(lambda rule, _: rule.scene == scene.name)

    def _check_time(self, deadline: Deadline | None, since: float, scene: str, landmark: str | None) -> None:
        late = self._state.showings[scene].late
        if deadline and landmark not in late and self._setting.clock.reached(since + deadline.within):
            late.append(landmark)
            happening = self._setting.note("overdue", None, scene=scene, landmark=landmark)
            if deadline.overdue:
                self._setting.remedies.append((deadline.overdue, scene, {}, happening))

    def _is_ready(self, transition: Transition) -> bool:
        state = self._state
        return (
            all(name in state.over for name in transition.sources)
            and state.taken.get(str(transition), 0) < transition.most
        )

    def _go_on(self) -> None:
        """The first transition in the file that can be taken is."""
        state = self._state
        for transition in self._plot.transitions if state.over else ():
            if self._is_ready(transition) and (transition.when is None or self._setting.follows(transition.when, None)):
                state.over = [name for name in state.over if name not in transition.sources]
                state.taken[str(transition)] = state.taken.get(str(transition), 0) + 1
                for name in transition.targets:
                    self.enter(name)

    def waiting(self) -> Iterator[str]:
        """What the story waits for. It changes nothing, and calls none of the user's code."""
        state = self._state
        for name, showing in state.showings.items():
            scene = self._plot.scenes[name]
            if showing.began is None:
                yield f'The scene "{name}" cannot begin: {"; ".join(self._vacancies(scene))}.'
            elif all(each.optional or each.name in state.reached for each in scene.landmarks.values()):
                duty = self._duties.holding_up(lambda rule, _: rule.scene == name)  # noqa: B023 - it is called at once
                yield f'The scene "{name}" goes on: {duty or self._needs(scene.results, name) or "its time is not up"}.'
        for landmark, showing in self.pending():
            if all(
                name in state.reached or name not in self._plot.scenes[landmark.scene].landmarks
                for name in landmark.after
            ):
                cause = self.out_of_turn(landmark) or self._lacking(landmark, showing)
                cause = cause or self._needs(landmark.when, landmark.scene) or "it is due"
                yield f'The landmark "{landmark.name}" is next: {cause}.'
        for name in state.over:
            ways = [each for each in self._plot.transitions if name in each.sources]
            causes = [self._needs(way.when, None) if self._is_ready(way) else self._unready(way) for way in ways]
            yield f'The scene "{name}" is over: {"; or ".join(filter(None, causes)) or "no transition leads on"}.'

    def _unready(self, transition: Transition) -> str | None:
        return next((f'"{name}" must end too' for name in transition.sources if name not in self._state.over), None)

    def _needs(self, condition: Expression | None, scene: str | None) -> str | None:
        setting = self._setting
        return f"it needs {condition.quote(setting.mirror, setting.bind(condition, scene))}" if condition else None
