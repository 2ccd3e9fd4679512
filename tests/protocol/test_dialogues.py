import pytest

from pineal.protocol import acl
from pineal.protocol.dialogues import CLOSED, OPENER, RESPONDER, START, TABLES, Dialogue, moves


def play(protocol, script):
    """The verdicts on moves such as ">request <agree", where > is the opener's."""
    dialogue = Dialogue(protocol)
    verdicts = [dialogue.move(OPENER if move[0] == ">" else RESPONDER, move[1:]) for move in script.split()]
    return verdicts, dialogue.state


@pytest.mark.parametrize(
    ("protocol", "script", "last", "state"),
    [
        ("tell", ">inform <confirm", "legal", "closed"),
        ("tell", ">inform <confirm <confirm", "late", "closed"),
        ("ask", ">query-if <agree <inform", "legal", "closed"),
        ("request", ">request <agree <agree", "late", "agreed"),
        ("request", ">request <agree <refuse", "out of turn", "agreed"),
        ("request", ">request <inform <agree", "late", "closed"),
        ("request", ">request >cancel <agree", "late", "cancelling"),
        ("request", ">cancel >request", "late", "cancelling"),
        ("request", "<agree", "out of turn", "start"),
        ("request", ">request <not-understood >not-understood", "late", "closed"),
        ("propose", ">propose <agree", "out of turn", "open"),
        ("propose", ">propose >cancel <accept-proposal", "late", "cancelling"),
        ("subscribe", ">subscribe <inform <inform", "legal", "agreed"),
        ("bids", ">cfp >accept-proposal", "out of turn", "open"),
        ("bids", ">cfp <propose >accept-proposal <agree <inform", "legal", "closed"),
        ("bids", ">cfp <propose >reject-proposal >cfp", "late", "closed"),
        ("vote", ">query-ref >inform <inform", "late", "decided"),
        ("vote", ">inform >query-ref", "late", "decided"),
    ],
)
def test_a_move_is_legal_or_late_or_out_of_turn(protocol, script, last, state):
    verdicts, end = play(protocol, script)
    assert (verdicts[-1], end) == (last, state)
    assert set(verdicts[:-1]) <= {"legal"}


@pytest.mark.parametrize("protocol", TABLES)
def test_each_state_of_a_table_can_be_reached_and_can_be_left_for_the_end(protocol):
    def reach(state):
        found = [state]
        for each in found:
            onward = [to for pair in TABLES[protocol].get(each, ()) for to in pair.values()]
            found += [to for to in dict.fromkeys(onward) if to not in found]
        return set(found)

    assert reach(START) == {*TABLES[protocol], CLOSED}
    assert all(CLOSED in reach(state) for state in TABLES[protocol])
    assert acl.OPENERS[protocol] in moves(protocol, START, OPENER)
    assert {name for pair in TABLES[protocol].values() for side in pair for name in side} <= set(acl.PERFORMATIVES)
