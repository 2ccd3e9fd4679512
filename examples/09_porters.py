"""A foreman puts each crate out to bids, and the nearest porter who is free takes it. Then they vote on the way home.

By default three in ten of their messages are lost. Play it with:

pineal run examples/09_porters.py --set loss=0.1
"""

from dataclasses import dataclass

import pineal

GATES = {"left": (0.5, 5.5), "right": (23.5, 5.5)}
CART = (12.5, 0.5)
LEVEL = pineal.Level.from_text("\n".join(["." * 24] * 11))


@dataclass
class Worker:
    id: str
    pos: tuple[float, float]
    strength: int = 0
    carried: int = 0
    left_by: str = ""


@dataclass
class Crate:
    id: str
    pos: tuple[float, float]
    weight: int
    loaded: bool = False


contract = pineal.Contract()
contract.expose(Worker, "strength", "left_by", sight=30, voice=30, speed=3)
contract.expose(Crate, "weight", "loaded")


@contract.action(needs="not crate.loaded and me.strength >= crate.weight", gives="crate.loaded", reach=1.5, takes=2)
def load(me: Worker, crate: Crate) -> None:
    crate.loaded, crate.pos = True, CART
    me.carried += 1


@contract.action
def leave(me: Worker, gate: str) -> None:
    me.left_by = gate


async def go_home(me: pineal.Agent, gate: str) -> None:
    await me.do("goto", GATES[gate])
    await me.do(leave, gate)


porter = pineal.Mind(contract)
porter.agree(load, when="me.strength >= crate.weight", cost="distance(me, crate)", reason="it is too heavy")


@porter.answer("which way")
def nearer_gate(me: pineal.Agent, sender: Worker, options: list[str]) -> str:
    return min(options, key=lambda gate: abs(GATES[gate][0] - me.body.pos[0]))


@porter.goal("go home with the gang", when=True, done="me.left_by != ''", priority=-1)
async def follow_the_vote(me: pineal.Agent) -> None:
    while "gate" not in me.progress:
        if (message := await me.receive()).protocol == "vote":
            me.progress["gate"] = message.content["winner"]
    await go_home(me, me.progress["gate"])


foreman = pineal.Mind(contract)


# One instance for each crate, side by side. If nobody bids, the goal rests and tries again.
@foreman.goal("have {crate} loaded", when="not crate.loaded", done="crate.loaded", background=True)
async def hire(me: pineal.Agent, crate: Crate) -> None:
    await me.call_for_bids(await me.who(), load, crate, timeout=3)


@foreman.goal("knock off", when=lambda me: not me.beliefs.all(Crate, loaded=False), done="me.left_by != ''")
async def knock_off(me: pineal.Agent) -> None:
    gate, _ = await me.vote(await me.who(), "which way", list(GATES))
    await go_home(me, gate)


class Porters(pineal.Game):
    settings = {"loss": 0.3}
    level = LEVEL
    seconds = 120

    def __init__(self, seed: int = 0, **settings: float) -> None:
        super().__init__(seed, **settings)
        self.contract = contract.copy()  # The minds fit the copy too.
        self.contract.channel("voice", loss=self.settings["loss"], delay=0.1)

    def setup(self, world: pineal.World) -> None:
        places = [((3.5, 8.5), 1), ((8.5, 3.5), 3), ((15.5, 9.5), 1), ((19.5, 2.5), 2), ((21.5, 8.5), 1)]
        self.crates = [world.add(Crate(f"crate{n}", pos, weight)) for n, (pos, weight) in enumerate(places, 1)]
        self.porters = [
            world.add(Worker(name, (x, 5.5), strength), porter)
            for name, x, strength in (("ada", 4.5, 1), ("ben", 12.5, 3), ("cal", 20.5, 2))
        ]
        self.foreman = world.add(Worker("foreman", (12.5, 2.5)), foreman)

    def outcome(self, world: pineal.World) -> str | None:
        gates = {worker.left_by for worker in (self.foreman, *self.porters)}
        if "" in gates:
            return None
        return "success" if len(gates) == 1 and all(crate.loaded for crate in self.crates) else "failure"

    def measures(self, world: pineal.World) -> dict[str, object]:
        return {"gate": self.foreman.left_by, **{each.id: each.carried for each in self.porters}}
