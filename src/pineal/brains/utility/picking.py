"""Gives each option, and each of its targets, a verdict, and picks one."""

import math
from typing import Any

from pineal.brains.core.builder import Builder
from pineal.brains.core.calls import Live
from pineal.brains.core.finding import Candidates
from pineal.brains.core.run import Run
from pineal.brains.utility.account import NO_TARGET, How, Verdict
from pineal.brains.utility.declaring import Option
from pineal.brains.utility.reserving import key_of
from pineal.brains.utility.scoring import RuledOut, Scorer, Urge
from pineal.contract.errors import ContractError
from pineal.mind.memory import EXISTS, Belief


class Built:
    def __init__(self, builder: Builder, place: int, option: Option, urges: list[Urge], combine: str) -> None:
        self.place, self.name, self.reserves, self.inertia = place, option.name, option.reserve, option.inertia
        what = f'the option "{option.name}"'
        self.targets = Candidates(builder, option.target, option.among, what) if option.target else None
        self.scorer = Scorer(builder, option, urges, combine)
        first = len(builder.program.slots.initial)
        self.node = builder.node(option.then)
        self._span = slice(first, len(builder.program.slots.initial))

    def weigh(self, run: Run, states: dict[str, Any]) -> list[Verdict]:
        if self.targets is None:
            return [self._judge(run, states, Verdict(self.place, self.name))]
        targets, things = self.targets, self.targets.all(run)
        if run._host.in_mind:
            things = [thing for thing in things if _is_there(thing)]

        def judge(run: Run) -> Verdict:
            thing = run.blackboard[targets.key]
            verdict = Verdict(self.place, self.name, key_of(thing), thing)
            try:
                return self._judge(run, states, verdict)
            except ContractError as error:
                raise ContractError(f'{error}, for "{verdict.label}"') from None

        verdicts = [verdict for _, verdict in targets.weigh(run, things, judge)]
        return verdicts or [Verdict(self.place, self.name, bar=NO_TARGET)]

    def _judge(self, run: Run, states: dict[str, Any], verdict: Verdict) -> Verdict:
        try:
            verdict.score = self.scorer.score(run, states, verdict.lines, verdict.fills)
        except RuledOut as reason:
            verdict.bar = str(reason)
        return verdict

    def has_news(self, run: Run) -> bool:
        """Whether a leaf in it has ended since the last tick, as one in a mind can."""
        return any(isinstance(each, Live) and getattr(each.work, "outcome", None) for each in run._slots[self._span])


def _is_there(thing: Any) -> bool:
    if not isinstance(thing, Belief):
        return True
    thing._memory.note_read(thing.id, EXISTS)
    return thing._memory.present(thing.id)


def pick_from(
    run: Run, verdicts: list[Verdict], spread: float, holder: Verdict | None, inertia: float, *, under_way: bool
) -> tuple[Verdict | None, How]:
    """With how it won. A `holder` that is `under_way` stays while it is among the near-best."""
    worth = {each: each.score for each in verdicts if each.score is not None and not each.bar}
    if not worth:
        return None, "best"
    if holder and inertia < math.inf:
        worth[holder] += inertia * abs(worth[holder])
    elif holder and under_way:  # One that ends within each tick would otherwise be kept for ever.
        worth[holder] = math.inf
    top = max(worth.values())
    floor = top - spread * abs(top) if top < math.inf else top
    near = [each for each, value in worth.items() if value >= floor]
    if holder and holder in near and (under_way or not spread):
        return holder, "best" if worth[holder] == top else "near"
    if len(near) == 1 or not spread:
        return near[0], "best"
    odds = [worth[each] if top > 0 else top / worth[each] if top else 1.0 for each in near]
    roll = run.random() * sum(odds)
    for each, share in zip(near, odds, strict=True):
        if (roll := roll - share) < 0:
            return each, "drawn"
    return near[-1], "drawn"
