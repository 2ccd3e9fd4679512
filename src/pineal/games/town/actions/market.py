"""Work, trade, needs and ambitions."""

import math

import pineal
from pineal.games.town import land
from pineal.games.town.contract import contract
from pineal.games.town.realm import GOLD
from pineal.games.town.speech import PLAYER
from pineal.games.town.things import HEALTH, Notices, Party, Person, Townsperson, Villager
from pineal.games.town.trades import AMBITIONS, CRAFTS, WORTH, YIELDS, next_job

MEAL = 4  # The hunger that a loaf stills: a day's.
_WEAR = 0.05  # The chance that a job wears tools out.
_NUGGET = 5


@contract.action(joint=True, reach=3)
def exchange(me: Person, mate: Person, good: str, count: int, price: int) -> str:
    buyer, seller, way = (me, mate, 1) if count > 0 or (count == 0 and price > 0) else (mate, me, -1)
    count, price = count * way, price * way
    if price < 0 or buyer.gold < price or seller.goods.get(good, 0) < count:
        raise pineal.ActionFailed(f"{seller.id} has not the {good}, or {buyer.id} has not the gold")
    me.realm.hand(buyer, seller, GOLD, price)
    me.realm.count("deals")
    if count:
        me.realm.hand(seller, buyer, good, count)
        me.realm.prices[good] = price / count
    return f"{buyer.id} pays {seller.id} {price} gold for {f'{count} ' * (count > 1)}{good}."


@contract.action(takes=3)
def work(me: Townsperson) -> None:
    realm, craft = me.realm, CRAFTS[me.craft]
    if not land.within(craft.place, me.pos) or realm.almanac.phase != "morning":
        raise pineal.ActionFailed(f"that is done in the {craft.place}, in the morning")
    for scrap, parts in YIELDS.items():
        if me.goods.get(scrap) and parts.keys() <= craft.wants.keys() - craft.makes.keys():
            realm.spend(me, scrap, 1, "used")
            for part, count in parts.items():
                realm.make(me, part, count, "made")
    if me.craft == "miner":
        realm.make(me, GOLD, _NUGGET, "mined")
    if (good := next_job(me.craft, me.goods)) is None:
        return
    takes, gives = craft.makes[good]
    if not takes:  # The land yields it: less by bare hands, and little in a blight or a flood.
        share = (1 if me.goods.get("tools") else 0.5) * (0.3 if good in realm.spells else 1)
        gives = math.floor(gives * share + realm.rng.random())
        if me.goods.get("tools") and realm.rng.random() < _WEAR:
            realm.spend(me, "tools", 1, "used")
    for each, count in takes.items():
        realm.spend(me, each, count, "used")
    realm.make(me, good, gives, "made")


@contract.action(needs="'bread' in me.goods", takes=0.5)
def eat(me: Person) -> None:
    me.realm.spend(me, "bread", 1, "used")
    if isinstance(me, Townsperson | Villager):
        me.hunger = max(me.hunger - MEAL, 0)
    elif isinstance(me, Party):
        me.health = min(me.health + HEALTH // 4, HEALTH)


@contract.action(needs="me.region == 'cottages'", takes=8)
def sleep(me: Townsperson) -> None:
    me.fatigue = 0


@contract.action(needs="me.region == 'inn'", takes=4)
def drink(me: Person) -> None:
    """The company is free, and the ale is for those who can pay."""
    keeper = me.realm.things["innkeeper"]
    if keeper.goods.get("ale") and me.gold >= WORTH["ale"]:
        me.realm.hand(me, keeper, GOLD, WORTH["ale"])
        me.realm.spend(keeper, "ale", 1, "used")
    if isinstance(me, Townsperson):
        me.loneliness = 0


@contract.action(needs="me.region == 'square'")
def read(me: Party) -> str:
    """The notices in the square."""
    return " ".join(text for _, text in me.realm.all(Notices)[0].headlines) or "There are no notices."


@contract.action(needs=f"me.region == 'road' and me != {PLAYER!r}")
def depart(me: Party) -> None:
    me.realm.dismiss(me)


def resolve(me: Townsperson) -> None:
    """Take up another ambition."""
    past = {me.ambition, "office" * (me.realm.almanac.mayor == me.id)}
    me.ambition, me.resolved = me.realm.rng.choice([each for each in AMBITIONS if each not in past]), me.realm.now


def _rest_content(me: Townsperson) -> None:
    me.ambition, me.resolved = "", me.realm.now


def _costs(ambition: str) -> str:
    return f"me.ambition == '{ambition}' and me.gold >= {AMBITIONS[ambition]}"


@contract.action(needs=f"{_costs('house')} and me.region == 'cottages'", takes=3)
def build(me: Townsperson) -> None:
    me.realm.spend(me, GOLD, AMBITIONS["house"], "masons")
    me.realm.record(me, "house")
    me.house += 1
    _rest_content(me)


@contract.action(needs=f"{_costs('feast')} and me.region == 'inn'", takes=3)
def feast(me: Townsperson) -> None:
    keeper = me.realm.things["innkeeper"]
    me.realm.hand(me, keeper, GOLD, AMBITIONS["feast"])
    me.realm.spend(keeper, "ale", keeper.goods.get("ale", 0) // 2, "used")
    me.realm.record(me, "feast")
    _rest_content(me)


@contract.action(needs=f"{_costs('office')} and me.region == 'square'")
def close_the_poll(me: Townsperson, ayes: int, noes: int) -> None:
    """The candidate counts the hands, and is believed if so many are there."""
    if min(ayes, noes) < 0 or ayes + noes > sum(land.within("square", each.pos) for each in me.realm.all(Townsperson)):
        raise pineal.ActionFailed("there are not so many voters in the square")
    me.realm.hand(me, me.realm.things["bank"], GOLD, AMBITIONS["office"])
    if ayes > noes:
        me.realm.almanac.mayor = me.id
    me.realm.record(me, "office" if ayes > noes else "lose", value=ayes)
    _rest_content(me)
