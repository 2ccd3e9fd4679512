"""What a nose perceives. It is a class of event, which joins the contract when some class first leaves a trail."""

from dataclasses import dataclass
from typing import Any

from pineal.contract.errors import ContractError
from pineal.contract.kinds import INSIDE, Kind, Property
from pineal.contract.ontology import REFERENCE, Ontology

SMELL, TRAIL = "smell", "Trail"
_REMEMBERED = 60.0  # Seconds after the last news of it.


@dataclass(frozen=True)
class Trail:
    """The freshest part of one entity's trail that an agent has smelt."""

    pos: Any  # The centre of a cell. None among rooms.
    inside: Any  # Among rooms, the room.
    of: Any  # The id of its maker.
    kind: str  # The name of its maker's class.
    laid: float  # The game time at which its maker was there.
    fades: float  # The game time at which it will be gone.
    strength: float  # When it was smelt: from 1, fresh, down to 0.
    leads: Any  # The next point, or room. None where the trail ends.


def leaves_trails(ontology: Ontology) -> bool:
    return TRAIL in ontology.kinds and ontology.kinds[TRAIL].cls is Trail


def with_trails(ontology: Ontology) -> Ontology:
    if leaves_trails(ontology):
        return ontology
    if TRAIL in ontology.kinds:
        raise ContractError(f"trail= needs the name {TRAIL} for what a nose perceives; rename your class {TRAIL}")
    properties = {name: Property(name) for name in ("of", "kind", "laid", "fades", "strength", "leads")}
    properties[INSIDE] = Property(INSIDE, REFERENCE)
    kind = Kind(TRAIL, Trail, properties=properties, sensed_by=(SMELL,), lasts=_REMEMBERED, contained=True)
    return ontology.with_kind(kind)
