"""The batches that pass between the server and an engine."""

from typing import Annotated, Any

from msgspec import Meta

from pineal.protocol.wire.terms import Arguments, Ended, Id, Inbound, Outbound, Problem, Seconds, Values, Whole


class Level(Inbound):
    """No rows is an open plane."""

    rows: list[str]
    scale: Annotated[float, Meta(gt=0)] = 1.0
    legend: dict[str, str | float] = {}


class Added(Inbound):
    id: Id
    kind: str
    values: Values = {}
    mind: str | None = None
    knows: list[Id] = []
    params: Any = None


class Changed(Inbound):
    id: Id
    values: Values


class Event(Inbound):
    kind: str
    values: Values = {}


class Sight(Inbound):
    """The entities to which one has a clear line, until it is said again."""

    id: Id
    clear: list[Id] | None


class Report(Inbound):
    """How an action has ended in the engine."""

    id: Whole
    ok: bool
    value: Any = None
    code: str = "failed"
    reason: str = "it failed"


class _Order(Inbound):
    id: Id


class _AgentOrder(_Order):
    agent: Id


class RequestOrder(_AgentOrder, tag="request"):
    action: str
    args: Arguments = []


class SayOrder(_AgentOrder, tag="say"):
    content: Any
    to: list[Id] | None = None
    channel: str = "voice"


class AdoptOrder(_AgentOrder, tag="adopt"):
    goal: str
    args: list[Any] = []
    priority: float | None = None


class InterruptOrder(_AgentOrder, tag="interrupt"):
    seconds: Seconds = 0.0


class SuspendOrder(_AgentOrder, tag="suspend"):
    pass


class ResumeOrder(_AgentOrder, tag="resume"):
    pass


class ViewOrder(_AgentOrder, tag="view"):
    pass


class WhyOrder(_AgentOrder, tag="why"):
    goal: str | None = None


class CancelOrder(_Order, tag="cancel"):
    target: Id


class SaveOrder(_Order, tag="save"):
    pass


class LoadOrder(_Order, tag="load"):
    data: str


Order = (
    RequestOrder
    | SayOrder
    | AdoptOrder
    | InterruptOrder
    | SuspendOrder
    | ResumeOrder
    | ViewOrder
    | WhyOrder
    | CancelOrder
    | SaveOrder
    | LoadOrder
)


class Step(Inbound, tag="step"):
    """What has happened in the engine since its last. The parts are taken in this order."""

    seq: Whole
    dt: Seconds
    turn: Id | None = None
    level: Level | None = None
    removed: list[Id] = []
    added: list[Added] = []
    changed: list[Changed] = []
    sight: list[Sight] = []
    endings: list[Report] = []
    events: list[Event] = []
    orders: list[Order] = []


class Moved(Outbound):
    """Values that the world has set, as by walking a body."""

    id: Id
    values: Values


class Started(Outbound):
    """An action for the engine to carry out, and to report on."""

    id: int
    agent: Id
    action: str
    args: Values


class Said(Outbound):
    agent: Id
    to: list[Id] | None
    performative: str
    channel: str
    content: Any
    text: str


class Stepped(Outbound, tag="stepped"):
    """The answer to the step of the same `seq`. The parts are to be taken in this order."""

    seq: int
    time: float
    changed: list[Moved] = []
    cancelled: list[int] = []
    actions: list[Started] = []
    said: list[Said] = []
    results: list[Ended] = []
    problems: list[Problem] = []
