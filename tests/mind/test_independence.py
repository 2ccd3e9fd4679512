"""Agents share nothing, cost nothing while quiet, and do not grow for ever."""

import gc

import pytest
from mind.cast import Lamp, Shot, Stage, forever
from support import attempt

from pineal.contract.conditions import Expression
from pineal.mind.runtime import Runtime


def test_clones_share_no_params_progress_or_beliefs(stage):
    async def plan(me):
        me.params["route"].append(me.id)
        me.progress.setdefault("mine", []).append(me.id)
        stage.log.append((me.params["route"], me.progress["mine"], me.beliefs.all(Lamp)))

    mind, params = stage.mind(plan), {"route": []}
    stage.lamp()
    stage.person("ann", mind, params=params)
    stage.person("bob", mind, (50, 50), params=params)
    stage.run(0)
    assert stage.log == [(["ann"], ["ann"], ["lamp"]), (["bob"], ["bob"], [])]
    assert params == {"route": []}


def draws(seed, *ids):
    found = {}

    async def plan(me):
        found[me.id] = me.rng.random()

    with Stage(seed=seed) as stage:
        for id in ids:
            stage.person(id, plan)
        stage.run(0)
    return found


def test_each_agent_has_its_own_stream_from_the_seed():
    both = draws(1, "bob", "ann")
    assert both["ann"] != both["bob"]
    assert both["ann"] == draws(1, "ann")["ann"] != draws(2, "ann")["ann"]


def count_calls(monkeypatch, cls, name):
    calls, original = [], getattr(cls, name)
    monkeypatch.setattr(cls, name, lambda self, *a, **k: calls.append(self) or original(self, *a, **k))
    return calls


def test_a_quiet_agent_is_not_woken_and_other_news_evaluates_nothing(stage, monkeypatch):
    mind = stage.mind()

    @mind.goal(when="lamp.lit", priority="lamp.lit + 1")
    async def admire(me, lamp: Lamp):
        pass

    @mind.goal(when=True, done="me.mood == 'merry'")
    async def wait(me):
        await me.until("me.alarm")

    lamp = stage.lamp()
    stage.person("ann", mind)
    stage.run(1)
    wakings, evaluated = count_calls(monkeypatch, Runtime, "wake"), count_calls(monkeypatch, Expression, "value")
    stage.run(10)
    assert wakings == []
    lamp.worth = 7
    stage.run(1)
    assert wakings == []
    assert stage.world.view("ann").get(lamp).worth == 7
    assert not {each.text for each in evaluated} & {"lamp.lit", "me.alarm", "me.mood == 'merry'"}
    lamp.lit = True
    stage.run(0.1)
    assert wakings
    assert "lamp.lit" in {each.text for each in evaluated}


def size(root):
    """How many of Pineal's own objects and containers can be reached from one."""
    seen, queue = set(), [root]
    while queue:
        for part in gc.get_referents(queue.pop()):
            ours = type(part).__module__.startswith(("pineal.mind", "pineal.hosts"))
            if id(part) not in seen:
                seen.add(id(part))
                if ours or type(part) in (dict, list, tuple, set):
                    queue.append(part)
    return len(seen)


async def listen(me):
    await attempt(me.receive(timeout=0.1))


async def hurry(me):
    await me.do("work", 0, timeout=1e6)


async def watch(me):
    await me.sleep(0.1)
    return [shot.loud for shot in me.beliefs.all(Shot)]


async def seek(me):
    await me.find(Shot, "not it.loud")


async def ask(me):
    await me.ask("bob", "mood")


@pytest.mark.parametrize("step", [listen, hurry, watch, seek, ask])
def test_a_long_life_does_not_grow_the_agent(stage, step):
    async def plan(me):
        while True:
            await step(me)

    async def doze(me):
        await me.sleep(1e5)

    mind = stage.mind(plan)
    mind.goal(when=True, background=True)(doze)
    stage.person("ann", mind)
    stage.person("bob", forever)
    for _ in range(2):
        for _ in range(600):
            stage.world.emit(Shot((1, 1)))
            stage.run(1, dt=1)
        stage.log.append(size(stage.world._host))
    assert stage.log[1] < stage.log[0] + 300
