"""The utility brain, as it is declared."""

from collections.abc import Callable, Mapping
from typing import Any, Literal

from pineal.brains.amounts import amount
from pineal.brains.core.brain import check_name
from pineal.brains.core.builder import Builder
from pineal.brains.core.formulas import checked
from pineal.brains.core.leaves import behaviour_of
from pineal.brains.core.nodes import Node
from pineal.brains.core.standing import Standing
from pineal.brains.utility.bulk import Bulk, Scores
from pineal.brains.utility.choosing import Chooser, Temper
from pineal.brains.utility.curves import power
from pineal.brains.utility.declaring import Need, Option, checked_offer, curve_of, formula, label, sorted_reasons
from pineal.contract.errors import ContractError, suggest
from pineal.contract.values import NOTHING

_COMBINING = ("geometric", "mean", "product")
_SQUARE = power(2)


class Utility(Standing):
    """It scores each of its options, and follows the best. It fails while every one is ruled out.

    What it is doing counts for `inertia` more, as a fraction of its score. With a `spread`, it draws among all that
    come within that fraction of the best. An option that fails is passed over for `rest` seconds, and for twice as
    long each time that it fails again. It scores at most once in `every` seconds: by default in each tick, or in a
    mind at its think rate. `combine` says how an option's considerations become one number.
    """

    def __init__(
        self,
        name: str,
        *,
        blackboard: Mapping[str, Any] = NOTHING,
        until: Any = None,
        inertia: float = 0.1,
        spread: float = 0.0,
        rest: float = 2.0,
        every: float | None = None,
        combine: Literal["geometric", "mean", "product"] = "geometric",
    ) -> None:
        super().__init__(name, blackboard=blackboard, until=until)
        if combine not in _COMBINING:
            raise ContractError(f'"{name}" cannot combine by {combine!r}; {suggest(combine, _COMBINING)}')
        self._inertia = amount(inertia, f'the inertia of "{name}"', 0, endless=True)
        self._temper = Temper(
            amount(spread, f'the spread of "{name}"', 0, 1),
            amount(rest, f'the rest of "{name}"', 0),
            None if every is None else amount(every, f'every= of "{name}"', 0),
            combine,
        )
        self._needs: dict[str, Need] = {}
        self._options: dict[str, Option] = {}
        self._bulk: Bulk | None = None

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_bulk": None}

    def need(
        self,
        name: str,
        *,
        decay: Any = None,
        level: Any = None,
        urgency: Callable[[float], float] = _SQUARE,
        weight: Any = 1.0,
        start: float | None = None,
        empty: float = 0.0,
        full: float = 1.0,
    ) -> None:
        """A meter that options can fill. `urgency` is a curve of how much it lacks, from 0 when full to 1 when empty.

        The brain keeps it on the blackboard under `name`, from `start` (or full), and takes off `decay` each second.
        Or else the game keeps it, and `level` is the formula that reads it. `decay` and `weight` are formulas too.
        """
        self._changing()
        what = f'the need {check_name(name, f"a need of {self.name!r}")} of "{self.name}"'
        if name in self._needs or name == "team" or (level is None and name in self._declared):
            raise ContractError(f'"{self.name}" already has {name!r}; a need is declared once, by need() alone')
        empty, full = amount(empty, f"empty= of {what}"), amount(full, f"full= of {what}")
        if empty == full:
            raise ContractError(f"{what} is both empty and full at {full:g}")
        if level is not None and (decay is not None or start is not None):
            raise ContractError(f"{what} has a level that the game keeps, so it takes no decay= and no start=")
        self._needs[name] = Need(
            name,
            None if level is None else formula(level, f"the level of {what}"),
            0.0 if decay is None else formula(decay, f"the decay of {what}"),
            curve_of(urgency, f"the urgency of {what}"),
            formula(weight, f"the weight of {what}"),
            full if start is None else amount(start, f"the start of {what}", min(empty, full), max(empty, full)),
            empty,
            full,
        )

    def option(
        self,
        name: str,
        then: Any,
        *reasons: Any,
        when: Any = True,
        weight: Any = 1.0,
        among: Mapping[str, Any] | None = None,
        satisfies: Any = None,
        falloff: float | None = None,
        reserve: bool = False,
        inertia: float | None = None,
    ) -> None:
        """Something to do, with its considerations and outcomes. It is ruled out unless `when` holds.

        With `among={"foe": Wolf}` it is scored for each thing of a class, or that a formula gives, as `foe`.
        `satisfies` is how much it fills each need, or a formula that gives that, such as a target's advert.
        A target that is `falloff` away scores half. With `reserve`, it has its target to itself.
        """
        self._changing()
        what = f'the option "{label(name, "option()")}" of "{self.name}"'
        if name in self._options:
            raise ContractError(f'"{self.name}" already has an option "{name}"')
        target, targets = None, None
        if among is not None:
            if not isinstance(among, Mapping) or len(among) != 1:
                raise ContractError(f'{what} takes one name for its targets, as in among={{"foe": Wolf}}')
            ((target, targets),) = among.items()
            check_name(target, f"the target of {what}")
        elif reserve or falloff is not None:
            raise ContractError(f"{what} has {'reserve' if reserve else 'falloff'}=, but no among= for it to act on")
        if falloff is not None and amount(falloff, f"the falloff of {what}", 0) == 0:
            raise ContractError(f"the falloff of {what} is the distance that halves its score, and must be above 0")
        self._options[name] = Option(
            name,
            behaviour_of(then, f"the action of {what}"),
            *sorted_reasons(reasons, what),
            checked(when, f"the condition of {what}"),
            formula(weight, f"the weight of {what}"),
            target,
            checked(targets, f"the targets of {what}"),
            checked_offer(satisfies, what),
            falloff,
            bool(reserve),
            self._inertia if inertia is None else amount(inertia, f"the inertia of {what}", 0, endless=True),
        )

    def _parts(self) -> tuple[list[Need], list[Option]]:
        if not self._options:
            raise ContractError(f'"{self.name}" is empty; add to it with .option(...)')
        for option in self._options.values():
            what = f'the option "{option.name}" of "{self.name}"'
            if option.target in self._needs:
                raise ContractError(f"{what} calls its target {option.target!r}, which is the name of a need")
            if option.satisfies is not None and not self._needs:
                raise ContractError(f"{what} satisfies needs, but there are none; declare them with .need(...)")
            for need in option.satisfies if isinstance(option.satisfies, dict) else ():
                if need not in self._needs:
                    raise ContractError(f"{what} satisfies {need!r}, which is no need; {suggest(need, self._needs)}")
        return list(self._needs.values()), list(self._options.values())

    def _chooser(self, builder: Builder) -> Node:
        return Chooser(builder, *self._parts(), self._temper)

    def score(self, me: Any, previous: Scores | None = None, /, **values: Any) -> Scores:
        """Score many characters, or many targets, at once. It does nothing, and keeps nothing.

        `me`, and the targets under their name, are columns by property, a structured array, or a list of objects; `me`
        may also be one object. Any other value is for the blackboard, and an array has one for each character.
        With the `previous` scores, what was best then has its inertia.
        """
        if self._bulk is None:
            self._bulk = Bulk(self.name, self._declared, *self._parts(), self._temper.combine)
            self._in_use = True
        return self._bulk.score(me, previous, values)
