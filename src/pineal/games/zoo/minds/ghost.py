"""A ghost that nobody is playing. It knows nobody's nature, and tries each manner until one works."""

import contextlib
from typing import Any

import pineal
from pineal.games.zoo.contract import chill, contract
from pineal.games.zoo.grounds import grounds
from pineal.games.zoo.things import Cart, Gate, Person

GHOST = pineal.Mind(contract, think_rate=2, history=0)

_MANNERS = {
    "entice": "There is a wonder to be seen, if you {}.",
    "cajole": "Be a friend, and {}.",
    "threaten": "You will be sorry, unless you {}.",
    "frighten": "Whooo! Quick, {}!",
}


async def _press(me: pineal.Agent, who: Any, deed: str, goal: str, *args: Any) -> None:
    """It then goes along, to see the thing done."""
    while not me.progress.get("agreed"):
        if not (untried := [how for how in _MANNERS if how not in me.progress]):
            me.progress.clear()
            raise pineal.ActionFailed(f"nothing moves {who.id}")
        await me.do("pursue", who, distance=3)
        me.progress[how := untried[0]] = True
        with contextlib.suppress(pineal.ActionFailed, TimeoutError):
            await me.request(who, goal, *args, how, wait=False, timeout=2, words=_MANNERS[how].format(deed))
            me.progress["agreed"] = True
    await me.do("follow", who, distance=3, seconds=18)


@GHOST.goal("search the zoo", when=True, every=0)
async def search(me: pineal.Agent) -> None:
    await me.do("goto", me.rng.choice(grounds(me.params["seed"]).spots))


def a_cart_is_moved(me: pineal.Agent, helper: Person) -> bool:
    return any(cart.moved for cart in me.beliefs.all(Cart))


@GHOST.goal(
    "have {helper} shove a cart aside", when="helper.strong and visible(helper)", done=a_cart_is_moved, priority=1
)
async def clear(me: pineal.Agent, helper: Person) -> None:
    cart = me.beliefs.all(Cart)[0]
    await _press(me, helper, f"shove the {cart.id} aside", "shift", cart)
    me.progress.clear()


@GHOST.goal("have {helper} open the way out", when="'pass' in helper.has and visible(helper)", every=5, priority=1)
async def unlock(me: pineal.Agent, helper: Person) -> None:
    for cart in me.beliefs.all(Cart, moved=True)[:1]:
        way_out = me.beliefs.get(cart.id.replace("cart", "exit"))
        await _press(me, helper, f"open the {way_out.id}", "see_to", "open", way_out)


@GHOST.goal(
    "chill {hunter}",
    when="hunter == 'scientist' and visible(hunter) and distance(me, hunter) < 4 and not hunter.cold",
    every=0,
    priority=3,
)
async def fend_off(me: pineal.Agent, hunter: Person) -> None:
    await me.do(chill, hunter)


@GHOST.goal("escape by {gate}", when="gate.open and gate.beyond == gate.pos", priority=2)
async def escape(me: pineal.Agent, gate: Gate) -> None:
    await me.do("goto", gate)
