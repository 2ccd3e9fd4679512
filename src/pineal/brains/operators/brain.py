"""The declaration of operators, of what they are proposed from, and of the preferences among them."""

from collections.abc import Mapping
from typing import Any

from pineal.brains.amounts import amount
from pineal.brains.core.brain import check_count, check_name
from pineal.brains.core.builder import Builder
from pineal.brains.core.formulas import checked
from pineal.brains.core.leaves import behaviour_of
from pineal.brains.core.nodes import Node
from pineal.brains.core.standing import Standing
from pineal.brains.operators.cycle import Cycle
from pineal.brains.operators.terms import Anticipation, Operator, Preference, Terms, check_target, fields_of, gifts_in
from pineal.contract.errors import ContractError, suggest
from pineal.contract.values import NOTHING, check_seconds, is_number


class Operators(Standing):
    """Each cycle elaborates, proposes operators, weighs the preferences among them, selects one and applies it.

    With `value`, a formula, a tie is settled by imagining `depth` operators ahead. One that has failed is not proposed
    for `rest` seconds.
    """

    def __init__(
        self,
        name: str,
        *,
        value: Any = None,
        depth: int = 3,
        rest: float = 0.5,
        blackboard: Mapping[str, Any] = NOTHING,
        until: Any = None,
    ) -> None:
        super().__init__(name, blackboard=blackboard, until=until)
        check_count(depth, "depth")
        check_seconds(rest, "rest")
        self._terms = Terms(checked(value, f'the value of "{name}"'), depth, rest, until)

    def elaborate(self, **formulas: Any) -> None:
        """Keep each name on the blackboard equal to its formula. One may read those declared before it."""
        self._changing()
        for name, source in formulas.items():
            check_name(name, "the name of an elaboration")
            checked(source, f'{name}, in "{self.name}"')
            if name in self._terms.elaborations:
                raise ContractError(f'"{self.name}" elaborates {name} already')
        self._terms.elaborations |= formulas

    def operator(
        self,
        name: str,
        then: Any,
        *,
        when: Any = True,
        among: Mapping[str, Any] = NOTHING,
        priority: Any = 0,
        gives: str | Mapping[str, Any] | None = None,
        takes: Any = 1,
    ) -> None:
        """It is proposed while `when` holds, once for each way to fill the names in `among`.

        If `then` is another Operators, this one is abstract, and that is its sub-goal. `gives` and `takes` say what
        applying it is imagined to do, and in how many seconds.
        """
        self._changing()
        if not (isinstance(name, str) and name.strip()):
            raise ContractError(
                f'an operator of "{self.name}" takes its name first, as in "get {{item}}", not {name!r}'
            )
        what = f'the operator "{name}"'
        if name in self._terms.operators:
            raise ContractError(f'"{self.name}" has {what} already')
        if not isinstance(among, Mapping):
            raise ContractError(f"{what} takes among={{name: class or formula}}, not {among!r}")
        if when is None:
            raise ContractError(f"the condition of {what} is None; for one that always holds, write True")
        for key, source in among.items():
            checked(source, f"{check_name(key, f'a name that {what} ranges over')}, in {what}")
        self._terms.operators[name] = Operator(
            name,
            fields_of(name),
            behaviour_of(then, f"the action of {what}"),
            checked(when, f"the condition of {what}"),
            dict(among),
            checked(priority, f"the priority of {what}"),
            None if gives is None else gifts_in(gives, what),
            checked(takes, f"what {what} takes"),
        )

    def prefer(self, better: str, *, over: str, when: Any = True) -> None:
        """While both are proposed and `when` holds, `over` is not selected, whatever its priority."""
        if self._named(better) == self._named(over):
            raise ContractError(f'"{better}" cannot be preferred over itself; rank its proposals with priority=')
        self._terms.preferences.append(Preference(better, over, checked(when, f'preferring "{better}"')))

    def reject(self, operator: str, *, when: Any) -> None:
        """While `when` holds, it is not selected, even if there is no other."""
        self._terms.preferences.append(
            Preference(None, self._named(operator), checked(when, f'rejecting "{operator}"'))
        )

    def _named(self, name: str) -> str:
        self._changing()
        if not isinstance(name, str) or name not in self._terms.operators:
            raise ContractError(f'"{self.name}" has no operator {name!r} yet; {suggest(name, self._terms.operators)}')
        return name

    def anticipate(
        self,
        opponent: str,
        *,
        far: float,
        into: str = "forecast",
        assume: Mapping[str, Any] = NOTHING,
        when: Any = True,
        cone: float | None = 120,
        fresh: float = 1.0,
        every: float = 1.0,
        steps: int = 8,
        travel: Any = None,
        ambush: Any = True,
        deny: Any = False,
        patience: float = 3.0,
        chunks: int = 200,
    ) -> None:
        """Run these operators on a model of whoever `opponent` names on the blackboard, to see what it will do.

        That is done only if all in `assume` is known, the news is `fresh`, and the opponent is `far` off with its
        `cone` turned away. `travel`, `ambush` and `deny` are formulas of a projected `step`. It remembers up to
        `chunks` projections as rules.
        """
        self._changing()
        what = f"anticipating {check_name(opponent, 'the opponent, a name on the blackboard,')}"
        amount(far, "far", 0)
        if cone is not None and not (is_number(cone) and 0 < cone < 360):
            raise ValueError(f"cone is degrees, between 0 and 360, or None; not {cone!r}")
        if type(chunks) is not int or chunks < 0:
            raise ValueError(f"chunks is a whole number, 0 or more, not {chunks!r}")
        if not isinstance(assume, Mapping):
            raise ContractError(f"{what} takes assume={{name: formula}}, not {assume!r}")
        if any(each.into == into for each in self._terms.anticipations):
            raise ContractError(f'"{self.name}" has a forecast called {into} already; give this one another, by into=')
        check_count(steps, "steps")
        for name, seconds in (("fresh", fresh), ("every", every), ("patience", patience)):
            check_seconds(seconds, name)
        for name in assume:
            if check_target(name, what)[0] not in ("", "me"):
                raise ContractError(f"{what} can assume names and properties of `me`, the opponent; not {name!r}")
        for name, source in {**assume, "when": when, "travel": travel, "ambush": ambush, "deny": deny}.items():
            checked(source, f"{name}, in {what}")
        guard, response = (when, far, cone, fresh, every), (travel, ambush, deny, patience)
        self._terms.anticipations.append(
            Anticipation(opponent, check_name(into, "into="), dict(assume), steps, chunks, *guard, *response)
        )

    def _chooser(self, builder: Builder) -> Node:
        if not self._terms.operators:
            raise ContractError(f'"{self.name}" is empty; add to it with .operator(...)')
        return Cycle(builder, self._terms)
