"""Writes a Python module that stands for a game: its classes, its actions, and its contract as text."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import Enum
from itertools import takewhile

from pineal.contract.actions import Action
from pineal.contract.contract import Contract
from pineal.contract.declare import TERMS
from pineal.contract.errors import ContractError, FileError
from pineal.contract.files import reading
from pineal.contract.files.annotating import IMPORTS, Annotator, free_name, quoted
from pineal.contract.files.describing import Description, parents
from pineal.contract.files.saving import comparable
from pineal.contract.files.spelling import members, named_types
from pineal.contract.files.writing import to_yaml
from pineal.contract.kinds import Kind, Property
from pineal.contract.model import Model
from pineal.contract.names import STUB, is_name
from pineal.contract.trails import Trail
from pineal.contract.types import ValueType

MARK = "# Written by `pineal stubs`."
_WIDTH = 88  # The narrowest in common use.


def stubs_of(model: Model) -> tuple[str, list[str]]:
    """The module's text, and the parts of the contract that it lacks because they are Python."""
    description = Description(model)
    text = to_yaml(description.data)
    try:  # The stubs are made from what they will themselves read.
        read = Contract._read(reading.parse(text, ""))._model
    except FileError as error:
        raise ContractError(f"its contract cannot be written down: {error.cause}") from None
    return _Module(read, model).text(text, description.left_out), description.left_out


def _escaped(text: str) -> str:
    """To stand between triple quotes."""
    text = text.replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    return "".join(each if each.isprintable() or each == "\n" else repr(each)[1:-1] for each in text)


def _docstring(*paragraphs: str) -> list[str]:
    lines = (line for text in "\n\n".join(filter(None, paragraphs)).split("\n") for line in _wrap(text) or [""])
    text = _escaped("\n".join(lines))
    if "\n" in text or text.endswith('"'):
        text += "\n"
    return textwrap.indent(f'"""{" " * text.startswith(chr(34))}{text}"""', "    ").split("\n") if text else []


def _wrap(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(text, _WIDTH - 10, initial_indent=indent, subsequent_indent=indent)


def _call(head: str, parts: list[str], tail: str) -> list[str]:
    if len(line := f"{head}({', '.join(parts)}){tail}") <= _WIDTH and "\n" not in line:
        return [line]
    indent = head[: len(head) - len(head.lstrip())]
    return [f"{head}(", *(textwrap.indent(f"{part},", f"{indent}    ") for part in parts), f"{indent}){tail}"]


class _Module:
    def __init__(self, model: Model, original: Model) -> None:
        self._model, self._original, self._names = model, original, Annotator(model)

    def text(self, contract: str, left_out: list[str]) -> str:
        names, kinds = self._names, self._model.ontology.kinds
        aliases = [
            f"{names.types[name]} = {names.choices(it)}"
            for name, it in names.named.items()
            if isinstance(it, ValueType)
        ]
        enums = [self._enum(name, it) for name, it in names.named.items() if not isinstance(it, ValueType)]
        classes = [self._class(kind) for kind in _parents_first(self._model, kinds) if kind.cls is not Trail]
        actions = [self._action(self._model.actions[name]) for name in names.actions]
        hidden = [
            f"_{name} = {name}  # For a class that has a property of this name." for name in sorted(names.shadowed)
        ]
        head = [
            f"{MARK} Do not edit it; when the contract changes, run that again.",
            '"""What minds can perceive and do. Compare enums with `==`, not `is`."""',
            "",
            *self._imports(bool(actions)),
            "",
            f"{STUB} = None  # No function here is a handler.",
            "",
            "Id = str | int  # A reference to an entity. `me.beliefs.get` follows it.",
            "Point = tuple[float, ...]",
            *aliases,
        ]
        notes = [line for part in left_out for line in _wrap(f"Left out, since it is Python: {part}.", "# ")]
        lines = map(_continued, contract.splitlines())
        tail = [*notes, "contract = stubs.read(", "    __name__,", '    """\\', *lines, '""",', ")"]
        blocks = (head, *enums, hidden, *classes, *actions, tail)
        return "\n\n\n".join("\n".join(block) for block in blocks if block) + "\n"

    def _imports(self, has_actions: bool) -> Iterator[str]:
        used = self._names.used
        standard = ["import builtins"] * ("builtins" in used)
        for module, names in IMPORTS.items():
            standard += [f"from {module} import {', '.join(n for n in names if n in used)}"] * bool(used & {*names})
        yield from [*standard, ""] if standard else ()
        yield from ["import pineal"] * has_actions
        yield "from pineal.contract import stubs"

    def _enum(self, name: str, read: type[Enum]) -> list[str]:
        """One that is also a number or text must hash, and be ordered, as the game's is."""
        own, names = named_types(self._original)[name], self._names
        base = "IntEnum" if issubclass(own, int) else "StrEnum" if issubclass(own, str) else "stubs.StandIn"
        lines = [f"    {key} = {names.value(value)}" for key, value in members(read).items()]
        return [*_called(name, names.types[name]), f"class {names.types[name]}({names.use(base)}):", *lines]

    def _class(self, kind: Kind) -> list[str]:
        names, kinds = self._names, self._model.ontology.kinds
        order = [each.name for each in _parents_first(self._model, kinds)]
        bases = [kinds[name] for name in sorted(parents(self._model, kind), key=order.index, reverse=True)]
        shown, lines, clash = _shown(kind), [] if bases else [f"    id: {names.use('Id', kind.properties)}"], False
        for name, prop in shown.items():
            inherited = {_shown(base)[name].type for base in bases if name in _shown(base)}
            if inherited == {prop.type}:
                continue
            clash |= len(inherited) > 1
            notes = ["Private."] * (prop.access == "private") + ["On request."] * prop.on_request + [prop.about]
            first, *rest = f"{name}: {names.believed(prop.type, shown)}".split("\n")
            if not is_name(name):
                first, rest = f'# Python reserves the name of this one: getattr(it, "{name}")', []
            elif inherited:
                first += "  # type: ignore[assignment, unused-ignore]"
            lines += [*_wrap(" ".join(notes).strip(), "    # "), *(f"    {line}" for line in (first, *rest))]
        inherits = f"({', '.join(names.classes[base.name] for base in bases)})" * bool(bases)
        about = _docstring(kind.about or "An event." * kind.is_event)
        return [
            f"@{names.use('dataclass')}(frozen=True, kw_only=True)",
            f"class {names.classes[kind.name]}{inherits}:" + "  # type: ignore[misc, unused-ignore]" * clash,
            *about,
            *[""] * bool(about),
            f"    {STUB} = {quoted(kind.name)}",
            *lines,
        ]

    def _action(self, action: Action) -> list[str]:
        names, taken = self._names, {"me"}
        # From the first default that could not be written down, they are left for the game to fill in.
        pairs = zip(action.parameters, self._original.actions[action.name].parameters, strict=True)
        parameters = [
            p for p, _ in takewhile(lambda two: comparable(two[0].default) == comparable(two[1].default), pairs)
        ]
        arguments = [free_name(parameter.name, taken) for parameter in parameters]
        signature = ["me: pineal.Agent"]
        for argument, parameter in zip(arguments, parameters, strict=True):
            wanted = replace(parameter.type, optional=parameter.type.optional or parameter.default is None)
            default = "" if parameter.required else f" = {names.value(parameter.default)}"
            if "{" in default and isinstance(parameter.default, dict | list) and not wanted.container:
                wanted = ValueType("collection")  # Linters let only a read-only type have such a default.
            signature.append(f"{argument}: {names.given(wanted)}{default}")
        terms = [f"{key.capitalize()}: {term.text}" for key in TERMS if (term := getattr(action, key))]
        terms = [f"By: {', '.join(action.by)}"] * bool(action.by) + terms
        about = action.about or ("Propose it to a mate, and do it together." if action.joint else "")
        return [
            *_called(action.name, names.actions[action.name]),
            *_call(f"async def {names.actions[action.name]}", signature, f" -> {names.use('Any')}:"),
            *_docstring(about, "\n".join(terms)),
            *_call(f"    return await me.{'propose' if action.joint else 'do'}", [quoted(action.name), *arguments], ""),
        ]


def _called(name: str, in_python: str) -> list[str]:
    return [f"@stubs.called({quoted(name)})"] * (name != in_python)


def _continued(line: str) -> str:
    """A line of a string, broken with backslashes if it is long."""
    return "\\\n".join(map(_escaped, textwrap.wrap(line, _WIDTH - 10, drop_whitespace=False, replace_whitespace=False)))


def _shown(kind: Kind) -> dict[str, Property]:
    found = {name: prop for name, prop in kind.properties.items() if prop.access != "hidden"}
    return found | {"pos": replace(found["pos"], type=replace(found["pos"].type, optional=bool(kind.placeless)))}


def _parents_first(model: Model, names: Iterable[str]) -> list[Kind]:
    kinds = model.ontology.kinds
    ordered = (each for name in names for each in sorted(kinds[name].lineage, key=lambda n: len(kinds[n].lineage)))
    return [kinds[name] for name in dict.fromkeys(ordered)]
