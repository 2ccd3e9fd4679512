"""Joint actions over many seeds and step lengths, with and without loss and delay."""

import functools
import random

import pytest
from mind.cast import Stage, forever
from support import example, happenings, run

import pineal

SEEDS = range(20)
lengths = pytest.mark.parametrize("dt", [1 / 60, 0.1, 0.5], ids=["60Hz", "10Hz", "2Hz"])
delays = pytest.mark.parametrize("delay", [0, 0.2])


@functools.cache
def first_game():
    return example("01_first_game")


def swaps_and_fire(seed, dt, delay):
    game = first_game()
    contract = game.contract.copy()
    contract.channel("voice", loss=0.3, delay=delay)
    with pineal.World(contract, pineal.Level.from_text(game.HOUSE), seed=seed, strict=True) as world:
        ended = happenings(world, "ended")
        world.add(game.Door("door", (6.5, 2.5)))
        fire = world.add(game.Fire("fire", (9.5, 1.5)))
        world.add(game.Firefighter("ann", (1.5, 0.5), "opener", "hose"), mind=game.crew)
        world.add(game.Firefighter("bob", (1.5, 4.5), "sprayer", "axe"), mind=game.crew, knows=[fire])
        run(world, 60, dt, until=lambda: not fire.burning)
    swaps = [
        each for each in ended if (each.who, each.data["action"], each.data["state"]) == ("ann", "swap", "succeeded")
    ]
    return len(swaps), fire.burning


@pytest.mark.slow
@lengths
@delays
def test_the_first_game_survives_loss_with_exactly_one_swap(dt, delay):
    assert [swaps_and_fire(seed, dt, delay) for seed in SEEDS] == [(1, False)] * len(SEEDS)


async def leave(me):
    pass


async def nap(me):
    await me.sleep(2)


async def stroll(me):
    await me.do("goto", (me.body.pos[0], 4.5))


def gifts(offers, seed, dt, *, delay, loss, then=leave, priority=0, starts=None, retry=False):
    """The gifts made when each giver in `offers` proposes to its mate: just once, unless `retry`."""
    with Stage(seed=seed) as stage:
        stage.contract.channel("voice", loss=loss, delay=delay)
        mind = stage.mind()
        mind.agree("give")

        @mind.goal(when="me.alarm", every=None, priority=priority)
        async def offer(me):
            try:
                await me.propose("give", offers[me.id], timeout=20)
            except (pineal.ActionFailed, TimeoutError) as error:
                if retry:
                    raise
                stage.log.append(error)
            await then(me)

        ids = sorted({*offers, *offers.values()})
        people = {id: stage.person(id, mind, (0.5 + x, 0.5)) for x, id in enumerate(ids)}
        for step in range(6):
            for id in offers:
                people[id].alarm |= step >= (starts or {}).get(id, 0)
            stage.world.step(dt)
        run(stage.world, 40, dt, until=lambda: len(stage.deeds) + len(stage.log) >= len(offers))
        run(stage.world, 15, 0.5)
        return sorted((who, mate) for who, _, mate in stage.deeds)


def each_once(offers, dt, **options):
    """What the plans do afterwards varies with the seed, and the first four lose no messages."""
    for seed in SEEDS:
        found = gifts(offers, seed, dt, loss=0.3 * (seed >= 4), then=AFTERWARDS[seed % 4], **options)
        assert found == sorted(offers.items()), seed


AFTERWARDS = (leave, nap, stroll, forever)
CROSSING = {"ann": "bob", "bob": "ann"}


@lengths
@delays
def test_a_single_proposal_gets_through_loss(dt, delay):
    each_once({"ann": "bob"}, dt, delay=delay)


@lengths
@delays
@pytest.mark.parametrize("priority", [0, 5])
def test_crossing_proposals_each_run_once_whatever_follows(dt, delay, priority):
    each_once(CROSSING, dt, delay=delay, priority=priority)


@lengths
@delays
@pytest.mark.parametrize("priority", [0, 5])
def test_proposals_that_start_a_few_steps_apart_each_run_once(dt, delay, priority):
    """A higher goal that comes late pre-empts the gift under way, so there the giver's goal must try again."""
    for seed in SEEDS:
        rng = random.Random(seed)
        starts = {rng.choice(["ann", "bob"]): rng.randint(1, 5)}
        then = rng.choice(AFTERWARDS[:3] if priority else AFTERWARDS)
        terms = {"then": then, "priority": priority, "starts": starts, "retry": priority > 0}
        assert gifts(CROSSING, seed, dt, delay=delay, loss=seed % 2 * 0.3, **terms) == sorted(CROSSING.items()), seed


@lengths
@delays
def test_a_cycle_of_three_each_run_once(dt, delay):
    order = "abc" if delay else "cba"
    each_once(dict(zip(order, order[1:] + order[0], strict=True)), dt, delay=delay)


@delays
def test_a_cycle_of_three_on_higher_goals_is_not_refused_all_round(delay):
    offers = {"a": "b", "b": "c", "c": "a"}
    assert gifts(offers, 0, 0.1, delay=delay, loss=0, then=forever, priority=5) == sorted(offers.items())


@lengths
@delays
def test_two_proposing_to_one_are_served_in_turn(dt, delay):
    each_once({"ann": "bob", "cat": "bob"}, dt, delay=delay)
