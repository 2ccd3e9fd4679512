"""The kernels, marks, arrays and sleep are ways of saving time, and change nothing that anyone believes."""

import random

import pytest
from world.fair import Fair, Thing

import pineal

THRESHOLDS = {
    "places": [("Rat", ["pos"], 1), ("Guard", ["pos"], 3), ("Door", ["pos"], 2)],
    "turns": [("Rat", ["facing"], 50), ("Rat", ["pos"], 0.5), ("Guard", ["facing"], 70), ("Guard", ["pos"], 2)],
    "all": [("Rat", [], 2), ("Ghost", [], 1.5), ("Guard", ["hp"], 3)],
}


def compare(seed, reading, **terms):
    terms["boxes"], asking = seed % 2 == 0, random.Random(seed)
    slow, fast = Fair(seed, in_python=True, wakeful=True, **terms), Fair(seed, reading, **terms)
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


@pytest.mark.parametrize("reading", ["polled", "marks", "arrays"])
@pytest.mark.parametrize("seed", range(8))
def test_sleepers_believe_what_the_wakeful_do_whenever_they_are_asked(seed, reading):
    compare(seed, reading)


@pytest.mark.parametrize("thresholds", THRESHOLDS)
@pytest.mark.parametrize(("seed", "reading"), [(0, "polled"), (1, "marks"), (3, "arrays")])
def test_sleepers_with_thresholds_believe_what_the_wakeful_do(seed, reading, thresholds):
    compare(seed, reading, thresholds=THRESHOLDS[thresholds])


@pytest.mark.parametrize("thresholds", THRESHOLDS)
def test_a_recording_has_only_what_thresholds_let_through(thresholds, tmp_path):
    terms, path = {"thresholds": THRESHOLDS[thresholds]}, tmp_path / "fair.rec"
    slow, fast, expected = Fair(2, in_python=True, wakeful=True, **terms), Fair(2, record=path, **terms), []
    with fast.world:
        for step in range(100):
            slow.step()
            fast.step()
            if step % 10 == 9:
                expected += [(slow.world.time, *key, belief) for key, belief in slow.beliefs().items()]
    with pineal.Recording(path) as recording:
        for time, id, other, belief in expected:
            export = recording.beliefs(id, time)
            found = next(each for each in (export["me"], *export["others"]) if each["id"] == other)
            assert found["status"] == belief["status"]
            assert found["properties"]["pos"] == pytest.approx(belief["properties"]["pos"], abs=1e-4)


def test_sleepers_believe_what_the_wakeful_do_when_hundreds_have_come_and_gone():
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
