"""Judges whether a mind that was declared on one contract can live in a world that has another."""

from collections.abc import Iterator
from enum import Enum

from pineal.contract.errors import ContractError
from pineal.contract.model import Model
from pineal.contract.types import ValueType, same

_NUMBERS = {"int", "float"}


def may_fit(one: Model, other: Model) -> bool:
    """Two contracts written in Python are strangers, however alike. One from a file is judged by what it says."""
    return one.family is other.family or bool(one.file or other.file)


def check_fit(minds: Model, worlds: Model) -> None:
    """The world's may have more than the mind's, but not less."""
    if not may_fit(minds, worlds):
        raise ContractError("this mind was written for another contract; give Mind and World the same one")
    for cause in () if minds.family is worlds.family else _misfits(minds, worlds):
        raise ContractError(
            f"this mind was written for another contract: {cause}; "
            "load the same file for both, or if the mind uses stubs, run `pineal stubs` again"
        )


def _misfits(minds: Model, worlds: Model) -> Iterator[str]:
    for name, kind in minds.ontology.kinds.items():
        if (other := worlds.ontology.kinds.get(name)) is None or other.is_event != kind.is_event:
            yield f"the world's has no {'event' if kind.is_event else 'class'} {name}"
            continue
        yield from (f"{name} is no {base} in the world's" for base in kind.lineage if base not in other.lineage)
        for prop in (prop for prop in kind.properties.values() if prop.access != "hidden"):
            if (found := other.properties.get(prop.name)) is None or found.access == "hidden":
                yield f"the world's does not expose {name}.{prop.name}"
            elif clashes(prop.type, found.type) and not prop.built_in:  # Each level may have other regions.
                yield f"{name}.{prop.name} is {prop.type}, but in the world's it is {found.type}"
    for name, action in minds.actions.items():
        if (theirs := worlds.actions.get(name)) is None:
            yield f"the world's has no action {name}"
        elif not sum(p.required for p in theirs.parameters) <= len(action.parameters) <= len(theirs.parameters) or any(
            a.name != b.name or clashes(a.type, b.type)
            for a, b in zip(action.parameters, theirs.parameters, strict=False)
        ):
            yield f"in the world's, {name} takes ({', '.join(f'{p.name}: {p.type}' for p in theirs.parameters)})"


def clashes(said: ValueType, actual: ValueType) -> bool:
    """Whether what one side says of a value cannot be true of the other's. Either may say less."""
    if said.choices and actual.choices:
        names = (choice.name if isinstance(choice, Enum) else choice for choice in said.choices)
        return not all(any(same(name, other) for other in actual.choices) for name in names)
    if said.items and actual.items:
        return clashes(said.items, actual.items)
    forms = {said.form, actual.form}
    return len(forms) > 1 and "any" not in forms and forms not in (_NUMBERS, {"point", "collection"})
