"""A lock-step step of 200 agents over loopback, beside a bare WebSocket echo of the same bytes plus the inline step."""

import asyncio
import contextlib
import io
import itertools
import json
import math
import os
import random
import secrets
import subprocess
import sys
import tempfile
from statistics import median
from types import SimpleNamespace

import msgspec
import numpy as np
from aiohttp import web
from websockets.sync.client import connect

import pineal
from benchmarks import yard
from benchmarks.harness import Row, at_most, check, timed

AGENTS, SIDE, DT = 200, 80, 1 / 60  # Each has about six others in sight.
WARM_UP, BLOCK = 60, 10  # Steps. The sides take turns in blocks, so that each runs warm.


def cast():
    rng = random.Random(1)
    for number in range(AGENTS):
        x, y = rng.uniform(5, SIDE - 5), rng.uniform(5, SIDE - 5)
        stops = [[x + rng.uniform(-4, 4), y + rng.uniform(-4, 4)] for _ in range(3)]
        yield f"guard{number}", (x, y), {"stops": stops}


def circling(start, step):
    return start[0] + math.cos(step * DT), start[1] + math.sin(step * DT)


@contextlib.contextmanager
def started(*arguments, **env):
    """A process of ours, and the first line that it prints."""
    command = [sys.executable, *arguments]
    with subprocess.Popen(command, env=os.environ | env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            yield process.stdout.readline().decode().strip()
        finally:
            process.terminate()


def dial(url):
    return connect(url, proxy=None, max_size=None, compression=None, ping_interval=None)


class Link:
    """A peer that notes the sizes of its latest frames."""

    def __init__(self, socket, codec, **hello):
        self.socket, self.codec = socket, codec
        self.send({"type": "hello", "version": 1, "session": secrets.token_hex(8), **hello})
        check(self.receive()["type"] == "welcome", "the server's greeting")

    def send(self, frame):
        self.sent = self.codec.encode(frame)
        self.socket.send(self.sent)

    def receive(self):
        while (frame := self.codec.decode(data := self.socket.recv(decode=False)))["type"] == "ping":
            self.socket.send(self.codec.encode({"type": "pong"}))
        self.received = len(data)
        return frame


def echo(socket, out, back):
    """So many bytes go out, and so many come back, and nobody reads them."""
    message = back.to_bytes(4, "big") + bytes(max(out - 4, 0))
    return timed(lambda: (socket.send(message), socket.recv()))[0]


class Game:
    """In one process. With `mind`, it has that in place of its own."""

    def __init__(self, stack, *, moving, mind=None):
        self.world = stack.enter_context(pineal.World(yard.contract, seed=1, lockstep=True))
        self.guards, self.starts, self.steps, self.moving = {}, {}, 0, moving
        mind = mind(self.world) if mind else yard.idle if moving else yard.patrol
        for id, pos, params in cast():
            self.starts[id] = pos
            self.guards[id] = self.world.add(
                SimpleNamespace(id=id, pos=pos, rounds=0), mind, kind="Guard", params=params
            )

    def step(self):
        self.steps += 1
        for id, start in self.starts.items() if self.moving else ():
            self.guards[id].pos = circling(start, self.steps)
        self.world.step(DT)


class Engine:
    """The same game, as a peer."""

    def __init__(self, link, *, moving):
        self.link, self.moving, self.steps = link, moving, 0
        self.starts = {id: pos for id, pos, _ in cast()}
        self.guards = {id: SimpleNamespace(pos=pos, rounds=0) for id, pos in self.starts.items()}
        mind = "idle" if moving else "patrol"
        self.added = [
            {"id": id, "class": "Guard", "values": {"pos": pos, "rounds": 0}, "mind": mind, "params": params}
            for id, pos, params in cast()
        ]

    def step(self):
        self.steps += 1
        changed = []
        for id, start in self.starts.items() if self.moving else ():
            self.guards[id].pos = pos = circling(start, self.steps)
            changed.append({"id": id, "values": {"pos": pos}})
        added, self.added = self.added, []
        self.link.send({"type": "step", "seq": self.steps, "dt": DT, "added": added, "changed": changed})
        answer = self.link.receive()
        check(answer["type"] == "stepped" and not answer["problems"], "the server's answer")
        for change in answer["changed"]:
            vars(self.guards[change["id"]]).update(change["values"])


def rows(what, ours, inline, bare, sizes, steps):
    times = [], [], []
    for step in range(0, WARM_UP + steps, BLOCK):
        block = [(timed(ours)[0], sizes()) for _ in range(BLOCK)]
        parts = [each for each, _ in block], [timed(inline)[0] for _ in block], [echo(bare, *size) for _, size in block]
        for own, part in zip(times, parts, strict=True):
            own += part * (step >= WARM_UP)
    remote, local, echoed = map(median, times)
    yield at_most(3, what, remote, local + echoed, against="echo + inline")
    yield Row(f"  less inline; {sum(sizes()) / 1000:.0f} kB a step", remote - local, echoed, against="the echo")


def as_engine(what, bare, codec, steps, *, moving):
    serve = "-m", "pineal", "serve", yard.__file__, "--minds", yard.__file__, "--lockstep", "--port", "0", "--json"
    with contextlib.ExitStack() as stack:
        game = Game(stack, moving=moving)  # First, for this peer answers no ping while kernels are compiled.
        server = json.loads(stack.enter_context(started(*serve)))
        link = Link(stack.enter_context(dial(server["url"])), codec, role="engine", token=server["token"])
        engine = Engine(link, moving=moving)
        yield from rows(what, engine.step, game.step, bare, lambda: (len(link.sent), link.received), steps)
        for id, guard in game.guards.items():
            check((tuple(engine.guards[id].pos), engine.guards[id].rounds) == (guard.pos, guard.rounds), id)
        check(moving or any(guard.rounds for guard in game.guards.values()), "no guard has finished a round")


def as_host(what, bare, steps, *, threshold):
    with contextlib.ExitStack() as stack:
        shared = stack.enter_context(tempfile.NamedTemporaryFile())
        sizes = np.memmap(shared, np.int64, "w+", shape=2)

        def outside(world):
            with contextlib.redirect_stderr(io.StringIO()):
                server = pineal.accept(world, "patrol", port=0)
            arguments = "-m", __spec__.name, "host", server.url, str(threshold), shared.name
            stack.enter_context(started(*arguments, PINEAL_TOKEN=server.token))
            server.wait(120)
            return server.mind("patrol")

        remote, local = Game(stack, moving=False, mind=outside), Game(stack, moving=False)
        yield from rows(what, remote.step, local.step, bare, sizes.tolist, steps)
        for id, guard in local.guards.items():
            check((remote.guards[id].pos, remote.guards[id].rounds) == (guard.pos, guard.rounds), id)


def run(quick):
    steps = 2 * BLOCK if quick else 600
    with started("-m", __spec__.name, "echo") as url, dial(url) as bare:
        for name, codec in (("JSON", msgspec.json), ("MessagePack", msgspec.msgpack)):
            yield from as_engine(f"engine: the world walks them, {name}", bare, codec, steps, moving=False)
            yield from as_engine(f"engine: it moves them, {name}", bare, codec, steps, moving=True)
        yield from as_host("host: told of every move", bare, steps, threshold=0)
        yield from as_host("host: told of moves of a cell", bare, steps, threshold=1)


def host(url, threshold, path):
    """The patrol, as an outside mind. It keeps the sizes of its latest frames in a mapped file."""
    sizes = np.memmap(path, np.int64, "r+", shape=2)
    with dial(url) as socket:
        link = Link(socket, msgspec.json, role="minds", minds=["patrol"], token=os.environ["PINEAL_TOKEN"])
        print(flush=True)
        plans, numbers, doers = {}, itertools.count(), {}
        while (news := link.receive())["type"] == "news":
            due, requests = [doers.pop(ending["id"]) for ending in news["endings"] if ending["id"] in doers], []
            for joined in news["joined"]:
                legs = [each for stop in joined["params"]["stops"] for each in (("goto", [stop]), ("report", []))]
                plans[agent := joined["agent"]] = itertools.cycle(legs)
                due.append(agent)
                if threshold:
                    terms = {"target": "Guard", "properties": ["pos"], "threshold": threshold}
                    requests.append({"type": "subscribe", "id": next(numbers), "agent": agent, **terms})
            for agent in due:
                (action, args), id = next(plans[agent]), next(numbers)
                doers[id] = agent
                requests.append({"type": "do", "id": id, "agent": agent, "action": action, "args": args})
            link.send({"type": "reply", "seq": news["seq"], "requests": requests})
            sizes[:] = link.received, len(link.sent)


async def echo_server():
    async def attend(request):
        socket = web.WebSocketResponse(compress=False, max_msg_size=0)
        await socket.prepare(request)
        async for message in socket:
            await socket.send_bytes(bytes(int.from_bytes(message.data[:4], "big")))
        return socket

    await (runner := web.ServerRunner(web.Server(attend))).setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    print(f"ws://127.0.0.1:{runner.addresses[0][1]}/", flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(echo_server()) if sys.argv[1] == "echo" else host(sys.argv[2], float(sys.argv[3]), sys.argv[4])
