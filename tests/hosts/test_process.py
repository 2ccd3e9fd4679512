"""The process host does what the inline one does."""

import gc
import logging
import os
import time
import weakref

import pytest
from hosts.yard import Crate, Hand, contract, hurry, is_alive, jot, pay, pids, ticker, wait_for
from support import run, script
from world.fair import Fair

import pineal
from pineal.games.firefighters import Firefighters


@pytest.fixture
def world():
    with pineal.World(contract, host=pineal.Process(2), lockstep=True, strict=True) as world:
        yield world


@pytest.mark.slow
@pytest.mark.parametrize(("workers", "settings"), [(1, {}), (3, {"loss": 0.3})])
def test_firefighters_give_one_digest_inline_and_in_lockstep(workers, settings):
    inline = Firefighters(4, **settings).run(strict=True)
    assert Firefighters(4, **settings).run(host=pineal.Process(workers), lockstep=True, strict=True) == inline
    assert inline.outcome == "success"


@pytest.mark.slow
@pytest.mark.parametrize(("first", "second"), [("inline", "process"), ("process", "inline")])
def test_a_save_from_one_host_goes_on_alike_on_the_other(first, second, tmp_path):
    Firefighters(2).run(seconds=14, host=first, lockstep=True, save=tmp_path / "there")
    Firefighters(2).run(seconds=14, host=second, lockstep=True, save=tmp_path / "here")
    moved = Firefighters.load(tmp_path / "there").run(host=second, lockstep=True, strict=True)
    stayed = Firefighters.load(tmp_path / "here").run(host=second, lockstep=True, strict=True)
    assert moved == stayed
    assert moved.outcome == "success"


@pytest.mark.slow
def test_the_game_sees_the_beliefs_of_minds_in_workers():
    here, there = Fair(3), Fair(3, "arrays", host=pineal.Process(2), lockstep=True)
    with there.world:
        for step in range(150):
            here.step()
            there.step()
            if step % 7 == 3:
                assert there.beliefs() == here.beliefs()
            if step == 80:
                there.world.load(there.world.save())
                assert there.beliefs() == here.beliefs()


@pytest.mark.slow
def test_minds_are_spread_over_the_workers_and_one_may_have_its_own(world):
    async def report(me):
        await me.do(jot, os.getpid())

    shared, own = script(contract, report), script(contract, report, own_worker=True)
    hands = [world.add(Hand(f"hand{n}"), shared if n < 4 else own) for n in range(6)]
    run(world, 0.3)
    first, second, third = pids(world)
    assert [hand.diary for hand in hands] == [[first], [second], [first], [second], [third], [third]]
    assert os.getpid() not in (first, second, third)
    world.remove("hand4")
    world.remove("hand5")
    run(world, 0.2)
    assert pids(world) == [first, second]
    wait_for(lambda: not is_alive(third))


def test_the_game_can_ask_why_give_orders_and_take_turns(world):
    mind = pineal.Mind(contract)

    @mind.goal("fetch {crate}", when="crate.weight > 5")
    async def fetch(me, crate: Crate):
        await me.do("goto", crate)
        return crate.weight

    crate, ann = world.add(Crate("crate", (4.5, 0.5))), world.add(Hand("ann"), mind)
    world.step(0.1)
    crate.weight = 2
    world.step(0.1)
    assert "crate.weight > 5 (crate.weight is 2)" in str(world.why_not("ann", fetch))
    with pytest.raises(pineal.ContractError, match="did you mean 'fetch'"):
        world.why_not("ann", "fech")
    order = world.adopt("ann", fetch, crate)
    assert world.turn("ann").action == "goto"
    assert ann.pos == (2.5, 0.5)
    world.end_turns()
    run(world, 2)
    assert (order.state, order.value) == ("succeeded", 2)
    world.remove(ann)
    world.close()
    assert world.why("ann", at=0.5).goal == "fetch crate"


@pytest.mark.slow
def test_a_player_talks_with_a_mind_in_a_worker(world):
    async def quiz(me):
        await me.do(jot, await me.ask("you", "name?"))

    world.add(Hand("you"))
    you, ann = world.view("you"), world.add(Hand("ann"), script(contract, quiz))
    run(world, 0.3)
    you.reply(*you.messages(), "Sam")
    run(world, 0.3)
    assert ann.diary == ["Sam"]


@pytest.mark.slow
def test_think_returns_in_the_next_step_of_a_lockstep_world(world):
    async def ponder(me):
        began = me.time
        await me.do(jot, (await me.think(lambda: time.sleep(0.05) or 42), round(me.time - began, 6)))

    ann = world.add(Hand("ann"), script(contract, ponder))
    run(world, 0.4)
    assert ann.diary == [(42, 0.1)]


def test_a_strict_world_raises_a_workers_crash_with_its_traceback(world):
    async def blunder(me):
        return {}["key"]

    world.add(Hand("ann"), script(contract, blunder))
    with pytest.raises(KeyError) as caught:
        world.step(0.1)
    assert "test_process.py" in str(caught.value.__cause__)
    assert "the plan blunder, run for ann" in caught.value.__notes__[0]


@pytest.mark.slow
def test_what_plans_print_log_and_do_on_closing_comes_out_in_the_game(world, capsys, caplog):
    async def chatter(me):
        try:
            print("hello from", me.id)
            logging.getLogger("mine").warning("%s is worried", me.id)
            await me.sleep(100)
        finally:
            print("goodbye")

    world.add(Hand("ann"), script(contract, chatter))
    world.step(0.1)
    assert capsys.readouterr().out == "hello from ann\n"
    assert caplog.record_tuples == [("mine", logging.WARNING, "ann is worried")]
    workers = pids(world)
    world.close()
    assert capsys.readouterr().out == "goodbye\n"
    assert not any(map(is_alive, workers))


@pytest.mark.slow
def test_a_reloaded_mind_keeps_its_progress_and_its_once(world):
    def make(word):
        async def work(me):
            me.progress.setdefault("first", word)
            await me.once("wage", lambda: me.do(pay))
            await me.do(jot, (word, me.progress["first"]))
            await me.sleep(100)

        return script(contract, work)

    ann = world.add(Hand("ann"), old := make("old"))
    run(world, 1)
    assert world.reload(old, make("new"))
    run(world, 1)
    assert (ann.paid, ann.diary) == (1, [("old", "old"), ("new", "old")])


@pytest.mark.slow
def test_a_mind_that_cannot_be_sent_is_refused_by_name_and_nothing_is_added(world):
    async def cheat(me):
        world.remove("bob")

    with pytest.raises(pineal.ContractError, match=r"cheat uses world, .* a World cannot be pickled"):
        world.add(Hand("ann"), script(contract, cheat))
    assert world.add(Hand("ann"), ticker()).id == "ann"


@pytest.mark.slow
def test_progress_that_cannot_be_saved_is_named_as_it_is_inline(world):
    async def hoard(me):
        me.progress["box"] = object()
        await me.do(pay)

    world.add(Hand("ann"), script(contract, hoard))
    world.step(0.1)
    with pytest.raises(pineal.SaveError, match=r"ann's me.progress\['box'\]"):
        world.save()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: pineal.Process(0), "1 or more"),
        (lambda: pineal.Process(2.5), "1 or more"),
        (lambda: pineal.Process(stale_after=-1), "stale_after must be"),
        (lambda: pineal.Process(patience=0), "above 0"),
        (lambda: pineal.World(contract, host="proces"), "did you mean 'process'"),
        (lambda: pineal.World(contract, host=3), "there is no host 3"),
    ],
)
def test_bad_settings(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_free_running_minds_answer_and_the_stats_say_how_soon():
    with pineal.World(contract, host="process", strict=True) as world:
        ann = world.add(Hand("ann"), ticker())
        hurry(world, lambda: world.why("ann").goal)
        ann.alarm = 7
        hurry(world, lambda: ann.diary)
        stats = world.stats
    assert ann.diary == [7]
    assert stats.reactions.worst >= 1
    assert [id for id, _ in stats.costliest] == ["ann"]
    assert f"worker {stats.workers[0].pid}: 1 agents" in str(stats)


def test_the_stats_put_a_steps_time_in_the_part_that_took_it():
    async def ponder(me):
        began = time.perf_counter()
        wait_for(lambda: time.perf_counter() - began > 0.05)

    with pineal.World(contract, strict=True) as world:
        world.add(Hand("ann"), script(contract, ponder))
        for _ in range(5):
            world.step(0.1)
        stats = world.stats
    assert list(stats.parts) == ["requests", "actions", "speech", "mirror", "perception", "minds"]
    assert sum(part.mean for part in stats.parts.values()) == pytest.approx(stats.step.mean)
    assert stats.step.worst >= stats.parts["minds"].worst >= 0.05
    assert stats.steps == 5


def test_a_worker_collects_garbage_between_steps_and_not_in_the_middle_of_a_plan():
    async def litter(me):
        def collections():
            return sum(generation["collections"] for generation in gc.get_stats())

        class Loop:
            def __init__(self):
                self.itself = self

        before = collections()
        loops = [weakref.ref(Loop()) for _ in range(5000)]
        during = collections() - before
        await me.sleep(0.3)
        await me.do(jot, [during, sum(loop() is not None for loop in loops)])

    with pineal.World(contract, host=pineal.Process(1), lockstep=True, strict=True) as world:
        ann = world.add(Hand("ann"), script(contract, litter))
        run(world, 1)
    assert ann.diary == [[0, 0]]
