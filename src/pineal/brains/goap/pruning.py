"""Spares the search every order but one of steps that have nothing to do with each other. No plan gets dearer.

This is the method of stubborn sets. In a state, some false part of the goal must be given, so its givers are taken.
For each taken move that cannot be made, so are the givers of one of its false needs. For each that can, so are the
moves that it might spoil. The first taken move in any plan can then be brought to the front, so no other need be tried.
"""

from collections.abc import Callable
from typing import Any

from pineal.brains.goap.domain import helps
from pineal.brains.goap.grounding import Test
from pineal.brains.goap.situation import Move, Situation

_MOST_MOVES = 150  # Every pair is compared.

# The bits that fail it, or else what checks it; and its givers. A set of moves has a bit for each.
Need = tuple[int, Callable[[int], Any] | None, int]


def pruner(situation: Situation) -> Callable[[int], list[Move]]:
    """What it returns gives the moves to try in a state where the goal is false. None of them is barred."""
    moves = situation.moves
    if situation.domain.place or len(moves) > _MOST_MOVES:  # Each walk changes the cost of every other.
        return lambda state: [move for move in moves if not state & move.barred]
    bits = {1 << place: move for place, move in enumerate(reversed(moves))}  # The first is the highest.
    reads = {bit: _formulas_read(move) for bit, move in bits.items()}

    def need(test: Test) -> Need:
        setters = ((bit, move.operator) for bit, move in bits.items() if ~move.keep & test.mask)
        givers = sum(bit for bit, operator in setters if helps(operator, test, walking=True))
        if test.allowed is None:
            return 0, situation.checker(test), givers
        return situation.barred_by(test), None, givers

    def spoils(one: int, other: int) -> bool:
        mine, theirs = bits[one], bits[other]
        both = ~mine.keep & ~theirs.keep
        differ = (mine.sets ^ theirs.sets) & both or (both and (mine.rest or theirs.rest))
        return bool(differ or mine.sets & theirs.barred or ~mine.keep & reads[other] or ~theirs.keep & reads[one])

    goal, everything = [need(test) for test in situation.domain.goal], sum(bits)
    table = [
        (bit, move, [need(test) for test in move.operator.needs], sum(other for other in bits if spoils(bit, other)))
        for bit, move in bits.items()
    ]

    def worth_trying(state: int) -> list[Move]:
        for barred, check, waiting in goal:  # noqa: B007 - it is read afterwards
            if state & barred or (check and not check(state)):
                break
        unseen, found = everything, []
        while waiting:
            bit, move, needs, more = table[waiting.bit_length() - 1]
            for barred, check, givers in needs:
                if state & barred or (check and not check(state)):
                    more = givers
                    break
            else:
                found.append(move)
            unseen ^= bit
            waiting = (waiting | more) & unseen
        return found

    return worth_trying


def _formulas_read(move: Move) -> int:
    """The bits that it reads in any other way than by its mask."""
    operator, mask = move.operator, 0
    for test in (*operator.needs, operator.price, *(change.formula for change in operator.changes)):
        mask |= test.mask if test and test.allowed is None else 0
    return mask
