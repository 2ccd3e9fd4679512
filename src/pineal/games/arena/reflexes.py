"""What a player's body does by itself, since a mouse is too slow for it. It asks for the same actions as a bot."""

import math
from typing import Any

import pineal
from pineal.games.arena.contract import face, shoot, take
from pineal.games.arena.things import REACH, WEAPONS, Bot, Item


class Reflexes:
    """Each fires once for each occasion, so that the player can overrule it."""

    def __init__(self) -> None:
        self._occasion: tuple[Any, Any] | None = None

    def react(self, world: pineal.World, bot: Bot) -> None:
        view: Any = world.view(bot)
        foes = [foe for foe in view.all(Bot) if foe.team != bot.team and view.visible(foe) and not foe.out]
        occasions: list[tuple[Any, Any]] = [
            *[(shoot, foe.id) for foe in foes if math.dist(bot.pos, foe.pos) <= WEAPONS[bot.weapon].range],
            *[(face, bot.hit_from)] * (bot.hit_from is not None),
            *[(take, item.id) for item in view.all(Item) if item.up and math.dist(bot.pos, item.pos) <= REACH],
        ]
        last, self._occasion = self._occasion, occasions[0] if occasions and not bot.dazed else None
        if self._occasion and self._occasion != last:
            world.request(bot, *self._occasion)
