"""The town's contract, with what villagers perceive and do. A town with no hamlets has none of this."""

import math

import pineal
from pineal.games.town import actions, trades
from pineal.games.town import contract as town
from pineal.games.town.country import layout
from pineal.games.town.country.crafts import CRAFTS
from pineal.games.town.realm import GOLD
from pineal.games.town.things import Almanac, Hamlet, Person, Villager

contract = town.contract.copy()  # Importing `actions` has completed it.

contract.expose(Villager, static="craft", private=["phase", "hunger", "fatigue"], sight=5, voice=3, speed=4)
contract.expose(Hamlet, static=["pos"], sensed_by="keen eyes")  # A signpost, for strangers.
contract.expose(Almanac, known_to="me.species not in ('Rat', 'Dragon', 'Villager')")  # They have their own bells.


def _be_in(me: Villager, part: str) -> None:
    if not layout.within(me.home, part, me.pos):
        raise pineal.ActionFailed(f"that is done in its own hamlet's {part}")


@contract.action(needs="me.phase == 'morning'", takes=3)
def toil(me: Villager) -> None:
    """It makes what it has the grain for, and never holds more than two batches."""
    realm, (place, ware, batch, grain) = me.realm, CRAFTS[me.craft]
    _be_in(me, place)
    count = min(batch, 2 * batch - me.goods.get(ware, 0))
    if grain:
        count = min(count, me.goods.get("grain", 0) * batch // grain)
    if count > 0:
        realm.spend(me, "grain", math.ceil(count * grain / batch), "used")
        realm.make(me, ware, count, "made")


@contract.action(reach=4)
def buy(me: Person, seller: Villager, count: int = 1) -> str:
    """A villager sells what it makes to anyone, at the usual price."""
    ware = CRAFTS[seller.craft].ware
    price = count * trades.WORTH[ware]
    if count < 1 or seller is me:
        raise pineal.ActionFailed("one buys 1 or more, and from another")
    if seller.goods.get(ware, 0) < count:
        raise pineal.ActionFailed(f"{seller.id} has not {count} {ware}")
    if me.gold < price:
        raise pineal.ActionFailed(f"{count} {ware} costs {price} gold, and {me.id} has {me.gold}")
    me.realm.hand(me, seller, GOLD, price)
    me.realm.hand(seller, me, ware, count)
    me.realm.count("village deals")
    return f"{me.id} pays {seller.id} {price} gold for {count} {ware}."


@contract.action(takes=3)
def forage(me: Villager) -> None:
    """The hedges are a poor meal."""
    _be_in(me, "field")
    me.hunger = max(me.hunger - actions.market.MEAL // 2, 0)
    me.realm.count("foraged")


@contract.action(needs="'ale' in me.goods", takes=0.5)
def sup(me: Villager) -> None:
    me.realm.spend(me, "ale", 1, "used")


@contract.action(takes=2)
def slumber(me: Villager) -> None:
    _be_in(me, "cottage")
    me.fatigue = 0
