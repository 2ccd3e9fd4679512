"""The kernels, marks, arrays and sleep are ways of saving time, and change nothing that anyone believes."""

import random

import pytest
from world.fair import Fair, Thing


@pytest.mark.parametrize("reading", ["polled", "marks", "arrays"])
@pytest.mark.parametrize("seed", range(8))
def test_sleepers_believe_what_the_wakeful_do_whenever_they_are_asked(seed, reading):
    boxes, asking = seed % 2 == 0, random.Random(seed)
    slow, fast = Fair(seed, in_python=True, wakeful=True, boxes=boxes), Fair(seed, reading, boxes=boxes)
    statuses = set()
    for step in range(250):
        slow.step()
        fast.step()
        if asking.random() < 0.1:
            expected = slow.beliefs()
            assert fast.beliefs() == expected, f"after step {step}"
            statuses |= {belief["status"] for belief in expected.values()}
        if asking.random() < 0.01:
            fast.world.load(fast.world.save())
    assert statuses == {"perceived", "remembered", "missing"}


def test_so_they_do_when_hundreds_have_come_and_gone():
    slow, fast = Fair(0, in_python=True, wakeful=True), Fair(0, "arrays")
    for step in range(400):
        for fair in (slow, fast):
            for number in range(2):
                fair.world.add(Thing(1000 + 2 * step + number, fair.spot()), kind="Ghost")
            fair.step()
            for number in range(2):
                fair.world.remove(1000 + 2 * step + number)
        if step % 100 == 99:
            assert fast.beliefs() == slow.beliefs()
