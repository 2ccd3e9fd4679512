"""Every Pineal opens a recording of format 1. If a test here fails, teach the reader the old form.

The fixture is `pineal run firefighters --seed 4 --seconds 16 --set loss=0.1 --record format_1.rec`.
Never make it again.
"""

import json
from collections import Counter
from pathlib import Path

import pytest
from inspector.visits import ask, served
from support import command

import pineal

FIXTURE = Path(__file__).parent / "fixtures" / "format_1.rec"


def test_it_answers_as_it_did():
    with pineal.Recording(FIXTURE) as recording:
        assert (recording.seconds, len(recording.agents)) == (16, 8)
        assert str(recording.why("bob", 9)) == (
            'At 9.0 s, bob is waiting for ann to agree to "get_open front door", in order to open the front '
            'door, and so to put out the fire in the lounge, which comes before "look past the front door".\n'
            '  It took up "put out the fire in the lounge" (priority 5) at 6.7 s, as sprayer, because chief '
            "asked.\n"
            "  It believed that lounge was at (22.5, 3.5) (told by chief, as of 6.3 s).\n"
            '  For "open the front door" it believed that front door was locked (seen at 7.5 s); bob\'s tool '
            "was 'extinguisher' (its own state); ann's tool was 'axe' (seen at 7.5 s); ann was at (9.34, "
            "6.33) (seen at 7.5 s).\n"
            '  An earlier try at "open the front door" failed at 7.5 s, since it needs not door.locked '
            "(door.locked is True).\n"
            '  For "open the front door" it chose the plan call_for_the_axe.\n'
            '  It put aside "look past the front door" (priority 1), which it has as sprayer, in the scene '
            '"rescue", toward "search the house".\n'
            '  It put aside "sweep the hall" (priority 0), which it has as sprayer, in the scene "rescue", '
            'toward "search the house".'
        )
        assert str(recording.why_not("bob", "rescue", 9)) == (
            'bob is not trying to "rescue vera": it needs visible(victim) (visible(victim) is False).'
        )
        assert recording.state(12)["cal"]["pos"] == pytest.approx((9.79, 7.5), abs=0.01)
        assert Counter(each["status"] for each in recording.beliefs("cal", 12)["others"]) == {
            "perceived": 11,
            "remembered": 5,
        }
        assert Counter(each.kind for each in recording.happenings()) == {
            "added": 30,
            "cast": 15,
            "scene": 6,
            "changed": 1617,
            "requested": 32,
            "started": 28,
            "said": 30,
            "heard": 97,
            "landmark": 11,
            "ended": 32,
            "event": 5,
        }


@pytest.mark.slow
def test_the_commands_and_the_inspector_read_all_of_it(tmp_path):
    before = FIXTURE.read_bytes()
    assert command("check", FIXTURE).stdout.startswith("No problems")
    for suffix in ("jsonl", "csv", "html"):
        assert json.loads(command("export", FIXTURE, tmp_path / f"out.{suffix}", "--json").stdout)["format"] == suffix
    with served("inspect", FIXTURE) as url:
        view = ask(url, "view", frame=90, chosen="sbob", panel="talk")["view"]
        assert view["scenes"] == ["rescue", "extinguish"] and view["believed"]["things"]
        assert "please put out lounge" in {message["text"] for message in view["talk"]}
        assert ask(url, "part", kind="level", name=view["level"])["width"] == 35
        assert "assess" in ask(url, "part", kind="plot", name=view["plot"])["scenes"]
        assert ask(url, "about")["result"]["outcome"] == "timeout"
    assert FIXTURE.read_bytes() == before
