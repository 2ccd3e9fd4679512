"""Describes a contract for a peer."""

from pineal.contract.kinds import Kind
from pineal.contract.model import Model
from pineal.contract.values import is_number
from pineal.protocol.wire.link import Action, Class, Field, Outline, Property
from pineal.protocol.wire.values import to_wire


def outline_of(model: Model, *, hidden: bool) -> Outline:
    """An engine must send the `hidden` properties, and a mind does not know of them."""
    actions = [
        Action(
            name=action.name,
            by=list(action.by),
            parameters=[
                Field(name=p.name, type=p.type.form, choices=to_wire(p.type.choices)) for p in action.parameters
            ],
            needs=action.needs.text if action.needs else None,
            gives=action.gives.text if action.gives else None,
            joint=action.joint,
        )
        for action in model.actions.values()
        if not action.built_in
    ]
    classes = [_class(kind, hidden=hidden) for kind in model.ontology.kinds.values()]
    return Outline(classes=classes, actions=actions, channels=list(model.channels))


def is_stored(kind: Kind, name: str) -> bool:
    """Whether the game's object supplies the property."""
    prop = kind.properties[name]
    return prop.formula is None and not prop.built_in and not (name == "pos" and kind.placeless)


def _class(kind: Kind, *, hidden: bool) -> Class:
    properties = [
        Property(
            name=name,
            type=prop.type.form,
            choices=to_wire(prop.type.choices),
            stored=is_stored(kind, name),
            static=prop.static,
        )
        for name, prop in kind.properties.items()
        if hidden or prop.access != "hidden"
    ]
    if hidden and kind.holds:
        properties.append(Property(name="holds", type="collection"))
    ranges = [sense.range.source for sense in kind.senses.values() if sense.walls]
    numbers = [float(each) for each in ranges if isinstance(each, int | float) and is_number(each)]
    sight = to_wire(max(numbers, default=0.0)) if len(numbers) == len(ranges) else None
    return Class(name=kind.name, bases=list(kind.lineage[1:]), event=kind.is_event, sight=sight, properties=properties)
