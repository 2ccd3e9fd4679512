"""The limits that depend on time, with the clock moved by hand; and frames that make no sense."""

import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pineal.protocol.wire import notes
from pineal.protocol.wire.link import Outline
from pineal.protocol.wire.switchboard import Hang, Send, Switchboard

HELLO = {"type": "hello", "version": 1, "role": "minds", "token": "t", "session": "s" * 16, "minds": ["crew"]}


def board_with(hello=HELLO):
    outlines = dict.fromkeys(["engine", "minds"], Outline(classes=[], actions=[], channels=[]))
    board = Switchboard(notes.House("t", {"crew": "t"}, outlines, False, 30.0))
    board.connect("a", 0.0)
    if hello:
        board.receive("a", json.dumps(hello).encode(), 0.0)
        assert seen(board) == ["Opened", "welcome"]
    return board


def seen(board):
    """Each effect in a word: a frame's type, an error's code, or the effect's own name."""
    words = []
    for effect in board.effects():
        frame = json.loads(effect.messages[0]) if isinstance(effect, Send) else {"type": type(effect).__name__}
        words.append(frame.get("code", frame["type"]))
    return words


def after(board, seconds):
    board.tick(seconds)
    return seen(board)


def redial(board, now, **changes):
    board.connect("b", now)
    board.receive("b", json.dumps(HELLO | changes).encode(), now)
    return seen(board)


def test_a_connection_that_never_says_hello_is_closed():
    board = board_with(None)
    assert (after(board, 9.9), after(board, 10.1)) == ([], ["too_slow", "Hang"])


def test_a_crowd_of_silent_strangers_cannot_keep_a_peer_out():
    board = board_with(None)
    for number in range(500):
        board.connect(number, 0.0)
    assert len([effect for effect in board.effects() if isinstance(effect, Hang)]) == 501 - 64
    assert redial(board, 0.0)[-1] == "welcome"


def test_a_silent_line_is_pinged_then_closed_and_its_session_waits_for_the_patience():
    board = board_with()
    assert [after(board, at) for at in (4.9, 5, 10, 15.1, 45)] == [[], ["ping"], ["ping"], ["Hang"], []]
    assert after(board, 45.2) == ["Closed"]
    assert redial(board, 46, resume=True) == ["no_session", "Hang"]


def test_pongs_keep_a_line_open_for_ever():
    board = board_with()
    for at in range(5, 5000, 5):
        assert after(board, at) == ["ping"]
        board.receive("a", b'{"type": "pong"}', at)


def test_a_host_that_answers_pings_but_not_news_is_too_slow():
    board = board_with()
    board.send(notes.Batch(1, msgspec.msgpack.encode({"type": "news", "seq": 1})), 0.0)
    for at in range(5, 31, 5):
        board.tick(at)
        board.receive("a", b'{"type": "pong"}', at)
    assert "too_slow" not in seen(board)
    assert after(board, 30.1) == ["too_slow", "Hang", "Closed"]


@pytest.mark.parametrize(
    ("cut", "changes", "outcome"),
    [
        (False, {"resume": True}, ["Hang", "welcome"]),
        (True, {"resume": True}, ["welcome"]),
        (False, {"session": "n" * 16}, ["taken", "Hang"]),
        (True, {"session": "n" * 16}, ["Closed", "Opened", "welcome"]),
        (True, {"session": "n" * 16, "resume": True}, ["no_session", "Hang"]),
        (True, {"role": "engine"}, ["taken", "Hang"]),
        (True, {"token": "u"}, ["token", "Hang"]),
    ],
)
def test_who_may_take_a_sessions_place(cut, changes, outcome):
    board = board_with()
    if cut:
        board.disconnect("a", 1.0)
    assert redial(board, 2.0, **changes) == outcome


def test_a_peer_that_missed_the_goodbye_gets_it_when_it_comes_back():
    board = board_with()
    board.disconnect("a", 1.0)
    board.end(notes.End(1), 1.0)
    assert redial(board, 2.0, resume=True) == ["bye", "Hang"]


def test_a_step_before_the_last_is_answered_is_flooding():
    board = board_with(HELLO | {"role": "engine"})
    for seq in (1, 1, 2):
        board.receive("a", json.dumps({"type": "step", "seq": seq, "dt": 0}).encode(), 0.0)
    assert seen(board) == ["Batch", "flooding", "Hang", "Closed"]


words = st.sampled_from([*HELLO, "seq", "dt", "data", "last", "requests", "step", "reply", "part", "hello", "é" * 900])
values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**64 - 1) | st.floats() | words | st.binary(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=4),
    max_leaves=6,
)
starts = st.sampled_from([HELLO, {"type": "reply", "seq": 1}, {"type": "part", "data": b"{", "last": True}])


@given(st.booleans(), starts, st.dictionaries(words, values, max_size=2), st.booleans(), st.binary(max_size=2))
def test_any_frame_is_taken_or_gets_an_error(greeted, start, changes, pack, tail):
    codec, board = msgspec.msgpack if pack else msgspec.json, board_with(None)
    if greeted:
        board.receive("a", codec.encode(HELLO), 0.0)
        board.send(notes.Batch(1, msgspec.msgpack.encode({"type": "news", "seq": 1})), 0.0)
        board.effects()
    board.receive("a", codec.encode(start | changes) + tail, 0.0)
    effects = board.effects()
    if any(isinstance(effect, Hang) for effect in effects):
        (message,) = effects[0].messages
        assert codec.decode(message).keys() == {"type", "code", "reason"}
    else:
        assert not tail.strip()
