"""The arguments and options that several commands share."""

from typing import Annotated

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print only the result, as one object.")]
Recorded = Annotated[str, typer.Argument(metavar="FILE", help="A recording, as `pineal run --record` makes it.")]

# A run of a game.
GameName = Annotated[
    str, typer.Argument(metavar="GAME", help="A shipped game (firefighters, arena, town, zoo, swap), or a path.")
]
Seed = Annotated[int | None, typer.Option(metavar="N", help="The same seed gives the same start. 1 by default.")]
Seconds = Annotated[float | None, typer.Option(metavar="S", help="Game time after which a run times out.")]
Settings = Annotated[list[str] | None, typer.Option("--set", metavar="K=V", help="Change a setting. Repeatable.")]
Lockstep = Annotated[bool, typer.Option("--lockstep", help="Make each step wait for all minds.")]
Record = Annotated[str | None, typer.Option(metavar="FILE", help="Record it in this new file.")]
Keep = Annotated[
    str | None, typer.Option(metavar="FILE", help="Go on from this save if it exists, and save there on stopping.")
]

# A level, and how to read it.
OtherLevel = Annotated[str | None, typer.Option(metavar="FILE", help="Play on this level, not the game's own.")]
LevelName = Annotated[
    str | None, typer.Option(metavar="LEVEL", help="One level of several in the file. The first by default.")
]
Walls = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME",
        help="A layer, class, property, value or character that marks walls, in place of the usual ones. Repeatable.",
    ),
]
Legend = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=MEANING", help="Make any such name floor, wall, fence, cover or a cost. Repeatable."),
]

# The inspector's page.
Inspect = Annotated[bool, typer.Option("--inspect", help="Show it live in the browser.")]
Port = Annotated[
    int, typer.Option(metavar="N", min=0, max=65535, help="The page's port. By default, any that is free.")
]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the page's address.")]
