"""A foreman puts each crate out to bids, and the nearest porter who is free takes it. Then they vote on the way home.

A third of all that is said is lost. Play it with:

pineal run examples/09_porters.py --set loss=0.3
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


def make_contract(loss: float) -> pineal.Contract:
    contract = pineal.Contract()
    contract.expose(Worker, "strength", "left_by", sight=30, voice=30, speed=3)
    contract.expose(Crate, "weight", "loaded")
    contract.channel("voice", loss=loss, delay=0.1)

    @contract.action(needs="not crate.loaded and me.strength >= crate.weight", gives="crate.loaded", reach=1.5, takes=2)
    def load(me: Worker, crate: Crate) -> None:
        crate.loaded, crate.pos = True, CART
        me.carried += 1

    @contract.action
    def leave(me: Worker, gate: str) -> None:
        me.left_by = gate

    return contract


async def go_home(me: pineal.Agent, gate: str) -> None:
    await me.do("goto", GATES[gate])
    await me.do("leave", gate)


def make_porter(contract: pineal.Contract) -> pineal.Mind:
    porter = pineal.Mind(contract)
    porter.agree("load", when="me.strength >= crate.weight", cost="distance(me, crate)", reason="it is too heavy")

    @porter.answer("which way")
    def nearer_gate(me: pineal.Agent, sender: Worker, options: list[str]) -> str:
        return min(options, key=lambda gate: abs(GATES[gate][0] - me.body.pos[0]))

    @porter.goal("go home with the gang", when=True, done="me.left_by != ''", priority=-1)
    async def follow_the_vote(me: pineal.Agent) -> None:
        while "gate" not in me.progress:
            if (message := await me.receive()).protocol == "vote":
                me.progress["gate"] = message.content["winner"]
        await go_home(me, me.progress["gate"])

    return porter


def make_foreman(contract: pineal.Contract) -> pineal.Mind:
    foreman = pineal.Mind(contract)

    # One instance for each crate, side by side. If nobody bids, the goal rests and tries again.
    @foreman.goal("have {crate} loaded", when="not crate.loaded", done="crate.loaded", background=True)
    async def hire(me: pineal.Agent, crate: Crate) -> None:
        await me.call_for_bids(await me.who(), "load", crate, timeout=3)

    @foreman.goal("knock off", when=lambda me: not me.beliefs.all(Crate, loaded=False), done="me.left_by != ''")
    async def knock_off(me: pineal.Agent) -> None:
        gate, _ = await me.vote(await me.who(), "which way", list(GATES))
        await go_home(me, gate)

    return foreman


class Porters(pineal.Game):
    settings = {"loss": 0.3}
    level = LEVEL
    seconds = 120

    def __init__(self, seed: int = 0, **settings: float) -> None:
        super().__init__(seed, **settings)
        self.contract = make_contract(self.settings["loss"])

    def setup(self, world: pineal.World) -> None:
        places = [((3.5, 8.5), 1), ((8.5, 3.5), 3), ((15.5, 9.5), 1), ((19.5, 2.5), 2), ((21.5, 8.5), 1)]
        self.crates = [world.add(Crate(f"crate{n}", pos, weight)) for n, (pos, weight) in enumerate(places, 1)]
        porter = make_porter(self.contract)
        self.porters = [
            world.add(Worker(name, (x, 5.5), strength), porter)
            for name, x, strength in (("ada", 4.5, 1), ("ben", 12.5, 3), ("cal", 20.5, 2))
        ]
        self.foreman = world.add(Worker("foreman", (12.5, 2.5)), make_foreman(self.contract))

    def outcome(self, world: pineal.World):
        gates = {worker.left_by for worker in (self.foreman, *self.porters)}
        if "" in gates:
            return None
        return "success" if len(gates) == 1 and all(crate.loaded for crate in self.crates) else "failure"

    def measures(self, world: pineal.World) -> dict[str, object]:
        return {"gate": self.foreman.left_by, **{porter.id: porter.carried for porter in self.porters}}
