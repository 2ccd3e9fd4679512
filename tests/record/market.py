"""A small game that can be saved, for the tests of saves and of `once`."""

import copy
import functools
from dataclasses import dataclass, field

import pineal

DT = 0.1
PATCHY = {"loss": 0.3, "delay": 0.2}  # A poor voice, for `make_contract`.


@dataclass
class Person:
    id: str
    pos: tuple[float, float] = (0.5, 0.5)
    coins: int = 10
    alarm: bool = False
    counted: int = 0
    diary: list = field(default_factory=list)  # Not exposed. Only the action `jot` writes in it.


@dataclass
class Stall:
    id: str
    pos: tuple[float, float] = (3.5, 0.5)
    till: int = 0


@dataclass
class Bell:
    pos: tuple[float, float]
    tone: str = "low"


def make_contract(**voice):
    """Each way of paying moves one coin."""
    contract = pineal.Contract()
    contract.expose(Person, "coins", "alarm", sight=10, voice=15, speed=4)
    contract.expose(Stall, "till", claims=True)
    contract.event(Bell, "tone", lasts=1)
    contract.channel("voice", **voice)

    def pay(me: Person, stall: Stall):
        me.coins, stall.till = me.coins - 1, stall.till + 1
        return "receipt"

    contract.action(pay)
    contract.action(name="pay_slowly", takes=0.5)(pay)
    contract.action(name="pay_there", reach=1, takes=0.2)(pay)
    contract.action(name="pay_firmly", takes=0.5, interruptible=False)(pay)

    @contract.action
    def count_out(me: Person, stall: Stall):
        while me.counted < 4:
            yield
            me.counted += 1
        return pay(me, stall)

    @contract.action
    def pay_later(me: Person, stall: Stall):
        """`Market.step` plays the animation, and reports its end."""
        me.animation = pineal.Later(), lambda: pay(me, stall)
        return me.animation[0]

    @contract.action(joint=True, reach=1, takes=0.3)
    def hand(me: Person, mate: Person):
        me.coins, mate.coins = me.coins - 1, mate.coins + 1
        return "receipt"

    @contract.action(takes="seconds")
    def work(me: Person, seconds: float):
        me.diary.append("worked")

    @contract.action(free=True)
    def jot(me: Person, entry):
        me.diary.append(entry)

    return contract


class Market:
    """A world, with the game's side of it. `market[id]` is an object."""

    def __init__(self, contract, level=None, **options):
        self.contract, self.level = contract, level
        self.options = {"strict": True, **options}
        self.cast = {}

    @functools.cached_property
    def world(self):
        """Made on first use, which freezes the contract."""
        return pineal.World(self.contract, self.level, **self.options)

    def __getitem__(self, id):
        return self.cast[id][0]

    def add(self, obj, mind=None, *, knows=(), params=None):
        self.cast[obj.id] = obj, mind, params
        return self.world.add(obj, mind, knows=knows, params=params)

    def remove(self, id):
        self.world.remove(self.cast.pop(id)[0])

    def step(self, count=1):
        for _ in range(count):
            self.world.step(DT)
            for obj, _, _ in self.cast.values():
                later, finish = getattr(obj, "animation", (None, None))
                if later and not later.done:
                    obj.counted += 1
                    if obj.counted >= 4:
                        later.succeed(finish())
        return self

    def twin(self):
        """A new world with copies of the objects, and another seed, ready to load."""
        twin = Market(self.contract, self.level, seed=999)
        for obj, mind, params in self.cast.values():
            fields = {name: value for name, value in vars(obj).items() if name != "animation"}
            twin.add(type(obj)(**copy.deepcopy(fields)), mind, params=params)
        return twin

    def fork(self):
        """Save, and load into a new world."""
        twin = self.twin()
        twin.world.load(self.world.save())
        return twin


def branches(market, steps):
    """For each moment from now on, a loaded game that has been run on to the same end."""
    for done in range(steps):
        yield market.fork().step(steps - done)
        market.step()


def chain(market, steps):
    """The game at the end, when it has moved to a new world before every step."""
    for _ in range(steps):
        market = market.fork().step()
    return market
