"""1,000 guards on their rounds at 60 Hz, far from the player, beside the same in full detail."""

from dataclasses import dataclass

import pineal
from benchmarks.harness import Row, alternate, check, steps


@dataclass
class Guard:
    id: int
    pos: tuple
    rounds: int = 0


contract = pineal.Contract()
contract.expose(Guard, sight=8, speed=3)
mind = pineal.Mind(contract)


@contract.action
def report(me: Guard):
    me.rounds += 1


@mind.goal(when=True, every=None)
async def patrol(me):
    x, y = me.body.pos
    await me.do("goto", [(x + 4, y), (x + 4, y + 3), (x, y + 3), (x, y)])
    await me.do(report)


def run(quick):
    worlds, guards = [pineal.World(contract, strict=True) for _ in range(2)], []
    for world in worlds:
        world.use_marks()
        guards.append([world.add(Guard(n, (n % 40 * 7.0, n // 40 * 7.0)), mind) for n in range(50 if quick else 1000)])
    worlds[0].focus((-1000, 0), beyond=50)
    far, near = alternate(30, *(lambda world=world: steps(world, 10) for world in worlds))
    check(guards[0] == guards[1] and all(guard.rounds == 1 for guard in guards[0]), "where the rounds ended")
    yield Row("a step, on average", sum(far) / 300, sum(near) / 300, against="full detail")
