"""What belongs to one stay in a state, and what `why` says of it."""

from types import SimpleNamespace

import pytest

from pineal import ActionFailed
from pineal.brains import Machine


def toggle(**terms):
    machine = Machine("toggle")
    machine.state("off")
    machine.state("on", **terms)
    machine.go("off", "on", on="flip")
    machine.go("on", "off", on="flip")
    return machine


@pytest.mark.parametrize("source", ["on", "*"])
def test_a_timer_is_worked_out_anew_for_a_stay_that_begins_at_the_same_time(source):
    machine = toggle()
    machine.go(source, "off", after="me.patience")
    run = machine.start(SimpleNamespace(patience=1))
    run.send("flip")
    run.tick(0)
    run.me.patience = 5
    run.send("flip")
    run.send("flip")
    assert [(run.tick(), run.state)[1] for _ in range(5)] == ["on"] * 4 + ["off"]


def test_why_tells_of_the_failure_of_a_plain_function_while_it_is_news():
    def shine(me):
        if me.blown:
            raise ActionFailed("the fuse has blown")

    run = toggle(do=shine).start(SimpleNamespace(blown=True))
    run.send("flip")
    run.tick()
    assert run.why().choices[0].words.endswith('; "shine" failed, since the fuse has blown')
    run.send("flip")
    run.send("flip")
    assert "failed" not in run.why().choices[0].words
    run.tick()
    run.me.blown = False
    run.tick()
    assert "failed" not in run.why().choices[0].words


def test_why_speaks_of_an_act_that_was_done_in_the_last_tick():
    def hum(me):
        pass

    machine = toggle()
    machine.act("off", hum, degree="me.joy")
    run = machine.start(SimpleNamespace())
    said = []
    for run.me.joy in (0.5, 0):
        run.tick()
        said.append(run.why().action)
    assert said == ["hum", None]
