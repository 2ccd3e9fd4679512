"""Whatever moves between containers and audiences, an agent believes exactly what it is entitled to."""

from dataclasses import dataclass
from typing import Any

import pytest
from hypothesis import given
from hypothesis import strategies as st
from world.stage import Stage

import pineal

pytestmark = pytest.mark.slow

AGENTS, THINGS = ("ann", "bob", "cy"), ("bag", "box", "coin", "map")
SITES = [(0.5, 0.5), (50.5, 0.5)]  # Each out of sight of the other.
AGENT, THING, GUILD, SITE = (st.sampled_from(each) for each in (AGENTS, THINGS, ("red", "blue"), SITES))
CHANGE = st.one_of(
    st.tuples(st.just("holder"), THING, st.sampled_from([None, *AGENTS, *THINGS])),
    st.tuples(st.just("holder"), THING, THING),
    st.tuples(st.just("open"), THING, st.booleans()),
    st.tuples(st.just("guild"), THING, GUILD | st.none()),
    st.tuples(st.just("guild"), AGENT, GUILD),
    st.tuples(st.just("pos"), AGENT | THING, SITE),
    st.tuples(st.just("come or go"), THING, st.none()),
    st.tuples(st.just("forget"), AGENT, THING),
)


@dataclass
class Thing:
    id: str
    pos: Any = SITES[0]
    holder: Any = None
    open: bool = True
    guild: Any = None
    stamp: int = 0  # New in every step, so that any belief shows when it was come by.
    secret: int = 0


def entitled(agent, present):
    """The rules of docs/entities.md, worked out apart from the world."""
    things = [thing for thing in present.values() if thing.id in THINGS]
    found = {
        thing.id
        for thing in things
        if thing.guild == agent.guild or thing.holder == agent.id or (thing.holder is None and thing.pos == agent.pos)
    }
    for _ in things:
        found |= {thing.id for thing in things if thing.holder in found and present[thing.holder].open}
    return found


@pytest.mark.parametrize(
    "rule", ["me.guild == it.guild", lambda me, it: me.guild == it.guild], ids=["text", "callable"]
)
@given(st.lists(st.lists(CHANGE, min_size=1, max_size=4), min_size=12, max_size=20))
def test_nothing_hidden_is_believed_and_all_that_is_known_to_an_agent_is_believed_exactly(rule, steps):
    contract = pineal.Contract()
    contract.expose("member", private="guild", sight=5)
    contract.expose("thing", "stamp", private="secret", inside="holder", shows="me.open", known_to=rule)
    world = Stage(contract)
    things = [
        Thing("bag", guild="red"),
        Thing("box", holder="bag"),
        Thing("coin", holder="box"),
        Thing("map", guild="blue"),
    ]
    objects = {thing.id: world.add(thing, kind="thing") for thing in things}
    members = [Thing("ann", guild="red"), Thing("bob", SITES[1], guild="red"), Thing("cy", SITES[1], guild="blue")]
    actors = {member.id: world.actor(member, kind="member") for member in members}
    objects |= {id: actor.body for id, actor in actors.items()}
    present = dict(objects)
    # What each agent was last entitled to know of each thing.
    last = {id: {thing: (0, objects[thing].holder) for thing in entitled(objects[id], present)} for id in AGENTS}
    for stamp, changes in enumerate(steps, 1):
        for what, id, value in changes:
            if what == "forget":
                actors[id].beliefs.forget(value)
                last[id].pop(value, None)
            elif what != "come or go":
                setattr(objects[id], what, value)
            elif present.pop(id, None):
                world.remove(id)
            else:
                present[id] = world.add(objects[id], kind="thing")
        for thing in objects.values():
            thing.stamp = thing.secret = stamp
        world.step(0.1)
        for id, actor in actors.items():
            due = entitled(actor.body, present)
            last[id] |= {thing: (stamp, objects[thing].holder) for thing in due}
            beliefs = {thing: belief for thing in THINGS if (belief := actor.beliefs.get(thing))}
            assert {thing: (belief.stamp, belief.inside) for thing, belief in beliefs.items()} == last[id]
            assert actor.sees() - set(AGENTS) == due
            assert not any(hasattr(belief, "secret") for belief in beliefs.values())
