import pytest

from pineal.protocol import acl


@pytest.mark.parametrize(
    ("protocol", "answers", "states"),
    [
        ("tell", ["confirm", "confirm"], ["closed", None]),
        ("ask", ["agree", "inform"], [None, "closed"]),
        ("request", ["agree", "agree", "refuse", "inform"], ["agreed", None, None, "closed"]),
        ("request", ["inform", "agree"], ["closed", None]),
        ("propose", ["agree", "accept-proposal", "failure"], [None, "closed", None]),
    ],
)
def test_only_legal_moves_advance_a_conversation(protocol, answers, states):
    state, found = acl.OPEN, []
    for answer in answers:
        found.append(acl.advance(protocol, state, answer))
        state = found[-1] or state
    assert found == states


def test_a_late_acceptance_does_not_undo_a_cancel():
    assert acl.advance("propose", acl.CANCELLING, "accept-proposal") is None
    assert acl.advance("request", acl.CANCELLING, "agree") is None


def test_only_what_leads_to_action_can_be_cancelled():
    assert [protocol for protocol in acl.OPENERS if acl.can_cancel(protocol)] == ["request", "propose"]
