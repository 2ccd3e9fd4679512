"""A planner as it runs: it picks a goal, plans, does each step, and plans again when things go otherwise."""

from typing import Any

from pineal.brains.core.blackboards import Namespace
from pineal.brains.core.builder import Builder
from pineal.brains.core.nodes import FAILURE, RUNNING, SUCCESS, Behaviour, Status
from pineal.brains.core.run import Run
from pineal.brains.goap.course import ACHIEVED, BETWEEN, CALLING, DOING, Course
from pineal.brains.goap.grounding import Operator, Test
from pineal.brains.goap.planning import Kit, Planning
from pineal.brains.goap.plans import Plan
from pineal.brains.goap.schemas import Aim
from pineal.brains.goap.search import replay
from pineal.brains.goap.situation import Situation
from pineal.brains.goap.supposing import BOARD, supposing
from pineal.contract.conditions import UNKNOWN
from pineal.contract.errors import ActionFailed
from pineal.contract.types import same
from pineal.contract.values import EPSILON

_DATA = (str, int, float, tuple)  # These are told apart by their text, and other arguments by who they are.


class Following(Course):
    def __init__(self, builder: Builder, kit: Kit, on_plan: Behaviour | None, rest: float) -> None:
        super().__init__(builder, kit)
        self._rest = rest
        self._writers = {
            effect.name: builder.names.writer(effect.name)
            for schema in kit.schemas.values()
            for _, effect, _ in schema.effects
            if not effect.owner
        }
        if on_plan:
            names = Namespace(builder.names, builder.private("on plan"), own=frozenset({"plan", "goal"}), shares=True)
            with builder.within("on plan", names):
                self._tell = builder.writer("plan"), builder.writer("goal")
                self._call = builder.node(on_plan)

    # Which goal.

    def tick(self, run: Run) -> Status:
        slots, wanting, met = run._slots, False, False
        for place, aim in enumerate(self.kit.aims):
            if not aim.applies(run):
                continue
            mine = slots[self._goal] is not None and slots[self._goal][0] == place
            if aim.holds(run):
                met = True
                if mine and slots[self._phase] != ACHIEVED:
                    self._achieve(run)
                continue
            wanting, goal = True, (place, aim.about(run))
            if not self._is_resting(run, goal) and self._pursue(run, aim, goal):
                return self._verdict(run) if slots[self._phase] == ACHIEVED else RUNNING
        if slots[self._phase] != ACHIEVED:
            self.halt(run)
        if not wanting:
            slots[self._stuck] = ()
        elif stuck := slots[self._stuck]:
            reason = f'there is no plan for "{self.kit.aims[stuck[0][0]].label}": {stuck[0][3]}'
            run._failure = ActionFailed(reason, code="no_plan")
        return SUCCESS if met and not wanting else FAILURE

    def _verdict(self, run: Run) -> Status:
        """Just after a goal has been achieved."""
        return RUNNING if any(aim.applies(run) and not aim.holds(run) for aim in self.kit.aims) else SUCCESS

    def _is_resting(self, run: Run, goal: tuple[int, Any]) -> bool:
        for place, about, until, *_ in run._slots[self._stuck]:
            if (place, about) == goal and run.time + EPSILON < until:
                run._host.wake_at(until)
                return True
        return False

    def _achieve(self, run: Run) -> None:
        slots = run._slots
        if (node := self._running(run)) and slots[self._at] == len(slots[self._steps]) - 1:
            self._pay(run)  # Its last step has had its effect, though its ending may not have come yet.
            slots[self._at] += 1
        slots[self._phase], slots[self._search] = ACHIEVED, None
        slots[self._failed] = slots[self._blocked] = ()
        if node:
            node.halt(run)

    def _pursue(self, run: Run, aim: Aim, goal: tuple[int, Any]) -> bool:
        """False if there is no plan."""
        slots = run._slots
        if slots[self._goal] != goal or not self._stands(run, aim):
            if (plan := self._plan(run, aim, goal)) is None:
                return True
            slots[self._stuck] = tuple(each for each in slots[self._stuck] if each[0] != goal[0])
            if not plan:
                return self._give_up(run, goal, plan)
            self._adopt(run, goal, plan)
        self._advance(run, aim)
        return True

    # Planning.

    def _situation(self, run: Run, aim: Aim) -> Situation:
        return self.kit.situation(run, aim, dict(run._slots[self._failed]), dict(run._slots[self._blocked]))

    def _plan(self, run: Run, aim: Aim, goal: tuple[int, Any]) -> Plan | None:
        """None while it is still searching. Meanwhile it does nothing else."""
        slots = run._slots
        held, slots[self._search] = slots[self._search], None
        with run._host.weighing():
            planning: Planning = held[1] if held and held[0] == goal else self.kit.plan(aim, self._situation(run, aim))
            try:
                next(planning)
            except StopIteration as end:
                plan: Plan = end.value
                return plan
        self._drop(run)
        slots[self._search] = goal, planning
        run._host.wake_at(run.time)
        return None

    def _give_up(self, run: Run, goal: tuple[int, Any], plan: Plan) -> bool:
        slots = run._slots
        facts = tuple((fact, depth, why) for chain in plan._chains for depth, (fact, why) in enumerate(chain))
        stuck = (*slots[self._stuck], (*goal, run.time + self._rest, plan._reason, facts))
        slots[self._stuck] = tuple(sorted(stuck, key=lambda each: each[0]))
        run._host.wake_at(run.time + self._rest)
        if slots[self._goal] is None or slots[self._goal][0] == goal[0]:
            self.halt(run)  # What failed may be tried again next time.
        return False

    def _adopt(self, run: Run, goal: tuple[int, Any], plan: Plan) -> None:
        slots = run._slots
        if slots[self._goal] is not None and (slots[self._goal] != goal or slots[self._phase] == ACHIEVED):
            slots[self._cause] = ""
        self._drop(run)
        slots[self._goal], slots[self._steps] = goal, tuple(map(tuple, plan.steps))
        slots[self._phase] = CALLING if self._call else BETWEEN
        if self._call:
            self._tell[0](run, [step.text for step in plan.steps])
            self._tell[1](run, plan.goal)

    def _stands(self, run: Run, aim: Aim) -> bool:
        """Whether the rest of its plan is still good. That is checked before each step, and after a pre-emption."""
        slots = run._slots
        phase, rest = slots[self._phase], slots[self._steps][slots[self._at] :]
        if phase in (CALLING, DOING) or not rest or phase == ACHIEVED:
            return phase == CALLING or (phase == DOING and not self._is_doomed(run))
        with run._host.weighing():
            situation = self._situation(run, aim)
            scope = situation.scope

            def key(name: str, text: str, args: dict[str, Any]) -> tuple[Any, ...]:
                return (
                    name,
                    text,
                    *(scope.owner(scope.plain(each)) for each in args.values() if not isinstance(each, _DATA)),
                )

            known = {key(op.schema.name, op.label, op.given): op for *_, op in situation.moves}
            found = [known.get(key(name, text, args)) for name, args, _, text in rest]
            if all(found) and replay(situation, [operator for operator in found if operator]) is not None:
                return True
        slots[self._cause] = "things had changed"
        return False

    def _operator(self, run: Run) -> tuple[Operator, Any]:
        """The step that it is at, with a scope for things as they are."""
        name, args, *_ = run._slots[self._steps][run._slots[self._at]]
        scope = supposing(run, self.kit.readers)
        return Operator(self.kit.schemas[name], args, scope), scope

    def _is_doomed(self, run: Run) -> bool:
        """A need must stay false for a step, since the action's own success is seen before its ending is heard."""
        slots = run._slots
        if not self.kit.schemas[slots[self._steps][slots[self._at]][0]].vital:
            return False
        operator, scope = self._operator(run)
        tests = [Test(term, operator.args, hopeful=True) for term in operator.schema.vital]
        for test in tests:
            run._host.heed(test.term.expression)
        if (false := next((test for test in tests if not test.passes(scope)), None)) is None:
            slots[self._doubted] = None
        elif slots[self._doubted] is not None and slots[self._doubted] < run.time:
            slots[self._cause] = f'"{false}" no longer held'
            return True
        else:
            slots[self._doubted] = run.time
            run._host.wake_at(run.time)
        return False

    # Doing. At most one step ends in a tick.

    def _advance(self, run: Run, aim: Aim) -> None:
        slots = run._slots
        if slots[self._phase] == CALLING:
            if self._call and self._call.tick(run) is RUNNING:
                return
            slots[self._phase] = BETWEEN
        operator, scope = self._operator(run)
        schema = operator.schema
        if slots[self._phase] == BETWEEN:
            owed = [(c.key[1], c.value(scope)) for c in operator.changes if c.key[0] == BOARD]
            slots[self._owed] = tuple((name, value) for name, value in owed if value is not UNKNOWN)
            run.blackboard.update({schema.keys[name]: value for name, value in operator.given.items()})
        slots[self._phase], run._failure = DOING, None
        if (status := schema.node.tick(run)) is RUNNING:
            self._is_doomed(run)  # So that it is woken if a need changes.
            return
        slots[self._phase], slots[self._doubted] = BETWEEN, None
        run._host.again()
        scope = supposing(run, self.kit.readers)
        if status is SUCCESS and not (lack := _not_given(operator, scope)):
            self._pay(run)
            slots[self._at] += 1
            if aim.holds(run):
                self._achieve(run)
            elif slots[self._at] == len(slots[self._steps]):
                slots[self._cause] = "its last plan had not been enough"
        else:
            self._learn(
                run, operator, scope, ActionFailed(f"it did not give {lack}") if status is SUCCESS else run._failure
            )

    def _pay(self, run: Run) -> None:
        owed, run._slots[self._owed] = run._slots[self._owed], ()
        for name, value in owed:
            self._writers[name](run, value)

    def _learn(self, run: Run, operator: Operator, scope: Any, failure: ActionFailed | None) -> None:
        """A step is left out of later plans, unless what it now believes accounts for the failure."""
        slots, reason = run._slots, failure.reason if failure else "it gave no reason"
        slots[self._cause], slots[self._steps], slots[self._at] = (
            f'"{operator.label}" failed, since {reason}' if failure else f'"{operator.label}" failed',
            (),
            0,
        )
        slots[self._owed] = ()
        target = operator.args.get(operator.schema.walks_to or "")
        blocker = failure.about if failure and failure.code == "blocked" else None
        if blocker is not None and target is not None and (target, blocker) not in slots[self._blocked]:
            slots[self._blocked] += ((target, blocker),)
        elif all(need.passes(scope) for need in operator.needs):
            slots[self._failed] += ((operator.label, reason),)


def _not_given(operator: Operator, scope: Any) -> str:
    """A constant that it was to set, and that is known to be otherwise."""
    for change in operator.changes:
        if change.key[0] != BOARD and change.constant is not UNKNOWN and change.effect:
            value = scope.present(change.owner, change.key[1])
            if value is not UNKNOWN and not same(
                bool(value) if type(change.constant) is bool else value, change.constant
            ):
                return f"{change.effect.owner}.{change.effect.name} == {change.effect.text}"
    return ""
