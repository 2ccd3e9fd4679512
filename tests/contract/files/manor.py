"""A contract in Python that uses all that a file can say, and a game that puts it to work."""

import enum
import math
from dataclasses import dataclass, field
from typing import Literal

from support import attempt

import pineal


class Mood(enum.Enum):
    CALM = 1
    CROSS = "5"


@dataclass
class Thing:
    name: str
    x: float = 0.0
    y: float = 0.0


@dataclass
class Key(Thing):
    metal: Literal["no", "5", "null", "a, b"] = "no"
    holder: str | None = None


@dataclass
class Lock:
    turns: int = 2


@dataclass
class Door(Thing):
    locked: bool = True
    angle: float = 0.0
    lock: Lock = field(default_factory=Lock)


@dataclass
class Person(Thing):
    mood: Mood = Mood.CALM
    gold: float = 3
    pace: float = 4.0
    facing: float = 0.0
    team: str = "red"
    pocket: list[Key] = field(default_factory=list)


@dataclass
class Guard(Person):
    gold: int = 3
    post: Door | None = None
    grudges: dict[str, list[Mood]] = field(default_factory=dict)


@dataclass
class Ghost(Person):
    pass


@dataclass
class Bang:
    pos: tuple[float, float]
    size: int = 1


def unlock(me: Guard, door: Door) -> None:
    raise AssertionError("its gives does the work")


def push(me: Person, door: Door, force: float = math.inf, mood: Mood = Mood.CROSS, note: str = "on") -> str:
    """Lean on it: "hard" & <fast>.

    It may swing wide, for señor ]]> too.
    """
    door.angle, me.mood = min(force, 90), mood
    return note


def on(me: Guard, at: tuple[float, float] = (1.0, 2.5), keys: tuple[Key, ...] = (), who: Guard | Ghost | None = None):
    return at


def greet(me: Guard, mate: Guard, word: Literal["hi", "true"] | None = None, extra={"a": [1, "2"]}):  # noqa: B006
    return word


def drift(me: Ghost, place):
    me.x, me.y = place


def hop(me, place, within):
    raise pineal.ActionFailed("it cannot hop")


def declare():
    contract = pineal.Contract()
    contract.region("hall", (0, 0, 10, 4))
    contract.region("hall", [(10, 0), (14.5, 0), (10, 4)])
    contract.region("no", (2, 1, 3, 2))
    contract.expose(Thing, id="name", pos=("x", "y"))
    contract.expose(Key, static="metal", inside="holder", sensed_by=["sight", "eyes"], claims=True)
    contract.expose(Door, "lock.turns", on_request="locked", blocks="me.angle < 30", damps=2.5)
    contract.derive(Door, "open", "me.angle >= 30")
    contract.expose(Person, "mood", private="gold", hidden="team", sight=9, cone=200, voice=6, speed="me.pace")
    contract.expose(Person, radius=0.25, holds="pocket", shows="it.metal != 'null'", trail=5)
    contract.sense(Person, "hearing", range=12, walls="around", when="me.mood != 'CROSS'")
    contract.sense(Person, "smell", range=2, walls=False)
    contract.derive(Person, "rich", "me.gold > 2", private=True, on_request=True)
    contract.expose(Guard, "post", "grudges", loudness=1e-3, sensed_by=["sight", "hearing"])
    contract.expose(Ghost, sensed_by=[])
    contract.sense(Ghost, "eyes", range=math.inf)
    contract.expose("Notice board", "text", static=True, placeless=True, known_to="me.team == 'red'", on_request=True)
    contract.expose("point", base=Thing, exits="ways")
    contract.expose("Lord", placeless=True, commands="it.team == 'blue'")
    contract.event(Bang, "size", sensed_by="hearing", lasts=2.5, loudness="me.size * 9", on_request=True)
    contract.event("Rumour", get={"words": "said.text"}, known_to=True, inside="room", pos="at")
    contract.subscribe(Guard, Door, "locked", when="distance(me, it) < 3")
    contract.subscribe([Guard, Ghost], "Notice board")
    contract.time_words(a_while=0.5, stale=2)
    contract.action(gives="not door.locked and me.gold == old(me.gold) - 1", reach=1.5, handler=False)(unlock)
    contract.action(needs="not door.locked", gives="door.open", reach="1 + 0.5", takes=0.3, subscribes=Bang)(push)
    contract.action(name="Switch on", free=True, subscribes={Bang: 2, "Rumour": 0.5})(on)
    contract.action(joint=True, interruptible=False, by=[Guard, Ghost])(greet)
    contract.action(name="goto", needs="me.mood == 'CALM'")(drift)
    contract.action(name="goto", by="point")(hop)
    contract.channel("voice", walls=True, delay=0.2, loss=0.25, overhear=False)
    contract.channel("horn", range="me.gold * 9", walls="around", overhear=True, receipt=True, by=Guard, says="tell")
    contract.channel("mute", says=[], needs="me.gold > 0", content="len(content) < 3")
    contract.channel("plain")
    return contract


def play(contract, written_for=None):
    """All that happens in one run, and what the guard comes to believe."""
    mind, log = pineal.Mind(written_for or contract), []

    @mind.goal(when=True, every=None)
    async def tour(me):
        calls = [("push", "door"), ("unlock", "door"), ("push", "door"), ("Switch on",), ("push", "door", "x")]
        for call in [*calls, ("Switch on", (0, 0), ["key"], "key"), ("goto", (12, 1))]:
            log.append(str(await attempt(me.do(*call))))
            log.append(await attempt(me.tell("bob", "done", channel="horn")))
            log.append([(each.id, me.beliefs.ago(each), each.region) for each in me.beliefs.all(Thing)])
        log.append(me.options())

    things = [Door("door", 5.5, 1.5), Key("key", 1.5, 2.5), Ghost("boo", 1.5, 0.5), Guard("bob", 0.5, 2.5)]
    with pineal.World(contract, pineal.Level.from_text(".....#........\n..............\n.....#........")) as world:
        world.listen(lambda happening: log.append(str(happening)))
        for thing in things:
            world.add(thing, pineal.Mind(written_for or contract) if isinstance(thing, Person) else None)
        world.add(ann := Guard("ann", 0.5, 1.5, pocket=[]), mind)
        for step in range(80):
            world.step(0.1)
            if step % 9 == 0:
                world.emit(Bang((3, 1), step % 2))
    return log, ann, things
