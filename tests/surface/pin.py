"""The surface as lines of text, and whether a change to those lines would break a program."""

import ast
from pathlib import Path

from surface.reading import commands

FILE = Path(__file__).with_name("pinned.txt")


def _lines(path, item):
    yield f"{path}{item.call or ''}" + " awaited" * item.awaited
    for base in item.bases:
        yield f"{path} extends {base}"
    for name in item.special:
        yield f"{path}.{name}"
    for member in item.members:
        yield from _lines(f"{path}.{member.name}", member)


def lines(surface):
    found = [
        line for module, items in surface.modules.items() for it in items for line in _lines(f"{module}.{it.name}", it)
    ]
    found += [line for name, item in surface.returned.items() for line in _lines(f"<{name}>", item)]
    for command in commands():
        flags = [each.name for each in command.members if each.name.startswith("--")]
        words = [each.name for each in command.members if each.name not in flags]
        found += [" ".join(["$ pineal", command.name, *words]), *(f"$ pineal {command.name} {flag}" for flag in flags)]
    return sorted(found)


def _parameters(call):
    """By position, then by name: each with its default, or None."""
    a = ast.parse(f"def f{call}: ...").body[0].args
    placed = [*a.posonlyargs, *a.args]
    defaults = [None] * (len(placed) - len(a.defaults)) + a.defaults + a.kw_defaults
    every = {
        each.arg: value and ast.unparse(value) for each, value in zip(placed + a.kwonlyargs, defaults, strict=True)
    }
    return [each.arg for each in placed], {each.arg for each in a.args + a.kwonlyargs}, every, a.vararg, a.kwarg


def takes_the_old_calls(old, new):
    (placed, named, before, more, other), (now_placed, now_named, after, now_more, now_other) = map(
        _parameters, (old, new)
    )
    return (
        (now_placed if more else now_placed[: len(placed)]) == placed
        and named <= now_named
        and all(before[name] in (None, after[name]) for name in before)
        and all(after[name] for name in after.keys() - before.keys())
        and not (more and not now_more)
        # A new keyword would take what used to go into `**`, such as a property of that name.
        and not (other and (not now_other or now_named - named))
    )


def _split(line):
    name, bracket, rest = line.partition("(")
    call, _, after = (bracket + rest).rpartition(")")
    return (name, after), call and f"{call})"


def broken(old, new):
    """The old lines that the new ones do not honour."""
    calls = dict(map(_split, new))
    pairs = [(line, *_split(line)) for line in old if line not in set(new)]
    return [
        line for line, key, call in pairs if not (call and calls.get(key) and takes_the_old_calls(call, calls[key]))
    ]
