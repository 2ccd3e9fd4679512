"""What must hold in whatever order, and from wherever, the game takes charge."""

from collections import Counter

from hypothesis import given
from hypothesis import strategies as st
from support import happenings
from world.arena import Arena
from world.stage import Item, Person

import pineal

IDS = ("ann", "bob", "hero")
ACTIONS = [("work",), ("chant",), ("punch",), ("wink",), ("lift", "rock"), ("goto", (3.5, 3.5)), ("trigger",)]
VERBS = ["request", "adopt"] * 3 + ["say", "cancel", "interrupt", "stun", "suspend", "resume", "replace", "report"]
DEEDS = st.tuples(st.sampled_from(VERBS), st.sampled_from(IDS), st.integers(0, 20))
PLACES = st.sampled_from(["loop"] * 4 + ["handler", "finally", "requested", "started", "ended", "added", "changed"])
TICKS = st.lists(st.sampled_from([0, 0.5, 1, 1, *IDS]), max_size=3)


class Melee:
    def __init__(self):
        world = self.world = Arena(".....\n" * 5)
        self.deeds, self.present, self.suspended, self.waiting = [], set(), set(), {}
        self.inside = Counter()  # The agents that are in a claim's block, or at its door.
        self.taking_turns, self.lifters = set(), set()  # A lift keeps its claim until its agent next has time.
        self.story = happenings(world, "added", "requested", "started", "ended")
        world.listen(lambda happening: self.reach(happening.kind))
        world.hook = lambda: self.reach("handler")
        world.add(Item("rock", (2.5, 0.5)))
        self.mind = mind = pineal.Mind(world.contract)
        mind.agree("dance")

        @mind.goal("do {action}", when=True, every=2)
        async def chore(me, action: int = 4):
            self.inside[me.id] += 1
            try:
                async with me.claim("rock"):
                    await me.do(*ACTIONS[action])
            finally:
                self.inside[me.id] -= 1
                self.reach("finally")

        @mind.goal("dance", drop="me.hp < 0")
        async def invite(me):
            await me.propose("dance", "bob" if me.id == "ann" else "ann", timeout=3)

        for id in IDS:
            self.add(id)

    def add(self, id):
        self.present.add(id)
        self.world.add(Person(id), None if id == "hero" else self.mind)

    def reach(self, place):
        for deed in self.waiting.pop(place, ()):
            self.do(*deed)

    def do(self, verb, id, n):
        world = self.world
        if id not in self.present:
            return
        match verb:
            case "request":
                self.deeds.append(world.request(id, *[*ACTIONS, ("dance", "hero"), ("dance", "ann")][n % 9]))
            case "adopt" if id != "hero":
                self.deeds.append(world.adopt(id, *(("chore", n % 7) if n < 16 else ("invite",))))
            case "say":
                self.deeds.append(world.say(id, "Hello"))
            case "cancel" if self.deeds:
                self.deeds[-1 - n % len(self.deeds)].cancel()
            case "interrupt" | "stun":
                world.interrupt(id, n % 3 if verb == "stun" else 0)
            case "suspend":
                self.suspended.add(id)
                world.suspend(id)
            case "resume":
                self.suspended.discard(id)
                world.resume(id)
                world.end_turns(id)
                self.taking_turns.discard(id)
            case "replace":
                self.present.remove(id)
                self.taking_turns.discard(id)
                self.suspended.discard(id)
                world.remove(id)
                assert id not in world.claims().values()
                self.add(id)
            case "report" if world.laters:
                later = world.laters[-1 - n % len(world.laters)]
                later.succeed() if n % 2 else later.fail()

    def lifting(self):
        latest = {(e.who, e.data["number"]): e.kind for e in self.story if e.data.get("action") == "lift"}
        return {who for (who, _), kind in latest.items() if kind == "started"}

    def tick(self, tick):
        before, told = set(+self.inside), len(self.story)
        self.lifters = self.lifting() | (self.lifters - {tick} if tick in IDS else self.lifters & self.taking_turns)
        if tick in IDS:
            self.taking_turns.add(tick)
            self.deeds += filter(None, [self.world.turn(tick)])
        else:
            self.world.step(tick)
        self.lifters |= {each.who for each in self.story[told:] if each.data.get("action") == "lift"}
        holders = set(self.world.claims().values()) - self.lifters
        assert tick in IDS or holders <= before  # The world hears of a block's end in the next step.
        assert self.suspended.isdisjoint(holders)


@given(st.lists(st.tuples(PLACES, DEEDS, TICKS), min_size=8, max_size=30), st.booleans())
def test_every_request_and_deed_ends_once_and_no_claim_outlives_its_block(moves, close):
    melee = Melee()
    world, seen = melee.world, {}
    for place, deed, ticks in moves:
        melee.waiting.setdefault(place, []).append(deed)
        melee.reach("loop")
        for tick in ticks:
            melee.tick(tick)
        for each in melee.deeds:
            assert not each.done or seen.setdefault(each, (each.state, each.code)) == (each.state, each.code)
    melee.waiting.clear()
    if close:
        world.close()
    else:
        world.end_turns()
        for id in IDS:
            world.resume(id)
            world.suspend(id)
        for deed in melee.deeds:
            deed.cancel()
        for _ in range(6):
            world.step(1)
            for later in world.laters:
                later.succeed()
    assert [deed for deed in melee.deeds if not deed.done] == []
    assert (world.claims(), +melee.inside) == ({}, {})
    assert all(later.done for later in world.laters)
    check_story(melee.story)


def check_story(story):
    asked, ended, chanting = Counter(), Counter(), set()
    for happening in (each for each in story if each.kind != "added"):
        key = happening.who, happening.data["number"], happening.data["action"]
        asked[key] += happening.kind == "requested"
        ended[key] += happening.kind == "ended"
        assert asked[key] >= ended[key]
        if happening.kind == "started" and key[2] == "chant":
            chanting.add(key)
        elif happening.kind == "ended" and key in chanting:
            chanting.remove(key)
            assert happening.data["code"] in ("ok", "removed", "closed")
    assert asked == ended
