"""Reads scenes, with their landmarks and patterns, and the transitions between them."""

import graphlib
import math
from collections.abc import Mapping
from dataclasses import replace

from pineal.contract.channels import SPEECH_ACTS
from pineal.contract.files.nodes import Node, named, optional
from pineal.story.context import Context, read_count
from pineal.story.plot import END, Count, Landmark, Pattern, Scene, Transition
from pineal.story.reading_charges import read_charge, read_norms, read_outside

SCENE = ("about", "roles", "landmarks", "patterns", "results", "norms", "within", "overdue", "outside")
_SIGNS = ("did", "said", "achieved")
_LANDMARK = ("when", *_SIGNS, "by", "everyone", "after", "early", "optional", "within", "overdue", "about")
_GAME = "game"


def read_scene(context: Context, name: str, node: Node) -> Scene:
    found = node.fields(f"the scene {name!r}", SCENE)
    seats, counts = {}, {}
    for party, value in named(found.get("roles"), "roles"):
        own = {"count": value} if not (value.is_mapping or value.is_null) else None
        fields = own or value.fields(f"the part of {party}", ("count", "objectives", "rights", "norms"))
        counts[context.party(party, value)] = optional(fields, "count", read_count, Count(1))
        seats[party] = value, fields
    context = replace(context, scene=name, seats=counts)
    charges = {party: read_charge(context, value, party, own, counts[party]) for party, (value, own) in seats.items()}
    read_norms(context, found.get("norms"), ())
    patterns = {key: _pattern(context, key, value) for key, value in named(found.get("patterns"), "patterns")}
    marks = named(found.get("landmarks"), "landmarks")
    return Scene(
        node,
        name,
        charges,
        _in_order({key: _landmark(context, key, value, patterns) for key, value in marks}),
        patterns,
        context.condition(found["results"], "results", {}) if "results" in found else None,
        context.deadline(found),
        read_outside(context, found.get("outside")),
    )


def _pattern(context: Context, name: str, node: Node) -> Pattern:
    found = node.fields(f"the pattern {name!r}", ("from", "to", "says", "about", "channel"), ("from", "to"))
    speaker, listener = (found[key].choice("role or group", context.plot.parties) for key in ("from", "to"))
    says = found["says"].choice("way of speaking", SPEECH_ACTS) if "says" in found else "tell"
    about, model = optional(found, "about", Node.text, None), context.plot.model
    if about and says == "tell":
        about = found["about"].choice("class", model.ontology.kinds)
    channel = found["channel"].choice("channel", model.channels) if "channel" in found else None
    return Pattern(node, name, speaker, listener, says, about, channel)


def _landmark(context: Context, name: str, node: Node, patterns: Mapping[str, Pattern]) -> Landmark:
    what = f"the landmark {name!r}"
    found = node.fields(what, _LANDMARK) if node.is_mapping or node.is_null else {"when": node}
    signs = [key for key in _SIGNS if key in found]
    if signs[1:] or not (signs or "when" in found):
        raise node.error(f"{what} needs a condition in `when`, or just one of {', '.join(_SIGNS)}")
    by = found["by"].items() if "by" in found else []
    by_game = any(item.value == _GAME for item in by) and _GAME not in context.plot.parties
    parties = tuple(
        item.choice("role or group", context.plot.parties) for item in by if not (by_game and item.value == _GAME)
    )
    if parties and signs not in (["did"], ["achieved"]):
        raise node.error("`by` names who `did` or `achieved` it; with `when` alone it can only be `game`", "by")
    if "everyone" in found and signs not in (["did"], ["achieved"]):
        raise node.error("`everyone` goes with `did` or `achieved`", "everyone")
    when = found.get("when")
    return Landmark(
        node,
        name,
        context.scene or "",
        context.marks(found.get("after")),
        context.condition(when, "when", {}) if when and signs != ["did"] else None,
        {
            action: context.condition(when, "when", context.doing(action, parties)) if when else None
            for action in context.actions(found.get("did"))
        },
        found["said"].choice("pattern of this scene called", patterns) if "said" in found else None,
        optional(found, "achieved", Node.text, None),
        parties,
        optional(found, "everyone", Node.flag, False),
        by_game,
        optional(found, "early", Node.flag, False),
        optional(found, "optional", Node.flag, False),
        context.deadline(found),
    )


def _in_order(landmarks: dict[str, Landmark]) -> dict[str, Landmark]:
    earlier = {name: [other for other in each.after if other in landmarks] for name, each in landmarks.items()}
    return {name: landmarks[name] for name in check_order(landmarks, earlier)}


def check_order(landmarks: Mapping[str, Landmark], earlier: Mapping[str, list[str]]) -> list[str]:
    try:
        return list(graphlib.TopologicalSorter(earlier).static_order())
    except graphlib.CycleError as error:
        ring = error.args[1]
        cause = f"these landmarks wait for each other: {', then '.join(map(repr, ring))}"
        raise landmarks[ring[0]].node.error(cause, "after") from None


def read_transition(context: Context, node: Node) -> Transition:
    found = node.fields("a transition", ("from", "to", "when", "most", "about"), ("from", "to"))
    sources, targets = (
        tuple(dict.fromkeys(item.choice("scene", options) for item in found[key].items()))
        for key, options in (("from", context.scenes), ("to", [*context.scenes, END]))
    )
    if not (sources and targets):
        raise node.error(f"a transition needs a scene in both `from` and `to`; the story finishes with `to: {END}`")
    if END in targets and targets[1:]:
        raise node.error(f"`{END}` finishes the whole story, so no scene can begin with it", "to")
    when = context.condition(found["when"], "when", {}) if "when" in found else None
    return Transition(node, sources, targets, when, found["most"].whole("most", 1) if "most" in found else math.inf)
