"""Every Pineal opens format 1. If a test here fails, teach `load` to convert the old form; do not change the test."""

from pathlib import Path

import msgspec
import pytest
from record.fixtures.bazaar import Bazaar, Ware

from pineal.protocol import acl, deliveries, explanation, requests
from pineal.protocol.codec import label

FIXTURE = Path(__file__).parent / "fixtures" / "format_1.pineal"

# A save names these, and their fields. The fixture holds only some of them.
MESSAGES = {
    "Report": "id kind values times",
    "Message": "performative sender receivers content channel protocol conversation reply_by repeat overheard",
    "Percept": "id kind status values source via live time shared",
    "Ending": "number state code reason value about",
    "Heard": "message sender",
    "Route": "points length blockers",
    "Adopt": "number goal args priority",
    "Withdraw": "number",
    "Interrupt": "",
    "Suspend": "on",
    "Delivery": "percepts endings commands heard",
    "Evidence": "entity name value source via time",
    "Reason": "goal priority since asked_by condition evidence plan notes failure retry_at failed_at",
    "Explanation": "agent time goal action args chain put_aside background waiting failure verdict body",
    "Joint": "lead until",
    "After": "agent action conversation",
    "Act": "agent number action args priority earliest deadline after conversation joint body",
    "Cancel": "agent number target",
    "Say": "agent number message",
    "Subscribe": "agent number on kind entity channel props threshold",
    "Look": "agent number kind entity props",
    "FindRoute": "agent number target reach avoid",
    "Claim": "agent number entity",
    "Release": "agent number target",
    "Conclude": "agent number ending",
    "Believe": "agent number entity kind values",
    "Forget": "agent number entity",
}


def test_the_fixture_runs_on_to_the_right_end(caplog):
    claims = {}
    result = Bazaar.load(FIXTURE).run(strict=True, watch=lambda w: claims.setdefault(round(w.time, 1), w.claims()))
    assert result.measures == {
        "done": 1,
        "ann": (9, "FISH", 0, [{"paid": 1}, {"paid": 3}, (Ware.SALT, {"job"}), "hills"]),
        "bob": (7, "FISH", 1, None),
        "cat": (10, "SALT", 5, None),
        "dan": (10, "FISH", 6, [2, 566, 2.1]),
        "eve": (10, "FISH", 2, [Ware.SALT, "cat", 1, 2.0]),
        "you": (10, "FISH", 4, None),
    }
    assert (claims[1.1], claims[6.0], caplog.messages) == ({"job": "ann"}, {}, [])


@pytest.mark.parametrize("name", MESSAGES)
def test_each_message_of_the_format_can_still_be_made(name):
    cls = next(getattr(module, name) for module in (acl, deliveries, explanation, requests) if hasattr(module, name))
    fields = msgspec.structs.fields(cls)
    assert {f.name for f in fields if f.required} <= set(MESSAGES[name].split()) <= {f.name for f in fields}


def test_the_labels_in_a_save_are_spelt_as_before():
    value = [None, True, -1, 0.5, "é", b"x", (Ware.FISH,), {"b": 1, "a": {2, 1}}, Bazaar]
    assert label(value) == "(None, True, -1, 0.5, '\\xe9', b'x', (Ware.FISH), {'a': {1, 2}, 'b': 1}, Bazaar)"
