"""Reads objectives, rights and norms, wherever in an organisation they stand."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from pineal.contract.files.nodes import Node, named, optional
from pineal.contract.types import ValueType
from pineal.story.context import Context
from pineal.story.plot import Aim, Charge, Count, Named, Party, Rule

_TERMS = ("when", "best", "priority")
_OBJECTIVE = ("goal", *_TERMS, "every", "with", "after", "until", "shared", "parts", "about")
_INHERITED = ("priority", "after", "until", "shared")  # By the parts of an objective.
_DUTY = ("when", "unless", "each", "within", "before", "goal", "enforce", "weight", "sanction")
# The key that says what a norm is, and the others that go with it.
_VERBS = {
    "forbid": ("when", "enforce", "weight", "sanction"),
    "never": ("sanction",),
    "oblige": _DUTY,
    "ensure": _DUTY,
    "permit": ("when", "over"),
}


def read_charge(context: Context, node: Node, party: Party, found: Mapping[str, Node], count: Count) -> Charge:
    prefix = f"{context.scene or ''}/{party}"
    aims = tuple(_aims(context, found.get("objectives"), prefix, {}, ()))
    read_norms(context, found.get("norms"), (party,))
    return Charge(node, party, count, aims, context.actions(found.get("rights")))


def read_outside(context: Context, node: Node | None) -> tuple[Charge, ...]:
    """`wait` or `free`, for all or for each party; or a party's objectives."""
    if node is None:
        return ()
    entries = named(node, "outside") if node.is_mapping else [(role, node) for role in context.plot.roles]
    if not node.is_mapping:
        node.choice("way to spend the time outside", ("wait", "free"))
    charges = []
    for name, value in entries:
        party, word = context.party(name, value), value.value in ("wait", "free")
        aims = () if word else tuple(_aims(context, value, f"{context.scene or ''}/outside/{party}", {}, ()))
        charges.append(Charge(value, party, aims=aims, waits=value.value == "wait"))
    return tuple(charges)


def _aims(
    context: Context, node: Node | None, prefix: str, inherited: Mapping[str, Node], serves: tuple[str, ...]
) -> Iterator[Aim]:
    for name, value in named(node, "objectives"):
        own = value.fields(f"the objective {name!r}", _OBJECTIVE)
        found, key = {**inherited, **own}, f"{prefix}/{name}"
        if "parts" in own:
            for stray in (key for key in own if key not in (*_INHERITED, "parts", "about")):
                raise value.error(f"{name!r} has parts, so `{stray}` belongs to one of those", stray)
            passed = {key: each for key, each in found.items() if key in _INHERITED}
            yield from _aims(context, own["parts"], key, passed, (name, *serves))
            continue
        terms = {term: found[term].source(term) for term in _TERMS if term in found}
        for term in (term for term, source in terms.items() if callable(source)):
            raise found[term].error(
                f"an objective's {term} goes to the mind as text; put a function on the goal itself"
            )
        if "every" in found and optional(found, "shared", Node.flag, False):
            raise value.error(f"{name!r} is shared, so it is achieved once for all; leave out `every`", "every")
        yield Aim(
            value,
            key,
            name,
            optional(found, "goal", Node.text, name),
            terms,
            found["every"].number("every", 0, 1e12) if "every" in found else None,
            {name: _argument(context, each) for name, each in named(found.get("with"), "with")},
            context.marks(found.get("after")),
            context.marks(found.get("until")),
            optional(found, "shared", Node.flag, False),
            serves,
        )


def _argument(context: Context, node: Node) -> Any:
    plot, name = context.plot, node.value if isinstance(node.value, str) else None
    if name in plot.parties and not plot.is_single(name, context.seats.get(name)):
        raise node.error(f"{name} may have several players, so it cannot be an argument; give it `count: 1`")
    return Named(name) if name and (name in plot.things or name in plot.parties) else node.data()


def read_norms(context: Context, node: Node | None, parties: tuple[Party, ...]) -> None:
    rules = context.plot.rules
    for name, value in named(node, "norms"):
        if name in rules:
            raise value.error(f"there is already a norm {name!r}, on line {rules[name].node.line}")
        rules[name] = _rule(context, name, value, parties)


def _rule(context: Context, name: str, node: Node, parties: tuple[Party, ...]) -> Rule:
    what = f"the norm {name!r}"
    found = node.fields(what, [*_VERBS, *_DUTY, "over", "about", *["for"] * (not parties)])
    if len(verbs := [verb for verb in _VERBS if verb in found]) != 1:
        raise node.error(f"{what} must have just one of {', '.join(_VERBS)}")
    verb = verbs[0]
    for stray in (key for key in found if key not in (verb, "for", "about", *_VERBS[verb])):
        hint = "; a state cannot be refused, so forbid the actions that lead to it" * (stray == "enforce")
        raise node.error(f"`{stray}` does not go with `{verb}`{hint * (verb == 'never')}", stray)
    parties = parties or context.parties(found.get("for"))
    names = context.me(parties)
    actions = () if verb in ("never", "ensure") else tuple(context.actions(found[verb]))
    if not actions and verb not in ("never", "ensure"):
        raise node.error(f"{what} names no action", verb)
    rule = Rule(
        node,
        name,
        "permission" if verb == "permit" else "prohibition" if verb in ("forbid", "never") else "obligation",
        parties,
        context.scene,
        actions,
        enforced=optional(found, "enforce", Node.flag, False),
        weight=optional(found, "weight", Node.number, None),
        over=tuple(item.text("over") for item in found["over"].items()) if "over" in found else (),
    )
    if rule.kind == "obligation":
        rule, names = _duty(context, rule, found, names)
    elif actions and "when" in found:
        whens = {each: context.condition(found["when"], "when", context.doing(each, parties)) for each in actions}
        rule = replace(rule, when_doing=whens)
    if verb in ("never", "ensure"):
        rule = replace(rule, state=context.condition(found[verb], verb, names))
    if "sanction" not in found:
        return rule
    if rule.enforced and verb == "forbid":
        raise node.error(f"{what} is enforced, so it is never broken; leave out its sanction, or `enforce`", "sanction")
    return replace(rule, sanction=context.remedy(found["sanction"], "sanction", names))


def _duty(
    context: Context, rule: Rule, found: Mapping[str, Node], names: dict[str, ValueType]
) -> tuple[Rule, dict[str, ValueType]]:
    each = None
    if "each" in found:
        if len(entries := named(found["each"], "each")) != 1 or entries[0][1].is_null:
            raise found["each"].error("`each` takes one name and its class, as in `each: {victim: Victim}`")
        things = [name for name, kind in context.plot.model.ontology.kinds.items() if not kind.is_event]
        each = entries[0][0], entries[0][1].choice("class", things)
        names = names | {each[0]: ValueType("entity", each[1:])}
    if not (context.scene or "within" in found or "before" in found):
        raise rule.node.error(
            f"the obligation {rule.name!r} needs a deadline: `within` some seconds, or `before` a landmark"
        )
    when, unless = (context.condition(found[key], key, names) if key in found else None for key in ("when", "unless"))
    within = found["within"].number("within", 0) if "within" in found else None
    before = found["before"].choice("landmark", context.landmarks) if "before" in found else None
    goal = optional(found, "goal", Node.text, None)
    return replace(rule, when=when, unless=unless, each=each, within=within, before=before, goal=goal), names
