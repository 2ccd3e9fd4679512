"""The batches that pass between the server and a host of minds."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from pineal.protocol.wire.terms import Arguments, Ended, Id, Inbound, Outbound, Problem, Seconds, Values, Whole

Status = Literal["visible", "remembered", "missing", "elsewhere", "forgotten"]
Length = Annotated[float, Meta(ge=0, le=1e12)]
Words = Annotated[str, Meta(max_length=1000)]


class Joined(Outbound):
    agent: Id
    mind: str
    kind: str
    params: Any


class Belief(Outbound, gc=False):
    """`values` has only those that are new or have changed."""

    agent: Id
    id: Id
    kind: str | None
    status: Status
    values: Values


class Heard(Outbound):
    """A FIPA ACL message. `id` is what an `answer` names."""

    agent: Id
    id: int
    sender: Id
    performative: str
    content: Any
    protocol: str
    conversation: str
    channel: str
    language: str
    ontology: str | None
    reply_with: str | None
    in_reply_to: str | None
    overheard: bool
    wants_answer: bool


class News(Outbound, tag="news"):
    """What has happened to a host's agents since its last. The parts are to be taken in this order."""

    seq: int
    time: float
    lockstep: bool
    turn: Id | None = None
    left: list[Id] = []
    joined: list[Joined] = []
    beliefs: list[Belief] = []
    endings: list[Ended] = []
    messages: list[Heard] = []
    problems: list[Problem] = []


class _Request(Inbound):
    id: Id
    agent: Id


class Do(_Request, tag="do"):
    """A joint action is proposed to the mate. `goal` and `because` are what `why` says."""

    action: str
    args: Arguments = []
    body: Id | None = None
    priority: float = 0.0
    earliest: Seconds | None = None
    deadline: Seconds | None = None
    goal: Words | None = None
    because: Words | None = None


class Say(_Request, tag="say"):
    content: Any = None
    to: list[Id] | None = None
    performative: Words = "inform"
    channel: str = "voice"
    protocol: Words = "tell"
    conversation: Words = ""
    language: Words = "fipa-sl"
    ontology: Words | None = None
    reply_with: Words | None = None
    in_reply_to: Words | None = None
    timeout: Seconds | None = None


class Answer(_Request, tag="answer"):
    message: Whole
    content: Any = None
    refuse: Words | None = None


class Look(_Request, tag="look"):
    target: Id
    properties: list[str] = []


class Subscribe(_Request, tag="subscribe"):
    target: Id | None = None
    properties: list[str] = []
    threshold: Length = 0.0
    channel: str | None = None
    on: bool = True


class Route(_Request, tag="route"):
    place: Any
    reach: Length = 0.0


class Claim(_Request, tag="claim"):
    entity: Id


class Release(_Request, tag="release"):
    entity: Id


class Cancel(_Request, tag="cancel"):
    target: Id


Request = Do | Say | Answer | Look | Subscribe | Route | Claim | Release | Cancel


class Reply(Inbound, tag="reply"):
    """The answer to the news of the same `seq`."""

    seq: Whole
    requests: list[Request] = []
