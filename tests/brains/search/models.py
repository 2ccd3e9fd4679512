"""Small games to search, and perfect play to measure the search against."""

import functools

from pineal.brains import search

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
EMPTY = "." * 9


@functools.cache
def winner(board):
    return next((board[a] for a, b, c in LINES if board[a] == board[b] == board[c] != "."), None)


class Crosses:
    """Noughts and crosses. A state is nine characters."""

    def player(self, board):
        return "x" if board.count(".") % 2 else "o"

    def moves(self, board):
        return [cell for cell in range(9) if board[cell] == "."]

    def after(self, board, cell):
        return board[:cell] + self.player(board) + board[cell + 1 :]

    def outcome(self, board):
        if won := winner(board):
            return {"x": -1, "o": -1, won: 1}
        return None if "." in board else 0


class BoundedCrosses(Crosses):
    highest = 1


@functools.cache
def minimax(board):
    """What the board is worth to crosses."""
    if winner(board) or "." not in board:
        return {"x": 1, "o": -1, None: 0}[winner(board)]
    game = Crosses()
    return (max if game.player(board) == "x" else min)(minimax(game.after(board, cell)) for cell in game.moves(board))


def perfect_moves(board):
    return [cell for cell in Crosses().moves(board) if minimax(Crosses().after(board, cell)) == minimax(board)]


class Nim:
    """Take one to three sticks; whoever takes the last wins. A state is the sticks left, and whose turn it is."""

    highest = 1

    def player(self, state):
        return state[1]

    def moves(self, state):
        return range(1, min(state[0], 3) + 1)

    def after(self, state, take):
        return state[0] - take, 1 - state[1]

    def outcome(self, state):
        return None if state[0] else (1, -1) if state[1] else (-1, 1)


class Drawn:
    """A game written out. A state is an ending, or (player, [move]); a move is [(weight, reward, state)]."""

    def player(self, state):
        return state[1][0]

    def moves(self, state):
        return list(range(len(state[1][1])))

    def after(self, state, move):
        outcomes = state[1][1][move]
        total = sum(weight for weight, *_ in outcomes)
        return search.Chance(*((weight / total, (reward, inner)) for weight, reward, inner in outcomes))

    def reward(self, state, move, after):
        return after[0]

    def outcome(self, state):
        return state[1] if isinstance(state[1], list) else None


class Walk:
    """Steps along a line, to reach 5. Each costs 1."""

    def moves(self, place):
        return [-1, 1]

    def after(self, place, step):
        return max(place + step, 0)

    def reward(self, place, step, after):
        return -1

    def outcome(self, place):
        return 0 if place == 5 else None


class Endless:
    """It can never be searched out. `calls` counts its work, and `busy` is called with each."""

    def __init__(self, busy=lambda: None):
        self.calls, self.busy = 0, busy

    def moves(self, state):
        return [0, 1, 2]

    def after(self, state, move):
        self.calls += 1
        self.busy()
        return (*state, move)

    def outcome(self, state):
        return None

    def evaluate(self, state):
        return state[0] + hash(state) % 7 / 10
