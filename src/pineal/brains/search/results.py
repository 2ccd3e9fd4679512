"""What a search has found so far."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pineal.brains.search.tree import Move, Tree
from pineal.contract.values import counted, show
from pineal.protocol.choices import Choice, Weighed

_LONGEST_LINE, _MOST_SPOKEN, _MOST_DRAWN = 100, 6, 20
BRAIN = "tree search"


@dataclass(frozen=True)
class Option:
    """A move, and the gain that its player expects of it. `line` begins with it, and takes the likeliest luck.

    It is `proven` if its value is exact: all that matters has been searched to the end.
    """

    move: Any
    value: float
    visits: int
    proven: bool
    line: tuple[Any, ...]


@dataclass(frozen=True)
class Result(Option):
    """The best move so far, and all the `options` that were tried, best first. Its `str` says why."""

    options: tuple[Option, ...]
    iterations: int  # That have gone into this state's tree, with those that were kept from earlier moves.

    def __str__(self) -> str:
        return f"The search {words_for(self)}."

    @property
    def picture(self) -> str:
        """A line for each option."""
        return choice_of(self, "").picture


def result_of(tree: Tree) -> Result:
    root = tree.root
    options = tuple(
        Option(move.move, root.worth(move), move.visits, move.settled and not move.cut, _line(tree, move))
        for move in tree.ranked(root)
    )
    return Result(**vars(options[0]), options=options, iterations=sum(option.visits for option in options))


def _line(tree: Tree, move: Move) -> tuple[Any, ...]:
    line = [move.move]
    while len(line) < _LONGEST_LINE and (after := max(move.outcomes, key=lambda each: each.weight)).moves:
        move = tree.ranked(after)[0]
        if move.visits < 2 and not move.settled:  # It was only tried, and not chosen.
            break
        line.append(move.move)
    return tuple(line)


def spoken(move: Any) -> str:
    return move if isinstance(move, str) else show(_plain(move))


def _plain(move: Any) -> Any:
    """numpy's numbers read as `np.int64(2)`."""
    if isinstance(move, np.generic | np.ndarray):
        return move.tolist()
    if isinstance(move, tuple):
        return tuple(map(_plain, move))
    return list(map(_plain, move)) if type(move) is list else move


def _sequel(option: Option) -> str:
    more = ["..."] * (len(option.line) > _MOST_SPOKEN + 1)
    return ", ".join([*map(spoken, option.line[1 : _MOST_SPOKEN + 1]), *more])


def words_for(result: Result) -> str:
    words = f'chose "{spoken(result.move)}", worth {"exactly" if result.proven else "about"} {show(result.value)}'
    if others := result.options[1:]:
        words += f', over "{spoken(others[0].move)}" ({show(others[0].value)})'
    words += f", in {counted(result.iterations, 'iteration')}"
    return f"{words}; it expects {sequel} to follow" if (sequel := _sequel(result)) else words


def choice_of(result: Result, name: str) -> Choice:
    def note(option: Option) -> str:
        sequel = _sequel(option)
        return counted(option.visits, "visit") + ", proven" * option.proven + (sequel and f"; then {sequel}")

    options = [
        Weighed(spoken(option.move), "" if place else "chosen", value=option.value, note=note(option))
        for place, option in enumerate(result.options[:_MOST_DRAWN])
    ]
    if rest := result.options[_MOST_DRAWN:]:
        options.append(Weighed(f"and {len(rest)} more", note=counted(sum(each.visits for each in rest), "visit")))
    return Choice(BRAIN, name, spoken(result.move), words_for(result), "scores", tuple(options))
