"""Judges a run of the firefighters by the actions that succeeded and by the game's own objects.

It never reads `world.story` or story.yaml: the order and the rules are written out again here. What the director
announces is taken only as a claim, and checked.
"""

import math
from dataclasses import dataclass, field

from pineal.games.firefighters import Firefighters

CREW = ("ann", "bob", "cal", "dee")

# Each landmark, and those that come just before it.
ORDER = {
    "alarm raised": [],
    "turned out": ["alarm raised"],
    "sized up": ["turned out"],
    "equipped": ["turned out"],
    "posted": ["turned out"],
    "checked in": ["sized up", "equipped", "posted"],
    "victim found": ["checked in"],
    "all out": ["victim found"],
    "all treated": ["all out"],
    "water on": ["checked in"],
    "fire out": ["water on"],
    "checked out": ["all treated", "fire out"],
    "stood down": ["checked out"],
}
# A landmark that takes several actions is also passed out of order if just one of them comes early.
STEPS = {
    "swap": "equipped",
    "mask_up": "posted",
    "stand_by": "posted",
    "check_in": "checked in",
    "check_out": "checked out",
}
RIGHTS = {"sound_alarm": "chief", "size_up": "chief", "stand_down": "chief", "chop": "ann", "spray": "bob"}


@dataclass
class Verdict:
    faults: list = field(default_factory=list)
    passed: list = field(default_factory=list)  # Landmarks.
    refused: set = field(default_factory=set)  # Each is who, the action and the code.
    debriefed: bool = False
    result: object = None


class Oracle:
    def __init__(self, game):
        self.game, self.verdict = game, Verdict()
        self._fell_in, self._checked_out, self._carried = set(), set(), set()

    def __call__(self, world):
        if world.time:
            self._look()
        else:
            world.listen(self._hear)

    def _fault(self, words):
        if words not in self.verdict.faults:
            self.verdict.faults.append(words)

    def _in_turn(self, landmark, what):
        for earlier in ORDER[landmark]:
            if earlier not in self.verdict.passed:
                self._fault(f"{what} came before {earlier}")

    def _look(self):
        game, passed = self.game, self.verdict.passed
        crew, victims, fires, siren = game.crew, game.victims, game.blaze.fires, game.engine.siren
        self._fell_in |= {each.id for each in crew if siren and math.dist(each.pos, game.engine.pos) < 4}
        holds = {
            "alarm raised": siren,
            "turned out": len(self._fell_in) == 4,
            "sized up": game.chief.watching,
            "equipped": (crew[0].tool, crew[1].tool) == ("axe", "extinguisher"),
            "posted": all(each.post for each in crew),
            "checked in": all(each.checked_in for each in crew),
            "victim found": any(each.carrier for each in victims),
            "all out": all(not each.carrier and not game.house.room_at(each.pos) for each in victims),
            "all treated": all(each.treated for each in victims),
            "water on": not all(each.burning for each in fires),
            "fire out": not any(each.burning for each in fires),
            "checked out": len(self._checked_out) == 4,
            "stood down": "alarm raised" in passed and not siren,
        }
        for landmark in (name for name in ORDER if holds[name] and name not in passed):
            self._in_turn(landmark, landmark)
            passed.append(landmark)

        if "checked in" not in passed and any(door.angle for door in game.blaze.doors):
            self._fault("a door was opened before the crew had checked in")
        for victim in victims:
            if victim.carrier:
                self._carried.add(victim.id)
            elif victim.id in self._carried and game.house.room_at(victim.pos):
                self._fault("a victim was put down indoors")

    def _hear(self, happening):
        who, data = happening.who, happening.data
        if happening.kind == "ended" and data["code"] in ("forbidden", "no_right", "too_early"):
            self.verdict.refused.add((who, data["action"], data["code"]))
        elif happening.kind == "ended" and data["state"] == "succeeded":
            action = data["action"]
            if action in STEPS:
                self._in_turn(STEPS[action], action)
            if RIGHTS.get(action, who) != who:
                self._fault(f"{who} did {action} with no right")
            if action == "check_out":
                self._checked_out.add(who)
                self.verdict.debriefed = {"all treated", "fire out"} <= set(self.verdict.passed)
        elif happening.kind == "landmark" and data["landmark"] in ORDER:
            self._look()
            if data["landmark"] not in self.verdict.passed:
                self._fault(f"{data['landmark']} was announced, and had not happened")


def judge(seed, settings, cls=Firefighters, seconds=None):
    game = cls(seed, **settings)
    oracle = Oracle(game)
    oracle.verdict.result = game.run(strict=True, watch=oracle, seconds=seconds)
    return oracle.verdict
