"""Draws an organisation as a Mermaid flowchart."""

import itertools
import math
import re
from collections.abc import Iterator

from pineal.story.plot import END, Plot, Scene


def mermaid(plot: Plot, *, roles: bool) -> str:
    lines = _roles(plot) if roles else _story(plot)
    return f"flowchart {'LR' if roles else 'TD'}\n" + "".join(f"    {line}\n" for line in lines)


def _label(*lines: str) -> str:
    """Any character that Mermaid or HTML could take for markup is given by its number."""
    return (
        '"'
        + "<br/>".join(re.sub(r"[^\w ,.'=!?+:/()-]", lambda m: f"#{ord(m[0])};", line) for line in lines if line)
        + '"'
    )


def _story(plot: Plot) -> Iterator[str]:
    ids = {name: f"s{index}" for index, name in enumerate(plot.scenes)} | {END: "finish"}
    marks = {name: f"l{index}" for index, name in enumerate(plot.landmarks)}
    yield "begin((start))"
    for name, scene in plot.scenes.items():
        yield from _scene(scene, ids[name], marks)
    yield 'finish((("end")))'
    yield from (f"begin --> {ids[name]}" for name in plot.start)
    for index, transition in enumerate(plot.transitions):
        most = transition.most
        words = [transition.when.text if transition.when else ""]
        words.append("" if most == math.inf else "at most once" if most == 1 else f"at most {most:g} times")
        arrow = f"-->|{_label(*words)}|" if any(words) else "-->"
        if transition.sources[1:] or transition.targets[1:]:
            yield f"t{index}{{{{{_label('join' if transition.sources[1:] else 'split', *words)}}}}}"
            yield from (f"{ids[name]} --> t{index}" for name in transition.sources)
            yield from (f"t{index} --> {ids[name]}" for name in transition.targets)
        else:
            yield f"{ids[transition.sources[0]]} {arrow} {ids[transition.targets[0]]}"
    for name, scene in plot.scenes.items():
        for cause, remedy in plot.remedies_of(name):
            if remedy.go:
                yield f"{ids[name]} -.->|{_label(cause)}| {ids[remedy.go]}"
        for mark in scene.landmarks.values():
            elsewhere = (other for other in mark.after if other not in scene.landmarks)
            yield from (f"{marks[other]} -.-> {marks[mark.name]}" for other in elsewhere)
    for index, (cause, remedy) in enumerate(plot.remedies_of(None)):
        if remedy.go:
            yield f"n{index}>{_label(cause)}] -.-> {ids[remedy.go]}"


def _scene(scene: Scene, id: str, marks: dict[str, str]) -> Iterator[str]:
    yield f"subgraph {id}[{_label(scene.name)}]"
    yield "    direction LR"
    seats = [party if seat.count == (1, math.inf) else f"{party} ({seat.count})" for party, seat in scene.seats.items()]
    yield f"    {id}cast[/{_label(*seats or ['everyone'])}/]"
    for mark in scene.landmarks.values():
        notes = ["optional"] * mark.optional + ([f"within {mark.deadline.within:g} s"] if mark.deadline else [])
        yield f"    {marks[mark.name]}([{_label(mark.name, ', '.join(notes))}])"
        earlier = [marks[other] for other in mark.after if other in scene.landmarks]
        yield from (f"    {other} --> {marks[mark.name]}" for other in earlier)
        if not earlier:
            yield f"    {id}cast ~~~ {marks[mark.name]}"
    yield "end"


def _roles(plot: Plot) -> Iterator[str]:
    ids = {name: f"p{index}" for index, name in enumerate(plot.parties)}
    for name, members in plot.parties.items():
        if role := plot.roles.get(name):
            count = "" if role.count == (0, math.inf) else f" ({role.count})"
            yield f"{ids[name]}[{_label(name + count, ' or '.join(role.kinds))}]"
        else:
            yield f"{ids[name]}([{_label(name)}])"
            yield from (f"{ids[name]} -.- {ids[member]}" for member in members)
    for (client, server), needs in itertools.groupby(plot.dependencies, lambda each: (each.client, each.server)):
        yield f"{ids[client]} -->|{_label(*(each.name for each in needs))}| {ids[server]}"
