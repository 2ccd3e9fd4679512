"""A small fighting game, for the tests of the game in charge."""

import math

from support import script
from world.stage import Door, Item, Person, Stage, cast

import pineal


class Arena(Stage):
    """`log` has what the handlers did, and `laters` each punch's Later. `hook` is called inside `trigger`."""

    def __init__(self, level=None, *, person=(), **options):
        contract = cast(item={"claims": True}, **{"sight": 9, "voice": 9, **dict(person)})
        self.log, self.laters, self.hook = [], [], lambda: None

        @contract.action(reach=1.5)
        def strike(me: Person, foe: Person):
            self.log.append((me.id, "strike", math.dist(me.pos, foe.pos)))
            foe.hp -= 1

        @contract.action
        def shoot(me: Person, at: tuple[float, float]):
            self.log.append((me.id, "shoot", at))

        @contract.action(takes="seconds")
        def work(me: Person, seconds: float = 1):
            self.log.append((me.id, "work"))
            return seconds

        @contract.action(takes=2, interruptible=False)
        def chant(me: Person, spell: str = "fire"):
            self.log.append((me.id, spell))

        @contract.action(reach=1.5, takes=2, interruptible=False)
        def lift(me: Person, item: Item):
            self.log.append((me.id, "lift"))

        @contract.action
        def punch(me: Person):
            self.laters.append(pineal.Later(on_cancel=lambda: self.log.append((me.id, "stop"))))
            return self.laters[-1]

        @contract.action(free=True)
        def wink(me: Person):
            self.log.append((me.id, "wink"))

        @contract.action(name="open", needs="not door.locked", reach=1.5)
        def unlatch(me: Person, door: Door):
            door.open = True

        @contract.action(joint=True, takes=2)
        def dance(me: Person, mate: Person):
            self.log.append((me.id, "dance", self.time))

        @contract.action
        def trigger(me: Person):
            return self.hook()

        super().__init__(contract, level, **options)

    def agent(self, id, plan, pos=(0.5, 0.5), *, standing=False, **options):
        """Add a person with a mind, or with one plan, which runs once unless it is `standing`."""
        mind = plan
        if standing:
            mind = pineal.Mind(self.contract)
            mind.goal("keep at it", when=True)(plan)
        elif not isinstance(plan, pineal.Mind):
            mind = script(self.contract, plan)
        return self.add(Person(id, pos), mind, **options)

    def rounds(self, count, *ids):
        """The action that each turn came to."""
        return [deed.action if (deed := self.turn(id)) else None for _ in range(count) for id in ids]


async def idle(me):
    await me.sleep(math.inf)


def doing(*request):
    """A plan of one action."""

    async def plan(me):
        await me.do(*request)

    return plan
