"""A watchman walks his round, hears a window break, and goes to look. Play it with:

pineal run examples/02_night_watch.py --set clumsy=false
"""

from dataclasses import dataclass

import pineal


@dataclass
class Watchman:
    id: str
    pos: tuple[float, float]
    facing: float = 0.0


@dataclass
class Thief:
    id: str
    pos: tuple[float, float]
    caught: bool = False


@dataclass
class Safe:
    id: str
    pos: tuple[float, float]
    full: bool = True


@dataclass
class Noise:
    pos: tuple[float, float]


contract = pineal.Contract()
contract.region("vault", (13, 0, 20, 4))
contract.expose(Watchman, sight=7, cone=120, speed=2.5)
contract.sense(Watchman, "hearing", range=20, walls=False)
contract.expose(Thief, "caught", sight=5, speed=1.5)
contract.expose(Safe, "full")
contract.event(Noise, sensed_by="hearing")


@contract.action(needs="not thief.caught", gives="thief.caught", reach=1)
def arrest(me: Watchman, thief: Thief) -> None:
    thief.caught = True


@contract.action(needs="safe.full", gives="not safe.full", reach=1, takes=12)
def crack(me: Thief, safe: Safe) -> None:
    safe.full = False


watch = pineal.Mind(contract)


@watch.goal("walk the round", when=True)
async def patrol(me: pineal.Agent) -> None:
    route = me.params["route"]
    while True:
        # A plan starts from the top after an interruption, so its place is kept in `progress`.
        stop = me.progress.setdefault("stop", 0)
        await me.do("goto", route[stop])
        me.progress["stop"] = (stop + 1) % len(route)


@watch.goal("look into the noise in the {noise.region}", when=True, priority=1)
async def investigate(me: pineal.Agent, noise: Noise) -> None:
    await me.do("goto", noise)


@watch.goal("arrest {thief}", when="visible(thief)", done="thief.caught", priority=2)
async def chase(me: pineal.Agent, thief: Thief) -> None:
    await me.do(arrest, thief)


burglar = pineal.Mind(contract)


@burglar.goal("empty the {safe}", when="safe.full")
async def rob(me: pineal.Agent, safe: Safe) -> None:
    await me.do(crack, safe)


class NightWatch(pineal.Game):
    settings = {"clumsy": True}
    contract = contract
    seconds = 60
    level = pineal.Level.from_text("""
        ####################
        #...........#......#
        #...........#......#
        #...####....#......#
        #...####....##.#####
        #..................#
        ####################
    """)

    def setup(self, world: pineal.World) -> None:
        route = [(2.5, 1.5), (9.5, 1.5), (9.5, 5.5), (2.5, 5.5)]
        world.add(Watchman("wes", route[0]), watch, params={"route": route})
        self.safe = world.add(Safe("safe", (18.5, 3.5)))
        self.thief = world.add(Thief("tam", (13.5, 1.5)), burglar, knows=[self.safe])
        if self.settings["clumsy"]:
            world.emit(Noise(self.thief.pos))

    def outcome(self, world: pineal.World) -> str | None:
        if self.thief.caught:
            return "success"
        return None if self.safe.full else "failure"

    def debrief(self, world: pineal.World) -> list[str]:
        return [str(world.why("wes", at=min(world.time, 2))), str(world.why("wes", at=max(world.time - 0.2, 0)))]
