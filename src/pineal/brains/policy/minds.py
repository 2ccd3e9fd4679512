"""The mind of a body that a policy steers alone, in training and afterwards."""

import functools
from typing import Any

from pineal.contract.contract import Contract, model_of
from pineal.contract.values import EntityId
from pineal.mind.agent import Agent
from pineal.mind.mind import Mind
from pineal.mind.runtime import Runtime
from pineal.protocol.parts import Objective

_KEPT = "policy/joint"  # It is part of the save format.


class PolicyMind(Mind):
    """It leaves every choice to the policy: a story gives it no goal that it lacks, and no norm weighs with it."""

    def __init__(self, contract: Contract, **options: Any) -> None:
        super().__init__(contract, **options)
        self.weigh(-1)
        for action in model_of(contract).actions.values():
            if action.joint:
                wanted = functools.partial(_wants, action.name)
                self.agree(action.name, when=wanted, reason="its policy has not chosen that")
        self._receipt = _count

    def _serving(self, whose: object, objective: Objective) -> Any:
        return super()._serving(whose, objective) if self._find_goal(objective.goal) else None


def _wants(action: str, me: Agent, sender: Any) -> bool:
    """Choosing a joint action is also consent to the mate's own proposal of it."""
    own = me._runtime.talk.proposal
    mate: EntityId = me._runtime.id_of(sender)
    return own is not None and not own.performed and own.mate == mate and own.call.content["name"] == action


def _count(me: Agent, _: object) -> None:
    me._runtime.kept(_KEPT)["count"] = joined(me._runtime) + 1


def joined(runtime: Runtime) -> int:
    """How many joint actions it has done that others proposed."""
    return int(runtime.learnt.get(_KEPT, {}).get("count", 0))
