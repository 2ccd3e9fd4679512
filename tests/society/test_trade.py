"""Merchants in one room, and a player among them."""

from dataclasses import dataclass, field

import pytest
from support import run

import pineal
from pineal.society import Fact, Society, Trade


@dataclass
class Trader:
    id: str
    gold: int = 500
    goods: dict[str, int] = field(default_factory=dict)
    pos: tuple = (0.0, 0.0)


@dataclass
class Visitor(Trader):
    pass


contract = pineal.Contract()
contract.expose(Trader, "goods", private="gold", sight=9, voice=9, speed=1)
contract.expose(Visitor)


@contract.action(joint=True, reach=2)
def exchange(me: Trader, mate: Trader, good: str, count: int, price: int):
    if min(me.gold - price, mate.gold + price, me.goods.get(good, 0) + count, mate.goods.get(good, 0) - count) < 0:
        raise pineal.ActionFailed("one of them has not enough")
    for trader, way in ((me, 1), (mate, -1)):
        trader.gold -= way * price
        trader.goods[good] = trader.goods.get(good, 0) + way * count


mind = pineal.Mind(contract)
society = Society(mind)
trade = Trade(society, exchange, {"steel": 20, "bread": 2}, yields={"armour": {"steel": 4}})
trade.approach(Visitor)


@mind.goal
async def learn(me, parts: list):
    society.outlook(me).witness(Fact(*parts))


@mind.goal
async def deal(me, how: str, args: list):
    try:
        return str(await me.once("deal", lambda: getattr(trade, how)(me, *args)))
    except pineal.ActionFailed as failure:
        return failure.reason


@pytest.fixture
def world():
    with pineal.World(contract, strict=True) as world:
        yield world


def merchant(world, id, steel, wants=10, **more):
    return world.add(Trader(id, goods={"steel": steel}, **more), mind, params={"wants": {"steel": wants}})


def does(world, who, goal, *args):
    deed = world.adopt(who, goal, *args)
    run(world, 4)
    return deed.value


def asks(world, player, who, question, *args):
    world.say(
        player,
        pineal.Message("query-ref", receivers=(who.id,), protocol="ask", content={"name": question, "args": args}),
    )
    run(world, 0.4)
    return world.view(player).messages()[-1].content


def test_a_price_follows_stock_need_rumour_and_rivals(world):
    pat = world.add(Trader("pat"))
    shops = {id: merchant(world, id, *terms) for id, terms in {"plain": (11,), "low": (3,), "needy": (11, 30)}.items()}
    for id, fact in {"wary": ["mine", "lack", "steel"], "keen": ["plain", "sell", "steel", None, 24]}.items():
        does(world, shops.setdefault(id, merchant(world, id, 11)), learn, fact)
    prices = {id: asks(world, pat, shop, "haggle", "steel", 1) for id, shop in shops.items()}
    assert prices == {"plain": 26, "low": 50, "needy": 44, "wary": 39, "keen": 22}


def test_it_gives_way_only_to_one_who_does_and_sells_at_no_price_that_it_has_not_named(world):
    pat, shop = world.add(Trader("pat")), merchant(world, "shop", 11)

    def propose(price):
        content = {"name": "exchange", "args": ("shop", "steel", 1, price)}
        world.say(pat, pineal.Message("propose", receivers=("shop",), protocol="propose", content=content))
        run(world, 1)
        return pat.gold

    assert [asks(world, pat, shop, "haggle", "steel", 1, offer) for offer in (5, 5, 5, -9, 6, 7)] == [26] * 4 + [24, 23]
    assert [propose(21), propose(-23), propose(23)] == [500, 500, 477]


@pytest.mark.parametrize("host", ["inline", "process"])
def test_goods_flow_to_the_needier_until_neither_gains_and_nothing_is_made_or_lost(host):
    with pineal.World(contract, strict=True, host=host, lockstep=True) as world:
        mine, smith = merchant(world, "mine", 9, 4), merchant(world, "smith", 0, 4)
        run(world, 0.2)
        results = [does(world, smith, deal, "buy", ["mine", "steel", 2]) for _ in range(3)]
        assert int(results[0]) > int(results[1]) and results[2].startswith("its last offer for steel was")
        assert (mine.goods, smith.goods, mine.gold + smith.gold) == ({"steel": 5}, {"steel": 4}, 1000)
        assert does(world, smith, deal, "sell", ["mine", "steel", 2]).startswith("its last offer")
        assert does(world, smith, deal, "buy", ["mine", "bread"]) == "smith does not deal in bread"


@pytest.mark.parametrize(("steel", "offers"), [(1, 1), (8, 0)])
def test_the_smith_makes_an_offer_for_a_visitors_armour_only_when_short_of_steel(world, steel, offers):
    smith, pat = merchant(world, "smith", steel), world.add(Visitor("pat", goods={"armour": 2}, pos=(4.0, 0.0)))
    (view := world.view(pat)).consider(exchange)
    heard = []
    for _ in range(600):
        world.step(0.1)
        for message in view.messages():
            heard.append(message.content)
            view.reply(message, message.content["args"][2] if message.content["name"] == "haggle" else None)
    assert [each["name"] for each in heard] == ["haggle", "exchange"] * offers
    assert (smith.goods.get("armour", 0), pat.gold > 600) == (offers, bool(offers))


def test_news_is_sold_once_and_only_when_it_is_paid_for(world):
    spy, rich, poor = merchant(world, "spy", 0), merchant(world, "rich", 0), merchant(world, "poor", 0, gold=1)
    does(world, spy, learn, ["dragon", "raid", "mill", "tonight"])
    assert "must be paid first" in str(asks(world, world.add(Trader("pat")), spy, "news", "dragon"))
    terms = [(rich, 1), (poor, 9), (rich, 9), (rich, 9)]
    assert [does(world, who, deal, "buy_news", ["spy", "dragon", most]) for who, most in terms] == [
        "news of dragon costs 5",
        "one of them has not enough",
        "dragon means to raid mill tonight (75% sure; told by spy)",
        "spy has no news of dragon",
    ]
    assert (spy.gold, rich.gold, poor.gold) == (505, 495, 1)


@pytest.mark.parametrize(
    ("terms", "words"),
    [({"gold": "golds"}, "did you mean 'gold'"), ({"yields": {"x": {"stel": 1}}}, "did you mean 'steel'")],
)
def test_a_mistake_is_named(terms, words):
    with pytest.raises(pineal.ContractError, match=words):
        Trade(Society(pineal.Mind(contract)), exchange, {"steel": 1}, **terms)


def test_a_mind_in_place_of_its_society_is_named():
    with pytest.raises(TypeError, match="Trade takes a Society"):
        Trade(pineal.Mind(contract), exchange, {"steel": 1})


@pytest.mark.parametrize("moment", [0.3, 0.5, 0.6, 0.7, 0.9])
@pytest.mark.parametrize(("how", "terms"), [("buy", ["steel", 1]), ("buy_news", ["dragon", 9])])
def test_inside_once_a_deal_is_made_once_across_a_load(world, moment, how, terms):
    mine, smith = merchant(world, "mine", 19), merchant(world, "smith", 0)
    does(world, mine, learn, ["dragon", "raid"])
    world.adopt(smith, deal, how, ["mine", *terms])
    run(world, moment)
    world.load(world.save())
    run(world, 5)
    if how == "buy":
        assert (smith.goods, mine.goods) == ({"steel": 1}, {"steel": 18})
    else:
        assert smith.gold == 495
        assert asks(world, world.add(Trader("pat")), smith, "price of news", "dragon") == 4


@pytest.mark.parametrize("answer", [1, -1, 10**18, "cheap", None])
def test_a_players_bluff_or_nonsense_spoils_no_later_deal(world, answer):
    smith, _, pat = merchant(world, "smith", 0), merchant(world, "mine", 19), world.add(Trader("pat"))
    run(world, 0.2)
    view, deed = world.view(pat), world.adopt(smith, deal, "buy", ["pat", "steel"])
    while not deed.done:
        assert world.time < 60
        world.step(0.1)
        for message in view.messages():
            view.reply(message, answer)
    assert (deed.value.isdigit(), does(world, smith, deal, "buy", ["mine", "steel"]).isdigit()) == (False, True)
    assert "what news is about" in str(asks(world, pat, smith, "price of news", [answer]))


def test_it_walks_up_to_a_player_and_offers_in_words_which_an_empty_answer_accepts(world):
    smith, pat = merchant(world, "smith", 0), world.add(Visitor("pat", 0, {"armour": 1}, (3.0, 0.0)))
    view, put = world.view(pat), []
    view.consider(exchange)
    for _ in range(60):
        world.step(0.1)
        for message in view.messages():
            if message.performative in ("query-ref", "propose"):
                put.append((message.content["words"], smith.pos[0] > 1.5))
                view.reply(message)
    assert put == [
        (f"I will give {pat.gold} for your armour. What do you say?", True),
        (f"{pat.gold} for the armour, then. Is it a deal?", True),
    ]
    assert smith.goods["armour"] == 1


def test_it_approaches_only_for_the_goods_that_are_named(world):
    picky = pineal.Mind(contract)
    own = Trade(Society(picky), exchange, {"steel": 20, "bread": 2})
    with pytest.raises(pineal.ContractError, match="did you mean 'steel'"):
        own.approach(Visitor, "steal")
    own.approach(Visitor, "steel")
    world.add(Trader("smith"), picky, params={"wants": {"bread": 9, "steel": 9}})
    view = world.view(world.add(Visitor("pat", 0, {"bread": 1, "steel": 1})))
    run(world, 1)
    assert [message.content["args"][0] for message in view.messages()] == ["steel"]
