"""Reads one property of a game's object as a plain value, or says what is wrong with the object."""

from typing import TYPE_CHECKING, Any

from pineal.contract.conditions import UNKNOWN, Expression
from pineal.contract.errors import ContractError, suggest
from pineal.contract.kinds import CLAIMED_BY, INSIDE, Property
from pineal.contract.values import is_id, plain, to_point
from pineal.space.terrain import Point
from pineal.world.entity import Entity, direction, to_position

if TYPE_CHECKING:
    from pineal.world.mirror import Mirror

_SIMPLE = frozenset({bool, int, float, str})
_NO_PLACE = "for a thing with no place, expose it with inside=, known_to= or placeless=True"


class Fetcher:
    def __init__(self, mirror: "Mirror") -> None:
        self._mirror = mirror
        self._deriving: dict[tuple[Entity, str], Any] = {}

    def fetch(self, entity: Entity, prop: Property) -> Any:
        """A property's present value. Whatever the game's object does wrong is raised as ContractError."""
        name = prop.name
        try:
            if prop.formula:
                return self._checked(entity, name, self._derive(entity, prop, prop.formula))
            if name == "pos":
                return self._position(entity)
            if name == INSIDE and entity.kind.contained:
                return self._mirror.containment.inside(entity)
            if prop.built_in:
                return entity.claimed_by if name == CLAIMED_BY else entity.region(self._mirror.model.ontology)
            return self._checked(entity, name, entity.sources[name].get(entity.obj))
        except ContractError:
            raise
        except Exception as error:
            raise ContractError(_unreadable(entity, name, error)) from error

    def _derive(self, entity: Entity, prop: Property, formula: Expression) -> Any:
        """Within one reading each is worked out once, and one that comes round to itself finds that unknown."""
        known, key = self._deriving, (entity, prop.name)
        if key in known:
            value = known[key]
        else:
            outermost, known[key] = not known, UNKNOWN
            try:
                value = known[key] = formula.value(self._mirror, {"me": entity.id}, entity.memo(prop.name))
            finally:
                if outermost:
                    known.clear()
        if value is UNKNOWN:
            return False if prop.type.form == "bool" else None
        return value

    def _position(self, entity: Entity) -> Point | None:
        if entity.outermost and entity.outermost(entity) is not entity:
            return entity.pos
        raw = entity.stored_pos()
        if (point := to_position(raw)) or (raw is None and not entity.needs_pos):
            return point
        hint = "; look for a division by zero where it is set" if "nan" in repr(raw) else ""
        if hasattr(raw, "center") and not isinstance(raw, str | bytes):
            hint = '; for a Rect, use its centre, as in pos="rect.center"'
        raise ContractError(
            f"{entity} has pos {raw!r}; a position must be two or three finite numbers, such as (1.5, 2.5)"
            + (f"; {_NO_PLACE}" if raw is None else hint)
        )

    def _checked(self, entity: Entity, name: str, raw: Any) -> Any:
        if name == "facing" and direction(raw) is None and any(s.cone for s in entity.kind.senses.values()):
            if to_point(raw) and name in entity.values:  # A heading is zero while it stands still.
                return entity.values[name]
            raise ContractError(f"{entity} has facing {raw!r}; a cone needs degrees, or a vector that is not zero")
        if raw is None or type(raw) in _SIMPLE:
            return raw
        try:
            return plain(raw, self._mirror.stand_in, frozen=True)
        except TypeError as error:
            mend = "or pick out a part of it, with a path, get= or contract.derive"
            raise ContractError(f"{entity} cannot expose {name}: {error}; {mend}") from None


def _unreadable(entity: Entity, name: str, error: Exception) -> str:
    source = entity.sources.get(name)
    if (
        not isinstance(error, AttributeError)
        or source is None
        or source.given != name
        or error.name not in (name, None)
    ):
        path = f' ("{source.given}")' if source and source.paths and source.given != name else ""
        return f"reading {name}{path} from {entity} raised {type(error).__name__}: {error}"
    if is_id(entity.obj):
        how = "pos=function" if name == "pos" else f"get={{{name!r}: function}}"
        return f"{entity} is a bare id, which has no attribute {name!r}; say how to read it: expose(..., {how})"
    if name == "pos":
        return f'{entity} has no pos; give it `pos`, or say where it is kept, as in pos="rect.center"; {_NO_PLACE}'
    if name == "facing" and any(sense.cone for sense in entity.kind.senses.values()):
        return f"{entity} has no attribute 'facing', which a cone needs: degrees, or a vector"
    options = [*entity.obj] if isinstance(entity.obj, dict) else [n for n in dir(entity.obj) if not n.startswith("_")]
    return f"{entity} has no attribute {name!r}, which the contract exposes; {suggest(name, options)}"
