"""What must hold in any world, whatever the minds do and whatever is lost, removed or pre-empted."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from space import oracles
from support import attempt, happenings, run, script
from world.stage import Door, Item, Person, Stage, cast

import pineal
from pineal.contract.contract import model_of
from pineal.protocol.faults import Faults
from pineal.protocol.requests import Act, Cancel
from pineal.world.simulation import Simulation
from pineal.world.tuning import Tuning

PEOPLE = ("ann", "bob", "cy")
SPOTS = st.tuples(*[st.integers(0, 4).map(lambda cell: cell + 0.5)] * 2)
DTS = st.sampled_from([0, 0.1, 0.3, 1])
DEEDS = st.tuples(
    st.sampled_from(["propose"] * 3 + ["request", "poke", "dig", "banish", "goto", "swap", "cancel", "follow"]),
    st.integers(1, 2),  # Which of the others.
    SPOTS,
    st.sampled_from([0, 0, 0.3, 2]),  # The pause after it.
    st.sampled_from([{}, {}, {"priority": 1}, {"earliest": 1}, {"deadline": 2}]),
)


@dataclass
class Brawl:
    """Agents that follow random scripts. Each request carries a token of its own as its last argument."""

    world: Stage = None
    handled: Counter = field(default_factory=Counter)
    handles: dict = field(default_factory=dict)
    proposed: dict = field(default_factory=dict)
    present: set = field(default_factory=set)
    alive: set = field(default_factory=set)  # At the end: (id, life).
    requests: dict = field(default_factory=dict)  # (id, life, number): its happenings.

    def contract(self, loss, delay):
        contract = cast(sight=9, voice=9, speed=3)
        contract.channel("voice", loss=loss, delay=delay)

        @contract.action(joint=True, reach=1.5, takes=0.4)
        def swap(me: Person, mate: Person, token: str):
            self.handled[token] += 1

        @contract.action(reach=1.5, takes=0.2)
        def poke(me: Person, other: Person, token: str):
            self.handled[token] += 1

        @contract.action
        def dig(me: Person, token: str):
            yield
            yield
            self.handled[token] += 1  # Last, since a mind may ask afresh for an action that it broke off.

        @contract.action
        def banish(me: Person, other: Person, token: str):
            self.handled[token] += 1
            self.remove(other.id)

        return contract

    def remove(self, id):
        if id in self.present:
            self.present.remove(id)
            self.world.remove(id)

    def add(self, id, spot, deeds, life):
        async def plan(me):
            handle = None
            while deeds:  # Taken off first, so that a plan that is re-entered goes on with the next.
                deed, offset, place, pause, options = deeds.pop()
                other, token = PEOPLE[(PEOPLE.index(id) + offset) % 3], f"{id}/{life}/{len(deeds)}"
                if deed == "propose":
                    self.proposed[token] = await attempt(me.propose("swap", other, token, timeout=2))
                elif deed == "request":
                    await attempt(me.request(other, "dig", token, timeout=2, within=2))
                elif deed == "cancel":
                    handle and handle.cancel()
                else:
                    if deed == "follow":
                        deed, options = "dig", {"after": (other, "poke"), "deadline": me.time + 2}
                    args = {"goto": (place,), "dig": (token,)}.get(deed, (other, token))
                    handle = self.handles[id, life, token] = me.start(deed, *args, **options)
                await me.sleep(pause)

        mind = script(self.world.contract, plan)
        mind.agree("swap")
        mind.agree("dig")
        self.present.add(id)
        self.world.add(Person(id, spot), mind)


@st.composite
def brawls(draw):
    """A brawl that has been run until all is quiet, and the happenings of each life of each agent."""
    brawl = Brawl()
    contract = brawl.contract(draw(st.sampled_from([0, 0.3, 0.6])), draw(st.sampled_from([0, 0.2])))
    level = draw(st.sampled_from([None, ".....\n" * 5]))
    world = brawl.world = Stage(contract, level, seed=draw(st.integers(0, 99)))
    world.select_actions(cap=draw(st.sampled_from([None, None, 1])))
    story = happenings(world, "added", "requested", "started", "ended")
    for spot in draw(st.lists(SPOTS, max_size=2, unique=True)):
        world.add(Door(f"door{spot}", spot))
    fatal = draw(st.sampled_from([None, None, "requested", "started", "ended"]))
    world.listen(lambda h: brawl.remove("cy") if h.kind == fatal and h.data["action"] == "swap" else None)
    lives = Counter()

    def add(id):
        if id not in brawl.present:
            lives[id] += 1
            brawl.add(id, draw(SPOTS), draw(st.lists(DEEDS, min_size=1, max_size=5)), lives[id])

    for id in PEOPLE:
        add(id)
    for dt, upset in draw(st.lists(st.tuples(DTS, st.sampled_from([None] * 9 + list(PEOPLE))), max_size=15)):
        world.step(dt)
        if upset:
            brawl.remove(upset)
            add(upset)
    run(world, 60, 0.25)
    brawl.alive = {(id, lives[id]) for id in brawl.present}
    born = Counter()
    for happening in story:
        if happening.kind == "added":
            born[happening.who] += 1
        else:
            key = (happening.who, born[happening.who], happening.data["number"])
            brawl.requests.setdefault(key, []).append(happening)
    return brawl


def succeeded(brawl, *actions):
    """Who succeeded, by token."""
    found = {}
    for *_, last in brawl.requests.values():
        if last.data["action"] in actions and last.data.get("state") == "succeeded":
            found.setdefault(last.data["args"][-1], []).append(last.who)
    return found


@pytest.mark.slow
@given(brawls())
def test_every_request_ends_once_no_action_runs_twice_and_a_joint_one_runs_for_both_or_neither(brawl):
    check_one_ending_each(brawl)
    check_nothing_ran_twice(brawl)
    check_joint_actions(brawl)


def check_one_ending_each(brawl):
    for story in brawl.requests.values():
        assert [h.kind for h in story] in (["requested", "ended"], ["requested", "started", "ended"])
    assert all(handle.done for (id, life, _), handle in brawl.handles.items() if (id, life) in brawl.alive)


def check_nothing_ran_twice(brawl):
    assert set(brawl.handled.values()) <= {1}
    assert succeeded(brawl, "poke", "banish", "dig").keys() <= brawl.handled.keys()


def check_joint_actions(brawl):
    swaps = succeeded(brawl, "swap")
    assert all(len(both) == len(set(both)) == 2 for both in swaps.values())
    asked = {story[0].data["args"][-1] for story in brawl.requests.values() if story[0].data["action"] == "swap"}
    assert swaps.keys() == asked & brawl.handled.keys()
    for token, result in brawl.proposed.items():
        assert (result is None) == (token in swaps)


class StutteringHost:
    def __init__(self):
        self.outbox, self.endings = [], Counter()

    def take(self, only):
        outbox, self.outbox = self.outbox, []
        return outbox

    def attention(self):
        return {}

    def deliver(self, batch):
        self.endings.update((id, e.number) for id, news in batch.deliveries.items() for e in news.endings)


@given(
    st.lists(st.tuples(st.sampled_from(PEOPLE), st.sampled_from(["work", "work", "cancel"]), DTS), max_size=20),
    st.data(),
)
def test_a_host_that_repeats_requests_gets_each_run_and_ended_once(moves, data):
    contract, handled, host, sent = cast(), Counter(), StutteringHost(), []

    @contract.action(takes="seconds")
    def work(me, seconds: float, number: int):
        handled[me.id, number] += 1

    simulation = Simulation(model_of(contract), None, 0, Faults(strict=True), host, Tuning())
    for id in PEOPLE:
        simulation.population.add(simulation.population.describe(Person(id)), watched=True)
    for number, (id, move, dt) in enumerate(moves, 1):
        sent.append(Act(id, number, "work", (dt, number)) if move == "work" else Cancel(id, number, number - 1))
        host.outbox += [sent[-1], *data.draw(st.lists(st.sampled_from(sent), max_size=3))]
        if data.draw(st.booleans()):
            simulation.step(data.draw(DTS))
    host.outbox += sent
    simulation.step(9)
    assert host.endings == {(request.agent, request.number): 1 for request in sent if isinstance(request, Act)}
    assert set(handled.values()) <= {1}


@pytest.mark.slow
@given(oracles.grids([False, False, False, True], most=6), st.data())
def test_nothing_is_believed_that_was_not_perceived_briefed_or_told(walls, data):
    """Every value is new when it is set, so a belief in one shows where it came from."""
    sight, voice = data.draw(st.integers(1, 4)), data.draw(st.integers(1, 4))
    contract = cast(sight=sight, voice=voice)
    contract.channel("voice", loss=data.draw(st.sampled_from([0, 0.5])))
    world = Stage(contract, pineal.Level(~walls))
    spots = oracles.points(walls).map(lambda point: (float(point[0]), float(point[1])))
    row, column = data.draw(st.sampled_from(list(np.ndindex(walls.shape))))
    door = world.add(Door("door", (column + 0.5, row + 0.5)))
    things = {id: world.add(Item(id, data.draw(spots), heat=id)) for id in ("pan", "pot")}
    actors, allowed, heard = {}, {id: set() for id in PEOPLE}, happenings(world, "heard")

    def facts(thing):
        names = {Item: ("pos", "heat", "colour"), Person: ("pos", "tool", "hp"), Door: ("pos", "open")}[type(thing)]
        return {(thing.id, name, getattr(thing, name)) for name in names}

    def believed(id):
        names = ("pos", "heat", "colour", "tool", "hp", "gold", "open", "locked")
        others = (actors[id].beliefs.get(other) for other in (*things, "door") if other != id)
        return {(b.id, name, getattr(b, name)) for b in others if b for name in names if hasattr(b, name)}

    def audit():
        opaque = walls.copy()
        opaque[row, column] |= not door.open
        for id in actors.keys() & present:
            for thing in (door, *(things[other] for other in present)):
                if oracles.sees(opaque, things[id].pos, sight, (1, 0), 360, thing.pos):
                    allowed[id] |= facts(thing)
            assert believed(id) <= allowed[id]

    present = set(things)
    for id in PEOPLE:
        knows = data.draw(st.lists(st.sampled_from(sorted(things)), max_size=1))
        allowed[id] = {fact for known in knows for fact in facts(things[known])}
        things[id] = Person(id, data.draw(spots), tool=id)
        actors[id] = world.actor(things[id], knows=knows)
        present.add(id)
        audit()
    moves = st.sampled_from(["move", "move", "change", "change", "tell", "tell", "door", "pry", "remove"])
    for serial, move in enumerate(data.draw(st.lists(moves, min_size=5, max_size=15))):
        thing, id = things[data.draw(st.sampled_from(sorted(things)))], data.draw(st.sampled_from(PEOPLE))
        actor = actors[id]
        if move == "move":
            thing.pos = data.draw(spots)
        elif move == "change":
            thing.heat = thing.tool = f"value {serial}"
        elif move == "door":
            door.open = not door.open
        elif move == "pry":
            actor.call(lambda me, thing=thing: me.subscribe(thing.id) or me.look(type(thing)))
        elif move == "remove" and thing.id in present - actors.keys():
            present.remove(thing.id)
            world.remove(thing)
        elif move == "tell" and thing.id != id and actor.beliefs.get(thing.id):
            said = facts(actor.body) | {fact for fact in believed(id) if fact[0] == thing.id}
            heard.clear()
            actor.tell(None, actor.beliefs.get(thing.id))
            for listener in (h.who for h in heard):
                assert np.hypot(*np.subtract(things[listener].pos, actor.body.pos)) <= voice
                allowed[listener] |= said
        world.step(0.5)
        audit()
