"""How far a story has come. It is all data, and the names of its fields are part of the save format."""

from collections import deque
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from pineal.contract.conditions import Memo
from pineal.contract.errors import SaveError, suggest
from pineal.contract.values import EntityId
from pineal.protocol.happenings import Happening
from pineal.story.plot import Party, Plot

MOST_VIOLATIONS = 1000

DutyKey = tuple[str, EntityId, EntityId | None]  # The norm, who owes it, and the entity that it is about.


@dataclass
class Showing:
    """One run of a scene."""

    number: int
    entered: float
    began: float | None = None  # None while it waits for its players.
    seats: dict[Party, list[EntityId]] = field(default_factory=dict)
    signs: dict[str, list[EntityId]] = field(default_factory=dict)  # Who has done or said what each landmark asks.
    opened: dict[str, float] = field(default_factory=dict)  # When each landmark became the next in order.
    late: list[str | None] = field(default_factory=list)  # The landmarks that have been overdue. None is the scene.


@dataclass
class Duty:
    number: int
    deadline: float | None
    # Only an enforced one is ever overdue. One that is closed cannot arise again until its `when` has been false.
    status: Literal["owed", "overdue", "closed"] = "owed"


@dataclass
class State:
    began: float | None = None
    ended: bool = False
    serial: int = 0
    players: dict[str, list[EntityId]] = field(default_factory=dict)
    dismissed: set[tuple[str, EntityId]] = field(default_factory=set)
    showings: dict[str, Showing] = field(default_factory=dict)
    over: list[str] = field(default_factory=list)  # The scenes that have ended, and wait for a transition.
    taken: dict[str, int] = field(default_factory=dict)  # How often each transition has been.
    reached: dict[str, float] = field(default_factory=dict)
    achievers: dict[str, list[EntityId]] = field(default_factory=dict)  # Of each objective.
    settled: dict[str, list[tuple[EntityId, ...]]] = field(default_factory=dict)  # For what each shared one has been.
    duties: dict[DutyKey, Duty] = field(default_factory=dict)
    memos: dict[tuple[str | None, str, tuple[Any, ...]], Memo] = field(default_factory=dict)  # By scene, text and ids.
    violations: deque[Happening] = field(default_factory=lambda: deque(maxlen=MOST_VIOLATIONS))

    def next_number(self) -> int:
        self.serial += 1
        return self.serial

    @property
    def playing(self) -> dict[str, Showing]:
        return {name: showing for name, showing in self.showings.items() if showing.began is not None}

    def as_data(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)} | {
            "showings": {name: vars(showing) for name, showing in self.showings.items()},
            "duties": {key: vars(duty) for key, duty in self.duties.items()},
            "violations": [[each.time, each.who, each.data] for each in self.violations],
        }

    @classmethod
    def from_data(cls, data: dict[str, Any], plot: Plot) -> "State":
        """The organisation may have been edited since. Only the loss of a scene that is under way matters."""
        for name in (name for name in (*data["showings"], *data["over"]) if name not in plot.scenes):
            cause = f"it is in the scene {name!r}, which the organisation no longer has"
            raise SaveError(f"{cause}; {suggest(name, plot.scenes)}")
        state = cls(**data)
        state.players = {role: data["players"].get(role, []) for role in plot.roles}
        state.showings = {name: Showing(**each) for name, each in data["showings"].items()}
        for name, showing in state.showings.items():
            showing.seats = {party: showing.seats.get(party, []) for party in plot.scenes[name].seats}
        state.duties = {key: Duty(**each) for key, each in data["duties"].items() if key[0] in plot.rules}
        violations = (Happening(time, "violation", who, what) for time, who, what in data["violations"])
        state.violations = deque(violations, maxlen=MOST_VIOLATIONS)
        return state
