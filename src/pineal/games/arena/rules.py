"""What happens by itself in each step: shots, items coming back, and flags changing hands."""

import math
import random
from collections.abc import Callable, Iterable

from pineal.games.arena.contract import bearing
from pineal.games.arena.things import AIMING, BRACING, HEALTH, RESPAWN, SPEED, SURPRISE, WEAPONS, Bot, Flag, Item

_ACCURACY, _BRACED_ACCURACY = 0.8, 0.95
_GRASP = 0.9  # Cells.
_BURDEN = 0.9  # The share of its speed that a flag's carrier keeps.
_EPSILON = 1e-9


def fire(
    bots: dict[str, Bot], sees: Callable[[Bot, Bot], bool], rng: random.Random, dt: float
) -> list[tuple[Bot, Bot]]:
    """Returns each that has been killed, with its killer."""
    hits: list[tuple[Bot, Bot, int]] = []
    fighting = [bot.id for bot in bots.values() if bot.aim and bot.loaded_in <= WEAPONS[bot.weapon].reload]
    for bot in bots.values():
        bot.dazed = max(bot.dazed - dt, 0.0)
        stance = (*bot.pos, bot.facing)
        bot.still, bot.stance = bot.still + dt if stance == bot.stance else 0.0, stance
        foe, weapon = bots.get(bot.aim or ""), WEAPONS[bot.weapon]
        if foe and (foe.dazed or not sees(bot, foe) or math.dist(bot.pos, foe.pos) > weapon.range + 0.5):
            foe = bot.aim = None
        if foe is None:
            bot.braced = bot.still >= BRACING
            bot.loaded_in = max(bot.loaded_in - dt, 0.0) if bot.braced else AIMING
            continue
        bot.facing, bot.loaded_in, bot.hit_from = bearing(bot.pos, foe.pos), bot.loaded_in - dt, None
        if bot.loaded_in < _EPSILON:
            bot.loaded_in, bot.shots = weapon.reload, max(bot.shots - 1, 0)
            bot.weapon = bot.weapon if bot.shots else "blaster"
            if rng.random() < (_BRACED_ACCURACY if bot.braced else _ACCURACY):
                hits.append((bot, foe, weapon.damage * (1 if foe.id in fighting else SURPRISE)))
    killers: dict[str, Bot] = {}
    for bot, foe, damage in hits:
        absorbed = min(foe.armour, round(damage * 0.6))
        foe.armour, foe.health = foe.armour - absorbed, foe.health - damage + absorbed
        foe.hit_from = None if foe.aim else bot.pos
        if foe.health <= 0:
            killers.setdefault(foe.id, bot)
    return [(bots[id], killer) for id, killer in killers.items()]


def plunder(killer: Bot, dead: Bot) -> None:
    """Without this the winner of one fight would lose the next, to a rival that has come back whole."""
    if killer.health > 0:
        killer.health = HEALTH
        killer.pick_up(dead.weapon)


def restock(items: Iterable[Item], now: float) -> None:
    for item in items:
        if not item.up and item.due is None:
            item.due = now + RESPAWN[item.kind]
        elif item.due is not None and item.due < now + _EPSILON:
            item.up, item.due = True, None


def carry(flags: dict[str, Flag], bots: dict[str, Bot]) -> list[str]:
    """Returns the teams that have brought a flag home. A touch takes the other side's, and returns one's own."""
    scorers = []
    for flag in flags.values():
        if carrier := bots.get(flag.carrier or ""):
            flag.pos = carrier.pos
            if math.dist(flag.pos, flags[carrier.team].home) < _GRASP:
                scorers.append(carrier.team)
                put_back(flag)
        elif near := [bot for bot in bots.values() if math.dist(bot.pos, flag.pos) < _GRASP and not bot.dazed]:
            if thieves := [bot for bot in near if bot.team != flag.team]:
                flag.carrier, flag.away = thieves[0].id, True
            else:
                put_back(flag)
    carriers = [flag.carrier for flag in flags.values()]
    for bot in bots.values():
        bot.carrying = bot.id in carriers
        bot.pace = SPEED * (_BURDEN if bot.carrying else 1)
    return scorers


def put_back(flag: Flag) -> None:
    flag.pos, flag.carrier, flag.away = flag.home, None, False
