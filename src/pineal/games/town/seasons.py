"""What the passing of time does."""

import math

from pineal.games.town import land
from pineal.games.town.actions import barn, hills, market
from pineal.games.town.realm import GOLD, Realm
from pineal.games.town.speech import COMPANIES
from pineal.games.town.things import (
    HEALTH,
    PLENTY,
    Cat,
    Cave,
    Dragon,
    Notices,
    Party,
    Place,
    Rat,
    Townsperson,
    Warren,
)
from pineal.games.town.trades import CALLINGS

VEINS = (36, 14, 6, 0)  # When one runs out, another opens.
_POOR = 25  # The purse that alms make up.
_RESERVE = 600  # What the bank aims to hold.
_SALARIES = {"banker": 10, "crier": 9}
_RAT_LIFE = 12 * land.DAY
_CONTENT, _DESPAIR = 8 * land.DAY, 15 * land.DAY  # After which it takes up an ambition; and gives one up.


def each_step(realm: Realm) -> None:
    while realm.hours <= realm.now / land.HOUR:
        _each_hour(realm)
    prowled = any(math.dist(cat.pos, land.middle("granary")) < 6 for cat in realm.all(Cat))
    for rat in realm.all(Rat):
        rat.smells_cat = prowled


def _each_hour(realm: Realm) -> None:
    hour = realm.hours % len(land.PHASES)
    phase, realm.hours = land.PHASES[hour], realm.hours + 1
    if phase != realm.almanac.phase:
        realm.almanac.phase = phase
        _each_phase(realm)
        if hour == 0:
            for rule in (_treasury, _weather, _hills, _road, _vermin):
                rule(realm)
    for place in realm.all(Place):
        realm.world.mark(place)
    for rat in realm.all(Rat):
        rat.vigour, rat.rest = rat.vigour - 2, max(rat.rest - 1, 0)
        if rat.vigour <= 0 or realm.now > rat.born + _RAT_LIFE:
            barn.bury(rat, "hunger" if rat.vigour <= 0 else "old age")
    for dragon in realm.all(Dragon):
        dragon.health = min(dragon.health + 3 * (dragon.foe is None), HEALTH)
    for party in realm.all(Party):
        party.health = min(party.health + 5 * land.within("inn", party.pos), HEALTH)
    warren, rats = realm.all(Warren)[0], realm.all(Rat)
    warren.rats, warren.grain = len(rats), barn.loose_grain(realm)


def _each_phase(realm: Realm) -> None:
    for each in realm.all(Townsperson):
        each.hunger, each.fatigue, each.loneliness = (
            min(n + 1, 8) for n in (each.hunger, each.fatigue, each.loneliness)
        )
        realm.count("hungry", each.hunger == 8)
        if realm.now > each.resolved + (_DESPAIR if each.ambition else _CONTENT):
            market.resolve(each)
    for cat in realm.all(Cat):
        cat.hunger = min(cat.hunger + 1, 16)
    realm.world.mark("rat lore")  # The latest lessons reach them all.
    notices, stories = realm.all(Notices)[0], realm.annals.headlines(realm.now)
    if realm.almanac.phase == "market":
        fresh = (story for story in stories if realm.now - story.time < 2 * land.DAY)
        notices.headlines = [[list(vars(story.fact).values()), story.text] for story in fresh]
        realm.world.mark(notices)


def _treasury(realm: Realm) -> None:
    """The bank takes a tax, which is heavier while it is short, and pays salaries, alms, the watch and the crown."""
    bank = realm.things["bank"]
    rate = 0.05 + 0.25 * max(1 - bank.gold / _RESERVE, 0)
    for each in realm.all(Townsperson):
        realm.hand(each, bank, GOLD, int(max(each.gold - _POOR, 0) * rate))
    for each in realm.all(Townsperson):
        realm.hand(bank, each, GOLD, min(_SALARIES.get(each.id, 0) + max(_POOR - each.gold, 0), bank.gold))
    realm.spend(bank, GOLD, min(bank.guards, bank.gold), "wages")
    realm.spend(bank, GOLD, max(bank.gold - _RESERVE, 0) // 10, "crown")


def _weather(realm: Realm) -> None:
    """Blight takes most of the grain, and a flood most of the steel."""
    realm.spells = {good: days - 1 for good, days in realm.spells.items() if days > 1}
    for good, chance, days in (("grain", 0.03, 3), ("steel", 0.1, 8)):
        if good not in realm.spells and realm.rng.random() < chance:
            realm.spells[good] = days
            realm.record(None, "lack", good)


def _hills(realm: Realm) -> None:
    caves, rng = realm.all(Cave), realm.rng
    if rng.random() < 0.15:
        poorer, richer = sorted(rng.sample(caves, 2), key=lambda cave: cave.vein)
        poorer.vein, richer.vein = richer.vein, poorer.vein
        if poorer.vein >= PLENTY:
            realm.record(None, "strike", poorer)
    lure = 0.2 if len(realm.all(Dragon)) > 2 else 0.8  # Empty hills are the more tempting.
    for cave in caves:
        realm.make(cave, GOLD, cave.vein * (cave.gold < 3 * cave.vein), "mined")
        if cave.vein >= PLENTY * (cave.dwellers + 1) and rng.random() < lure / (1 + cave.dwellers) ** 2:
            realm.record(hills.newcomer(realm, cave, 50), "arrive", value=f"the {cave.id}")
    if not (ruin := realm.things["ruin"]).goods and rng.random() < 0.5:
        realm.make(ruin, "charm", 1, "made")


def _road(realm: Realm) -> None:
    rng, absent = realm.rng, [id for id in COMPANIES if id not in realm.things]
    if len(COMPANIES) - len(absent) < 2 and rng.random() < 0.5:
        goods = {rng.choice(list(CALLINGS)): 1}
        goods |= {"armour": 1} if rng.random() < 0.7 else {}
        name, gold, size = rng.choice(absent), rng.randint(50, 110), rng.randint(3, 6)
        realm.admit(Party(name, land.middle("road"), gold, goods, born=realm.now, size=size))


def _vermin(realm: Realm) -> None:
    """Strays come in from the fields if the rats are dying out. The bakers will not see the last cat starve."""
    if len(rats := realm.all(Rat)) < 2:
        barn.new_rat(realm)
        realm.count("strays")
    for cat in realm.all(Cat):
        if cat.meals >= 8 and len(rats) > 6 * len(realm.all(Cat)):
            cat.meals = 0
            realm.record(barn.new_cat(realm), "kitten")
        elif cat.hunger >= 12 and len(realm.all(Cat)) > 1:
            realm.dismiss(cat)
