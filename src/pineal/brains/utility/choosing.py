"""The utility brain as it runs: when it scores, how it changes its mind, and how it follows what it has picked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

from pineal.brains.core.blackboards import own_copy
from pineal.brains.core.builder import Builder
from pineal.brains.core.calls import Leaf
from pineal.brains.core.nodes import FAILURE, RUNNING, SUCCESS, Node, Status
from pineal.brains.core.run import Run
from pineal.brains.core.session import Session
from pineal.brains.core.standing import fingerprint
from pineal.brains.utility.account import FAILED, KIND, TAKEN, Account, Verdict
from pineal.brains.utility.declaring import Need, Option
from pineal.brains.utility.needs import account_of, meter_for
from pineal.brains.utility.picking import Built, pick_from
from pineal.brains.utility.reserving import Hands
from pineal.brains.utility.scoring import Urge
from pineal.brains.utility.setbacks import Setbacks
from pineal.contract.conditions import UNKNOWN
from pineal.contract.errors import ContractError
from pineal.contract.values import EPSILON
from pineal.mind.memory import Belief, Reads
from pineal.protocol.choices import Choice


@dataclass(frozen=True)
class Temper:
    spread: float
    rest: float
    every: float | None
    combine: str


class Doing(NamedTuple):
    """The option that has the body. Its first four fields, in this order, are part of the save format."""

    place: int
    key: str | None  # Of its target.
    fills: dict[str, float]  # As they were advertised when it began.
    running: bool  # Or else it is done within each tick.
    thing: Any = UNKNOWN  # Its target, which another brain may replace on the blackboard. A load leaves it unknown.

    def is_for(self, verdict: Verdict) -> bool:
        return self.place == verdict.place and self.key == verdict.key


class Chooser(Node):
    def __init__(self, builder: Builder, needs: Sequence[Need], options: Sequence[Option], temper: Temper) -> None:
        self._temper = temper
        self._meters = {need.name: meter_for(builder, need) for need in needs if need.level is None}
        urges = [Urge(builder, need) for need in needs]
        with builder.within(fingerprint([(option.name, option.target) for option in options])):
            # The hands come first, so that after a load a claim is found again before any action is.
            self._hands = Hands(builder) if any(option.reserve for option in options) else None
            self._options = [Built(builder, *each, urges, temper.combine) for each in enumerate(options)]
            self._setbacks = Setbacks(builder, temper.rest)
            self._doing = builder.slot("doing", None, _DoingCodec())
            self._asking = builder.slot("asking")  # The place and key of a pick whose claim is not yet answered.
            self._scored = builder.slot("scored at")
            self._account = builder.slot("account", None, self)
            self._told = builder.slot("told")  # In a mind: the decision that the account is of.
        # `held` counts only what is looked at in every tick.
        self._every = 0.0 if any(option.scorer.remembers for option in self._options) else temper.every

    def tick(self, run: Run) -> Status:
        doing: Doing | None = run._slots[self._doing]
        status = None  # Of what it was doing, once that has had its tick.
        try:
            # An action's success may be what rules its option out, as when it eats its target. It must count first.
            if doing and run._host.in_mind and (option := self._options[doing.place]).has_news(run):
                status = self._follow(run, doing) if isinstance(option.node, Leaf) else self._advance(run, doing)
            if self._can_wait(run):
                if doing is None:
                    return FAILURE
                if status is not None or self._advance(run, doing) is not FAILURE:
                    return RUNNING
            return self._choose(run, ticked=status is RUNNING)
        finally:
            if self._hands:
                held = (run._slots[slot] for slot in (self._doing, self._asking))
                self._hands.keep_only(run, *(each[1] for each in held if each and self._options[each[0]].reserves))

    def _can_wait(self, run: Run) -> bool:
        """Whether it has scored too lately to do so again."""
        last, every = run._slots[self._scored], self._every
        if last is None or run._slots[self._asking]:
            return False
        if every is None:
            every = 1 / cast(Session, run._host).runtime.mind._think_rate if run._host.in_mind else 0.0
        if last < run.time < last + every - EPSILON:
            run._host.wake_at(last + every)
            return True
        return False

    # Choosing.

    def _choose(self, run: Run, *, ticked: bool) -> Status:
        slots = run._slots
        asking, slots[self._asking] = slots[self._asking], None
        verdicts, reads = self._weigh(run, searching=asking is not None)
        slots[self._scored] = run.time
        self._recognise(run, verdicts)
        while True:
            doing: Doing | None = slots[self._doing]
            holder = _among(verdicts, asking) or _among(verdicts, doing)
            inertia = self._options[holder.place].inertia if holder else 0.0
            under_way = asking is not None or bool(doing and doing.running)
            pick, how = pick_from(run, verdicts, self._temper.spread, holder, inertia, under_way=under_way)
            if pick is None:
                self._stop(run)
                self._tell(run, Account(verdicts, None, how), reads)
                return FAILURE
            if doing is None or not doing.is_for(pick):
                if (answer := self._reserve(run, pick, doing)) is FAILURE:
                    continue
                if answer is RUNNING:
                    slots[self._asking] = pick.place, pick.key
                    if self._carry_on(run, verdicts, doing, ticked=ticked):
                        return RUNNING
                self._stop(run)
                if answer is RUNNING:
                    self._tell(run, Account(verdicts, pick, how), reads)
                    return RUNNING
                doing, ticked = None, False
            if doing is None or not doing.running:
                doing = slots[self._doing] = Doing(pick.place, pick.key, pick.fills, False, pick.thing)
            elif doing.thing is not pick.thing:
                doing = slots[self._doing] = doing._replace(thing=pick.thing)
            if ticked or self._advance(run, doing) is not FAILURE:
                self._tell(run, Account(verdicts, pick, how), reads)
                return RUNNING
            pick.bar = self._setbacks.bar(run, pick.place, pick.key, self._options[pick.place].reserves) or FAILED

    def _recognise(self, run: Run, verdicts: list[Verdict]) -> None:
        """A target with no id, such as a dict, is known by what it holds. It is still the same when that changes."""
        doing: Doing | None = run._slots[self._doing]
        if doing is None or not isinstance(doing.thing, dict | list):
            return
        same = next((each for each in verdicts if each.place == doing.place and each.thing is doing.thing), None)
        if same and same.key != doing.key:
            if self._options[doing.place].reserves:
                raise ContractError(f'"{self.label}" cannot reserve for "{same.label}", which changes; give it an id')
            run._slots[self._doing] = doing._replace(key=same.key)

    def _weigh(self, run: Run, *, searching: bool) -> tuple[list[Verdict], list[Reads]]:
        """With what each option read, in a mind."""
        verdicts: list[Verdict] = []
        reads: list[Reads] = []
        states: dict[str, Any] = {}
        resting = self._setbacks.review(run, searching=searching)
        for option in self._options:
            if run._host.in_mind:
                session = cast(Session, run._host)
                with session.memory.recording() as own:  # Watched for changes. Only the winner's are cited.
                    verdicts += self._barred(run, option, option.weigh(run, {}), resting)
                session.wants.note(own)
                reads.append(own)
            else:
                verdicts += self._barred(run, option, option.weigh(run, states), resting)
        return verdicts, reads

    def _barred(self, run: Run, option: Built, verdicts: list[Verdict], resting: bool) -> list[Verdict]:
        for each in verdicts if resting or option.reserves else ():
            if not each.bar and resting:
                each.bar = self._setbacks.bar(run, each.place, each.key, option.reserves)
            if (
                not each.bar
                and option.reserves
                and self._hands
                and self._hands.is_taken(run, each.key or "", each.thing)
            ):
                each.bar = TAKEN
        return verdicts

    def _reserve(self, run: Run, pick: Verdict, doing: Doing | None) -> Status:
        if not (self._hands and self._options[pick.place].reserves and pick.key):
            return SUCCESS
        if (answer := self._hands.take(run, pick.key, pick.thing, doing.key if doing else None)) is FAILURE:
            self._setbacks.refused(run, pick.key)
            pick.bar = TAKEN
        return answer

    def _carry_on(self, run: Run, verdicts: list[Verdict], doing: Doing | None, *, ticked: bool) -> bool:
        """While a claim is being asked for, it goes on with what it was doing, if it still may."""
        if doing is None or not _among(verdicts, doing):
            return False
        return ticked or self._advance(run, doing) is not FAILURE

    # Following.

    def _advance(self, run: Run, doing: Doing) -> Status:
        option = self._options[doing.place]
        if self._hands and option.reserves and option.targets and doing.key:
            _aim(run, option, doing)
            answer = self._hands.take(run, doing.key, run.blackboard.get(option.targets.key))
            if answer is FAILURE:
                self._setbacks.refused(run, doing.key)
                self._stop(run)
            if answer is not SUCCESS:
                return answer
        return self._follow(run, doing)

    def _follow(self, run: Run, doing: Doing) -> Status:
        slots, option = run._slots, self._options[doing.place]
        _aim(run, option, doing)
        status = option.node.tick(run)
        if status is RUNNING:
            if not doing.running:
                slots[self._doing] = doing._replace(running=True)
            return RUNNING
        if status is SUCCESS:
            self._setbacks.succeeded(run, doing.place, doing.key)
            for name, amount in doing.fills.items():
                if name in self._meters:
                    self._meters[name].fill(run, amount)
            if not doing.running:
                slots[self._scored] = None if doing.fills else slots[self._scored]
                return SUCCESS
            run._host.again()
        else:
            self._setbacks.failed(run, doing.place, doing.key)
        self._forget(run, option)
        slots[self._scored] = slots[self._told] = None
        return SUCCESS if status is SUCCESS else FAILURE

    def _stop(self, run: Run) -> None:
        if doing := run._slots[self._doing]:
            option = self._options[doing.place]
            _aim(run, option, doing)
            try:
                option.node.halt(run)
            finally:
                self._forget(run, option)

    def _forget(self, run: Run, option: Built) -> None:
        """A target that was left on the blackboard would be saved, though the game may have done away with it."""
        run._slots[self._doing] = None
        if option.targets:
            run.blackboard.pop(key := option.targets.key, None)
            if key in run._program.defaults:
                dict.__setitem__(run.blackboard, key, own_copy(run._program.defaults[key]))

    def halt(self, run: Run) -> None:
        slots = run._slots
        doing, slots[self._doing] = slots[self._doing], None
        slots[self._asking] = slots[self._scored] = slots[self._account] = slots[self._told] = None
        try:
            if doing:
                _aim(run, self._options[doing.place], doing)
                self._options[doing.place].node.halt(run)
        finally:
            if self._hands:
                self._hands.keep_only(run)

    def idle(self, run: Run) -> bool:
        return True  # It rests its own options, so it is always worth asking again.

    # Explaining.

    def _tell(self, run: Run, account: Account, reads: list[Reads]) -> None:
        """In a mind every explanation is kept and recorded, so it stands until the decision changes."""
        slots, chosen = run._slots, account.chosen
        if not run._host.in_mind:
            slots[self._account] = account
            return
        decision = (chosen.place, chosen.key) if chosen else tuple(each.bar for each in account.verdicts)
        if decision == slots[self._told]:
            return
        slots[self._told], slots[self._account] = decision, account.choice(self.label)
        for meter in self._meters.values():
            meter.mark(run)
        losers = {each.thing.id for each in account.verdicts if isinstance(each.thing, Belief)} if chosen else set()
        losers -= {getattr(chosen and chosen.thing, "id", None)}
        for own in [reads[chosen.place]] if chosen else reads:
            for id, name in own:
                if id not in losers:
                    cast(Session, run._host).memory.note_read(id, name)

    def encode(self, run: Run, value: Account | Choice) -> Choice:
        return value.choice(self.label) if isinstance(value, Account) else value

    def decode(self, run: Run, data: Choice, halted: bool) -> Choice:
        if self._hands and not halted:
            self._hands.loaded(run)
        if halted:
            run._slots[self._scored] = None
        return data

    def choices(self, run: Run) -> Iterator[Choice]:
        account, doing = run._slots[self._account], run._slots[self._doing]
        yield self.encode(run, account) if account else Choice(KIND, self.label, None, "chose nothing", "scores")
        yield from account_of(run, self.label, self._meters.values())
        if doing:
            yield from self._options[doing.place].node.choices(run)

    def doing(self, run: Run) -> str | None:
        doing = run._slots[self._doing]
        return self._options[doing.place].node.doing(run) if doing else None


def _aim(run: Run, option: Built, doing: Doing) -> None:
    if option.targets and doing.thing is not UNKNOWN:
        dict.__setitem__(run.blackboard, option.targets.key, doing.thing)


def _among(verdicts: list[Verdict], what: Sequence[Any] | None) -> Verdict | None:
    """The one of this place and key, unless it is ruled out."""
    found = (each for each in verdicts if what and each.place == what[0] and each.key == what[1] and not each.bar)
    return next(found, None) if what else None


class _DoingCodec:
    def encode(self, run: Run, value: Doing) -> Any:
        return value[:4]

    def decode(self, run: Run, data: Any, halted: bool) -> Doing:
        return Doing(*data)
