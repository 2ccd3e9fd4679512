"""What the contract says of each class of observer: whether geometry alone tells what it perceives, and of what."""

from dataclasses import dataclass

from pineal.contract.conditions import Expression
from pineal.contract.conditions.check import VISIBLE
from pineal.contract.kinds import INSIDE, MOTION, Kind, Sense
from pineal.contract.model import Model
from pineal.world.columns import MOST_BITS
from pineal.world.subscriptions import Wanted


@dataclass(frozen=True)
class Outlook:
    polled: bool  # What it perceives can change with no entity changing.
    followable: bool  # The kernels can follow what it sees.
    hinges_on: frozenset[str]  # The properties of its own body that decide what it senses.
    held: frozenset[str]  # The classes that the contract may hold it subscribed to.
    own: Wanted  # What it perceives of its own body.


def _is_steady(formula: Expression) -> bool:
    """Whether it changes only with a property, other than motion, of an entity that it names."""
    return not (formula.polled or formula.indirect or VISIBLE in formula.props) and MOTION.isdisjoint(formula.props)


def outlooks(model: Model) -> dict[str, Outlook]:
    kinds = model.ontology.kinds.values()
    shows = [kind.shows for kind in kinds if kind.shows]
    few_senses = len({name for kind in kinds for name in kind.senses}) <= MOST_BITS

    things = [kind for kind in kinds if not kind.is_event]
    of_things = {name for kind in things for name in kind.sensed_by or ()}
    of_loud_things = {name for kind in things if kind.loudness for name in kind.sensed_by or ()}
    acoustics = [formula for kind in things for formula in (kind.damps, kind.loudness) if formula]

    def is_acoustic(sense: Sense) -> bool:
        """Whether it picks up entities by more than its own range and a straight line. Events are never followed."""
        return (sense.around and sense.name in of_things) or (not sense.walls and sense.name in of_loud_things)

    def sensing(kind: Kind) -> list[Expression]:
        return [formula for s in kind.senses.values() for formula in (s.range, s.cone, s.when) if formula]

    def outlook(kind: Kind) -> Outlook:
        held = [subscription for subscription in model.subscriptions if kind.is_a(subscription.who)]
        senses = [formula for each in (kinds if kind.commands else [kind]) for formula in sensing(each)]
        own = [*senses, *(subscription.when for subscription in held), *filter(None, [kind.commands])]
        hears = any(is_acoustic(s) for each in (kinds if kind.commands else [kind]) for s in each.senses.values())
        choosy = any(s.when and "it" in s.when.names and s.name in of_things for s in kind.senses.values())
        picky = kind.commands is not None or choosy or hears
        return Outlook(
            any(formula.polled for formula in (*own, *shows, *(acoustics if hears else ()))),
            few_senses and not picky and all(map(_is_steady, (*own, *shows))),
            frozenset({INSIDE}.union(*(formula.props for formula in own))),
            frozenset(other.name for other in kinds if any(other.is_a(subscription.to) for subscription in held)),
            Wanted({name: 0.0 for name, prop in kind.properties.items() if prop.access != "hidden"}),
        )

    return {kind.name: outlook(kind) for kind in kinds}
