"""The legal moves of each protocol, and one party's record of one conversation."""

from collections.abc import Iterable
from typing import Literal

from pineal.protocol.acl import Message

OPENER, RESPONDER = "opener", "responder"
START, OPEN, AGREED, CANCELLING, CLOSED = "start", "open", "agreed", "cancelling", "closed"
ANSWERED, DECIDED = "answered", "decided"  # A bid or a ballot is in; the award or the outcome is out.
OUT_OF_TURN = "out_of_turn"

Moves = dict[str, str]  # For each performative, the state that it leads to.
Move = tuple[str, str, str]  # The state in which it was made, the role, and the performative.
Verdict = Literal["legal", "late", "out of turn"]


def _end(*performatives: str) -> Moves:
    return dict.fromkeys(performatives, CLOSED)


_CANCEL = {"cancel": CANCELLING}  # It is legal at the start too, since the opening move may be lost or overtaken.
_RESULT = _end("inform", "failure")
_SERVICE = {
    OPEN: (_CANCEL, {"agree": AGREED, **_end("refuse"), **_RESULT}),  # A result can overtake its `agree`.
    AGREED: (_CANCEL, _RESULT),
    CANCELLING: ({}, _end("refuse") | _RESULT),
}

# For each protocol and state: the opener's moves, and the responder's. Besides these, either may end a conversation
# that is under way with `not-understood`.
TABLES: dict[str, dict[str, tuple[Moves, Moves]]] = {
    "tell": {START: ({"inform": OPEN}, {}), OPEN: ({}, _end("confirm"))},
    "ask": {START: ({"query-ref": OPEN, "query-if": OPEN, **_CANCEL}, {}), **_SERVICE},
    "request": {START: ({"request": OPEN, **_CANCEL}, {}), **_SERVICE},
    "propose": {
        START: ({"propose": OPEN, **_CANCEL}, {}),
        OPEN: (_CANCEL, {"accept-proposal": AGREED, **_end("reject-proposal", "failure")}),
        AGREED: (_CANCEL, _end("failure")),  # The action itself ends it, with no further word.
        CANCELLING: ({}, _end("reject-proposal", "failure")),
    },
    "subscribe": {
        START: ({"subscribe": OPEN, **_CANCEL}, {}),
        OPEN: (_CANCEL, {"agree": AGREED, "inform": AGREED, **_end("refuse", "failure")}),
        AGREED: (_CANCEL, {"inform": AGREED, **_end("failure")}),
        CANCELLING: ({}, _end("refuse", "failure")),
    },
    "bids": {
        START: ({"cfp": OPEN, **_CANCEL}, {}),
        OPEN: (_CANCEL, {"propose": ANSWERED, **_end("refuse")}),
        ANSWERED: ({"accept-proposal": DECIDED, **_end("reject-proposal"), **_CANCEL}, {}),
        DECIDED: (_CANCEL, {"agree": AGREED, **_RESULT}),
        AGREED: _SERVICE[AGREED],
        CANCELLING: _SERVICE[CANCELLING],
    },
    "vote": {
        # All who were invited are told the outcome, whether or not the question reached them.
        START: ({"query-ref": OPEN, "inform": DECIDED, **_CANCEL}, {}),
        OPEN: ({"inform": DECIDED, **_CANCEL}, {"inform": ANSWERED, "refuse": ANSWERED}),
        ANSWERED: ({"inform": DECIDED, **_CANCEL}, {}),
        DECIDED: ({}, _end("confirm")),
        CANCELLING: ({}, _end("failure")),
    },
}


def moves(protocol: str, state: str, role: str) -> Moves:
    listed = TABLES[protocol].get(state, ({}, {}))[role == RESPONDER]
    return listed if state in (START, CLOSED) else listed | _end("not-understood")


def role_of(message: Message) -> str:
    """Only the opener waits for answers, so only its moves carry a deadline."""
    return RESPONDER if message.reply_by is None else OPENER


def likely_role(protocol: str, performative: str) -> str:
    """For a move that belongs to no known conversation."""
    return RESPONDER if any(performative in pair[1] for pair in TABLES[protocol].values()) else OPENER


class Dialogue:
    """It tells a move that is late or repeated from one that is out of turn."""

    def __init__(self, protocol: str, state: str = START, history: Iterable[Move] = ()) -> None:
        self.protocol, self.state = protocol, state
        self.history = list(history)  # Each move once.

    def allows(self, role: str, performative: str) -> bool:
        return performative in moves(self.protocol, self.state, role)

    def move(self, role: str, performative: str) -> Verdict:
        """Only a legal move changes anything. A `not-understood` is never out of turn, so two cannot trade them."""
        if state := moves(self.protocol, self.state, role).get(performative):
            if (made := (self.state, role, performative)) not in self.history:
                self.history.append(made)
            self.state = state
            return "legal"
        return "late" if performative == "not-understood" or self._is_late(role, performative) else "out of turn"

    def _is_late(self, role: str, performative: str) -> bool:
        """It was legal once, and is a repeat, or crossed the other's move, or was overtaken by its speaker's next."""
        for state, mover, made in self.history:
            target = moves(self.protocol, state, role).get(performative)
            if target and (made == performative or mover != role or made in moves(self.protocol, target, role)):
                return True
        return False

    def objection(self, role: str, performative: str) -> dict[str, str]:
        """The content of the `not-understood` that answers a move out of turn."""
        legal = [each for each in moves(self.protocol, self.state, role) if each != "not-understood"]
        if self.state in (START, CLOSED):
            hint = "that conversation has not been opened, or is over"
        else:
            hint = f"expected {' or '.join(legal)}" if legal else "it is the other side's move"
        return {"code": OUT_OF_TURN, "reason": f"{performative} is out of turn; {hint}"}

    def break_off(self) -> None:
        """End it with no move, as a deadline does."""
        self.state = CLOSED
