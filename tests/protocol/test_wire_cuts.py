"""The protocol with no sockets: the real switchboard and world, and a line that loses whatever was on its way."""

import contextlib
import itertools
import json
import random
from collections import Counter, deque
from types import SimpleNamespace

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from peers import CAST, LEVEL

import pineal
from pineal.contract.contract import model_of
from pineal.engines.remote.stage import Stage
from pineal.games.swap import minds
from pineal.hosts.remote.relay import Switch
from pineal.protocol.wire import engine, notes
from pineal.protocol.wire.outline import outline_of
from pineal.protocol.wire.switchboard import Hang, Send, Switchboard

SEEDS, RATES = st.integers(0, 2**32), st.sampled_from([0.02, 0.05, 0.1])


class Network:
    """One peer, which keeps the two rules of docs/protocol.md and no others."""

    def __init__(self, model, hello, seed, rate, pack):
        outlines = dict.fromkeys(["engine", "minds"], outline_of(model, hidden=True))
        self.board = Switchboard(notes.House("t", {"porters": "t"}, outlines, True, 30.0))
        self.hello = {"type": "hello", "version": 1, "token": "t", "session": "s" * 16, "max_size": 1024} | hello
        self.random, self.rate, self.codec = random.Random(seed), rate, msgspec.msgpack if pack else msgspec.json
        self.lines, self.stale, self.cuts = itertools.count(), [], 0
        self.latest, self.taken, self.for_peer, self.for_game = None, 0, deque(), deque()
        self.dial()

    def dial(self):
        self.line, self.up, self.down, self.joined, self.welcomed = next(self.lines), deque(), deque(), b"", False
        self.board.connect(self.line, 0.0)
        self.up.append(self.codec.encode(self.hello))

    def send(self, frame):
        self.latest = frame
        if self.welcomed:  # In parts of any size, so that a cut may fall inside a frame.
            data, size = self.codec.encode(frame), self.random.choice([250, 700])
            slices = [data[at : at + size] for at in range(0, len(data), size)]
            parts = [{"type": "part", "data": each, "last": n == len(slices)} for n, each in enumerate(slices, 1)]
            self.up += map(self.codec.encode, parts) if len(parts) > 1 else [data]

    def move(self):
        """One thing happens. A line that the peer has given up may go on delivering to the server."""
        assert self.cuts < 10_000, "the session has stalled"
        if self.random.random() < self.rate:
            self.cuts += 1
            arriving = list(self.up)[: self.random.randint(0, len(self.up))] if self.welcomed else []
            self.stale.append((self.line, deque(arriving)))
            self.dial()
        elif self.stale and self.random.random() < 0.3:
            line, arriving = self.stale[0]
            if arriving:
                self.board.receive(line, arriving.popleft(), 0.0)
            else:
                self.board.disconnect(self.stale.pop(0)[0], 0.0)
        elif self.up and self.random.random() < 0.7:
            self.board.receive(self.line, self.up.popleft(), 0.0)
        elif self.down:
            self.read(self.codec.decode(self.down.popleft()))
        for effect in self.board.effects():
            if isinstance(effect, Send):
                self.down += effect.messages * (effect.line == self.line)
            elif isinstance(effect, Hang):
                assert effect.line != self.line, list(self.down)
            else:
                self.for_game.append(effect)

    def read(self, frame):
        if frame["type"] == "part":
            self.joined += msgspec.convert(frame["data"], bytes)
            if frame["last"]:
                whole, self.joined = self.joined, b""
                self.read(self.codec.decode(whole))
        elif frame["type"] == "welcome":
            self.welcomed = self.hello["resume"] = True
            if self.latest:
                self.send(self.latest)
        elif frame["seq"] > self.taken:
            assert frame["seq"] == self.taken + 1
            self.taken += 1
            self.for_peer.append(frame)

    def answer(self, frame):
        self.board.send(notes.Batch(1, msgspec.msgpack.encode(frame)), 0.0)


def swap_over(network):
    """All that the engine was told. Each action takes it a few steps."""
    told, running, stage = [], [], None
    values = {each["id"]: dict(each["values"]) for each in CAST}
    network.send({"type": "step", "seq": 1, "dt": 0.25, "level": LEVEL, "added": CAST})
    with contextlib.ExitStack() as stack:
        while len(told) < 60:
            network.move()
            if network.for_game and network.random.random() < 0.5:
                if isinstance(note := network.for_game.popleft(), notes.Opened):
                    assert stage is None
                    stage = Stage(minds.contract, {"crew": minds.crew}, note, lambda c: pineal.World(c, strict=True))
                    stack.enter_context(stage.world)
                else:
                    network.answer(stage.step(msgspec.msgpack.decode(note.data, type=engine.Step)))
            if network.for_peer:
                told.append(answer := network.for_peer.popleft())
                running += answer["actions"]
                ending, running = (running, []) if len(told) % 3 == 0 else ([], running)
                for action in ending:
                    (target,), me = map(values.get, action["args"].values()), values[action["agent"]]
                    if action["action"] == "swap":
                        me["tool"], target["tool"] = target["tool"], me["tool"]
                    else:
                        target |= {"open": True} if action["action"] == "chop" else {"burning": False}
                changed = [
                    {"id": id, "values": {k: own[k] for k in own.keys() - {"pos"}}} for id, own in values.items()
                ]
                endings = [{"id": action["id"], "ok": True} for action in ending]
                network.send({"type": "step", "seq": len(told) + 1, "dt": 0.25, "changed": changed, "endings": endings})
    return told


@pytest.mark.slow
@given(SEEDS, RATES, st.booleans())
def test_cutting_an_engines_link_repeats_no_action_and_loses_no_ending(seed, rate, pack):
    def network(rate):
        hello = {"role": "engine", "actions": ["chop", "spray", "swap"], "speech": True}
        return Network(model_of(minds.contract), hello, seed, rate, pack)

    told = swap_over(cut := network(rate))
    assert cut.cuts > 0
    assert [action["action"] for answer in told for action in answer["actions"]] == ["swap", "chop", "spray"]
    assert json.dumps(told) == json.dumps(swap_over(network(0)))


class Wires:
    """Takes the place of the line to the gateway's process. Waiting on it moves the network."""

    def __init__(self, network, peer):
        self.network, self.peer, self.desks = network, peer, {}

    def send(self, session, frame):
        self.network.answer(frame)

    def poll(self):
        for _ in range(self.network.random.randint(0, 4)):
            self.network.move()
            while self.network.for_peer:
                self.network.send(self.peer(self.network.for_peer.popleft()))
            while self.network.for_game:
                note = self.network.for_game.popleft()
                getattr(self.desks["minds"], type(note).__name__.lower())(note)

    def wait(self, until):
        while not until():
            self.poll()


@given(SEEDS, RATES, st.booleans(), st.booleans())
def test_cutting_a_hosts_link_runs_each_request_once_and_ends_it_once(seed, rate, pack, lockstep):
    contract, done, ended, numbers = pineal.Contract(), Counter(), Counter(), iter(range(80))
    contract.expose("Porter")

    @contract.action(by="Porter", free=True)
    def count(me, number: int):
        done[number] += 1

    def peer(news):
        ended.update((ending["id"], ending["state"]) for ending in news["endings"])
        some = itertools.islice(numbers, 2)
        requests = [{"type": "do", "id": n, "agent": "ann", "action": "count", "args": [n]} for n in some]
        return {"type": "reply", "seq": news["seq"], "requests": requests}

    with pineal.World(contract, lockstep=lockstep, strict=True) as world:
        network = Network(model_of(contract), {"role": "minds", "minds": ["porters"]}, seed, rate, pack)
        mind = Switch(Wires(network, peer), lockstep=lockstep).mind(contract, "porters")
        world.add(SimpleNamespace(id="ann", pos=(0, 0)), mind, kind="Porter")
        while network.taken < 45:
            world.step(0.1)
    assert network.cuts > 0
    assert done == Counter(range(80))
    assert ended == Counter((number, "succeeded") for number in range(80))
