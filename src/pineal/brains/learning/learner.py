"""A brain that chooses a tactic by experience, follows it, and learns from how it ends."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from pineal.brains.core.brain import Brain
from pineal.brains.core.builder import Builder
from pineal.brains.core.formulas import checked, text_of
from pineal.brains.core.leaves import behaviour_of
from pineal.brains.core.nodes import FAILURE, RUNNING, SUCCESS, Behaviour, Node, Status
from pineal.brains.core.run import Run
from pineal.brains.core.standing import fingerprint
from pineal.brains.learning.experience import Advice, Experience, check_share
from pineal.brains.learning.memories import as_data
from pineal.brains.learning.sharing import Reporter, checked_report, who_is
from pineal.brains.naming import words_for
from pineal.contract.conditions import UNKNOWN
from pineal.contract.errors import ContractError
from pineal.contract.values import NOTHING
from pineal.protocol.choices import Choice, Weighed

_BRAIN = "experience"


class _Tactic(NamedTuple):
    then: Behaviour
    general: float
    when: Any


class Learner(Brain):
    """It follows one tactic until there is an outcome, and succeeds if that is at least 0.5.

    `against`, `context`, `outcome`, `target` and `memory` are formulas. With no `outcome`, a tactic scores 1 if it
    succeeds and 0 if it fails. `report` is done with each `lesson`, in place of writing to `memory`.
    """

    def __init__(
        self,
        name: str,
        *,
        against: Any = None,
        context: Any = None,
        outcome: Any = None,
        target: Any = None,
        memory: Any = None,
        report: Any = None,
        half_life: float = 100,
        most: int = 200,
        blackboard: Mapping[str, Any] = NOTHING,
    ) -> None:
        super().__init__(name, blackboard=blackboard)
        Experience([name], half_life=half_life, most=most)
        self._report = checked_report(name, memory, report)
        given = {"against": against, "context": context, "outcome": outcome, "target": target, "memory": memory}
        self._formulas = {key: checked(source, f'the {key} of "{name}"') for key, source in given.items()}
        self._half_life, self._most = half_life, most
        self._tactics: dict[str, _Tactic] = {}

    def tactic(self, name: str, then: Any, *, general: float = 0.5, when: Any = True) -> None:
        """`general` is the outcome to expect of it until there is history. It can be chosen only while `when` holds."""
        self._changing()
        if not (isinstance(name, str) and name.strip()):
            raise ContractError(f'a tactic of "{self.name}" takes its name first, not {name!r}')
        if name in self._tactics:
            raise ContractError(f'"{self.name}" has the tactic "{name}" already')
        what = f'the tactic "{name}"'
        self._tactics[name] = _Tactic(
            behaviour_of(then, what), check_share(general, f"general, in {what},"), checked(when, what)
        )

    def experience(self, memory: dict[str, Any]) -> Experience:
        """For the game to read a shared memory, and add to it."""
        general = {name: tactic.general for name, tactic in self._tactics.items()}
        return Experience(general, half_life=self._half_life, most=self._most, memory=memory)

    def _node(self, builder: Builder) -> Node:
        if not self._tactics:
            raise ContractError(f'"{self.name}" is empty; add to it with .tactic(...)')
        with builder.within(fingerprint(list(self._tactics))):
            return _Learning(builder, self)


class _Learning(Node):
    def __init__(self, builder: Builder, brain: Learner) -> None:
        self._brain, sources = brain, brain._formulas
        self._against, self._context, self._memory = (
            None if sources[key] is None else builder.value(sources[key], key)
            for key in ("against", "context", "memory")
        )
        self._outcome = None if sources["outcome"] is None else builder.number(sources["outcome"], "the outcome")
        self._target = builder.number(sources["target"], "the target")
        self._tests = {name: builder.test(each.when, f'the tactic "{name}"') for name, each in brain._tactics.items()}
        self._nodes = {name: builder.node(each.then) for name, each in brain._tactics.items()}
        self._report = brain._report and Reporter(builder, brain._report)
        self._trial = builder.slot("trial")  # The tactic under way, with its opponent and its context.
        self._account = builder.slot("account")
        self._waits = builder.slot("waits", False)

    def tick(self, run: Run) -> Status:
        slots = run._slots
        outcome = self._outcome(run) if self._outcome else None
        if (trial := slots[self._trial]) and outcome is not None:
            return self._finish(run, outcome)
        opponent = self._against(run) if self._against else None
        opponent = None if opponent is UNKNOWN else as_data(opponent, f'the opponent of "{self.label}"')
        if trial and opponent not in (None, trial[1]):
            self._drop(run)
        if not (slots[self._trial] or (outcome is None and self._begin(run, opponent))):
            slots[self._waits] = True
            if slots[self._account] is None:
                self._wait(run, f'cannot begin until "{text_of(self._brain._formulas["outcome"])}" is None')
            return FAILURE
        slots[self._waits] = False
        status = self._nodes[slots[self._trial][0]].tick(run)
        if status is not RUNNING and self._outcome is None:
            return self._finish(run, float(status is SUCCESS))
        if status is not RUNNING:
            run._host.poll()
        return RUNNING

    def _experience(self, run: Run) -> Experience | None:
        memory = self._memory(run) if self._memory else run._host.learnt(run, f"experience/{self.label}")
        return None if memory is UNKNOWN or memory is None else self._brain.experience(memory)

    def _begin(self, run: Run, opponent: Any) -> bool:
        if self._against and opponent is None:
            return self._wait(run, "has no opponent")
        if not (among := [name for name, test in self._tests.items() if test(run)]):
            return self._wait(run, "has no tactic that fits")
        with run._host.weighing():
            if (experience := self._experience(run)) is None:
                return self._wait(run, f'does not know "{text_of(self._brain._formulas["memory"])}"')
        context = self._context(run) if self._context else None
        context = None if context is UNKNOWN else as_data(context, f'the context of "{self.label}"')
        advice = experience.choose(opponent, context, among=among, target=self._target(run))
        run._slots[self._trial], run._slots[self._account] = (advice.tactic, opponent, context), _choice(advice)
        self._tell(run, None)
        return True

    def _wait(self, run: Run, words: str) -> bool:
        run._slots[self._account] = Choice(_BRAIN, "", None, words)
        return False

    def _tell(self, run: Run, outcome: float | None) -> None:
        if outcome is None and self._memory is None:  # Nobody else could conclude it.
            return
        tactic, opponent, context = run._slots[self._trial]
        lesson = {"who": who_is(run), "tactic": tactic, "opponent": opponent, "context": context, "outcome": outcome}
        if self._report:
            self._report(run, lesson)
            return
        with run._host.weighing():
            if experience := self._experience(run):
                experience.take(lesson)

    def _finish(self, run: Run, outcome: float) -> Status:
        outcome, account = check_share(outcome, f'the outcome of "{self.label}"'), run._slots[self._account]
        self._tell(run, outcome)
        self._drop(run)
        run._slots[self._account] = replace(account, words=f'has learnt that "{account.chosen}" scored {outcome:.0%}')
        return SUCCESS if outcome >= 0.5 else FAILURE

    def _drop(self, run: Run) -> None:
        trial, run._slots[self._trial] = run._slots[self._trial], None
        if trial:
            self._nodes[trial[0]].halt(run)

    def halt(self, run: Run) -> None:
        """A trial that has an outcome of its own still stands, and is taken up again."""
        trial = run._slots[self._trial]
        self._drop(run)
        if self._outcome:
            run._slots[self._trial] = trial

    def idle(self, run: Run) -> bool:
        return bool(run._slots[self._waits])

    def choices(self, run: Run) -> Iterator[Choice]:
        yield replace(run._slots[self._account] or Choice(_BRAIN, "", None, "has chosen nothing"), name=self.label)
        if trial := run._slots[self._trial]:
            yield from self._nodes[trial[0]].choices(run)

    def doing(self, run: Run) -> str | None:
        return self._nodes[trial[0]].doing(run) if (trial := run._slots[self._trial]) else None


def _choice(advice: Advice) -> Choice:
    options = tuple(
        Weighed(
            words_for(each.tactic),
            "chosen" if each.tactic == advice.tactic else "",
            value=each.expected,
            note=f"{each.source}, counting {each.tries:.1f} tries" if each.source else "untried",
        )
        for each in advice.estimates
    )
    return Choice(_BRAIN, "", words_for(advice.tactic), f"chose {advice}", "scores", options)
