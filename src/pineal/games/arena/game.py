"""The set-up, the matches of a series, and their scores."""

import math
import random
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

import pineal
from pineal.games.arena import charts, deathmatch, display, duel, rules, tanks
from pineal.games.arena.contract import contract
from pineal.games.arena.ground import MAPS, Ground, shipped
from pineal.games.arena.reflexes import Reflexes
from pineal.games.arena.things import DAZED, FIRST_PRIZES, PRIZES, TANK_CONE, TANK_SIGHT, Bot, Flag, Point


class Mode(NamedTuple):
    mind: pineal.Mind
    bots: int  # On each side.
    seconds: float  # Of a match.
    kinds: tuple[str, ...]  # What a side can be, the default first.


SIDES = ("red", "blue")
MODES = {
    "deathmatch": Mode(deathmatch.mind, 1, 180.0, ("anticipates", "plain")),
    "duel": Mode(duel.mind, 1, 30.0, ("learns", *duel.TACTICS)),
    "flags": Mode(tanks.mind, 3, 90.0, ("talks", "silent")),
}
_PAUSE = 0.5  # Seconds between matches.
_KEPT = ("began", "over", "scores", "results")


class Arena(pineal.Game):
    """It succeeds if red wins more matches than blue."""

    settings: Mapping[str, Any] = {
        "mode": "deathmatch",
        "map": "foundry",
        "red": "",
        "blue": "",
        "matches": 1,
        "length": 0.0,
        "switch": 0,
        "difficulty": 1.0,
    }
    contract = contract
    level: pineal.Level = shipped(MAPS[0]).level
    seconds = 1e9  # It ends by itself.
    legend = display.LEGEND
    looks = display.LOOKS

    def __init__(self, seed: int = 0, **settings: Any) -> None:
        super().__init__(seed, **settings)
        self.mode, self.kinds = _checked(self.settings)
        own = self.level is Arena.level
        self.ground = ground = shipped(self.settings["map"]) if own else Ground(self.level, [])
        self.level, self.rng = ground.level, random.Random(seed)
        self._mind, count, length, _ = MODES[self.mode]
        self.length = self.settings["length"] or length
        names = {side: [side] if count == 1 else [f"{side} {n + 1}" for n in range(count)] for side in SIDES}
        self.bots = {id: Bot(id, ground.bases[side], side) for side in SIDES for id in names[side]}
        self.items = {item.id: item for item in ground.items()}
        bases = ground.bases.items() if self.mode == "flags" else ()
        self.flags = {side: Flag(f"{side} flag", home, side, home) for side, home in bases}
        self.player, self.briefing = names["red"][0], display.BRIEFINGS[self.mode]
        self.began, self.scores = 0.0, dict.fromkeys(SIDES, 0)
        self.over: float | None = None  # When the match ended, during the pause.
        self.results: list[float] = []  # For red: 1, 0, or 0.5 for a draw.
        self._reflexes = Reflexes()
        self._begin(0.0)

    def setup(self, world: pineal.World) -> None:
        doors, rows = self.ground.doors(), self.ground.drawing()
        for thing in (*doors, *self.items.values(), *self.flags.values()):
            world.add(thing)
        if self.flags:
            tanks.terrain(rows)  # So that no step has to wait for it.
        knows = [*doors, *self.items.values()] if self.mode == "duel" else [*self.flags.values()]
        for bot in self.bots.values():
            world.add(bot, self._mind, knows=knows, params=self._params(bot, rows))

    def _params(self, bot: Bot, rows: str) -> dict[str, Any]:
        other, ground = SIDES[bot.team == "red"], self.ground
        own: dict[str, Any] = {"links": (), "stands": (), "rival": other}
        if self.mode == "deathmatch":
            return own | {"anticipates": self.kinds[bot.team] == ["anticipates"]}
        if self.mode == "duel":  # Duellists know the map.
            own["links"] = tuple(map(charts.link_of, ground.doors()))
            own["stands"] = tuple(map(charts.stand_of, self.items.values()))
            bases = {"base": ground.room_at(ground.bases[bot.team]), "their base": ground.room_at(ground.bases[other])}
            difficulty = self.settings["difficulty"]
            return own | bases | {"difficulty": None if difficulty == 1 else difficulty}
        mates = [mate.id for mate in self.bots.values() if mate.team == bot.team and mate is not bot]
        team, player = [id for id in mates if id != self.played], self.played if self.played in mates else None
        talk: dict[str, Any] = {"team": team, "mates": {}, "role": "raider", "life": None, "after": None, "bid": 0.0}
        return own | talk | {"their flag": f"{other} flag", "rows": rows, "player": player}

    # A match.

    def _begin(self, now: float) -> None:
        self.began, self.over, self.scores = now, None, dict.fromkeys(SIDES, 0)
        # With one opening, every deathmatch on a map would begin with the same fight, which would then decide it.
        drawn = self.mode == "deathmatch"
        for item in self.items.values():
            wait = FIRST_PRIZES * (self.rng.uniform(0.3, 1.7) if drawn else 1)
            item.up, item.due = (False, now + wait) if item.kind in PRIZES else (True, None)
        starts = dict(zip(SIDES, self.rng.sample(self.ground.spawns, 2), strict=True)) if drawn else self.ground.bases
        for flag in self.flags.values():
            rules.put_back(flag)
        for bot in self.bots.values():
            kinds, switch = self.kinds[bot.team], self.settings["switch"]
            bot.style = kinds[len(self.results) // switch % len(kinds) if switch else 0]
            bot.radio = bot.style != "silent"
            self._revive(bot, starts[bot.team])

    def _revive(self, bot: Bot, near: Point) -> None:
        place = self.rng.choice(self.ground.tactics.query(near, within=2).walk().best(25)).pos
        fresh = Bot(bot.id, (place[0], place[1]), bot.team, self.rng.uniform(0, 360), self.ground.room_at(near))
        vars(bot).update(vars(fresh), life=bot.life + 1, began=self.began, style=bot.style, radio=bot.radio)
        bot.room = self.ground.room_at(bot.pos)
        if self.flags:
            bot.sight, bot.cone = TANK_SIGHT, TANK_CONE

    def update(self, world: pineal.World, dt: float) -> None:
        if self.over is not None:
            if world.time > self.over + _PAUSE - dt / 2:
                self._begin(world.time)
                for bot in self.bots.values():
                    world.interrupt(bot)
            return
        for bot in self.bots.values():
            bot.room = self.ground.room_at(bot.pos)
        if self.played is not None:
            self._reflexes.react(world, self.bots[str(self.played)])
        rules.restock(self.items.values(), world.time)
        for side in rules.carry(self.flags, self.bots) if self.flags else ():
            self.scores[side] += 1
        kills = rules.fire(self.bots, lambda bot, foe: world.view(bot).visible(foe.id), self.rng, dt)
        if self.mode == "deathmatch":
            for dead, killer in kills:
                rules.plunder(killer, dead)
        for dead, killer in kills:
            self.scores[killer.team] += self.mode != "flags"
            self._kill(world, dead)
        if (kills and self.mode == "duel") or world.time > self.began + self.length - dt / 2:
            red, blue = self.scores.values()
            self.over, result = world.time, 0.5 if red == blue else float(red > blue)
            self.results.append(result)
            for bot in self.bots.values():
                bot.result = result if bot.team == "red" else 1 - result

    def _kill(self, world: pineal.World, dead: Bot) -> None:
        for flag in self.flags.values():
            flag.carrier = None if flag.carrier == dead.id else flag.carrier
        for bot in self.bots.values():
            bot.aim = None if bot.aim == dead.id else bot.aim
        if self.mode == "duel":
            return
        foes = [bot.pos for bot in self.bots.values() if bot.team != dead.team]
        far = sorted(self.ground.spawns, key=lambda spawn: -min(math.dist(spawn, foe) for foe in foes))[:3]
        self._revive(dead, self.ground.bases[dead.team] if self.flags else self.rng.choice(far))
        dead.dazed = DAZED * (8 if self.flags else 1)
        world.interrupt(dead, dead.dazed)

    # What came of it.

    def outcome(self, world: pineal.World) -> Literal["success", "failure"] | None:
        if len(self.results) < self.settings["matches"]:
            return None
        return "success" if self.results.count(1) > self.results.count(0) else "failure"

    def measures(self, world: pineal.World) -> Mapping[str, Any]:
        series = {"red_won": self.results.count(1), "blue_won": self.results.count(0), "drawn": self.results.count(0.5)}
        return {**self.scores, **series}

    def status(self, world: pineal.World) -> str:
        line = display.status(self.bots[str(self.played)], self.scores, self.began + self.length - world.time)
        won, lost = self.results.count(1), self.results.count(0)
        return f"{line} Matches: red {won}, blue {lost}." if self.settings["matches"] > 1 else line

    def score(self, world: pineal.World) -> Mapping[str, float]:
        if self.settings["matches"] > 1:
            return {"Matches won": self.results.count(1), "Matches lost": -self.results.count(0)}
        what = "Captures" if self.flags else "Kills"
        return {f"{what} by red": self.scores["red"], f"{what} by blue": -self.scores["blue"]}

    def draw(self, world: pineal.World) -> Iterator[display.Mark]:
        return display.marks(self.items.values(), self.flags.values(), self.bots.values())

    def _things(self) -> list[Any]:
        return [*self.bots.values(), *self.items.values(), *self.flags.values()]

    def state(self) -> dict[str, Any]:
        things = {thing.id: vars(thing) for thing in self._things()}
        return {"things": things, "rng": self.rng, **{name: getattr(self, name) for name in _KEPT}}

    def restore(self, world: pineal.World, state: Any) -> None:
        for thing in self._things():
            vars(thing).update(state["things"][thing.id])
        for name in (*_KEPT, "rng"):
            setattr(self, name, state[name])
        self.setup(world)


def _checked(settings: Mapping[str, Any]) -> tuple[str, dict[str, list[str]]]:
    """The mode, and what each side is. A side of a duel may be several styles, which it takes in turn."""
    for name, known in (("mode", tuple(MODES)), ("map", MAPS)):
        if settings[name] not in known:
            raise ValueError(f"the setting {name} is one of {', '.join(known)}; not {settings[name]!r}")
    for name, least in (("matches", 1), ("switch", 0)):
        if settings[name] < least or settings[name] % 1:
            raise ValueError(f"the setting {name} is a whole number, {least} or more; not {settings[name]!r}")
    if settings["length"] < 0 or not 0 <= settings["difficulty"] <= 1:
        raise ValueError("the setting length is seconds, 0 or more, and difficulty is from 0 to 1")
    mode, kinds = settings["mode"], {}
    for side in SIDES:
        known = MODES[mode].kinds
        kinds[side] = str(settings[side] or known[0]).split("+")
        if not set(kinds[side]) <= set(known):
            raise ValueError(f"in {mode}, the setting {side} is one of {', '.join(known)}; not {settings[side]!r}")
        if kinds[side][1:] and not (mode == "duel" and settings["switch"]):
            raise ValueError(f"{side}={settings[side]} changes style, which needs mode=duel and a switch")
    return mode, kinds
