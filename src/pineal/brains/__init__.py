"""Ways to decide. Each can be a whole mind, be awaited in a plan, sit in another, or be ticked with no world."""

from pineal.brains.core.blackboards import Port
from pineal.brains.core.brain import Brain
from pineal.brains.core.commanding import each
from pineal.brains.core.finding import find, remember
from pineal.brains.core.leaves import do
from pineal.brains.core.nodes import FAILURE, RUNNING, SUCCESS, Status
from pineal.brains.core.run import Run
from pineal.brains.goap.planner import Planner
from pineal.brains.goap.plans import Plan
from pineal.brains.machine.machine import Machine
from pineal.brains.operators.brain import Operators
from pineal.brains.policy.brain import Policy
from pineal.brains.policy.encoding import Encoding
from pineal.brains.rules.brains import Layers, Rules, Table
from pineal.brains.tree.declaring import (
    check,
    cooldown,
    delay,
    force_failure,
    force_success,
    invert,
    once,
    parallel,
    repeat,
    retry,
    selector,
    sequence,
    subtree,
    timeout,
    wait,
)
from pineal.brains.tree.tree import Tree

__all__ = [
    "FAILURE",
    "RUNNING",
    "SUCCESS",
    "Brain",
    "Encoding",
    "Layers",
    "Machine",
    "Operators",
    "Plan",
    "Planner",
    "Policy",
    "Port",
    "Rules",
    "Run",
    "Status",
    "Table",
    "Tree",
    "check",
    "cooldown",
    "delay",
    "do",
    "each",
    "find",
    "force_failure",
    "force_success",
    "invert",
    "once",
    "parallel",
    "remember",
    "repeat",
    "retry",
    "selector",
    "sequence",
    "subtree",
    "timeout",
    "wait",
]
