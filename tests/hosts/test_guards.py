"""What a server lets in, over real sockets on loopback. A sound host plays on beside each peer that is not."""

import contextlib
import json
import os
import socket
import ssl
import urllib.error
import urllib.request
from urllib.parse import urlsplit

import depot
import psutil
import pytest
from hosts.yard import hurry
from peers import Host, Peer
from websockets.exceptions import ConnectionClosed, InvalidMessage, InvalidStatus
from websockets.sync.client import connect
from wiring import TOKEN, certified, listening, server_at

import pineal

TOKENS = {"good": TOKEN, "bad": "another-token"}


@contextlib.contextmanager
def depot_with(lockstep=False, **options):
    with pineal.World(depot.contract, lockstep=lockstep, strict=True) as world:
        server = pineal.accept(world, TOKENS, port=0, **options)
        world.add(depot.Porter("ann", (0.5, 0.5), pin=4711), server.mind("good"))
        world.add(depot.Porter("mal", (50.5, 0.5)), server.mind("bad"))
        world.add(depot.Crate("secret", (1.5, 0.5)))
        yield world, server


def until(world, test):
    """The peers are in other threads, so the number of steps is not known."""
    hurry(world, test, dt=0.01)


@pytest.fixture(scope="module")
def shared():
    with (
        depot_with(origins=["https://game.example"]) as (world, server),
        Host(server.url, ["good"]).following() as good,
    ):
        until(world, lambda: good.news)
        yield world, server, good


@pytest.fixture
def url(shared):
    """Afterwards, the sound host's agent must still act."""
    world, server, good = shared
    yield server.url
    lift = good.ask("ann", "do", action="lift", args=["secret"])
    until(world, lambda: lift in good.endings)
    assert good.endings[lift]["state"] == "succeeded"


def stranger(url, **hello):
    return Host(url, ["bad"], **{"token": TOKENS["bad"]} | hello)


def last_word(peer):
    """The error that it gets, after which the server must close."""
    while (frame := peer.greeting if peer.greeting["type"] == "error" else peer.receive())["type"] != "error":
        pass
    with pytest.raises(ConnectionClosed):
        peer.receive()
    return frame["code"], frame["reason"]


def test_it_listens_on_loopback_alone_and_not_in_the_games_process(shared):
    _, server, _ = shared
    assert listening(server_at(server.url).pid) == ["127.0.0.1"]
    assert listening(os.getpid()) == []
    assert urlsplit(server.url).port not in {each.laddr.port for each in psutil.Process().net_connections("tcp")}


@pytest.mark.slow
def test_a_token_is_made_up_and_printed_if_none_is_given(monkeypatch, capsys):
    monkeypatch.delenv("PINEAL_TOKEN", raising=False)
    with pineal.World(depot.contract) as world:
        first, second = (pineal.accept(world, "crew", port=0) for _ in range(2))
        assert (len(first.token) >= 24, first.token != second.token) == (True, True)
        assert f"{first.url} with the token {first.token}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("hello", "code", "words"),
    [
        ({"token": ""}, "token", "the token is wrong"),
        ({"token": TOKEN}, "token", "not the one for the mind 'bad'"),
        ({"version": 2}, "version", "version 1 of the protocol, and the peer version 2"),
        ({"session": "short"}, "malformed", "session"),
        ({"colour": "red"}, "malformed", "colour"),
        ({"resume": True}, "no_session", "restarted"),
        ({"type": "reply"}, "out_of_order", "must be a hello"),
    ],
)
def test_a_bad_hello_gets_a_clear_error(url, hello, code, words):
    with stranger(url, **hello) as peer:
        found, reason = last_word(peer)
    assert (found, words in reason) == (code, True)


def test_a_place_that_is_taken_or_not_on_offer_is_refused(url):
    for role, minds, code in [
        ("minds", ["good"], "taken"),
        ("minds", ["god"], "unknown_mind"),
        ("engine", [], "no_role"),
    ]:
        with Peer(url, role, minds=minds) as peer:
            assert last_word(peer)[0] == code


@pytest.mark.parametrize(
    ("origin", "allowed"),
    [
        ("http://localhost:8000", True),
        ("https://game.example", True),
        ("https://evil.example", False),
        ("http://localhost.evil.example", False),
        ("http://game.example", False),
        ("null", False),
    ],
)
def test_only_pages_from_loopback_or_a_listed_origin_may_connect(url, origin, allowed):
    refused = contextlib.nullcontext() if allowed else pytest.raises(InvalidStatus, match="403")
    with refused, stranger(url, options={"origin": origin}) as peer:
        assert peer.greeting["type"] == "welcome"
        peer.bye()


def test_a_browser_that_opens_the_address_is_told_what_it_is(url):
    with pytest.raises(urllib.error.HTTPError) as caught:
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url.replace("ws", "http"))
    with caught.value as response:
        assert (response.code, b"WebSocket" in response.read()) == (426, True)


def reply(seq=1, **more):
    return json.dumps({"type": "reply", "seq": seq, **more})


LOOK = {"type": "look", "id": 1, "agent": "mal", "target": "Crate"}
PART = json.dumps({"type": "part", "data": "AAAA" * 200_000, "last": False})


@pytest.mark.parametrize(
    ("messages", "code"),
    [
        (["{"], "malformed"),
        ([b"\xff\x00"], "malformed"),
        (["[" * 100_000], "malformed"),
        ([reply(requests=[LOOK | {"agent": None}])], "malformed"),
        ([reply(requests=[LOOK | {"type": "fly"}])], "malformed"),
        ([PART] * 8, "too_large"),
        ([reply(3)], "out_of_order"),
        (['{"type": "step", "seq": 1, "dt": 0}'], "out_of_order"),
        (['{"type": "pong"}'] * 500, "flooding"),
        ([reply()] * 500, "flooding"),
        ([reply(requests=[LOOK] * 1000)], "flooding"),
    ],
    ids=range(11),
)
def test_a_peer_that_breaks_the_protocol_is_told_so_and_closed(shared, url, messages, code):
    world, server, _ = shared
    with stranger(url) as peer:
        server.wait(60)
        world.step(0.01)
        assert peer.take()["seq"] == 1
        with contextlib.suppress(ConnectionClosed):
            for message in messages:
                peer.socket.send(message)
        until(world, lambda: "no host runs" in str(world.why("mal")))
        assert last_word(peer)[0] == code


def test_a_message_over_the_limit_closes_the_connection(url):
    with stranger(url, max_size=1024) as peer:
        peer.socket.send(" " * 1025)
        assert last_word(peer)[0] == "too_large"
    with connect(url, proxy=None) as line, pytest.raises(ConnectionClosed):
        line.send(" " * 2**21)
        line.recv(60)


def test_a_host_acts_speaks_and_hears_for_its_own_bodies_alone(shared, url):
    world, server, good = shared
    with stranger(url).following() as peer:
        server.wait(60)
        whisper = good.ask("ann", "say", content="a whisper")
        until(world, lambda: whisper in good.endings)
        asked = [
            peer.ask("ann", "do", action="lift", args=["secret"]),
            peer.ask("ann", "say", content="I give up"),
            peer.ask("nobody", "look", target="Crate"),
            peer.ask("mal", "do", action="lift", args=["secret"], body="ann"),
            peer.ask("mal", "do", action="lift", args=["secret"]),
            peer.ask("mal", "look", target="Porter", properties=["pin"]),
            peer.ask("mal", "say", content={"$entity": "secret"}),
        ]
        until(world, lambda: set(asked) <= peer.endings.keys())
        heard = json.dumps([[news["beliefs"], news["messages"], news["joined"]] for news in peer.news])
        peer.send({"type": "bye"})
    codes = [peer.endings[id]["code"] for id in asked]
    assert (codes[:3], codes[4], codes[6]) == (["not_yours"] * 3, "unknown_target", "unknown_target")
    assert (peer.endings[asked[3]]["state"], peer.endings[asked[5]]["value"] or None) == ("refused", None)
    assert [word for word in ("ann", "secret", "4711", "whisper") if word in heard] == []


@pytest.mark.slow
@pytest.mark.parametrize("lockstep", [False, True])
def test_a_peer_that_never_reads_is_dropped_and_the_game_goes_on(lockstep, caplog):
    with depot_with(lockstep, patience=3) as (world, server), Host(server.url, ["good"]).following() as good:
        with stranger(server.url, options={"max_queue": 1}):
            server.wait(60)
            until(world, lambda: "the host of bad has ended" in caplog.text)
        lift = good.ask("ann", "do", action="lift", args=["secret"])
        until(world, lambda: lift in good.endings)
    assert "host of good has ended" not in caplog.text
    assert good.endings[lift]["state"] == "succeeded"


def test_tls_carries_a_session_and_takes_no_plain_one(tmp_path):
    _, certificate, _, key = certified(tmp_path)
    with depot_with(certificate=certificate, key=key) as (_, server):
        assert server.url.startswith("wss://")
        with stranger(server.url, options={"ssl": ssl.create_default_context(cafile=tmp_path / "ca.pem")}) as peer:
            assert peer.greeting["type"] == "welcome"
        with pytest.raises((InvalidMessage, ConnectionError, ConnectionClosed)):
            stranger(server.url.replace("wss", "ws"))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"port": 70000}, "port is a whole number"),
        ({"token": ""}, "a token is text"),
        ({"origins": ["game.example"]}, "a scheme and a host"),
        ({"certificate": "none.pem"}, "none.pem"),
        ({"certificate": __file__}, "in PEM"),
        ({"key": "key.pem"}, "needs a certificate"),
        ({"patience": 0}, "patience"),
        ({"port": "busy"}, "cannot listen on port"),
    ],
)
def test_a_bad_setting_is_named(options, words):
    with pineal.World(depot.contract) as world, socket.create_server(("127.0.0.1", 0)) as busy:
        port = {"port": busy.getsockname()[1]} if options.get("port") == "busy" else {}
        with pytest.raises(ValueError, match=words):
            pineal.accept(world, "crew", **{"port": 0} | options | port)
