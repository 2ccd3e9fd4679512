"""What Python code tells a check: contracts, minds, organisations, and whom a game casts."""

from dataclasses import dataclass, field
from types import ModuleType
from typing import NamedTuple

from pineal import Contract, Game, Mind, Organisation
from pineal.cli.errors import UserError
from pineal.cli.loading import find_game
from pineal.cli.rehearsal import rehearsed
from pineal.contract.contract import model_of
from pineal.contract.model import Model


class Actor(NamedTuple):
    name: str
    mind: Mind
    briefed: frozenset[str] = frozenset()  # The classes of all that the game tells it of as it begins.


@dataclass
class Company:
    model: Model | None = None
    minds: dict[str, Mind] = field(default_factory=dict)
    organisations: list[Organisation] = field(default_factory=list)
    game: type[Game] | None = None
    contract: Contract | None = None
    module: ModuleType | None = None

    @classmethod
    def of(cls, source: str, *, for_trees: bool = False) -> "Company":
        """It is imported, and a game in it is set up. Nothing is played. With `for_trees`, it may have only leaves."""
        module, game = find_game(source)
        found = vars(module)
        minds = {name: each for name, each in found.items() if isinstance(each, Mind)}
        organisations = [each for each in found.values() if isinstance(each, Organisation)]
        contracts = [each for each in found.values() if isinstance(each, Contract)]
        contracts += [mind._contract for mind in minds.values()]
        if game:
            with rehearsed(made := game(1), None):
                contracts, organisations = [made.contract], [made.organisation] if made.organisation else []
        if not (contracts or organisations or for_trees or _has_a_brain(module)):
            raise UserError("it defines no Game, Contract, Mind or Organisation")
        for contract in contracts:
            model_of(contract).check()
        first = next(iter(contracts), None)
        return cls(model_of(first) if first else None, minds, organisations, game, first, module)

    def join(self, other: "Company") -> "Company":
        """What the two have for an organisation. The first game's contract and cast come first."""
        first, second = (other, self) if other.game and not self.game else (self, other)
        minds = first.minds if second.game else second.minds | first.minds
        return Company(first.model or second.model, minds, [], first.game)

    def cast(self, organisation: Organisation) -> dict[str, list[Actor]]:
        """The players of each role as the game begins, less those that have no mind."""
        if self.game is None:
            return {}
        with rehearsed(self.game(1), organisation) as world:
            assembly, views = world._assembly, world._simulation.mirror.views
            assert assembly.director
            assembly.director.prepare()
            return {
                role: [
                    Actor(
                        f"{id}, as {role},",
                        assembly.host.agents[id].mind,
                        frozenset(name for known in views[id].known.values() for name in known.kind.lineage),
                    )
                    for id in ids
                    if id in views and assembly.has_mind(views[id].body)
                ]
                for role, ids in world.story.cast.items()
                if ids
            }


def _has_a_brain(module: ModuleType) -> bool:
    from pineal.brains import Brain  # Here, so that other commands start without them.

    return any(isinstance(each, Brain) for each in vars(module).values())
