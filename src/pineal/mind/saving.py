"""One agent's side of a save, as plain data. Its plans are code, so only what they keep and await is stored."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

from pineal.contract.errors import SaveError
from pineal.mind import answers
from pineal.mind.adoption import Key
from pineal.mind.calls import Call
from pineal.mind.exchange import Exchange
from pineal.mind.feeds import Feed
from pineal.mind.goals import Errand
from pineal.mind.intentions import Intention
from pineal.mind.ledger import Block, Ledger
from pineal.mind.link import Doing, Hold, Sent
from pineal.mind.proposals import Offer, Proposal
from pineal.mind.records import Record
from pineal.mind.rounds import Round
from pineal.mind.runtime import Runtime
from pineal.mind.steps import Nap, Step
from pineal.mind.talk import Talk
from pineal.mind.tenant import TENANT
from pineal.protocol.codec import is_data, pack
from pineal.protocol.deliveries import Percept

State = dict[str, Any]

# The names of attributes here, and in each part's `state`, are part of the save format.
_INTENTION = ("since", "began", "started", "rest")
_PURSUIT = ("evidence", "notes", "failure", "failed_at", "proposed")
_STEPS: dict[type[Step], str] = {
    Doing: "action",
    Call: "call",
    Feed: "feed",
    Offer: "offer",
    Round: "round",
    Proposal: "proposal",
    Sent: "message",
    Hold: "claim",
    Nap: "sleep",
}


class Shared:
    """Numbers the records that many agents hold, so that each is stored once."""

    def __init__(self, first: int = 0) -> None:
        self._first = first
        self._records: dict[Record, tuple[int, Any]] = {}

    def beliefs(self, runtime: Runtime) -> dict[Any, Any]:
        known, first = self._records, self._first
        return {
            id: known.setdefault(record, (first + len(known), id))[0] if record.shared else record.state()
            for id, record in runtime.memory.records.items()
        }

    def state(self) -> list[Any]:
        return [[id, record.state()] for record, (_, id) in self._records.items()]


class Saver:
    """Saves all of an agent but its beliefs. With `keep`, the state need not be data."""

    def __init__(self, runtime: Runtime, *, keep: bool) -> None:
        self.runtime, self.keep = runtime, keep
        self._numbers: dict[Step, int] = {}
        self._steps: list[State] = []

    def state(self) -> State:
        runtime = self.runtime
        talk = runtime.talk if runtime.has_talked else Talk(runtime)
        for call in talk.calls.values():
            self._step(call)
        if talk.proposal:
            self._step(talk.proposal)
        held = list(runtime.intentions.held.values())
        return {
            **({"part": runtime.part} if runtime.player else {}),
            "params": self._checked(runtime.params, "me.params"),
            **({"learnt": self._checked(runtime.learnt, "learning")} if runtime.learnt else {}),
            **({TENANT: runtime.tenant.state()} if runtime.tenant else {}),
            "given_params": list(runtime.given_keys),
            "rng": vars(runtime.agent).get("rng"),
            "last_request": runtime.link.number,
            "outbox": runtime.link.outbox,
            "birth": runtime.birth,
            "last_conversation": talk.opened,
            "exchanges": {id: exchange.state() for id, exchange in talk.responder.exchanges.items()},
            "considered": list(talk.responder.considered),
            "inbox": talk.inbox.unread,
            "goals": [self._intention(intention, held) for intention in held],
            "achieved": [[goal._name, ids, time] for (goal, ids), time in runtime.adoption.achieved.items()],
            "memos": [[goal._name, ids, memo] for (goal, ids), memo in runtime.adoption.memos.items()],
            "suspended": runtime.intentions.suspended,
            "last_turn": runtime.last_turn,
            "trace": runtime.trace.state(),
            "steps": self._steps,
        }

    def _checked(self, value: Any, what: str) -> Any:
        try:
            pack(None if self.keep else value)
        except TypeError as error:
            raise SaveError(f"{self.runtime.id}'s {what} cannot be saved: {error}") from None
        return value

    def _step(self, step: Step) -> int:
        """Each is stored once, after any that it refers to."""
        if step not in self._numbers:
            state = step.state()
            if isinstance(step, Proposal):
                state["call"] = self._step(step.call)
            elif isinstance(step, Round):
                state["calls"] = [self._step(call) for call in state["calls"]]
            self._numbers[step] = len(self._steps)
            self._steps.append({"type": _STEPS[type(step)], "kept": step.kept, "state": state})
        return self._numbers[step]

    def _intention(self, intention: Intention, held: list[Intention]) -> State:
        runtime, pursuit = self.runtime, intention.pursuit
        running, ledger = intention.running or intention in runtime.intentions.resuming, pursuit.ledger
        origin: State = {"conversation": intention.key}
        if intention in runtime.commands.orders:
            origin = {"orders": runtime.commands.orders[intention]}
        elif isinstance(intention.key, tuple) and intention.key[0] == TENANT:
            origin = {TENANT: intention.key[1]}
        elif intention.asked_by is None:
            origin = {"entities": tuple(pursuit.bound[parameter.name] for parameter in pursuit.goal._entities)}
        for key, progress in ledger.progress.items():
            for name, value in progress.items():
                goal = key.partition("(")[0] or pursuit.goal._name
                self._checked((name, value), f"me.progress[{name!r}], in the goal {goal},")
        plans = {each.key: each.plan.name for each in pursuit.family() if each.plan and each.task}
        brains = {
            key: {name: self._checked(place(), f"blackboard, in the brain {name!r},") for name, place in places.items()}
            for key, places in ledger.brains.items()
        }
        return {
            **origin,
            **({"brains": brains} if brains else {}),
            **{name: getattr(intention, name) for name in _INTENTION},
            **{name: getattr(pursuit, name) for name in _PURSUIT},
            "goal": None if isinstance(pursuit.goal, Errand) else pursuit.goal._name,
            "running": running,
            "retry": intention.retry[0] if intention.retry else None,
            "reads": list(pursuit.reads) if intention.retry else [],
            "borrows_from": held.index(intention.borrows_from) if intention.borrows_from in held else None,
            "progress": ledger.progress or {},
            "plans": {**ledger.plans, **plans},
            "blocks": {key: self._block(block) for key, block in ledger.blocks.items()},
            "spent": {key: [progress, self._block(block)] for key, (progress, block) in ledger.spent.items()},
            "under_way": [[name, self._step(step)] for name, step in ledger.under_way(runtime.memory.now)],
        }

    def _block(self, block: Block) -> State:
        if block.finished and is_data(block.result):
            return {"result": block.result}
        # A result that is not data, such as an order, is had again by replaying the steps.
        return {"steps": {n: self._block(s) if isinstance(s, Block) else self._step(s) for n, s in block.steps.items()}}


class Restorer:
    """Fills a new runtime. What its mind no longer has a goal for is given up, with a warning."""

    def __init__(self, runtime: Runtime, shared: list[Record]) -> None:
        self._runtime, self._shared = runtime, shared
        self._steps: list[Step] = []

    def restore(self, state: State, recap: Sequence[Percept] | None = None) -> None:
        runtime = self._runtime
        self._params(state["params"], state["given_params"])
        runtime.learnt = state.get("learnt", runtime.learnt)
        if state["rng"]:
            vars(runtime.agent)["rng"] = state["rng"]
        self.beliefs(state["beliefs"], recap)
        runtime.link.number, runtime.link.outbox = state["last_request"], state["outbox"]
        runtime.birth = state["birth"]
        if state["last_conversation"]:
            runtime.talk.opened = state["last_conversation"]
        for id, saved in state["exchanges"].items():
            exchange = runtime.talk.responder.exchanges[id] = Exchange.restore(runtime, saved)
            if exchange.opener and exchange.opener.performative == "subscribe" and not exchange.over.done:
                answers.publish(runtime, exchange)
        if considered := state.get("considered"):
            runtime.talk.responder.considered = list(considered)
        for message in state["inbox"]:
            runtime.talk.inbox.put_back(message)
        for saved in state["steps"]:
            self._steps.append(self._step(saved["type"], saved["state"]))
            self._steps[-1].kept = saved["kept"]
        if "part" in state:
            runtime.play(state["part"])
        if runtime.tenant and TENANT in state:
            runtime.tenant.restore(state[TENANT])
        self._intentions(state["goals"])
        for name, ids, time in state["achieved"]:
            if key := self._key(name, ids):
                runtime.adoption.note_achieved(key, time)
        runtime.adoption.memos = {key: memo for name, ids, memo in state["memos"] if (key := self._key(name, ids))}
        runtime.intentions.suspended, runtime.last_turn = state["suspended"], state["last_turn"]
        runtime.trace.restore(state["trace"])
        runtime.asleep = runtime.id in runtime.memory.records

    def _params(self, saved: Any, given: list[Any]) -> None:
        """They are as saved, but gain any key that the game has begun to give since."""
        runtime = self._runtime
        added = [key for key in runtime.given_keys if key not in given]
        if isinstance(saved, dict):
            saved |= {key: runtime.params[key] for key in added if key not in saved}
        runtime.params, runtime.given_keys = saved, (*given, *added)

    def beliefs(self, beliefs: State, recap: Sequence[Percept] | None) -> None:
        runtime, kinds = self._runtime, self._runtime.model.ontology.kinds
        for id, saved in beliefs.items():
            record = self._shared[saved] if isinstance(saved, int) else Record.restore(id, kinds[saved["class"]], saved)
            runtime.memory.records[id] = record
        if recap is not None:
            runtime.memory.recap(recap)
        for known in runtime.memory.records:
            runtime.forgetting.consider(known)

    def _step(self, kind: str, state: State) -> Step:
        runtime = self._runtime
        makers: dict[str, Callable[[], Step]] = {
            "action": lambda: Doing.restore(runtime.link, runtime.scheduler, state),
            "call": lambda: Call.restore(runtime, state),
            "proposal": lambda: Proposal.restore(runtime, state | {"call": self._steps[state["call"]]}),
            "offer": lambda: Offer.restore(runtime, state),
            "feed": lambda: Feed.restore(runtime, state),
            "round": lambda: Round.restore(runtime, state | {"calls": [self._steps[n] for n in state["calls"]]}),
            "message": lambda: Sent(runtime.link, **state),
            "claim": lambda: Hold(runtime.link, **state),
            "sleep": lambda: Nap(**state),
        }
        return makers[kind]()

    def _key(self, name: str, ids: tuple[Any, ...]) -> Key | None:
        """None unless the mind still has the goal, with a `when`, and for entities of the same classes."""
        runtime, records = self._runtime, self._runtime.memory.records
        goal = (
            runtime.player.objectives.get(name[1:]) if runtime.player and name[0] == "@" else runtime.mind._goal(name)
        )
        if goal is None or goal._when is None or len(goal._entities) != len(ids):
            return None
        pairs = zip(goal._entities, ids, strict=True)
        return (goal, ids) if all(id not in records or records[id].kind.is_a(p.type.kinds) for p, id in pairs) else None

    def _intentions(self, goals: list[State]) -> None:
        runtime = self._runtime
        intentions = [self._adopt(saved) for saved in goals]
        for intention, saved in zip(intentions, goals, strict=True):
            ledger = intention.pursuit.ledger if intention else Ledger()
            self._ledger(ledger, saved)
            if intention is None:
                what = f"the goal {saved['goal']}" if saved["goal"] else "an agreement"
                runtime.faults.warn(("lost", what), f"{runtime.id} gives up {what}, which its mind no longer has")
                ledger.halt()
                ledger.close()
                continue
            for name in _INTENTION:
                setattr(intention, name, saved[name])
            for name in _PURSUIT:
                setattr(intention.pursuit, name, saved[name])
            intention.pursuit.reads = dict.fromkeys(saved["reads"])
            intention.borrows_from = None if saved["borrows_from"] is None else intentions[saved["borrows_from"]]
            if saved["retry"] is not None:
                runtime.intentions.rest_until(intention, saved["retry"])
            if saved["running"]:
                runtime.intentions.resuming = (*runtime.intentions.resuming, intention)

    def _adopt(self, saved: State) -> Intention | None:
        runtime = self._runtime
        if "orders" in saved:
            return [runtime.commands.adopt(order) for order in saved["orders"]][-1]
        if TENANT in saved:
            return runtime.tenant.resume(saved[TENANT]) if runtime.tenant else None
        if "conversation" in saved:
            return runtime.talk.agreements.resume(runtime.talk.responder.exchanges[saved["conversation"]])
        key = self._key(saved["goal"], saved["entities"])
        return runtime.adoption.adopt(key) if key and key[0] in runtime.goals else None

    def _ledger(self, ledger: Ledger, saved: State) -> None:
        ledger.progress, ledger.plans = saved["progress"], saved["plans"]
        if "brains" in saved:
            ledger.brains = {
                key: {name: functools.partial(dict, place) for name, place in places.items()}
                for key, places in saved["brains"].items()
            }
        ledger.blocks = {name: self._block(block) for name, block in saved["blocks"].items()}
        ledger.spent = {name: (progress, self._block(block)) for name, (progress, block) in saved["spent"].items()}
        ledger.leftovers = [(name, self._steps[number]) for name, number in saved["under_way"]]

    def _block(self, saved: State) -> Block:
        block = Block()
        block.finished, block.result = "result" in saved, saved.get("result")
        for name, step in saved.get("steps", {}).items():
            block.steps[name] = self._steps[step] if isinstance(step, int) else self._block(step)
        return block
