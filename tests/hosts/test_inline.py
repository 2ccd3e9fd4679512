import pytest
from mind.cast import Stage, forever

import pineal

IDS = ["a", "b", "c", "d", "e"]


def ticking(stage):
    async def tick(me):
        while True:
            stage.log.append(me.id)
            await me.sleep(0)

    for id in IDS:
        stage.person(id, tick)


def test_a_spent_budget_wakes_one_agent_a_step_and_starves_nobody():
    with Stage(host=pineal.Inline(budget=0)) as stage:
        ticking(stage)
        stage.run(1.9)
        assert stage.log == IDS * 4


def test_lockstep_ignores_the_budget():
    with Stage(host=pineal.Inline(budget=0), lockstep=True) as stage:
        ticking(stage)
        stage.run(0.3)
        assert stage.log == IDS * 4


def test_an_agent_that_waits_its_turn_loses_no_news():
    with Stage(host=pineal.Inline(budget=0)) as stage:
        agents = []

        async def speak(me):
            agents.append(me)
            for number in range(10):
                await me.tell(None, number)

        async def listen(me):
            while True:
                message = await me.receive()
                stage.log.append((me.id, message.sender, message.content))

        mind = stage.mind(speak)
        mind.goal(when=True, background=True)(listen)
        lamp = stage.lamp()
        for id in IDS:
            stage.person(id, mind)
        for lamp.worth in range(8):
            stage.run(0.1)
        stage.run(10)
        for me in agents:
            assert [change.new for change in me.beliefs.history(lamp, "worth")] == list(range(8))
        assert sorted(stage.log) == [(to, by, n) for to in IDS for by in IDS if by != to for n in range(10)]


def test_crossing_proposals_each_run_once_under_a_budget():
    with Stage(host=pineal.Inline(budget=0)) as stage:

        async def offer(me):
            await me.propose("give", me.params["mate"])

        mind = stage.mind(offer)
        mind.agree("give")
        stage.person("ann", mind, params={"mate": "bob"})
        stage.person("bob", mind, params={"mate": "ann"})
        stage.run(20)
        assert stage.deeds == [("ann", "give", "bob"), ("bob", "give", "ann")]


def test_an_agent_removed_while_it_waits_its_turn_never_wakes():
    with Stage(host=pineal.Inline(budget=0)) as stage:
        ticking(stage)
        stage.run(0)
        stage.world.remove("b")
        stage.run(0.6)
        assert stage.log == ["a", "c", "d", "e"] * 2


def test_a_plan_may_remove_its_own_agent():
    with Stage() as stage:

        async def vanish(me):
            try:
                stage.world.remove(me.id)
                await me.do("work", 0)
            finally:
                stage.stamp()

        stage.person("ann", vanish)
        stage.run(1)
        assert (stage.log, stage.deeds) == ([0], [])


def test_a_new_bearer_of_an_id_inherits_no_requests():
    with Stage() as stage:

        async def toil(me):
            await me.do("work", 0)

        stage.person("ann", toil)
        stage.run(0)
        stage.world.remove("ann")
        stage.person("ann", forever)
        stage.run(1)
        assert stage.deeds == []


@pytest.mark.parametrize("budget", [-1, float("nan"), "1"])
def test_a_budget_is_a_number_of_seconds(budget):
    with pytest.raises(ValueError, match="wall-clock seconds per step"):
        pineal.Inline(budget=budget)
