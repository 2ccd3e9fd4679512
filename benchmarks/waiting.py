"""10,000 agents that wait for an alarm in a still world with dirty marks, beside 100."""

from dataclasses import dataclass
from statistics import median

import pineal
from benchmarks.harness import Row, alternate, at_most, check, steps, weigh


@dataclass
class Sentry:
    id: int
    pos: tuple
    alarm: bool = False
    salutes: int = 0


contract = pineal.Contract()
contract.expose(Sentry, "alarm", sight=3, speed=1)
idle, in_a_plan = pineal.Mind(contract), pineal.Mind(contract)


@contract.action
def salute(me: Sentry):
    me.salutes += 1


@idle.goal(when="me.alarm", every=None)
async def answer(me):
    await me.do(salute)


@in_a_plan.goal(when=True, every=None)
async def stand_guard(me):
    await me.until("me.alarm")
    await me.do(salute)


def post(sentries, mind):
    world = pineal.World(contract, strict=True)
    world.use_marks()
    for sentry in sentries:
        world.add(sentry, mind)
    return steps(world, 3)


def run(quick):
    post([], idle)  # What is done once for all worlds is no agent's.
    for name, mind in (("with no plan running", idle), ("inside a plan", in_a_plan)):
        few, many = (
            [Sentry(n, (n % 100 * 10.0, n // 100 * 10.0)) for n in range(size)]
            for size in (100, 500 if quick else 10_000)
        )
        small, (size, large) = post(few, mind), weigh(lambda many=many, mind=mind: post(many, mind))
        with small, large:
            times = alternate(50, lambda w=large: steps(w, 100), lambda w=small: steps(w, 100))
            yield at_most(3, f"a step, {name}", *(median(each) / 100 for each in times), against="100 agents")
            each = size / len(many) / 1024
            yield Row(f"an agent's memory, {name}", each, 4, "KiB", "the target", "under 4 KiB", each < 4)
            for sentry in many[::97]:
                sentry.alarm = True
                large.mark(sentry)
            steps(large, 3)
            check([sentry.salutes for sentry in many] == [sentry.alarm for sentry in many], "who answered the alarm")
