"""Writes the contract, the minds and the game that an organisation calls for, with their work left to do."""

import io
import json
from collections.abc import Iterator, Mapping
from typing import Any

from ruamel.yaml import YAML

from pineal.contract.conditions import UNKNOWN
from pineal.contract.effects import effects_of
from pineal.contract.names import class_name, function_name
from pineal.story.plot import Plot, Role
from pineal.story.sketch import Names, Sketch

# For each of a file's types: Python's, and a value to start with.
_TYPES = {
    "bool": ("bool", "False"),
    "float": ("float", "0"),
    "str": ("str", '""'),
    "list": ("tuple[object, ...]", "()"),
    "any": ("object", "None"),
}


def skeleton(sketch: Sketch, plot: Plot, story: str) -> dict[str, str]:
    """The text of each file. `story` is the name of the organisation's own."""
    modules = {"things.py": _things(sketch), "minds.py": _minds(sketch), "game.py": _game(sketch, plot, story)}
    return {"contract.yaml": _contract(sketch)} | {name: "\n\n\n".join(parts) + "\n" for name, parts in modules.items()}


def _contract(sketch: Sketch) -> str:
    text = io.StringIO()
    text.write("# yaml-language-server: $schema=schemas/contract.json\n")
    text.write("# The types are guesses. Give each action its `needs` and `gives`, and add any that the story lacks.\n")
    YAML().dump(json.loads(json.dumps(sketch.contract())), text)  # By way of JSON, so that it has no aliases.
    return text.getvalue()


def _signature(first: str, parameters: Names) -> str:
    typed = (f"{name}: {_TYPES[word][0] if word in _TYPES else class_name(word)}" for name, word in parameters.items())
    return ", ".join([first, *typed])


def _quoted(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def _things(sketch: Sketch) -> Iterator[str]:
    yield (
        '"""The game\'s objects, and what actions do to them."""\n\n'
        "import sys\nfrom dataclasses import dataclass\nfrom pathlib import Path\n\nimport pineal"
    )
    for name, props in sketch.classes.items():
        fields = ["id: str | int", "pos: tuple[float, float]"]
        fields += ["{}: {} = {}".format(prop, *_TYPES[word]) for prop, word in props.items()]
        yield f"@dataclass\nclass {class_name(name)}:\n    " + "\n    ".join(fields)
    actors = " | ".join(map(class_name, sketch.goals)) or "object"
    for name, parameters in sketch.actions.items():
        yield (
            f"def {function_name(name)}({_signature(f'me: {actors}', parameters)}) -> None:\n"
            '    """To do: change the objects."""'
        )
    yield 'contract = pineal.Contract.load(Path(__file__).with_name("contract.yaml"), sys.modules[__name__])'


def _mind(kind: str) -> str:
    return f"{function_name(kind).lower()}_mind"


def _imports(module: str, names: Mapping[str, object] | set[str]) -> str:
    return f"from {module} import {', '.join(sorted(names))}\n" if names else ""


def _minds(sketch: Sketch) -> Iterator[str]:
    goals = [(kind, name, own) for kind, each in sketch.goals.items() for name, own in each.items()]
    classes = {class_name(word) for _, _, own in goals for word in own.values() if word not in _TYPES}
    yield (
        '"""A mind for each class that plays a role, with a goal for each of its objectives."""\n\n'
        + _imports("things", {*classes, "contract"})
        + "\nimport pineal\n"
        + "".join(f"\n{_mind(kind)} = pineal.Mind(contract)" for kind in sketch.goals)
    )
    taken: set[str] = set()
    for kind, name, own in goals:
        function = function_name(name)
        function = f"{function}_as_{function_name(kind).lower()}" if function in taken else function
        taken.add(function)
        renamed = f"({_quoted(name)})" * (function != name)  # An objective may name a goal by its text.
        plan = f"async def {function}({_signature('me: pineal.Agent', own)}) -> None:"
        yield f'@{_mind(kind)}.goal{renamed}\n{plan}\n    raise pineal.ActionFailed("its plan is yet to be written")'


def _player(role: Role, sketch: Sketch) -> str:
    """The arguments that make an object fit the role, as far as its `when` says."""
    effects = effects_of(role.when).assignments if role.when else ()
    own = (each for each in effects if each.owner == "me" and each.name in sketch.classes[role.kinds[0]])
    return "".join(f", {each.name}={_quoted(each.constant)}" for each in own if each.constant is not UNKNOWN)


def _game(sketch: Sketch, plot: Plot, story: str) -> Iterator[str]:
    cast = [(thing.kind, thing.id, "") for thing in plot.things.values()]
    for name, role in plot.roles.items():
        seats = [seat for scene in plot.scenes.values() for seat in scene.seats.values() if seat.party == name]
        count = max(role.count.least, 1, *(seat.count.least for seat in seats))
        cast += [(role.kinds[0], f"{name} {number + 1}", _player(role, sketch)) for number in range(count)]
    present = {kind for kind, _, _ in cast}
    cast += [(kind, f"{kind.lower()} 1", "") for kind in sketch.classes if kind not in present]
    yield (
        '"""Play it with `pineal run .`, and see what is left to do with `pineal check .`."""\n\n'
        "from pathlib import Path\n\n"
        + _imports("minds", {_mind(kind) for kind, _, _ in cast if kind in sketch.goals})
        + _imports("things", {"contract", *map(class_name, sketch.classes)})
        + "\nimport pineal"
    )
    lines = [
        "class Story(pineal.Game):",
        "    contract = contract",
        f"    organisation = pineal.Organisation.load(Path(__file__).with_name({_quoted(story)}))",
        "    seconds = 60",
        "",
        "    def setup(self, world: pineal.World) -> None:",
        '        """To do: put each where it belongs."""',
    ]
    for index, (kind, id, arguments) in enumerate(cast):
        made = f"{class_name(kind)}({_quoted(id)}, ({index % 4 * 2}, {index // 4 * 2}){arguments})"
        lines.append(f"        world.add({made}{f', {_mind(kind)}' * (kind in sketch.goals)})")
    for hook in dict.fromkeys(remedy.call for remedy in plot.remedies() if isinstance(remedy.call, str)):
        lines += ["", f"    def {function_name(hook)}(self, world: pineal.World, cause: pineal.Happening) -> None:"]
        lines.append('        """To do: step in."""')
    yield "\n".join(lines)
