"""Reads an organisation against a contract. The first mistake is raised, with its line."""

from dataclasses import replace
from pathlib import Path

from pineal.contract.errors import suggest
from pineal.contract.files.nodes import Node, named, optional
from pineal.contract.model import Model
from pineal.contract.names import is_name
from pineal.contract.values import is_id
from pineal.protocol.parts import ELAPSED, REACHED
from pineal.story.context import Context, read_count
from pineal.story.plot import END, Count, Dependency, Plot, Role, Thing, Transition
from pineal.story.reading_charges import read_charge, read_norms, read_outside
from pineal.story.reading_scenes import SCENE, check_order, read_scene, read_transition

KEY, VERSION = "organisation", 1

_TOP = (
    KEY,
    "$schema",
    "name",
    "about",
    "contract",
    "things",
    "roles",
    "groups",
    "norms",
    "outside",
    "scenes",
    "start",
    "transitions",
)
_SHARED = ("about", "objectives", "rights", "norms", "depends")
_ROLE = ("class", "count", "when", "best", "also", "perceives", "knows", *_SHARED)


def top_fields(root: Node) -> dict[str, Node]:
    return root.versioned("an organisation", _TOP, KEY, VERSION)


def read_plot(root: Node, model: Model) -> Plot:
    found = top_fields(root)
    plot = Plot(root, optional(found, "name", Node.text, Path(root.file).stem), model)
    scenes = dict(named(found.get("scenes"), "scenes"))
    if END in scenes:
        raise scenes[END].error(f"`{END}` is where a story finishes, so give this scene another name")
    context = Context(plot, _landmark_names(scenes), tuple(scenes))
    for name, node in named(found.get("things"), "things"):
        plot.things[_fresh(plot, name, node)] = _thing(model, name, node)
    _read_parties(context, found)
    read_norms(context, found.get("norms"), ())
    plot.outside = read_outside(context, found.get("outside"))
    for name, node in scenes.items():
        plot.scenes[name] = read_scene(context, name, node)
        plot.landmarks |= plot.scenes[name].landmarks
    plot.start = tuple(scenes)[:1]
    if "start" in found:
        plot.start = tuple(dict.fromkeys(item.choice("scene", scenes) for item in found["start"].items()))
    if "transitions" in found:
        plot.transitions = [read_transition(context, node) for node in found["transitions"].items()]
    else:
        following = zip(scenes.items(), [*scenes, END][1:], strict=True)
        plot.transitions = [Transition(node, (name,), (target,)) for (name, node), target in following]
    _check_references(plot)
    return plot


def _landmark_names(scenes: dict[str, Node]) -> dict[str, str]:
    names: dict[str, str] = {}
    for scene, node in scenes.items():
        for name, value in named(node.fields(f"the scene {scene!r}", SCENE).get("landmarks"), "landmarks"):
            if names.setdefault(name, scene) != scene:
                raise value.error(f"the scene {names[name]!r} already has a landmark {name!r}")
    return names


def _fresh(plot: Plot, name: str, node: Node) -> str:
    """Conditions use these names, so each must mean one thing."""
    for taken, what in ((plot.things, "a thing"), (plot.parties, "a role"), (plot.model.ontology.kinds, "a class")):
        if name in taken:
            raise node.error(f"{name!r} is already the name of {what}")
    if name in ("me", REACHED, ELAPSED):
        raise node.error(f"{name!r} has a meaning in conditions; choose another name")
    return name


def _thing(model: Model, name: str, node: Node) -> Thing:
    if not is_name(name):
        raise node.error(
            f"conditions cannot use {name!r} as a name; write as in `front_door: {{id: {name}, class: ...}}`"
        )
    found = node.fields(f"the thing {name!r}", ("id", "class"), ("class",)) if node.is_mapping else {"class": node}
    if not is_id(id := found["id"].data() if "id" in found else name):
        raise node.error("an id is text or a whole number", "id")
    return Thing(node, id, found["class"].choice("class", model.ontology.kinds))


def _read_parties(context: Context, top: dict[str, Node]) -> None:
    """All are named before any condition is read, since those may use any."""
    plot, declared = context.plot, {}
    bodies = [name for name, kind in plot.model.ontology.kinds.items() if not kind.is_event]
    for name, node in named(top.get("roles"), "roles"):
        found = declared[name] = node.fields(f"the role {name!r}", _ROLE, ("class",))
        kinds = tuple(item.choice("class", bodies) for item in found["class"].items())
        if not kinds:
            raise node.error(f"the role {name!r} needs a class", "class")
        plot.parties[_fresh(plot, name, node)] = (name,)
        plot.roles[name] = Role(node, name, kinds, optional(found, "count", read_count, Count()))
    nodes = {name: role.node for name, role in plot.roles.items()}
    for name, node in named(top.get("groups"), "groups"):
        found = {"roles": node} if node.is_list else node.fields(f"the group {name!r}", ("roles", *_SHARED), ("roles",))
        plot.parties[_fresh(plot, name, node)] = tuple(
            {i.choice("role", plot.roles): 0 for i in found["roles"].items()}
        )
        declared[name], nodes[name] = found, node
    for name, found in declared.items():
        if name in plot.roles:
            plot.roles[name] = _role(context, plot.roles[name], found)
        plot.charges.append(read_charge(context, nodes[name], name, found, Count()))
        for server, wanted in named(found.get("depends"), "depends"):
            if not (services := named(wanted, f"what {name} needs of {server}")):
                raise wanted.error(
                    f"say which goals or actions {name} may ask of {server}, as in `{server}: [open_up]`"
                )
            for service, rank in services:
                priority = None if rank.is_null else rank.number("its priority")
                plot.dependencies.append(Dependency(rank, name, context.party(server, wanted), service, priority))


def _role(context: Context, role: Role, found: dict[str, Node]) -> Role:
    plot, me = context.plot, context.me((role.name,))
    when, best = (context.condition(found[key], key, me) if key in found else None for key in ("when", "best"))
    perceives = []
    for item in found["perceives"].items() if "perceives" in found else ():
        kind, _, prop = item.text("what it perceives").partition(".")
        with item.blamed():
            plot.model.ontology.property_type(plot.model.ontology.kind_names(kind), prop or "pos", hidden=True)
        perceives.append((item, kind, prop or None))
    also = tuple(item.choice("role", plot.roles) for item in found["also"].items()) if "also" in found else ()
    return replace(
        role, when=when, best=best, also=also, perceives=tuple(perceives), knows=context.known(found.get("knows"))
    )


def _check_references(plot: Plot) -> None:
    check_order(plot.landmarks, {name: list(each.after) for name, each in plot.landmarks.items()})
    aims = {aim.name for charge, _ in plot.all_charges() for aim in charge.aims}
    for landmark in plot.landmarks.values():
        if landmark.achieved and landmark.achieved not in aims:
            cause = f"there is no objective {landmark.achieved!r} that is one goal; {suggest(landmark.achieved, aims)}"
            raise landmark.node.error(cause, "achieved")
    bans = [name for name, rule in plot.rules.items() if rule.kind == "prohibition" and rule.actions]
    for rule in plot.rules.values():
        for name in (name for name in rule.over if name not in bans):
            raise rule.node.error(f"there is no prohibition {name!r}; {suggest(name, bans)}", "over")
