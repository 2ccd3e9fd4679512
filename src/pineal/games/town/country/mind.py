"""A villager has five goals and no society, so that a hundred thousand fit in one process."""

import contextlib
from typing import Any

import pineal
from pineal.games.town import land, trades
from pineal.games.town.actions import market
from pineal.games.town.country import layout
from pineal.games.town.country.contract import buy, contract, forage, slumber, sup, toil
from pineal.games.town.country.crafts import CRAFTS
from pineal.games.town.things import Villager

_LOAVES = 2  # That it likes to have by.
_GATHERING = 1.5  # Seconds for which it waits for the others to come.

VILLAGER = pineal.Mind(contract, history=0, decisions=1)


def _way_to(me: pineal.Agent, part: str) -> Any:
    x, y, seat = me.params
    return layout.spot((x, y), part, seat)


def _company(me: pineal.Agent, **props: Any) -> list[Any]:
    return [each for each in me.beliefs.all(Villager, **props) if me.beliefs.visible(each)]


async def _buy_up_to(me: pineal.Agent, craft: str, want: int) -> None:
    """From those in view, the best stocked first, and as far as its purse goes."""
    ware = CRAFTS[craft].ware
    for seller in sorted(_company(me, craft=craft), key=lambda each: -each.goods.get(ware, 0)):
        lack, means = want - me.body.goods.get(ware, 0), me.body.gold // trades.WORTH[ware]
        if (count := min(lack, means, seller.goods.get(ware, 0), CRAFTS[craft].batch if ware == "grain" else 1)) > 0:
            with contextlib.suppress(pineal.ActionFailed):  # Another may have been quicker.
                await me.do(buy, seller, count)


async def _listen(me: pineal.Agent) -> None:
    """What it is told of others it has already taken in, as beliefs. The words need not be kept."""
    with contextlib.suppress(TimeoutError):
        while True:
            await me.receive(timeout=0, overheard=True)


@VILLAGER.goal("have a meal", when=f"me.hunger >= {market.MEAL}", priority=1)
async def dine(me: pineal.Agent) -> None:
    if "bread" in me.body.goods:
        await me.do(market.eat)
    else:
        me.note("it has no bread")
        await me.do("goto", _way_to(me, "field"))
        await me.do(forage)


@VILLAGER.goal("do the day's work", when="me.phase == 'morning'", drop="me.phase != 'morning'", every=None)
async def work(me: pineal.Agent) -> None:
    await me.do("goto", _way_to(me, CRAFTS[me.body.craft].place))
    await me.do(toil)


@VILLAGER.goal("go to market", when="me.phase == 'market'", every=None)
async def shop(me: pineal.Agent) -> None:
    await me.do("goto", _way_to(me, "green"))
    await me.sleep(_GATHERING)
    await _buy_up_to(me, "farmer", CRAFTS[me.body.craft].grain)
    await _buy_up_to(me, "baker", _LOAVES)


@VILLAGER.goal("spend the evening in company", when="me.phase == 'evening'", every=None)
async def carouse(me: pineal.Agent) -> None:
    await me.do("goto", _way_to(me, "alehouse"))
    await me.sleep(1)
    if me.body.gold >= trades.WORTH["bread"] + trades.WORTH["ale"]:
        await _buy_up_to(me, "brewer", 1)
    if (me.params[-1] + me.time // land.DAY) % 2 == 0 and (company := _company(me)):  # They take turns to talk.
        await me.tell(company[0], _news(me, company[0]))
    if "ale" in me.body.goods:
        await me.do(sup)
    await _listen(me)


def _news(me: pineal.Agent, listener: Any) -> dict[str, Any]:
    """Of the best stocked of the others whom it knows."""
    others = [each for each in me.beliefs.all(Villager) if each != listener] or [me.body]
    about = max(others, key=lambda each: each.goods.get(CRAFTS[each.craft].ware, 0))
    ware = CRAFTS[about.craft].ware
    words = f"{about.id.capitalize()} has {about.goods.get(ware) or 'no'} {ware} to sell."
    return {"words": words, "about": me.beliefs.report(about, "goods", "craft")}


@VILLAGER.goal("get some sleep", when="me.phase == 'night' and me.fatigue > 0")
async def rest(me: pineal.Agent) -> None:
    await me.do("goto", _way_to(me, "cottage"))
    await _listen(me)
    await me.do(slumber)
