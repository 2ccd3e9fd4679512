"""Real workers are killed, stopped and hung."""

import gc
import importlib
import os
import time
import tracemalloc

import pytest
from hosts.yard import Crate, Hand, contract, hurry, is_alive, jot, kill, pay, stopped, ticker, wait_for
from support import happenings, run, script

import pineal
from pineal.games.firefighters import Firefighters


@pytest.mark.slow
def test_a_worker_killed_at_any_moment_repeats_no_request_and_no_once():
    mind = pineal.Mind(contract)
    mind.agree(pay)

    @mind.goal(when="me.id == 'ann'", every=None)
    async def settle_up(me):
        async def steps():
            await me.tell("bob", "coming")
            return await me.do(pay), await me.request("bob", pay)

        receipts = await me.once("all", steps)
        await me.once("note", lambda: me.do(jot, receipts))

    @mind.goal(when="me.id == 'bob'", background=True)
    async def listen(me):
        await me.do(jot, (await me.receive()).content)

    with pineal.World(contract, host=pineal.Process(1), lockstep=True, strict=True) as world:
        ann, bob, asked = world.add(Hand("ann"), mind), world.add(Hand("bob"), mind), happenings(world, "requested")
        for _ in range(9):
            world.step(0.15)
            kill(world)
        run(world, 2)
        assert world.stats.workers[0].restarts == 9
    assert (ann.paid, bob.paid, ann.diary, bob.diary) == (1, 1, [(1, 1)], ["coming"])
    assert len(asked) == 4


@pytest.mark.slow
def test_a_new_worker_has_the_beliefs_and_the_progress_of_the_old():
    async def survey(me):
        me.progress["dice"] = me.progress.get("dice") or me.rng.random()
        await me.do(jot, me.progress["dice"])
        await me.until("me.alarm")
        crates = [me.beliefs.get(name) for name in ("seen", "gone", "far", "rumoured")]
        await me.do(
            jot, [(c.weight, me.beliefs.source(c), me.beliefs.missing(c), me.beliefs.visible(c)) for c in crates]
        )

    async def gossip(me):
        await me.tell("ann", me.beliefs.get("rumoured"))

    with pineal.World(contract, host=pineal.Process(1), lockstep=True, strict=True) as world:
        seen, gone, far, rumoured = (
            world.add(Crate(*each))
            for each in [("seen", (2, 0)), ("gone", (3, 0)), ("far", (50, 0)), ("rumoured", (70, 0))]
        )
        ann = world.add(Hand("ann"), script(contract, survey), knows=[far])
        world.add(Hand("bob"), script(contract, gossip), knows=[rumoured])
        run(world, 0.5)
        kill(world)
        seen.weight, far.weight = 5, 9
        world.remove(gone)
        run(world, 0.5)
        ann.alarm = 1
        run(world, 0.5)
    sight = ("perceived", "sight")
    assert ann.diary[0] == ann.diary[1]
    assert ann.diary[2] == [
        (5, sight, False, True),
        (1, sight, True, False),
        (1, ("briefed", None), False, False),
        (1, ("told", "bob"), False, False),
    ]


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 4])
def test_firefighters_finish_though_their_workers_are_killed_in_mid_action(seed):
    ran, killed = [], []

    def sabotage(world):
        if world.time == 0:
            world.listen(lambda h: ran.append((h.who, h.data["number"])) if h.kind == "started" else None)
        elif world.time > 3 + 7 * len(killed) and len(killed) < 4 and world.stats.queues["actions"]:
            killed.append(kill(world))

    result = Firefighters(seed).run(host=pineal.Process(2), lockstep=True, strict=True, watch=sabotage)
    assert (result.outcome, len(killed)) == ("success", 4)
    assert len(ran) == len(set(ran)) > 0


@pytest.mark.slow
def test_free_running_firefighters_finish_though_their_workers_are_stopped_and_killed():
    game = Firefighters(4)
    with pineal.World(game.contract, game.level, seed=4, host=pineal.Process(2), strict=True) as world:
        world.direct(game.organisation, game)
        game.setup(world)

        def play(seconds, *, waiting=True):
            """The game goes only as fast as the workers that are there to answer."""
            end = world.time + seconds
            while world.time < end and game.outcome(world) is None:
                game.update(world, game.dt)
                world.step(game.dt)
                if waiting:
                    hurry(world, lambda: all(worker.pid and worker.behind <= 2 for worker in world.stats.workers))

        play(6)
        with stopped(world):
            play(4, waiting=False)
            assert world.stats.workers[0].behind >= 40
        play(8)
        assert world.stats.queues["actions"]
        kill(world)
        play(1, waiting=False)
        play(game.seconds)
        assert game.outcome(world) == "success"
        assert [worker.restarts for worker in world.stats.workers] == [1, 1]


@pytest.mark.slow
def test_a_stopped_worker_costs_no_memory_holds_up_no_other_and_then_hears_how_things_stand():
    async def watch(me):
        await me.receive()
        await me.do(jot, sorted(crate.weight for crate in me.beliefs.all(Crate)))

    mind = script(contract, watch)

    @mind.goal(when="crate.weight < 0")
    async def weigh(me, crate: Crate):
        """Its condition has the mind sent every change of weight."""

    with pineal.World(contract, host=pineal.Process(2, stale_after=None, patience=None), strict=True) as world:
        crates = [world.add(Crate(n, (1, 1))) for n in range(10)]
        ann, bob = world.add(Hand("ann"), mind), world.add(Hand("bob", (90, 0)), ticker())
        world.add(Hand("you"))
        hurry(world, lambda: world.why("ann").goal and world.why("bob").goal)

        def churn(steps):
            for _ in range(steps):
                for crate in crates:
                    crate.weight += 1
                world.step(0.01)
            gc.collect()
            return tracemalloc.get_traced_memory()[0]

        with stopped(world):
            tracemalloc.start()
            try:
                before, after = churn(700), churn(700)
            finally:
                tracemalloc.stop()
            assert after - before < 50_000
            world.say("you", "report", to="ann")
            bob.alarm = 1
            hurry(world, lambda: bob.diary)
            assert world.view("ann").get(0).weight == 1401
        hurry(world, lambda: ann.diary)
    assert ann.diary == [[1401] * 10]


def test_a_worker_flooded_with_more_than_its_connection_holds_delays_no_step_and_loses_nothing(tmp_path):
    busy, gate = tmp_path / "busy", tmp_path / "gate"

    async def read_on(me):
        busy.touch()
        wait_for(gate.exists)  # It is opened only once all the steps below are over.
        await me.do(jot, [(await me.receive()).content[0] for _ in range(200)])

    with pineal.World(contract, host=pineal.Process(1, stale_after=None, patience=None), strict=True) as world:
        ann, you = world.add(Hand("ann"), script(contract, read_on)), world.add(Hand("you"))
        hurry(world, busy.exists)
        for number in range(200):
            world.say(you, [number, f"{number:100000}"], to="ann")
            world.step(0.01)
        assert world.stats.workers[0].behind >= 200
        gate.touch()
        hurry(world, lambda: ann.diary, dt=0.001)
    assert ann.diary == [list(range(200))]


def test_a_request_that_comes_too_late_expires_and_its_plan_chooses_afresh(caplog):
    async def react(me):
        await me.until("me.alarm")
        await me.once("react", lambda: me.do(jot, me.body.alarm))

    with pineal.World(contract, host=pineal.Process(1, stale_after=1)) as world:
        ann, ended = world.add(Hand("ann"), script(contract, react)), happenings(world, "ended")
        hurry(world, lambda: world.why("ann").goal and world.stats.workers[0].behind <= 1)
        with stopped(world):  # At most one batch is unanswered, so the first alarm is sent to it.
            ann.alarm = 1
            run(world, 0.5)
            ann.alarm = 2
            run(world, 3)
        hurry(world, lambda: ann.diary)
    assert [(each.data["state"], each.data["code"]) for each in ended] == [("expired", "stale"), ("succeeded", "ok")]
    assert ann.diary == [2]
    assert "a request of ann's has expired" in caplog.text


@pytest.mark.slow
def test_a_worker_that_stays_stopped_is_replaced(caplog):
    with pineal.World(contract, host=pineal.Process(1, patience=0.25), lockstep=True) as world:
        ann = world.add(Hand("ann"), ticker())
        world.step(0.1)
        with stopped(world) as pid:
            run(world, 0.2)
        ann.alarm = 2
        run(world, 0.2)
        assert ann.diary == [2]
        assert not is_alive(pid)
    assert f"the worker {pid} has not answered" in caplog.text


@pytest.mark.slow
def test_a_save_while_a_worker_is_stopped_is_made_from_its_checkpoints():
    async def work(me):
        await me.once("wage", lambda: me.do(pay))
        await me.do(jot, (await me.receive()).content)

    mind = script(contract, work)
    with pineal.World(contract, host=pineal.Process(1, patience=None)) as world:
        ann, you = world.add(Hand("ann"), mind), world.add(Hand("you"))
        hurry(world, lambda: world.stats.queues["actions"])
        with stopped(world):
            world.say("you", "hello", to="ann")
            run(world, 1)
            save = world.save()
    with pineal.World(contract, strict=True) as world:
        world.add(ann, mind)
        world.add(you)
        world.load(save)
        run(world, 1)
    assert (ann.paid, ann.diary) == (1, ["hello"])


@pytest.mark.slow
def test_a_worker_that_is_only_slow_is_not_replaced():
    async def labour(me):
        time.sleep(0.1)
        await me.do(jot, await me.think(time.sleep, 2.2 if me.id == "hand0" else 0))

    with pineal.World(contract, host=pineal.Process(1, patience=0.5), lockstep=True, strict=True) as world:
        mind = script(contract, labour)
        hands = [world.add(Hand(f"hand{n}"), mind) for n in range(23)]
        run(world, 0.3)
        assert world.stats.workers[0].restarts == 0
    assert all(hand.diary == [None] for hand in hands)


class Awkward(Exception):
    def __init__(self, first, second):
        super().__init__(first)


@pytest.mark.slow
def test_a_checkpoint_that_cannot_be_loaded_stops_only_its_own_agent():
    async def hoard(me):
        me.progress["error"] = Awkward(1, 2)
        await me.do(pay)

    with pineal.World(contract, host=pineal.Process(1), lockstep=True) as world:
        world.add(Hand("ann"), script(contract, hoard))
        bob = world.add(Hand("bob"), ticker())
        world.step(0.1)
        kill(world)
        run(world, 0.5)
        bob.alarm = 1
        run(world, 0.2)
        assert "ann's mind is stopped, since a worker cannot start it (TypeError" in str(world.why("ann"))
        assert (bob.diary, world.stats.workers[0].restarts) == ([1], 1)


WAGES = """
import enum, pineal
from hosts.yard import contract, jot, pay
mind = pineal.Mind(contract)

class Phase(enum.Enum):
    PAID = 1

@mind.goal(when=True)
async def work(me):
    me.progress.setdefault("phase", Phase.PAID)
    await me.once("wage", lambda: me.do(pay))
    await me.until("me.alarm")
    await me.once("note", lambda: me.do(jot, me.progress["phase"] is Phase.PAID))
    await me.sleep(99)
"""


def test_a_death_while_the_module_is_broken_loses_neither_a_once_nor_an_enum(tmp_path, monkeypatch):
    (source := tmp_path / "wages.py").write_text(WAGES)
    monkeypatch.syspath_prepend(tmp_path)
    mind = importlib.import_module("wages").mind
    with pineal.World(contract, host=pineal.Process(1), lockstep=True) as world:
        ann = world.add(Hand("ann"), mind)
        run(world, 1)
        source.write_text("def (")
        kill(world)
        run(world, 0.3)
        assert "SyntaxError" in str(world.why("ann"))
        source.write_text(WAGES)
        assert world.reload(mind)
        ann.alarm = 1
        run(world, 1)
    assert (ann.paid, ann.diary) == (1, [True])


async def spin(me):
    while True:
        pass


SPINS_AT = [f"test_faults.py, line {spin.__code__.co_firstlineno + offset}" for offset in (1, 2)]


@pytest.mark.slow
def test_a_plan_that_spins_in_a_worker_is_reported_then_failed_and_at_last_stopped(caplog):
    with pineal.World(contract, host=pineal.Process(1, patience=1.25), lockstep=True) as world:
        mind = script(contract, spin)
        world.add(Hand("ann"), mind)
        bob = world.add(Hand("bob"), ticker())
        world.step(0.1)
        assert "ann's plan spin has run for 1 s without awaiting" in caplog.text
        assert any(place in caplog.text for place in SPINS_AT)
        assert "it ran for 1.25 s without awaiting" in str(world.why("ann"))
        run(world, 3)
        bob.alarm = 1
        run(world, 0.2)
        assert bob.diary == [1]
        assert "ann's mind is stopped" in str(world.why("ann"))

        async def mended(me):
            await me.do(pay)

        mended.__name__ = "spin"
        world.reload(mind, script(contract, mended))
        run(world, 2)
        assert world.view("ann").body.paid == 1
        assert world.stats.workers[0].restarts == 0


def test_a_plan_that_spins_inline_is_reported(caplog):
    async def dawdle(me):
        while not caplog.records:
            pass

    with pineal.World(contract) as world:
        world.add(Hand("ann"), script(contract, dawdle))
        world.step(0.1)
    assert "ann's plan dawdle has run for 1 s without awaiting" in caplog.text
    assert "test_faults.py, line " in caplog.text


@pytest.mark.slow
def test_an_agent_that_keeps_ending_its_worker_is_stopped_and_the_others_go_on(caplog):
    async def wreck(me):
        os._exit(3)

    with pineal.World(contract, host=pineal.Process(1), lockstep=True) as world:
        bob = world.add(Hand("bob"), ticker())
        world.add(Hand("ann"), script(contract, wreck))
        world.step(0.1)
        bob.alarm = 1
        run(world, 0.2)
    assert bob.diary == [1]
    assert "has died (status 3)" in caplog.text
    assert "ann's mind is stopped" in caplog.text
