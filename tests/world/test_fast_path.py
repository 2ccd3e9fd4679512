"""The kernels, marks, arrays and sleep are ways of saving time, and change nothing that anyone believes."""

import random

import pytest
from world.fair import Fair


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
