"""A plan from 8 actions beside goap-ai, and from 20 beside goapauto, from a character's present facts."""

import functools
import heapq
from statistics import median
from types import SimpleNamespace

from goap.action import Action
from goap.planner import RegressivePlanner

from benchmarks.harness import Row, alternate, at_most, check, timed
from benchmarks.peers import NoPython, Peer, Skipped
from pineal import brains

# Name: needs, gives and cost. A fact after a minus is false. At first all are false.
# No two steps of the soldier's plan share a need, since goap-ai then puts them in an order that cannot be done.
SOLDIER = {
    "scout": ("", "sees", 1),
    "approach": ("sees", "near", 2),
    "aim": ("sees", "aimed", 1),
    "shoot": ("aimed loaded", "won", 1),
    "load": ("armed", "loaded", 1),
    "draw": ("", "armed", 1),
    "stab": ("near", "won", 5),
    "hide": ("sees", "hidden", 2),
}
SETTLER = {
    "get_axe": ("", "axe", 2),
    "chop": ("axe", "wood", 2),
    "gather": ("", "wood", 6),
    "get_pick": ("", "pick", 2),
    "quarry": ("pick", "stone", 3),
    "mine": ("pick", "ore", 4),
    "saw": ("wood", "planks -wood", 1),
    "char": ("wood", "coal -wood", 2),
    "build_forge": ("stone", "forge -stone", 3),
    "smelt": ("forge ore coal", "iron -ore -coal", 2),
    "make_nails": ("iron", "nails -iron", 1),
    "sell_ore": ("ore", "gold -ore", 1),
    "buy_nails": ("gold", "nails -gold", 9),
    "build_hut": ("planks nails stone", "hut -planks -nails -stone", 4),
    "make_rod": ("wood", "rod -wood", 1),
    "fish": ("rod", "raw", 2),
    "hunt": ("axe", "raw", 5),
    "light_fire": ("wood", "fire -wood", 1),
    "cook": ("raw fire", "meal -raw", 1),
    "eat": ("meal", "fed -meal", 1),
}


def facts(words):
    return {word.lstrip("-"): word[0] != "-" for word in words.split()}


class Problem:
    def __init__(self, table, goal):
        self.actions = {name: (facts(needs), facts(gives), cost) for name, (needs, gives, cost) in table.items()}
        self.goal = facts(goal)
        self.start = {fact: False for needs, gives, _ in self.actions.values() for fact in needs | gives}
        self.planner, self.me = brains.Planner("bench", self.text(self.goal)), SimpleNamespace(**self.start)
        for name, (needs, gives, cost) in self.actions.items():
            self.planner.action(name, needs=self.text(needs), gives=self.text(gives), cost=cost, name=name)

    def text(self, wanted):
        return " and ".join(f"{'' if value else 'not '}me.{fact}" for fact, value in wanted.items()) or None

    def plan(self):
        return self.planner.plan(self.me)

    @functools.cached_property
    def least(self):
        """By trying every state in order of cost."""
        heap, seen = [(0, tuple(self.start.items()))], set()
        while not self.goal.items() <= (state := dict(heap[0][1])).items():
            spent, items = heapq.heappop(heap)
            for needs, gives, cost in () if items in seen else self.actions.values():
                if needs.items() <= state.items():
                    heapq.heappush(heap, (spent + cost, tuple((state | gives).items())))
            seen.add(items)
        return heap[0][0]

    def verify(self, names, whose):
        state = dict(self.start)
        for name in names:
            check(self.actions[name][0].items() <= state.items(), f"{whose} step {name}")
            state |= self.actions[name][1]
        check(self.goal.items() <= state.items(), f"{whose} plan")
        check(sum(self.actions[name][2] for name in names) == self.least, f"the cost of {whose} plan")


def goapauto_side(actions, start, goal):
    from goapauto.models.actions import Action
    from goapauto.models.goal import Goal
    from goapauto.models.goap_planner import Planner
    from goapauto.models.worldstate import WorldState

    listed = [Action(name=name, preconditions=n, effects=g, cost=float(c)) for name, (n, g, c) in actions.items()]
    planner = Planner(actions_list=listed, max_iterations=1_000_000, verbose=False)
    state, wanted = WorldState(**start), Goal(target_state=goal)
    return {"plan": lambda: planner.generate_plan(state, wanted).plan}


def run(quick):
    small, large = Problem(SOLDIER, "won"), Problem(SETTLER, "hut fed")
    for problem in (small, large):
        problem.verify([step.action for step in problem.plan().steps], "our")
    kinds = [
        type(name, (Action,), {"preconditions": n, "effects": g, "cost": c})
        for name, (n, g, c) in small.actions.items()
    ]
    peer = RegressivePlanner(small.start, [kind() for kind in kinds])
    small.verify([type(step.action).__name__ for step in peer.find_plan(small.goal)], "goap-ai's")
    ours, theirs = alternate(
        2 if quick else 50,
        lambda: [small.plan() for _ in range(100)],
        lambda: [peer.find_plan(small.goal) for _ in range(100)],
    )
    yield at_most(1 / 5, "8 actions", 10 * median(ours), 10 * median(theirs), unit="µs", against="goap-ai")
    try:
        with Peer(["goapauto==0.6.1"], goapauto_side, large.actions, large.start, large.goal, oldest=(3, 12)) as far:
            rounds = [(timed(large.plan)[0], *far.timed("plan")) for _ in range(1 if quick else 10)]
    except NoPython as why:
        yield Skipped("20 actions", why)
        return
    ours, theirs, plans = zip(*rounds, strict=True)
    large.verify(plans[0], "goapauto's")
    yield at_most(1 / 100, "20 actions", median(ours), median(theirs), against="goapauto")
    first = timed(Problem(SETTLER, "hut fed").plan)[0]
    yield Row("The same, as a new planner's first plan", first, median(theirs), against="goapauto")
