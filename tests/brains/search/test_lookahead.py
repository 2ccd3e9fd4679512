"""The search as a brain."""

import json
from dataclasses import dataclass

import pytest
from brains.search.models import EMPTY, Crosses, Endless, Walk
from brains.yard import Worker, contract
from support import run

import pineal
from pineal.brains import FAILURE, RUNNING, SUCCESS, Machine, Tree, do, sequence, wait
from pineal.brains.search import Lookahead


@dataclass
class Pawn:
    place: int = 0
    board: str = EMPTY
    cheered: bool = False

    def step(self, by):
        self.place = max(self.place + by, 0)

    def mark(self, cell):
        self.board = Crosses().after(self.board, cell)

    def cheer(self):
        self.cheered = True


def walker(then=None, **options):
    return Lookahead(
        "walk", Walk(), "me.place", then or do("step", "move"), **{"iterations": 200, "depth": 9} | options
    )


def test_with_no_world_it_moves_once_a_tick_until_the_end_and_says_why():
    going = walker().start(pawn := Pawn())
    assert going.tick() is RUNNING
    [choice] = going.why().choices
    assert (choice.brain, choice.form, choice.chosen, pawn.place) == ("tree search", "scores", "1", 1)
    assert [(option.label, option.mark) for option in choice.options] == [("1", "chosen"), ("-1", "")]
    assert choice.options[0].value > choice.options[1].value
    assert choice.options[0].note.endswith("visits; then 1, 1, 1, 1")
    assert [going.tick() for _ in range(5)] == [RUNNING] * 4 + [SUCCESS]
    assert 'has come to the end; its last move was "1"' in str(going.why())


def test_two_of_them_take_turns_and_draw():
    def turn(me, side):
        return Crosses().player(me.board) == side

    brain, pawn = Lookahead("play", Crosses(), "me.board", do("mark", "move"), when=turn), Pawn()
    crosses, noughts = brain.start(pawn, side="x"), brain.start(pawn, side="o")
    assert noughts.tick() is FAILURE
    assert 'is waiting until "turn" holds' in str(noughts.why())
    for _ in range(5):
        crosses.tick(), noughts.tick()
    assert (crosses.tick(), noughts.tick(), Crosses().outcome(pawn.board)) == (SUCCESS, SUCCESS, 0)


def test_spread_over_ticks_it_does_no_more_in_one_and_comes_to_the_same():
    def brain(model, **options):
        return Lookahead("ponder", model, lambda me: (), lambda me, move: None, iterations=100, **options)

    whole, spread = brain(Endless()).start(Pawn(), seed=1), brain(model := Endless(), per_tick=30).start(Pawn(), seed=1)
    whole.tick()
    for calls in (30, 60, 90):
        assert (spread.tick(), model.calls, spread.why().action) == (RUNNING, calls, "search")
    assert "is still searching" in str(spread.why())
    spread.tick()
    assert spread.why().choices == whole.why().choices


def test_a_state_that_changes_meanwhile_is_searched_afresh_but_not_for_ever():
    made, pawn = [], Pawn(board=[0])
    brain = Lookahead(
        "ponder",
        lambda me: Endless(),
        "me.board",
        lambda me, move: made.append(me.board[0]),
        iterations=30,
        per_tick=10,
    )
    going = brain.start(pawn)
    for change in (0, 1, 0, 0, 1, 1, 1, 1):
        pawn.board[0] += change
        going.tick()
    assert made == [1, 5]


@pytest.mark.parametrize("ticks", range(1, 9))
def test_saved_in_mid_search_or_mid_move_it_goes_on_the_same(ticks):
    brain = Lookahead("play", Crosses(), "me.board", sequence(wait(2), do("mark", "move")), iterations=30, per_tick=10)
    first = brain.start(Pawn(), seed=3)
    for _ in range(ticks):
        first.tick()
    second = brain.load(Pawn(board=first.me.board), json.loads(json.dumps(first.save())))
    for _ in range(20):
        assert second.why() == first.why()
        assert (first.tick(), first.me) == (second.tick(), second.me)
    assert first.me.board.count(".") < 6


def test_it_nests_both_ways():
    going = Tree("errand", sequence(walker(Tree("go", sequence(wait(1), do("step", "move")))), do("cheer"))).start(
        Pawn()
    )
    going.tick()
    assert [choice.name for choice in going.why().choices] == ["errand", "walk", "go"]
    assert [going.tick() for _ in range(10)][-1] is SUCCESS
    assert (going.me.place, going.me.cheered) == (5, True)


def test_a_move_that_fails_is_not_tried_again_at_once():
    tries = []
    going = walker(lambda me, move: tries.append(move) or False, rest=3).start(Pawn())
    assert [going.tick() for _ in range(4)] == [FAILURE] * 4
    assert tries == [1, 1]
    assert 'chose "1", which failed' in str(going.why())


def test_an_unknown_state_and_bad_terms_are_named():
    going = walker().start(Pawn(place=None))
    assert going.tick() is FAILURE
    assert 'cannot search, as "me.place" is not known' in str(going.why())
    with pytest.raises(pineal.ContractError, match="per_tick must be a whole number"):
        walker(per_tick=0.5)
    with pytest.raises(pineal.ContractError, match="a model needs a method moves"):
        Lookahead("walk", object(), "me.place", "step")
    with pytest.raises(pineal.ContractError, match="reads 'mvoe', which nothing puts on the blackboard"):
        walker(do("step", "mvoe")).start(Pawn())


def test_an_outcome_of_false_is_not_taken_for_the_end():
    class Muddled(Walk):
        def outcome(self, place):
            return place == 5

    with pytest.raises(pineal.ContractError, match="it is None until the end"):
        Lookahead("walk", Muddled(), "me.place", do("step", "move")).start(Pawn()).tick()


def column(me):
    return round(me.body.pos[0] - 0.5)


def beside(me, move):
    return column(me) + move + 0.5, 0.5


def strolling(**options):
    return Lookahead("stroll", Walk(), column, do("goto", beside), iterations=200, depth=9, **options)


def trail(world, ann, seconds):
    return [(world.step(0.1), ann.pos, world.why(ann).choices)[1:] for _ in range(round(seconds * 10))]


def test_it_is_a_whole_mind_on_any_host():
    trails = []
    for host in ("inline", "process"):
        with pineal.World(contract, host=host, lockstep=True, strict=True) as world:
            trails.append(
                trail(world, world.add(Worker("ann", (0.5, 0.5)), strolling(per_tick=100).mind(contract)), 4.5)
            )
    assert trails[0] == trails[1]
    assert trails[0][-1][0] == (5.5, 0.5)


@pytest.mark.parametrize("seconds", [0.2, 0.6, 1.3])
def test_a_loaded_world_goes_on_the_same(tmp_path, seconds):
    mind = strolling(per_tick=50).mind(contract)
    with pineal.World(contract, strict=True) as world, pineal.World(contract, strict=True) as again:
        ann = world.add(Worker("ann", (0.5, 0.5)), mind)
        run(world, seconds)
        world.save(tmp_path / "save")
        twin = again.add(Worker("ann", ann.pos), mind)
        again.load(tmp_path / "save")
        assert trail(again, twin, 3) == trail(world, ann, 3)


def test_after_a_pre_emption_it_does_not_make_a_stale_move():
    machine = Machine("day")
    machine.state("out", do=strolling())
    mind = machine.mind(contract)

    @mind.goal("flee", when="me.alarm", done="not me.alarm", priority=1)
    async def flee(me):
        await me.do("goto", (7.5, 0.5))
        await me.sleep(100)

    with pineal.World(contract, strict=True) as world:
        ann = world.add(Worker("ann", (0.5, 0.5)), mind)
        run(world, 0.3)
        assert [choice.chosen for choice in world.why(ann).choices] == ["out", "1"]
        ann.alarm = True
        run(world, 5)
        ann.alarm = False
        places = [pos[0] for pos, _ in trail(world, ann, 3)]
    assert places == sorted(places, reverse=True)
    assert places[-1] == 5.5
