"""What 20 guards are sent of a crowd of 200, when they get everything, what they could see, or what they ask for."""

import contextlib
import io
import itertools
import math
import random
import threading
from collections import Counter
from types import SimpleNamespace

import msgspec

import pineal
from benchmarks.harness import Row, check
from benchmarks.wire import Link, dial

GUARDS, SHOPPERS, SIDE, SIGHT, DT = 20, 200, 80, 8, 0.1
WAYS = {
    "everything": (math.inf, []),
    "what the senses allow": (SIGHT, []),
    "and only what they subscribe to": (
        SIGHT,
        [{"properties": ["facing", "breath"], "on": False}, {"properties": ["pos"], "threshold": 2}],
    ),
}


def declare(sight):
    contract = pineal.Contract()
    contract.expose("Guard", sight=sight)
    contract.expose("Shopper", "facing", "breath", "stealing")

    @contract.action(by="Guard", free=True)
    def challenge(me, thief: str):
        me.challenged.add(thief)

    return contract


def guard_minds(url, token, sight, terms, sent):
    """They are outside minds, so that their traffic is real bytes. A sleeping Python mind is sent less still."""
    with dial(url) as socket:
        link = Link(socket, msgspec.json, role="minds", minds=["guard"], token=token)
        numbers, beliefs, challenged = itertools.count(), {}, set()
        while (news := link.receive())["type"] == "news":
            requests = [
                {"type": "subscribe", "agent": joined["agent"], "target": "Shopper", **each}
                for joined in news["joined"]
                for each in terms
            ]
            for belief in news["beliefs"]:
                beliefs.setdefault((belief["agent"], belief["id"]), {}).update(belief["values"])
            for pair in ((each["agent"], each["id"]) for each in news["beliefs"] if each["status"] == "visible"):
                guard, thief = pair
                # One who is sent everything must work out for itself whom it could see.
                near = sight == SIGHT or math.dist(beliefs[guard, guard]["pos"], beliefs[pair]["pos"]) <= SIGHT
                if beliefs[pair].get("stealing") and near and pair not in challenged:
                    challenged.add(pair)
                    requests.append({"type": "do", "agent": guard, "action": "challenge", "args": [thief]})
            values = sum(len(each["values"]) for each in news["beliefs"])
            sent.update(percepts=len(news["beliefs"]), values=values, kB=link.received / 1000)
            requests = [each | {"id": next(numbers)} for each in requests]
            link.send({"type": "reply", "seq": news["seq"], "requests": requests})


def play(sight, terms, steps):
    """What was sent in a step, whom each guard challenged, and whom it should have."""
    rng, sent, seen = random.Random(1), Counter(), set()

    def body(id, **values):
        return SimpleNamespace(id=id, pos=(rng.uniform(0, SIDE), rng.uniform(0, SIDE)), **values)

    with pineal.World(declare(sight), lockstep=True, strict=True) as world:
        with contextlib.redirect_stderr(io.StringIO()):
            server = pineal.accept(world, "guard", port=0)
        minds = threading.Thread(target=guard_minds, args=(server.url, server.token, sight, terms, sent))
        minds.start()
        server.wait(120)
        guards = [
            world.add(body(f"guard{n}", challenged=set()), server.mind("guard"), kind="Guard") for n in range(GUARDS)
        ]
        crowd = [
            world.add(body(f"shopper{n}", facing=rng.uniform(0, 360), breath=0.0, stealing=False), kind="Shopper")
            for n in range(SHOPPERS)
        ]
        for _ in range(steps):
            for each in crowd:
                each.facing, each.breath = (each.facing + rng.uniform(-15, 15)) % 360, round(rng.random(), 2)
                angle = math.radians(each.facing)
                each.pos = tuple(
                    (x + 1.4 * DT * f(angle)) % SIDE for x, f in zip(each.pos, (math.cos, math.sin), strict=True)
                )
                each.stealing ^= rng.random() < (0.05 if each.stealing else 0.002)
            world.step(DT)
            thieves = [each for each in crowd if each.stealing]
            seen |= {(g.id, t.id) for g in guards for t in thieves if math.dist(g.pos, t.pos) <= SIGHT}
        world.step(0)
    minds.join()
    challenged = {(guard.id, thief) for guard in guards for thief in guard.challenged}
    check(seen and challenged == seen, "each guard challenges just the thieves that it could see")
    return {name: total / steps for name, total in sent.items()}


def run(quick):
    sent = {way: play(sight, terms, 30 if quick else 600) for way, (sight, terms) in WAYS.items()}
    for way, figures in sent.items():
        for unit, figure in figures.items():
            yield Row(f"{way}: {unit}", figure, sent["everything"][unit], "a step", "everything")
