"""A stay in the town, in which a test takes the visitor's part."""

import random
from unittest import mock

from games.playing import scripted

from pineal.games.town import Town, land, seasons
from pineal.games.town.things import Cave, Dragon


class Stay:
    """A script is a generator of this. It yields seconds to let pass, or a deed to wait for."""

    def __init__(self, game, world):
        self.game, self.world, self.realm, self.things = game, world, game.realm, game.realm.things
        self.visitor, self.happenings = self.things["visitor"], []
        world.listen(self.happenings.append)

    def did(self, who, action):
        """The arguments of each that it has begun."""
        begun = (each.data for each in self.happenings if each.kind == "started" and each.who == who)
        return [data["args"] for data in begun if data["action"] == action]

    def heard(self, sender):
        told = (each.data for each in self.happenings if each.kind == "heard" and each.who == "visitor")
        own = (data["content"] for data in told if data["sender"] == sender and not data["overheard"])
        return [content["words"] for content in own if isinstance(content, dict) and "words" in content]

    def until(self, holds, days=1.0):
        """False if it did not come about."""
        end = self.world.time + days * land.DAY
        while not holds() and self.world.time < end:
            yield 0.25
        return bool(holds())

    def go(self, place):
        yield self.world.request("visitor", "goto", place)

    def veins(self, **given):
        for cave in self.realm.all(Cave):
            cave.vein = given.get(cave.id.split()[0], 0)

    def dragons(self):
        return self.realm.all(Dragon)

    def fight(self, dragon, weapon, size=3, *, tireless=False):
        """Both are fresh, and the visitor is set down beside it."""
        vars(self.visitor).update(goods={weapon: 1}, health=100, size=size, pos=dragon.pos)
        dragon.health = 100
        self.world.interrupt(dragon, 0.5)
        yield 0.25
        deed = self.world.request("visitor", "attack", dragon)
        while not deed.done:
            self.visitor.health = 100 if tireless else self.visitor.health
            yield 0.25
        assert deed.state == "succeeded", deed.reason
        return deed.value


class _Quiet(random.Random):
    """No company comes, no vein shifts and no dragon is drawn in, since each of those is a chance drawn at dawn."""

    at_dawn = staticmethod(bool)

    def random(self):
        return 0.99 if self.at_dawn() else super().random()


def staying(script):
    """At first three of the caves have a dragon each, and all four are equally good."""
    game = Town(1)
    game.realm.rng = _Quiet(1)
    game.realm.rng.at_dawn = lambda: bool(game.realm.hours) and not game.realm.now % land.DAY
    game.played = "visitor"
    with mock.patch.object(seasons, "VEINS", (10,) * 4):
        result = scripted(game, lambda world: script(Stay(game, world)))
    assert result is None, "the game ended before the script had made all its checks"
