"""`world.story`."""

from collections.abc import Callable
from typing import Any

from pineal.contract.values import EntityId
from pineal.protocol.happenings import Happening
from pineal.protocol.parts import Norm
from pineal.story.director import Director


class Story:
    """How far a world's story has come, as of the latest step or turn. Its `str` says so in plain English."""

    def __init__(self, director: Callable[[], Director], id_of: Callable[[Any], EntityId]) -> None:
        self._director, self._id_of = director, id_of

    @property
    def scenes(self) -> tuple[str, ...]:
        """Those in play."""
        return tuple(self._director().state.playing)

    @property
    def cast(self) -> dict[str, tuple[EntityId, ...]]:
        """The players of each role."""
        return {role: tuple(ids) for role, ids in self._director().state.players.items()}

    @property
    def reached(self) -> dict[str, float]:
        """When each landmark was reached, earliest first. A scene that begins again loses its own."""
        return dict(self._director().state.reached)

    @property
    def violations(self) -> list[Happening]:
        """The latest 1,000 breaches of norms."""
        return list(self._director().state.violations)

    @property
    def ended(self) -> bool:
        return self._director().state.ended

    def norms(self, id: Any) -> tuple[Norm, ...]:
        """Those that bind an entity, as `me.norms` has them."""
        return self._director().handouts.of(self._id_of(id)).part.norms

    def __str__(self) -> str:
        director = self._director()
        plot, state = director.direction.plot, director.state
        status = (
            "has ended" if state.ended else "is under way" if state.began is not None else "begins with the next step"
        )
        scenes = " and ".join(f'"{name}"' for name in state.playing)
        lines = [f'The story "{plot.name}" {f"is in {scenes}" if scenes else status}.']
        for name, role in plot.roles.items() if state.began is not None and not state.ended else ():
            if len(state.players[name]) < role.count.least:
                lines.append(f"The role {name} needs {role.count.least}, and has {len(state.players[name])}.")
        return "\n  ".join([*lines, *director.stage.waiting()])
