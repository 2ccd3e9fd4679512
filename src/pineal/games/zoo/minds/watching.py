"""Guessing each player's mission from where it goes, and what it is seen to do."""

import functools
from typing import Any

import pineal
from pineal.games.zoo import missions
from pineal.games.zoo.contract import contract, suspect
from pineal.games.zoo.things import Item, Player
from pineal.society import Negotiation, Recogniser

_SCALE = 1.5  # Seconds.


def _seems_done(me: pineal.Agent, task: str) -> bool:
    job, gate = missions.parts(task)
    return missions.is_done(job, me.beliefs.get(gate))


def _cost(me: pineal.Agent, mission: str, state: Any) -> float:
    """Any pass might still be there, for all that it knows."""
    seed, (pos, has_pass) = me.params["seed"], state
    left = [task for task in missions.tasks(seed)[mission] if not _seems_done(me, task)]
    keys: list[Any] = [] if has_pass else [each.pos for each in me.beliefs.all(Item, kind="pass")]
    return min(missions.tour(seed, pos, left, key)[0] for key in keys or [None])


def _recogniser(me: pineal.Agent) -> Recogniser:
    """No two players have the same mission."""
    others = [name for name in missions.TEXTS if name != getattr(me.body, "mission", None)]
    return Recogniser(others, functools.partial(_cost, me), scale=_SCALE, memory=me.params["suspicions"])


def add_watching(mind: pineal.Mind, talks: Negotiation | None = None) -> None:
    @mind.goal("keep an eye on {other}", when=True, every=0.5, background=True)
    async def watch(me: pineal.Agent, other: Player) -> None:
        reader, needs = _recogniser(me), missions.tasks(me.params["seed"])
        before = reader.guess(other)

        def served_by(*tasks: str) -> list[str]:
            return [name for name in reader.goals if {*tasks} <= {*needs[name]}]

        if talks and (told := talks.heard(me, other)):  # Its errands may be another's, so they say nothing.
            reader.see_act(other, f"seek help to {told[0]}", served_by(*told))
        elif me.beliefs.visible(other):
            reader.see(other, [other.pos, "pass" in other.has])
            if task := other.busy.replace("force", "open"):
                reader.see_act(other, task, served_by(task))
        if (guess := reader.guess(other)) and (before is None or guess.goal != before.goal):
            await me.do(suspect, other, guess.goal)

    @mind.answer("what is the mission of")
    def gossip(me: pineal.Agent, sender: Any, player: Player) -> str:
        if (guess := _recogniser(me).guess(player)) is None:
            return "I cannot tell yet."
        aim = missions.TEXTS[guess.goal].format(least="so many")
        return f"To {aim}, I am {guess.chance:.0%} sure, as {guess.reason}."


WARDEN = pineal.Mind(contract, think_rate=2, history=0)
add_watching(WARDEN)
