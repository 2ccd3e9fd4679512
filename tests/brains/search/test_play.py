"""How well it plays."""

import functools
import random

import pytest
from brains.search.models import EMPTY, BoundedCrosses, Crosses, Drawn, Nim, Walk, minimax, perfect_moves, winner
from hypothesis import given
from hypothesis import strategies as st

from pineal.brains.search import Chance, Search


def losses(model, games, iterations):
    """Against perfect play, as each side in turn."""

    @functools.cache  # A seed repeats, so a board that comes up again need not be searched again.
    def reply(board):
        return Search(model, board, seed=board).run(iterations).move

    lost = 0
    for game in range(games):
        side, rng, board = "xo"[game % 2], random.Random(game), EMPTY
        while model.outcome(board) is None:
            board = model.after(
                board, reply(board) if model.player(board) == side else rng.choice(perfect_moves(board))
            )
        lost += winner(board) not in (None, side)
    return lost


@pytest.mark.slow
def test_it_never_loses_at_noughts_and_crosses_in_200_games_against_perfect_play():
    assert losses(BoundedCrosses(), 200, 3000) == 0


@pytest.mark.parametrize(("seed", "board"), [(117, "...x....."), (185, ".x......."), (189, ".......x.")])
def test_a_proven_draw_is_not_given_up_for_a_slight_lead_that_has_been_little_searched(seed, board):
    result = Search(BoundedCrosses(), board, seed=seed).run(3000)
    assert (result.move, result.value, result.proven) == (4, 0, True)
    assert result.options[1].value > 0


def test_with_a_weak_budget_it_does_lose():
    assert losses(BoundedCrosses(), 200, 12) > 20


@pytest.mark.parametrize("board", ["x.o.x....", "xo..x....", "x...o...x", "xx..o...."])
@pytest.mark.parametrize("model", [Crosses(), BoundedCrosses()])
def test_what_it_proves_is_what_minimax_finds(model, board):
    result = Search(model, board).run(100_000)
    sign = 1 if model.player(board) == "x" else -1
    assert result.proven
    assert result.move in perfect_moves(board)
    proven = {option.move: option.value for option in result.options if option.proven}
    assert result.move in proven
    assert proven == {move: sign * minimax(model.after(board, move)) for move in proven}


def test_a_highest_gain_ends_the_search_at_the_first_proven_win():
    board = "xx.oo...."
    bounded, unbounded = Search(BoundedCrosses(), board).run(), Search(Crosses(), board).run()
    assert bounded.move == unbounded.move == 2
    assert bounded.iterations <= 5 < unbounded.iterations


def test_it_wins_at_once_if_it_can_and_puts_off_a_loss():
    for seed in range(4):
        assert Search(Crosses(), "xo.xo....", seed=seed).run(10_000).line == (6,)
        lost = Search(Crosses(), "xo..x....", seed=seed).run(10_000)
        assert (lost.move, lost.value) == (8, -1)


def test_it_finds_the_rule_of_nim():
    assert [Search(Nim(), (sticks, 0)).run(3000).move for sticks in (9, 10, 11)] == [1, 2, 3]


def games(players):
    # No two sums are equal, or it would be open which of two moves a player prefers.
    gains = st.randoms(use_true_random=False).map(lambda rng: rng.getrandbits(32)).map(random.Random)
    gains = gains.map(lambda rng: [rng.uniform(-9, 9) for _ in range(players)])

    def turn(inner):
        move = st.lists(st.tuples(st.integers(1, 5), gains, inner), min_size=1, max_size=3)
        return st.tuples(st.integers(0, players - 1), st.lists(move, min_size=1, max_size=3))

    return turn(st.recursive(gains, turn, max_leaves=12))


def expectimax(state, discount):
    if isinstance(state, list):
        return state

    def worth(move):
        total = sum(weight for weight, *_ in move)
        parts = [(weight / total, reward, expectimax(inner, discount)) for weight, reward, inner in move]
        return [sum(p * (reward[n] + discount * rest[n]) for p, reward, rest in parts) for n in range(len(move[0][1]))]

    return max(map(worth, state[1]), key=lambda gains: gains[state[0]])


@pytest.mark.slow
@given(st.integers(1, 3).flatmap(games), st.sampled_from([1, 0.5]))
def test_any_small_game_of_players_luck_and_rewards_is_solved_as_by_exhaustive_search(game, discount):
    result = Search(Drawn(), (None, game), discount=discount).run(10_000)
    assert result.proven
    assert result.value == pytest.approx(expectimax(game, discount)[game[0]])


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_rewards_along_the_way_lead_it_home_whatever_their_scale(scale):
    class Scaled(Walk):
        def reward(self, place, step, after):
            return -scale

    result = Search(Scaled(), 0, depth=30).run(1500)
    assert result.line == (1, 1, 1, 1, 1)
    assert result.value == pytest.approx(-5 * scale, rel=0.3)


def test_an_evaluation_stands_in_for_playouts_and_the_depth_limit_holds():
    seen = set()

    class Guided(Walk):
        def evaluate(self, place):
            seen.add(place)
            return -2 * abs(place - 5)

    result = Search(Guided(), 100, depth=3).run()
    assert (result.line, result.value, result.proven) == ((-1, -1, -1), -3 - 2 * 92, False)
    assert (min(seen), max(seen), result.iterations) == (97, 103, 14)


def test_the_depth_limit_moves_on_with_the_game():
    thinker = Search(Walk(), 0, depth=3, discount=0.9)
    assert thinker.run().value == pytest.approx(-2.71)
    for _ in range(3):
        thinker.advance(1)
        result = thinker.run()
    assert (result.line, result.value, result.proven) == ((1, 1), pytest.approx(-1.9), False)


def test_a_rollout_policy_finds_what_random_play_cannot():
    class Lock:
        def moves(self, dialled):
            return [0, 1, 2]

        def after(self, dialled, digit):
            return (*dialled, digit)

        def outcome(self, dialled):
            return None if len(dialled) < 20 else int(dialled == (1,) + (2,) * 19)

    class Hinted(Lock):
        def rollout(self, dialled, moves, rng):
            return moves[-1]

    assert Search(Lock(), ()).run(50).value == 0
    assert Search(Hinted(), ()).run(3).move == 1
    assert Search(Hinted(), ()).run(3).value == 1


class Bet:
    def __init__(self, odds):
        self.odds = odds

    def moves(self, state):
        return ["keep", "bet"]

    def after(self, state, move):
        return 1 if move == "keep" else Chance((self.odds, 10), (1 - self.odds, Chance((0.5, 0), (0.5, 0))))

    def outcome(self, state):
        return None if state == "start" else state


class DrawnBet(Bet):
    def after(self, state, move, rng):
        return 1 if move == "keep" else 10 * (rng.random() < self.odds)


class NoisyBet(Bet):
    def after(self, state, move, rng):
        return 1 if move == "keep" else rng.gauss(10 * self.odds, 1)


@pytest.mark.parametrize("model", [Bet, DrawnBet, NoisyBet])
def test_it_bets_when_the_odds_are_good_whether_luck_is_listed_or_drawn(model):
    good, bad = Search(model(0.2), "start").run(2000), Search(model(0.03), "start").run(2000)
    assert (good.move, bad.move) == ("bet", "keep")
    assert good.value == pytest.approx(2, abs=0.25)
    assert good.proven == (model is Bet)


def test_it_looks_past_luck_that_never_repeats():
    class Drift:
        def moves(self, state):
            return [-1, 1]

        def after(self, state, push, rng):
            return state[0] + push + rng.uniform(-0.1, 0.1), state[1] - 1

        def outcome(self, state):
            return None if state[1] else state[0]

    result = Search(Drift(), (0, 3)).run(2000)
    assert result.line == (1, 1, 1)
    assert result.value > 1.5  # Random play after the first push would come to 1.
