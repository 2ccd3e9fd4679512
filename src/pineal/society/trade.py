"""Makes the agents of a mind into merchants. They haggle by questions, and exchange by the game's joint action."""

import contextlib
import inspect
import math
from collections.abc import Mapping
from typing import Any

from pineal.brains.core.brain import check_count
from pineal.brains.core.tables import freshen
from pineal.contract.contract import model_of
from pineal.contract.errors import ActionFailed, ContractError, suggest
from pineal.contract.values import NOTHING, is_number, show
from pineal.mind.agent import Agent
from pineal.protocol.acl import TIMEOUT
from pineal.protocol.codec import label
from pineal.society import facts, hearsay, prices
from pineal.society.facts import Fact
from pineal.society.hearsay import Rumour
from pineal.society.outlook import weights
from pineal.society.prices import Books, Terms
from pineal.society.society import Society

_DEALS = "society/deals"  # It is part of the save format.
_MOST_DEALS, _MOST_UNITS = 32, 1000
_DEAREST = 10**15
_STANDS = 60.0  # Seconds for which a price that it has named holds.
_NEWS = "news"  # What is exchanged, with a count of 0, for a rumour.


class Trade:
    """`exchange` is a joint action of `(me, mate, good, count, price)`: `me` gets `count` and pays `price`.

    `worth` is each good's usual price, and `yields` what one can be broken up into. A body has the properties named by
    `goods`, a dict of counts, and `gold`. A character's `params["wants"]` is the stock that it aims to hold.
    """

    def __init__(
        self,
        society: Society,
        exchange: Any,
        worth: Mapping[str, float],
        *,
        yields: Mapping[str, Mapping[str, float]] = NOTHING,
        markup: float = 0.3,
        news: float = 5.0,
        priority: Any = 1,
        goods: str = "goods",
        gold: str = "gold",
    ) -> None:
        if not isinstance(society, Society):
            raise TypeError(f"Trade takes a Society, and then a joint action; not {show(society)}")
        mind, model = society._mind, model_of(society._mind._contract)
        action = model.action(exchange)
        if not action.joint or len(action.parameters) != 4:
            raise ContractError(f"{action.name} must be a joint action of (me, mate, good, count, price)")
        for name in (goods, gold):
            model.ontology.property_type(action.parameters[0].type.kinds, name)
        self._worth = weights(worth, "worth")
        self._yields = {good: weights(parts, f"what {good} yields") for good, parts in yields.items()}
        for good in (good for parts in self._yields.values() for good in parts):
            self._check_good(good)
        if not all(is_number(each) and 0 <= each < math.inf for each in (markup, news, *self._worth.values())):
            raise ContractError("markup, news and each good's worth are numbers, 0 or more")
        self._society, self._exchange, self._names = society, action.name, (goods, gold)
        self._markup, self._news = markup, news

        def the_price_is_agreed(me: Agent, sender: Any, mate: Any, good: str, count: int, price: int) -> bool:
            return self._accepts(me, sender, good, -count, -price)

        mind.agree(exchange, when=the_price_is_agreed, priority=priority, reason="that is not the price")
        mind._receipt = self._settle

        @mind.answer("haggle")
        def haggle(me: Agent, sender: Any, good: str, count: int, offer: int | None = None) -> int:
            return self._counter(me, sender, good, -count, offer)

        @mind.answer("price of news")
        def price_of_news(me: Agent, sender: Any, about: Any) -> int:
            price = math.ceil(self._news * self._story(me, sender, about).confidence)
            self._deal(me, sender, _NEWS, 0).update(price=price, time=me.time, about=facts.part_of(about, "about"))
            return price

        @mind.answer("news")
        def news_of(me: Agent, sender: Any, about: Any) -> Any:
            subject, report = self._deal(me, sender, _NEWS, 0).get("sold", (None, None))
            if report is None or about != subject:
                raise ActionFailed(f"{me.id} must be paid first", code="refused")
            return report

    def _check_good(self, good: str) -> None:
        if good not in self._worth:
            raise ContractError(f"the good {good!r} has no worth; {suggest(good, self._worth)}")

    def _books(self, me: Agent) -> Books:
        wants = weights(me.params.get("wants", {}) if isinstance(me.params, Mapping) else {}, 'params["wants"]')
        for good in wants:
            self._check_good(good)
        stock, gold = (getattr(me.body, name) for name in self._names)
        return Books(self._worth, self._yields, self._markup, wants, stock, gold, self._society.outlook(me))

    def _terms(self, me: Agent, mate: Any, good: str, count: int) -> Terms:
        terms = self._books(me).terms(mate, good, count) if 0 < abs(count) <= _MOST_UNITS else "deals in no such lot"
        if isinstance(terms, str):
            raise ActionFailed(f"{me.id} {terms}", code="refused")
        return terms

    # Answering. Here `count` is what this agent would get.

    def _deal(self, me: Agent, mate: Any, good: str, count: int) -> dict[str, Any]:
        key = label([facts.part_of(mate, "a trader"), good, count])
        deal = freshen(me._runtime.kept(_DEALS), key, {"time": -_STANDS}, _MOST_DEALS)
        if me.time >= deal["time"] + _STANDS:
            deal.update(time=me.time, turn=0, offer=None, price=None)
        return deal  # type: ignore[no-any-return]

    def _counter(self, me: Agent, mate: Any, good: str, count: int, offer: int | None) -> int:
        """It gives way only to one who does, so repeating an offer gains nothing."""
        terms, deal = self._terms(me, mate, good, count), self._deal(me, mate, good, count)
        if offer is not None and offer >= 0 and (deal["offer"] is None or not terms.beats(deal["offer"], offer)):
            deal["turn"], deal["offer"] = deal["turn"] + (deal["offer"] is not None), offer
        price, deal["time"] = terms.at(deal["turn"]), me.time
        deal["price"] = offer if offer is not None and offer >= 0 and terms.beats(offer, price) else price
        return int(deal["price"])

    def _accepts(self, me: Agent, mate: Any, good: str, count: int, paid: int) -> bool:
        named = self._deal(me, mate, good, count)["price"]
        if count == 0:
            return named is not None and -paid >= named
        try:
            terms = self._terms(me, mate, good, count)
        except ActionFailed:
            return False
        price = paid if terms.buys else -paid
        return terms.beats(price, terms.limit) and terms.beats(price, terms.opening if named is None else named)

    def _settle(self, me: Agent, proposal: Any) -> None:
        """Its next deal with them begins afresh. News that has been paid for can be asked for until the next is."""
        if proposal.content["name"] == self._exchange:
            _, good, count, _ = proposal.content["args"]
            deal = self._deal(me, proposal.sender, good, -count)
            deal.update(time=me.time, turn=0, offer=None, price=None)
            with contextlib.suppress(ActionFailed):
                if count == 0:
                    fact = self._story(me, proposal.sender, deal["about"]).fact
                    report = self._society.outlook(me).report(fact, proposal.sender)
                    deal["sold"] = deal["about"], report | {"words": str(fact)}

    # Asking.

    async def buy(self, me: Agent, seller: Any, good: str, count: int = 1, *, timeout: float = TIMEOUT) -> int:
        """Haggle, exchange, and return the price of the lot. With no deal it raises ActionFailed."""
        check_count(count, "count")
        return await self._bargain(me, seller, good, count, timeout)

    async def sell(self, me: Agent, buyer: Any, good: str, count: int = 1, *, timeout: float = TIMEOUT) -> int:
        """As `buy`, the other way round."""
        check_count(count, "count")
        return await self._bargain(me, buyer, good, -count, timeout)

    async def _bargain(self, me: Agent, mate: Any, good: str, count: int, timeout: float) -> int:
        terms, lot = self._terms(me, mate, good, count), good if abs(count) == 1 else f"{abs(count)} {good}"
        for turn in range(prices.ROUNDS + 1):
            offer = terms.at(turn)
            words = f"I will give {offer} for your {lot}" if terms.buys else f"I ask {offer} for my {lot}"
            answer = await me.ask(
                mate, "haggle", good, count, offer, timeout=timeout, words=f"{words}. What do you say?"
            )
            price = offer if answer is None else _price(answer)
            if terms.beats(price, terms.at(turn + 1)):
                me.note(f"it haggled from {terms.opening} to {price}; its limit was {terms.limit}")
                paid, words = price if terms.buys else -price, f"{price} for the {lot}, then. Is it a deal?"
                await me.propose(self._exchange, mate, good, count, paid, timeout=timeout, words=words)
                if terms.buys:  # A price that was only named may be a bluff. This one can come to a rival's ears.
                    self._society.outlook(me).witness(Fact(mate, prices.SELL, good, value=price / count))
                return price
        raise ActionFailed(f"its last offer for {good} was {offer}, and the answer was {price}", code="no_deal")

    def approach(
        self, kind: Any, *goods: str, priority: Any = 1, every: float = 30.0, timeout: float = TIMEOUT
    ) -> None:
        """Have it make an offer, `every` so many seconds, to one of this class who is seen to carry what it lacks.

        With `goods`, it is only for those.
        """
        for good in goods:
            if good not in self._yields:
                self._check_good(good)

        def wanted(me: Agent, visitor: Any) -> str | None:
            books, carried = self._books(me), getattr(visitor, self._names[0], None) or {}
            return next((good for good in goods or carried if carried.get(good, 0) > 0 and books.lacks(good)), None)

        def it_lacks_what_they_carry(me: Agent, visitor: Any) -> bool:
            return me.beliefs.visible(visitor) and wanted(me, visitor) is not None

        async def make_an_offer(me: Agent, visitor: Any) -> None:
            me.note(f"it is short of what {wanted(me, visitor)} would give it")
            with contextlib.suppress(ActionFailed, TimeoutError):  # One that cannot walk calls out from where it is.
                await me.do("pursue", visitor, timeout=timeout)
            with contextlib.suppress(ActionFailed, TimeoutError):
                if good := wanted(me, visitor):
                    await self.buy(me, visitor, good, timeout=timeout)

        make_an_offer.__annotations__ = inspect.get_annotations(make_an_offer) | {"visitor": kind}
        terms = {"when": it_lacks_what_they_carry, "priority": priority, "every": every}
        self._society._mind.goal("make {visitor} an offer", **terms)(make_an_offer)

    # News.

    def _story(self, me: Agent, buyer: Any, about: Any) -> Rumour:
        outlook = self._society.outlook(me)
        try:
            about = facts.part_of(about, "what news is about")
        except ValueError as error:
            raise ActionFailed(str(error), code="not_understood") from None
        found = filter(None, (outlook.news_for(buyer, **{part: about}) for part in ("who", "target")))
        if (rumour := max(found, key=lambda each: each.confidence, default=None)) is None:
            raise ActionFailed(f"{me.id} has no news of {about}", code="refused")
        return rumour

    async def buy_news(self, me: Agent, seller: Any, about: Any, most: int) -> Rumour | None:
        """Pay at `most` so much for what they know of someone or something. It gives None if that was no news to it."""
        if (price := _price(await me.ask(seller, "price of news", about))) > most:
            raise ActionFailed(f"news of {about} costs {price}", code="no_deal")
        await me.propose(self._exchange, seller, _NEWS, 0, price)
        if hearsay.read(report := await me.ask(seller, "news", about), seller, me.time) is None:
            self._society.outlook(me).note(seller, "lie")
            raise ActionFailed(f"it paid for news of {about}, and was given none", code="no_deal")
        return self._society._take_in(me, report, seller)


def _price(answer: Any) -> int:
    if not (is_number(answer) and 0 <= answer < _DEAREST and answer == int(answer)):
        raise ActionFailed("the answer was no price", code="no_deal")
    return int(answer)
