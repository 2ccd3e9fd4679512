"""Answers the page's questions from a recording, which may still be growing. All answers are ready for JSON."""

from collections.abc import Mapping
from typing import Any

from pineal.contract.actions import show_call
from pineal.contract.errors import ContractError
from pineal.contract.values import EntityId, to_json
from pineal.inspector import maps, minds, talk
from pineal.inspector.words import id_from, ref, worded
from pineal.record.format import MARKS, id_of, key_of
from pineal.record.reading.file import File
from pineal.record.reading.moments import Cursor, Moment
from pineal.world.stopwatch import PARTS

_MOST_MARKS = 500  # Of each kind.
_MOST_MESSAGES, _MOST_LAPS = 80, 120


class Pages:
    """Until a `player`'s game has ended, it gives only the present, and only as that body knows it."""

    def __init__(self, file: File, player: EntityId | None = None) -> None:
        self.file, self.cursor, self._player = file, Cursor(file), player
        self._maps = maps.Maps(file.outline, {})
        self._laps: dict[int, list[float]] = {}

    @property
    def player(self) -> EntityId | None:
        if self._player is not None and self.file.about("closed"):
            self._player = None
        return self._player

    @property
    def maps(self) -> maps.Maps:
        # A live world may be given its looks late.
        if not self._maps.looks and (looks := self.file.about("looks")):
            self._maps = maps.Maps(self.file.outline, looks)
        return self._maps

    def about(self) -> dict[str, Any]:
        file, game, player = self.file, self.file.about("game") or {}, self.player
        result = None if player is not None else file.about("result")
        return {
            "title": game.get("name") or file.path.stem,
            "seed": None if player is not None else game.get("seed"),
            "player": None if player is None else ref(player),
            "played": None if game.get("player") is None else ref(game["player"]),
            "classes": list(file.outline["classes"]),
            "regions": to_json(file.outline["regions"]),
            "looks": to_json(self.maps.looks),
            "result": result and to_json(result | {"measures": _listed(result["measures"])}),
        }

    def span(self, marks_after: int) -> dict[str, Any]:
        """How far it has come, with the story's marks since a frame."""
        file, (first, last) = self.file, self.file.span()
        query = "SELECT frame, time, kind, text FROM lines WHERE kind = ? AND frame > ? AND frame <= ? LIMIT ?"
        kinds = MARKS if self.player is None else ()
        marks = sorted(row for kind in kinds for row in file.rows(query, kind, marks_after, last, _MOST_MARKS))
        return {
            "first": first,
            "last": last,
            "seconds": file.seconds(),
            "marks": marks,
            "closed": bool(file.about("closed")),
        }

    def part(self, kind: str, name: str) -> Any:
        data = self.file.part(name)
        return (
            maps.level(data)
            if kind == "level"
            else to_json({key: data[key] for key in ("name", "start", "scenes", "transitions")})
        )

    def view(self, asked: Mapping[str, Any]) -> dict[str, Any] | None:
        """`asked` has a `frame`, or None for the latest, and may have `ahead`, `chosen`, `panel` and `goal`."""
        (first, last), player = self.file.span(), self.player
        if last < first:
            return None
        frame = last if asked.get("frame") is None or player is not None else min(max(int(asked["frame"]), first), last)
        frame, spent = self._ahead(frame, last, float(asked.get("ahead") or 0))
        chosen = None if asked.get("chosen") is None else id_from(asked["chosen"])
        moment = self.cursor.seek(frame, {id for id in (chosen, player) if id is not None})
        panel = asked.get("panel")
        with self.file.reading():
            if player is not None and chosen not in moment.memory(player).records:
                chosen = None
            found = {"spent": spent, **self.world(moment, player)}
            if (eyes := chosen if player is None else player) is not None:
                found |= self.sight(moment, eyes, with_truth=player is None, listed=panel == "beliefs")
            if chosen is not None:
                found |= self.mind(moment, chosen)
                if player not in (None, chosen) and not found["why"]:  # It has no mind to give an account.
                    found["doing"] = None
                if found["why"] and asked.get("goal"):
                    found["whyNot"] = self.why_not(moment, chosen, str(asked["goal"]))
            if panel == "talk" or player is not None:
                whose = player if player is not None else None if asked.get("everyone") else chosen
                found["talk"] = talk.messages(self.file, frame, whose, _MOST_MESSAGES, own=player is not None)
            if panel == "costs" and player is None:
                found["costs"] = self.costs(moment)
        return found

    def _ahead(self, frame: int, last: int, seconds: float) -> tuple[int, float]:
        """The furthest frame within so much game time, and the time that it takes. A load takes none."""
        spent, before = 0.0, None
        for each in self.file.frames(frame, min(last, frame + 2000) if seconds > 0 else -1):
            gap = 0.0 if before is None or each.cast is not None else each.time - before
            if spent + gap > seconds:
                break
            frame, spent, before = each.number, spent + gap, each.time
        return frame, spent

    def world(self, moment: Moment, player: EntityId | None = None) -> dict[str, Any]:
        state, story = moment.state, moment.note("story")
        found = {"frame": state.number, "step": state.step, "time": state.time, "level": state.notes.get("level")}
        if player is not None:
            known = moment.memory(player).records
            ever = self._ever_agents(moment).items()
            return found | {"agents": [[ref(id), known[id].kind.name, None, has] for id, has in ever if id in known]}
        agents = [(id_of(key), minded) for key, minded in state.minded.items()]
        return found | {
            "agents": [
                [ref(id), moment.entities[id][0], moment.unpack(state.aims.get(key_of(id))), minded]
                for id, minded in agents
                if id in moment.entities
            ],
            "truth": self.maps.as_it_is(moment)
            | {"bubbles": talk.bubbles(talk.messages(self.file, state.number, None, 30), state.time)},
            "measures": _listed(moment.note("measures") or {}),
            "plot": state.notes.get("plot"),
            "scenes": list(story["scenes"]) if story else [],
            "story": story
            and to_json(story | {"cast": {role: list(map(ref, ids)) for role, ids in story["cast"].items()}}),
        }

    def _ever_agents(self, moment: Moment) -> dict[EntityId, bool]:
        """Whether each has a mind. Those that have left count too, since one who remembers them may not know it."""
        rows = self.file.rows("SELECT id, minded FROM agents WHERE born <= ? ORDER BY rowid", moment.state.number)
        return {id_of(key): bool(minded) for key, minded in rows}

    def sight(self, moment: Moment, id: EntityId, *, with_truth: bool, listed: bool) -> dict[str, Any]:
        state, found = moment.state, dict[str, Any]()
        if with_truth and id in moment.entities:
            kind, values = moment.entities[id]
            found["thing"] = {"class": kind, "facts": [[name, worded(value)] for name, value in values.items()]}
        if (key := key_of(id)) in state.minded:
            memory, said = moment.memory(id), talk.messages(self.file, state.number, id, 12, own=True)
            agents = set(map(id_of, state.minded)) if with_truth else self._ever_agents(moment)
            believed = self.maps.as_believed(moment, memory, state.routes.get(key), agents)
            found["believed"] = believed | {"bubbles": talk.bubbles(said, state.time)}
            found["beliefs"] = minds.beliefs(moment, memory, with_truth=with_truth) if listed else None
        return found

    def mind(self, moment: Moment, id: EntityId) -> dict[str, Any]:
        state, key = moment.state, key_of(id)
        doing = moment.unpack(state.doing.get(key))
        found = {"chosen": ref(id), "doing": doing and show_call(doing["action"], doing["args"]), "why": None}
        if state.minded.get(key):
            goals = [[goal._name, goal._text] for goal in moment.goals(id) if goal._serves is None]
            found |= {"why": minds.account(moment.why(id)), "goals": goals, "roles": moment.standing(id).roles}
        return found

    def why_not(self, moment: Moment, id: EntityId, goal: str) -> str:
        try:
            return str(moment.why_not(id, goal))
        except ContractError as error:
            return str(error)

    def costs(self, moment: Moment) -> dict[str, Any]:
        """Milliseconds for each part of the latest steps."""
        last = moment.state.number
        wanted = range(max(last + 1 - _MOST_LAPS, self.file.span()[0]), last + 1)
        laps = self._laps = {number: self._laps[number] for number in wanted if number in self._laps}
        if lacking := [number for number in wanted if number not in laps]:
            for frame in self.file.frames(lacking[0], lacking[-1]):
                laps[frame.number] = [round(1000 * lap, 3) for lap in frame.laps]
        costliest = [[ref(id), round(1000 * seconds, 1)] for id, seconds in moment.note("costliest") or ()]
        return {"parts": PARTS, "laps": [laps[number] for number in wanted if laps[number]], "costliest": costliest}


def _listed(measures: Mapping[Any, Any]) -> list[list[str]]:
    return [[str(name).replace("_", " "), worded(value)] for name, value in measures.items()]
