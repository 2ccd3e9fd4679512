"""A garrison with every brain: a machine of 12 states, a tree of 60 nodes, rules, scores, plans and fuzzy sets."""

from dataclasses import dataclass

import pineal
from pineal.brains import Machine, Planner, Rules, Tree, do, fuzzy, selector, sequence, wait
from pineal.brains.search import Lookahead

MARKUP = "<img src=x onerror=alert(1)>"


@dataclass
class Soldier:
    id: str
    pos: tuple
    alarm: bool = False
    health: int = 80
    ore: int = 0
    sword: bool = False
    crowned: bool = False
    step: int = 0


contract = pineal.Contract()
contract.expose(Soldier, "alarm", "health", "ore", "sword", "crowned", "step", sight=8, speed=2)


@contract.action(gives="me.ore == old(me.ore) + 1", takes=1)
def mine(me: Soldier):
    me.ore += 1


@contract.action(needs="me.ore >= 3", gives="me.sword", takes=2)
def forge(me: Soldier):
    me.sword = True


@contract.action(takes=1)
def climb(me: Soldier, by: int):
    me.step += by


def chore(number):
    """Seven nodes. It fails at once, unless it is the fifth."""
    ready = selector("me.alarm", "me.health > 10", name=f"fit for chore {number}")
    return sequence(ready, f"{number} == 5", do("goto", (number + 0.5, 4.5)), wait(3), name=f"chore {number}")


chores = Tree("chores", selector(*map(chore, range(1, 9)), sequence("me.health < 50", wait(1), name="rest")))

watch = Machine("watch")
for name, inside, doing in [
    ("peace", None, None),
    ("working", "peace", chores),
    ("eating", "peace", wait(2)),
    ("sleeping", "peace", wait(2)),
    ("war", None, None),
    ("searching", "war", wait(1)),
    ("fighting", "war", None),
    ("striking", "fighting", wait(1)),
    ("parrying", "fighting", wait(1)),
    ("fleeing", "war", do("goto", (0.5, 0.5))),
    ("stunned", None, wait(1)),
    ("dead", None, None),
]:
    watch.state(name, inside=inside, do=doing)
watch.go("working", "eating", after=30)
watch.go("eating", "working", on="done")
watch.go("eating", "sleeping", when="me.health < 60")
watch.go("sleeping", "working", when="me.health > 90")
watch.go("peace", "war", when="me.alarm")
watch.go("sleeping", "parrying", on="ambush")
watch.go("searching", "fighting", on="done")
watch.go("searching", "searching", on="noise")
watch.go("striking", "parrying", on="done")
watch.go("parrying", "striking", on="done")
watch.go("fighting", "fleeing", when="me.health < 20 and not me.sword")
watch.go("fleeing", "eating", on="done")
watch.go("war", "searching", on="lost")
watch.go("war", "peace", when="not me.alarm")
watch.go("war", "stunned", on="blow", push=True)
watch.back("stunned", on="done")
watch.go("*", "dead", when="me.health == 0")

nerve = fuzzy.System("nerve")
nerve.input("health", (0, 100), "low middling high")
nerve.output("rage", (0, 10), {"calm": fuzzy.left_shoulder(2, 6), "furious": fuzzy.gaussian(8, 1.5)})
nerve.act("rest", wait(5))
nerve.act("dig", mine)
nerve.rules("""
    if health is low then rest and rage is calm
    if health is middling then rage is calm
    if health is high then dig and rage is furious
""")


class Stairs:
    def moves(self, step):
        return [1, 2, -1]

    def after(self, step, by):
        return step + by

    def reward(self, step, by, after):
        return {1: 1, 2: -3, -1: 0.2}[by]

    def outcome(self, step):
        return None


def odd():
    """A brain of each form whose names are markup."""
    system = fuzzy.System(MARKUP)
    system.input("health", (0, 100), "low high")
    system.act("dig", mine)
    system.rules("if health is high then dig")
    rules = Rules(f"{MARKUP} rules")
    rules.rule(True, system, name=MARKUP)
    machine = Machine(f"{MARKUP} machine")
    machine.state(MARKUP, do=Tree(f"{MARKUP} tree", sequence(rules, name=MARKUP)))
    machine.go(MARKUP, MARKUP, when=f"{MARKUP!r} == ''")
    return machine


def smith():
    """Its planner serves a sub-goal of a rule's plan."""
    mind, arming = pineal.Mind(contract), Planner("arming", "me.sword")

    @mind.goal("get a sword")
    async def arm(me):
        await arming(me)

    orders = Rules("orders")
    orders.rule("me.alarm", wait(9), name="hide")
    orders.rule("not me.sword", arm)
    orders.rule(True, wait(9), name="idle")

    @mind.goal("serve the king", when=True)
    async def serve(me):
        await orders(me)

    return mind


def garrison(world):
    minds = {
        "guard": watch.mind(contract),
        "smith": smith(),
        "pretender": Planner("ambition", "me.crowned and me.sword").mind(contract),
        "orc": nerve.mind(contract),
        "climber": Lookahead("stairs", Stairs(), "me.step", do(climb, "move"), depth=2).mind(contract),
        "odd": odd().mind(contract),
        "plain": pineal.Mind(contract),
    }
    return {name: world.add(Soldier(name, (0.5 + n, 0.5)), mind) for n, (name, mind) in enumerate(minds.items())}


def play(world):
    """Twelve seconds, with an alarm from the sixth. It returns what each one's brains said after each step."""
    soldiers, said = garrison(world), []
    for step in range(120):
        soldiers["guard"].alarm = step >= 60
        world.step(0.1)
        said.append({name: world.why(name) for name in soldiers})
    return said
