"""A crash in the game's own code fails one thing, and is logged once."""

import pytest
from support import happenings, run
from world.stage import Item, Person, Stage, cast, ending


def at_once(me):
    raise KeyError("oops")


def later(me):
    yield
    raise KeyError("oops")


def odd_result(me):
    return object()


def crowd(handler, *, strict=False):
    contract = cast()
    contract.action(name="act")(handler)
    world = Stage(contract, strict=strict)
    return world, *(world.actor(Person(id)) for id in ("ann", "bob", "cy"))


@pytest.mark.parametrize("handler", [at_once, later, odd_result])
def test_a_crashing_handler_fails_only_its_action(handler, caplog):
    world, ann, bob, cy = crowd(handler)
    handles = ann.start("act"), bob.start("act"), cy.start("goto", (1, 1))
    run(world, 1)
    assert [ending(handle) for handle in handles] == [("failed", "crashed")] * 2 + [("succeeded", "ok")]
    (record,) = caplog.records
    assert "the action act, run for ann, crashed" in record.message and record.exc_info


def test_a_strict_world_raises_the_crash_once_the_step_is_whole():
    world, ann, bob, _ = crowd(at_once, strict=True)
    walk, act = bob.start("goto", (1, 1)), ann.start("act")
    with pytest.raises(KeyError, match="oops"):
        world.step(1)
    assert (act.code, walk.code) == ("crashed", "ok")


def test_an_interrupt_passes_through_and_its_action_does_not_count_as_done():
    def interrupted(me):
        raise KeyboardInterrupt

    world, ann, *_ = crowd(interrupted)
    handle = ann.start("act")
    with pytest.raises(KeyboardInterrupt):
        world.step(1)
    world.step(1)
    assert ending(handle) == ("failed", "crashed")


def test_a_crash_while_being_stopped_does_not_stop_the_newer_action(caplog):
    def stubborn(me):
        try:
            yield from iter(lambda: None, 0)
        finally:
            raise KeyError("oops")

    world, ann, *_ = crowd(stubborn)
    older, newer = ann.start("act"), ann.start("goto", (1, 1))
    world.step(1)
    assert (older.code, newer.code, len(caplog.records)) == ("preempted", "ok", 1)


def test_a_handler_cannot_step_the_world():
    world, ann, *_ = crowd(lambda me: world.step(1))
    assert "call it from the game's loop" in ann.do("act").reason


def test_a_crashing_listener_is_detached_and_others_go_on(caplog):
    world = Stage(cast(), strict=False)
    world.listen(lambda happening: 1 / 0)
    added = happenings(world, "added")
    for id in "ab":
        world.add(Item(id, (0, 0)))
    assert ([h.who for h in added], len(caplog.records)) == (["a", "b"], 1)


@pytest.mark.parametrize("part", ["sight", "speed", "voice", "blocks"])
def test_a_crashing_formula_counts_as_nothing(part, caplog):
    world = Stage(cast(**{part: lambda me: 1 / 0}), strict=False)
    world.add(Person("bob", (2.5, 0.5)))
    world.add(Item("behind bob", (4.5, 0.5)))
    ann = world.actor(Person("ann"))
    assert ann.sees() == (set() if part == "sight" else {"bob", "behind bob"})
    ann.start("goto", (9, 9))
    failure = ann.tell(None, "hello")
    run(world, 1)
    assert (ann.body.pos == (0.5, 0.5), failure is not None) == (part == "speed", part == "voice")
    (record,) = caplog.records
    assert f"Person's {part} crashed" in record.message
