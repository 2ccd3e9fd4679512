"""Whether frightening, enticing, cajoling or threatening works, fails, or backfires."""

from collections.abc import Mapping
from dataclasses import dataclass

from pineal.contract.errors import ContractError, suggest
from pineal.society.outlook import Verdict
from pineal.society.ties import STRANGER, Regard

APPEALS = {
    "ask": (),
    "cajole": ("comfort",),
    "entice": ("curiosity", "greed"),
    "frighten": ("fear",),
    "threaten": ("fear",),
}
_WORDS = {"cajole": "coaxing", "entice": "lure", "frighten": "scare", "threaten": "threat", "ask": "asking"}
_WEARS = 0.6  # What is left of a manner's pull, for each time that it has lately been tried.
_NAGGING = 2.5
_UNMOVED, _PANIC = 0.2, 0.85  # Below the one a drive is not there to play on. Above the other, a scare is too much.


@dataclass(frozen=True)
class Reaction(Verdict):
    """A verdict on an attempt to sway a character."""

    backfired: bool = False


def check_manner(how: str) -> None:
    if how not in APPEALS:
        raise ContractError(f"there is no manner {how!r}; {suggest(how, APPEALS)}")


def weigh(
    how: str, drives: Mapping[str, float], force: float, tries: float, regard: Regard, cost: float
) -> tuple[Reaction, str | None]:
    """With the dealing to remember it by."""
    who, what = regard.who, f"{regard.who}'s {_WORDS[how]}"
    drive = max(drives, key=drives.__getitem__, default=None)
    strength = drives[drive] if drive else 0.0
    nature = f"its {drive} is {strength:.2g}" if drive else "nothing in it answers to that"
    if tries >= _NAGGING:
        return Reaction(False, f"it has had enough of {what}", backfired=True), "slight"
    if how != "ask" and how != "cajole" and strength < _UNMOVED:
        return Reaction(False, f"{what} only offends it, as {nature}", backfired=True), "slight"
    if how == "frighten" and strength * force > _PANIC:
        return Reaction(False, f"{what} leaves it too frightened to help, as {nature}", backfired=True), "threat"

    # A promise or a warning is worth the teller's word. A threat gains from having been feared before.
    belief = 1 + regard.fear if how == "threaten" else min(regard.trust / STRANGER, 1.25)
    pull = force * strength * belief * _WEARS**tries
    standing = regard.friendship + max(regard.favours, -1) / 4 + regard.reputation / 2
    standing = max(standing, 0) if how == "threaten" else standing  # It need not like one whom it obeys.
    if pull + standing >= cost:
        reason = f"it gave in to {what}, as {nature}" if pull >= standing else f"it thinks well of {who}"
        return Reaction(True, reason), "threat" if how == "threaten" else "favoured"
    if force * strength >= cost:
        past = {f"it thinks ill of {who}": -standing, f"it does not believe {who}": 1 - belief}
        past[f"{what} has been tried before"] = 1 - _WEARS**tries
        reason = max(past, key=past.__getitem__)
    else:
        reason = f"it owes {who} nothing" if how == "ask" else f"{what} is not enough, as {nature}"
    return Reaction(False, reason), "slight" if how == "threaten" else None
