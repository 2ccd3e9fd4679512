"""Turns the model into the plain data of a file. It is the reverse of `loading`."""

import inspect
import math
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from typing import Any

from pineal.contract.accessors import Accessor
from pineal.contract.actions import Action
from pineal.contract.channels import Channel
from pineal.contract.conditions import Expression
from pineal.contract.declare import TERMS
from pineal.contract.files import keys
from pineal.contract.files.classes import LASTS
from pineal.contract.files.spelling import Speller, as_data, short
from pineal.contract.kinds import CLAIMED_BY, EXITS, INSIDE, HeldSubscription, Kind, Property, Sense
from pineal.contract.model import Model
from pineal.contract.names import function_name, is_name
from pineal.contract.trails import Trail
from pineal.contract.types import ANY
from pineal.space.regions import Polygon

Data = dict[str, Any]


class Description:
    """`data` has all that a file can hold. `left_out` names each part that is Python."""

    def __init__(self, model: Model) -> None:
        self.left_out: list[str] = []
        self._model, self._spell = model, Speller(model)
        kinds = [kind for kind in model.ontology.declared.values() if kind.cls is not Trail]
        regions = [(region.name, list(map(_shape, region.polygons))) for region in model.ontology.regions]
        channels = {name: self._channel(channel) for name, channel in model.channels.items()}
        self.data = _given(
            **{keys.KEY: keys.VERSION},
            about=model.about or None,
            types=self._spell.section() or None,
            classes={kind.name: self._kind(kind) for kind in kinds if not kind.is_event} or None,
            events={kind.name: self._kind(kind) for kind in kinds if kind.is_event} or None,
            regions=_section([(name, shapes if shapes[1:] else shapes[0]) for name, shapes in regions]),
            subscriptions=list(map(self._subscription, model.subscriptions)) or None,
            actions=_section([(action.name, self._action(action)) for action in model.own_actions]),
            channels={name: parts for name, parts in channels.items() if parts or name not in Model().channels} or None,
            time_words=_changed(model.words, Model().words) or None,
        )

    def _leave_out(self, where: str, what: Any) -> None:
        if not callable(what):
            self.left_out.append(f"{where} is {what!r:.60}")
            return
        code = getattr(inspect.unwrap(what), "__code__", None)
        place = f" ({Path(code.co_filename).name}:{code.co_firstlineno})" if code else ""
        name = getattr(what, "__qualname__", f"{what!r:.80}").rpartition("<locals>.")[2]
        self.left_out.append(f"{where} is {'a lambda' if name.endswith('<lambda>') else f'the function {name}'}{place}")

    def _source(self, formula: Expression | None, where: str) -> Any:
        if formula and formula.opaque:
            self._leave_out(where, formula.source)
        return None if formula is None or formula.opaque else short(formula.source)

    def _path(self, accessor: Accessor | None, where: str, otherwise: str | None = None) -> Any:
        """`otherwise` stands for a function, where minds would lose a property if the key were left out."""
        if accessor and not accessor.paths:
            self._leave_out(where, accessor.given)
            return otherwise
        return accessor and as_data(accessor.given)

    def _kind(self, own: Kind) -> Data:
        name, full = own.name, self._model.ontology.kinds[own.name]
        found = _given(
            about=own.about or None,
            base=_names(parents(self._model, full, in_order=True)) or None,
            id=self._path(own.sources.get("id"), f"{name}'s id"),
            pos=self._path(own.sources.get("pos"), f"{name}'s pos"),
            properties=self._properties(own, full) or None,
        )
        senses = {key: parts for key, sense in own.senses.items() if (parts := self._sense(name, sense))}
        if next(iter(senses), None) == "sight" and senses["sight"].keys() <= {"range", "cone"}:
            sight = senses.pop("sight")
            found |= _given(sight=sight["range"], cone=sight.get("cone"))
        if own.move:
            self._leave_out(f"{name}'s move", own.move)
        default = ("sight",) if own.is_event else None
        return found | _given(
            senses={key: _alone(parts, "range") for key, parts in senses.items()} or None,
            **{key: self._source(getattr(own, key), f"{name}'s {key}") for key in (*keys.AMOUNTS, *keys.RULES)},
            sensed_by=None if own.sensed_by == default else _names(own.sensed_by or ()),
            lasts=None if own.lasts == LASTS else short(own.lasts),
            on_request=own.on_request or None,
            inside=self._path(own.sources.get(INSIDE), f"{name}'s inside", INSIDE) if own.contained else None,
            holds=self._path(own.holds, f"{name}'s holds", "holds"),
            exits=self._path(own.sources.get(EXITS), f"{name}'s exits", EXITS) if own.is_room else None,
            placeless=(own.placeless and not own.is_room) or None,
            claims=(CLAIMED_BY in own.properties and own.properties[CLAIMED_BY].built_in) or None,
        )

    def _properties(self, own: Kind, full: Kind) -> Data:
        """A subclass lists again any property to which its annotations give another type."""
        ontology, found = self._model.ontology, dict[str, Any]()
        inherited = {
            name: ontology.kinds[ancestor].properties[name].type
            for ancestor in reversed(full.lineage[1:])
            for name in ontology.declared[ancestor].properties
        }
        retyped = [name for name, was in inherited.items() if full.properties[name].type != was]
        for name in dict.fromkeys([*own.properties, *retyped]):
            prop = full.properties[name]
            if name == "pos":
                found[name] = {"static": True} if own.properties[name].static else "point"
            elif not (prop.built_in or (name == INSIDE and own.contained)):
                source = None if name == EXITS and own.is_room else own.sources.get(name)
                found[name] = _alone(self._property(f"{own.name}.{name}", prop, source), "type") or "any"
        return found

    def _property(self, where: str, prop: Property, source: Accessor | None) -> Data:
        formula = self._source(prop.formula, where)
        wanted = prop.type if formula is None else prop.written
        return _given(
            type=None if wanted in (None, ANY) else self._spell(wanted or ANY),
            **{"from": self._path(source, where)},
            derive=formula,
            static=prop.static or None,
            private=prop.access == "private" or None,
            hidden=prop.access == "hidden" or None,
            on_request=prop.on_request or None,
            about=prop.about or None,
        )

    def _sense(self, owner: str, sense: Sense) -> Data:
        where = f"{owner}'s {sense.name}"
        found = _given(
            range=self._source(sense.range, f"the range of {where}"),
            cone=self._source(sense.cone, f"the cone of {where}"),
            walls="around" if sense.around else None if sense.walls else False,
            when=self._source(sense.when, f"the condition on {where}"),
        )
        return found if "range" in found else {}

    def _subscription(self, held: HeldSubscription) -> Data:
        when = self._source(held.when, f"the condition on the subscription to {' and '.join(held.to)}")
        return _given(
            who=_names(held.who),
            to=_names(held.to),
            properties=list(held.props) or None,
            when=None if when is True else when,
        )

    def _action(self, action: Action) -> Data:
        return _given(
            about=action.about or None,
            by=_names(action.by) or None,
            parameters=self._parameters(action) or None,
            **{key: self._source(getattr(action, key), f"{action.name}'s {key}") for key in TERMS},
            joint=bool(action.joint) or None,
            free=bool(action.free) or None,
            interruptible=None if action.interruptible else False,
            subscribes={kind: None if s == math.inf else short(s) for kind, s in action.subscribes.items()} or None,
            handler=self._handler(action),
        )

    def _parameters(self, action: Action) -> Data:
        found: Data = {}
        for parameter in action.parameters:
            found[parameter.name] = wanted = self._spell(parameter.type)
            try:
                if not parameter.required:
                    found[parameter.name] = {"type": wanted, "default": as_data(parameter.default)}
            except TypeError:
                self._leave_out(f"the default of {action.name}'s {parameter.name}", parameter.default)
                found[parameter.name] = {"type": wanted, "default": None}
        return found

    def _handler(self, action: Action) -> str | bool | None:
        """Its own name, unless another handler has that too, and would be bound in its place."""
        name = action.wants
        if name is None and action.handler:
            others = [each for each in self._model.own_actions if each.handler not in (None, action.handler)]
            name = getattr(action.handler, "__name__", "")
            if not is_name(name) or any(getattr(each.handler, "__name__", "") == name for each in others):
                repeated = any(each.name == action.name for each in others)
                name = function_name(" ".join([action.name, *action.by])) if repeated else action.name
        return name in (action.name, function_name(action.name)) or name

    def _channel(self, channel: Channel) -> Data:
        changed = _changed(channel, Model().channels.get(channel.name, Channel(channel.name)))
        if changed.pop("around", False):
            changed["walls"] = "around"
        for key, value in changed.items():
            if isinstance(value, Expression):
                changed[key] = self._source(value, f"the channel {channel.name}'s {key}")
            elif isinstance(value, tuple):
                changed[key] = _names(value)
        return _given(**changed)


def parents(model: Model, kind: Kind, *, in_order: bool = False) -> list[str]:
    """Its nearest ancestors. With `in_order`, all of them if those alone would put the rest in another order."""
    kinds, ancestors = model.ontology.kinds, list(kind.lineage[1:])
    nearest = [name for name in ancestors if not any(name in kinds[other].lineage[1:] for other in ancestors)]
    implied = list(dict.fromkeys([*nearest, *(each for name in nearest for each in kinds[name].lineage)]))
    return ancestors if in_order and implied != ancestors else nearest


def _given(**parts: Any) -> Data:
    return {key: value for key, value in parts.items() if value is not None}


def _changed(part: Any, default: Any) -> Data:
    names = (field.name for field in fields(part) if field.compare)
    return {name: short(getattr(part, name)) for name in names if getattr(part, name) != getattr(default, name)}


def _alone(parts: Data, key: str) -> Any:
    return parts[key] if list(parts) == [key] else parts


def _names(names: Iterable[str]) -> str | list[str]:
    listed = list(names)
    return listed[0] if len(listed) == 1 else listed


def _section(entries: list[tuple[str, Any]]) -> Any:
    """A list of mappings, if a name comes twice."""
    return [{name: value} for name, value in entries] if len(dict(entries)) < len(entries) else dict(entries) or None


def _shape(corners: Polygon) -> list[Any]:
    (left, top), (right, bottom) = corners[0], corners[2]
    if left < right and top < bottom and corners == ((left, top), (right, top), (right, bottom), (left, bottom)):
        return list(map(short, (left, top, right, bottom)))
    return [[short(x), short(y)] for x, y in corners]
