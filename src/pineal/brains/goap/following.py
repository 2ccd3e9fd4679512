"""A planner as it runs: it picks a goal, plans, does each step, and plans again when things go otherwise."""

from typing import Any

from pineal.brains.core.blackboards import Namespace
from pineal.brains.core.builder import Builder
from pineal.brains.core.nodes import FAILURE, RUNNING, SUCCESS, Behaviour, Status
from pineal.brains.core.run import Run
from pineal.brains.core.session import by_id
from pineal.brains.goap import outcomes
from pineal.brains.goap.course import ACHIEVED, BETWEEN, CALLING, DOING, Course
from pineal.brains.goap.grounding import Operator, Test
from pineal.brains.goap.planning import Kit, Lessons, Planning
from pineal.brains.goap.plans import Plan
from pineal.brains.goap.schemas import Aim
from pineal.brains.goap.search import replay
from pineal.brains.goap.supposing import Supposing, supposing
from pineal.contract.errors import ActionFailed
from pineal.contract.values import EPSILON, is_id

Wanted = tuple[int, Any]  # A goal's place, and the entities that it is about.

_LONGEST_REST = 8  # Times the first, for a goal whose search uses up its budget.
_DATA = (str, int, float, tuple)  # These are told apart by their text, and other arguments by who they are.


class Following(Course):
    def __init__(self, builder: Builder, kit: Kit, on_plan: Behaviour | None, rest: float) -> None:
        super().__init__(builder, kit)
        self._rest = rest
        self._writers = {
            gift.name: builder.names.writer(gift.name)
            for schema in kit.schemas.values()
            for gift in schema.gifts
            if not gift.owner
        }
        if on_plan:
            names = Namespace(builder.names, builder.private("on plan"), own=frozenset({"plan", "goal"}), shares=True)
            with builder.within("on plan", names):
                self._tell = builder.writer("plan"), builder.writer("goal")
                self._call = builder.node(on_plan)

    # Which goal.

    def tick(self, run: Run) -> Status:
        slots = run._slots
        met, wanted = self._conclude(run), []
        for place, aim in enumerate(self.kit.aims):
            if not aim.applies(run):
                continue
            goal = place, aim.about(run)
            if aim.holds(run) or self._has_seen_off(run, goal):
                met = True
                continue
            wanted.append(goal)
            if not self._is_resting(run, goal) and self._pursue(run, aim, goal):
                self._keep_only(run, wanted, place)
                return self._verdict(run) if slots[self._phase] == ACHIEVED else RUNNING
        self._keep_only(run, wanted, len(self.kit.aims))
        if slots[self._searches]:
            self._drop(run)
            return RUNNING
        if slots[self._phase] != ACHIEVED:
            self.halt(run)  # With nothing else to do, what has failed may be tried again.
        if stuck := slots[self._stuck]:
            reason = f'there is no plan for "{self.kit.aims[stuck[0][0]].label}": {stuck[0][3]}'
            run._failure = ActionFailed(reason, code="no_plan")
        return SUCCESS if met and not wanted else FAILURE

    def _conclude(self, run: Run) -> bool:
        """Whether the goal of its plan has just been achieved. That is asked before a `find` can choose another."""
        slots = run._slots
        if slots[self._goal] is None or slots[self._phase] == ACHIEVED:
            return False
        aim = self.kit.aims[slots[self._goal][0]]
        if aim.about(run) == slots[self._goal][1] and aim.holds(run):
            self._achieve(run)
        elif slots[self._phase] == DOING and _is_gone(run, slots[self._goal][1]):
            self._advance(run, aim)  # The step may be what removed it.
        return bool(slots[self._phase] == ACHIEVED)

    def _has_seen_off(self, run: Run, goal: Wanted) -> bool:
        """Its last step has removed what the goal is about, so it will never perceive that the goal holds."""
        slots = run._slots
        return slots[self._phase] == ACHIEVED and slots[self._goal] == goal and _is_gone(run, goal[1])

    def _keep_only(self, run: Run, wanted: list[Wanted], last: int) -> None:
        """Forget the searches and the setbacks of goals that are no longer wanted, or that must wait for a higher."""
        slots = run._slots
        if slots[self._stuck] or slots[self._searches]:
            slots[self._stuck] = tuple(each for each in slots[self._stuck] if each[:2] in wanted and each[0] <= last)
            slots[self._searches] = tuple(each for each in slots[self._searches] if each[0] in wanted)

    def _verdict(self, run: Run) -> Status:
        """Just after a goal has been achieved."""
        aims = enumerate(self.kit.aims)
        unmet = ((place, aim.about(run)) for place, aim in aims if aim.applies(run) and not aim.holds(run))
        return SUCCESS if all(self._has_seen_off(run, goal) for goal in unmet) else RUNNING

    def _is_resting(self, run: Run, goal: Wanted) -> bool:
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
        slots[self._phase], slots[self._failed], slots[self._blocked] = ACHIEVED, (), ()
        if node:
            node.halt(run)
        # It keeps only the words, so that a save does not need what the plan has used up.
        for name, *_ in slots[self._steps]:
            for key in self.kit.schemas[name].keys.values():
                run.blackboard.pop(key, None)
        slots[self._steps] = tuple((name, {}, cost, text) for name, _, cost, text in slots[self._steps])

    def _pursue(self, run: Run, aim: Aim, goal: Wanted) -> bool:
        """False if it has no plan, or is still searching while a lower goal has one."""
        slots = run._slots
        if slots[self._goal] != goal or not self._stands(run, aim):
            lower = slots[self._goal] is not None and slots[self._goal][0] > goal[0] and slots[self._phase] != ACHIEVED
            resumed = next((planning for each, planning in slots[self._searches] if each == goal), None)
            plan = self._plan(run, goal, resumed or self.kit.plan(run, aim, self._lessons(run)))
            if not plan:
                if not lower and slots[self._phase] != ACHIEVED:
                    self._drop(run)
                return plan is None and not lower
            self._adopt(run, goal, plan)
            if resumed:  # Things may have changed meanwhile, so it is checked first.
                run._host.again()
                return True
        self._advance(run, aim)
        return True

    # Planning.

    def _lessons(self, run: Run) -> Lessons:
        return dict(run._slots[self._failed]), dict(run._slots[self._blocked])

    def _plan(self, run: Run, goal: Wanted, planning: Planning) -> Plan | None:
        """None while it is still searching."""
        slots = run._slots
        slots[self._searches] = tuple(each for each in slots[self._searches] if each[0] != goal)
        with run._host.weighing():
            plan = next(planning)
        if plan is None:
            slots[self._searches] += ((goal, planning),)
            run._host.wake_at(run.time)
            return None
        rest = next((each[5] for each in slots[self._stuck] if each[:2] == goal), 0.0)
        stuck = [each for each in slots[self._stuck] if each[0] != goal[0]]
        if not plan:
            rest = min(max(2 * rest * plan._was_cut_short, self._rest), _LONGEST_REST * self._rest)
            facts = tuple((fact, depth, why) for chain in plan._chains for depth, (fact, why) in enumerate(chain))
            stuck.append((*goal, run.time + rest, plan._reason, facts, rest))
            run._host.wake_at(run.time + rest)
        slots[self._stuck] = tuple(sorted(stuck, key=lambda each: each[0]))
        return plan

    def _adopt(self, run: Run, goal: Wanted, plan: Plan) -> None:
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
            keep = [each for _, args, *_ in rest for each in args.values()]
            situation = self.kit.situation(run, aim, self._lessons(run), keep)
            scope = situation.scope

            def key(name: str, text: str, args: dict[str, Any]) -> tuple[Any, ...]:
                return (
                    name,
                    text,
                    *(scope.owner(scope.plain(each)) for each in args.values() if not isinstance(each, _DATA)),
                )

            operators = (move.operator for move in situation.moves)
            known = {key(op.schema.name, op.label, op.given): op for op in operators}
            found = [known.get(key(name, text, args)) for name, args, _, text in rest]
            if all(found) and replay(situation, [operator for operator in found if operator]) is not None:
                return True
        slots[self._cause] = "things had changed"
        return False

    def _operator(self, run: Run) -> tuple[Operator, Supposing]:
        """The step that it is at, with a scope for things as they are."""
        name, args, *_ = run._slots[self._steps][run._slots[self._at]]
        scope = supposing(run, self.kit.readers)
        return Operator(self.kit.schemas[name], args, scope), scope

    def _is_doomed(self, run: Run) -> bool:
        """A need must stay false for a step, since the action's own success is seen before its ending is heard."""
        slots = run._slots
        schema = self.kit.schemas[slots[self._steps][slots[self._at]][0]]
        if schema.when and not schema.when(run):
            slots[self._cause] = f'"{schema.when_text}" no longer held'
            return True
        if not schema.vital:
            return False
        operator, scope = self._operator(run)
        tests = [Test(term, operator.args, hopeful=True) for term in operator.schema.vital]
        for test in tests:
            run._host.heed(test.term.expression)
        if (false := next((test for test in tests if not test.passes(scope)), None)) is None:
            slots[self._doubted] = None
        elif not run._host.in_mind or (slots[self._doubted] is not None and slots[self._doubted] < run.time):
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
            slots[self._owed], slots[self._before] = outcomes.owed(operator, scope), outcomes.to_change(operator, scope)
            run.blackboard.update({schema.keys[name]: value for name, value in operator.given.items()})
        slots[self._phase], run._failure = DOING, None
        if (status := schema.node.tick(run)) is RUNNING:
            self._is_doomed(run)  # So that it is woken if a need changes.
            if not (schema.is_goto and self._is_near_enough(run, scope)):
                return
            schema.node.halt(run)
        slots[self._phase], slots[self._doubted] = BETWEEN, None
        run._host.again()
        scope = supposing(run, self.kit.readers)
        lack = outcomes.unchanged(operator, scope, slots[self._before]) if status is SUCCESS else ""
        if status is FAILURE or lack:
            self._learn(run, operator, scope, ActionFailed(f"it did not change {lack}") if lack else run._failure)
            return
        self._pay(run)
        slots[self._at] += 1
        finished = slots[self._at] == len(slots[self._steps])
        if aim.holds(run) or (finished and _is_gone(run, slots[self._goal][1])):
            self._achieve(run)
        elif finished:
            slots[self._cause] = "its last plan had not been enough"

    def _is_near_enough(self, run: Run, scope: Supposing) -> bool:
        """A walk that is for the next step's needs ends as soon as they hold."""
        for name, args, *_ in run._slots[self._steps][run._slots[self._at] + 1 :][:1]:
            needs = [need for need in Operator(self.kit.schemas[name], args, scope).needs if need.term.places]
            for need in needs:
                run._host.heed(need.term.expression)
            return bool(needs) and all(need.passes(scope) for need in needs)
        return False

    def _pay(self, run: Run) -> None:
        owed, run._slots[self._owed] = run._slots[self._owed], ()
        for name, value in owed:
            self._writers[name](run, value)

    def _learn(self, run: Run, operator: Operator, scope: Supposing, failure: ActionFailed | None) -> None:
        """A step is left out of later plans, unless what it now believes accounts for the failure."""
        slots, reason = run._slots, failure.reason if failure else "it gave no reason"
        slots[self._cause] = f'"{operator.label}" failed' + (f", since {reason}" if failure else "")
        slots[self._steps], slots[self._at], slots[self._owed] = (), 0, ()
        target = operator.args.get(operator.schema.walks_to or "")
        blocker = failure.about if failure and failure.code == "blocked" else None
        if blocker is not None and target is not None and (target, blocker) not in slots[self._blocked]:
            slots[self._blocked] += ((target, blocker),)
        elif not (failure and failure.code == "preempted") and all(need.passes(scope) for need in operator.needs):
            slots[self._failed] += ((operator.label, reason),)


def _is_gone(run: Run, about: tuple[Any, ...]) -> bool:
    ids = filter(is_id, map(by_id, about)) if run._host.in_mind else ()
    return any(not run._host.scope(run).present(id) for id in ids)
