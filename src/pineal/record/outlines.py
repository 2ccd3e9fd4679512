"""What a recording keeps of a contract and of a story, so that it can be read without the game's code."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from pineal.contract.conditions import Expression
from pineal.contract.kinds import Kind, Property
from pineal.contract.model import Model
from pineal.contract.time_words import TimeWords
from pineal.story.director import Director
from pineal.story.plot import Plot
from pineal.world.subscriptions import Subscriptions


def _source(formula: Expression | None) -> Any:
    return None if formula is None or formula.opaque else formula.source


def of_contract(model: Model) -> dict[str, Any]:
    by_default = Subscriptions()
    return {
        "classes": {
            name: {
                "lineage": kind.lineage,
                "properties": {p.name: (p.access, p.static, p.on_request) for p in kind.properties.values()},
                "sent": tuple(by_default.wanted("", kind, [])),
                "senses": {
                    sense.name: (_source(sense.range), _source(sense.cone), sense.walls)
                    for sense in kind.senses.values()
                },
                "lasts": kind.lasts,
                "contained": bool(kind.contained),
                "room": bool(kind.is_room),
                "blocks": kind.blocks is not None and (_source(kind.blocks) or True),
            }
            for name, kind in model.ontology.kinds.items()
        },
        "free": tuple(name for name, action in model.actions.items() if action.free),
        "delays": {name: channel.delay for name, channel in model.channels.items()},
        "regions": [(region.name, region.polygons) for region in model.ontology.regions],
        "time words": asdict(model.words),
    }


def as_model(outline: Mapping[str, Any]) -> Model:
    """It has classes and their properties, which is all that beliefs need."""
    model = Model(words=TimeWords(**outline["time words"]))
    for name, kind in outline["classes"].items():
        properties = {
            prop: Property(prop, access=access, static=static, on_request=on_request)
            for prop, (access, static, on_request) in kind["properties"].items()
        }
        model.ontology.kinds[name] = Kind(
            name,
            None,
            kind["lineage"],
            properties,
            lasts=kind["lasts"],
            contained=kind["contained"],
            is_room=kind["room"],
        )
    return model


def of_plot(plot: Plot) -> dict[str, Any]:
    return {
        "name": plot.name,
        "start": plot.start,
        "scenes": {
            name: [(mark.name, mark.after, mark.optional) for mark in scene.landmarks.values()]
            for name, scene in plot.scenes.items()
        },
        "transitions": [(each.sources, each.targets) for each in plot.transitions],
    }


def of_story(director: Director) -> dict[str, Any]:
    state = director.state
    return {
        "scenes": {name: showing.began for name, showing in state.showings.items()},
        "late": [mark for showing in state.showings.values() for mark in showing.late if mark],
        "reached": dict(state.reached),
        "cast": {role: tuple(ids) for role, ids in state.players.items()},
        "ended": state.ended,
    }
