"""What `pineal run` shows: a live view in a terminal, a transcript elsewhere, and a debrief after either."""

import contextlib
import itertools
import re
import time
from collections import deque
from collections.abc import Iterable, Mapping
from typing import Any, Self

from rich.cells import cell_len
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from pineal import Explanation, Game, Happening, World
from pineal.cli.board import Board, Mark
from pineal.contract.actions import GOTO, MOVES, show_call
from pineal.contract.values import show
from pineal.game import Result
from pineal.protocol.acl import is_reason
from pineal.protocol.parts import FORBIDDEN, NO_RIGHT, OVERDUE, TOO_EARLY
from pineal.world.entity import Entity

_FRAME = 1 / 20  # Seconds between redraws.
_SIDE = 40  # Columns kept beside the map for who does what.
_NEWS = 5  # Rows kept under it for what is said.
_MOST_QUOTED = 12
_COLOURS = {"success": "bold green", "failure": "bold red", "timeout": "bold yellow"}
# Control characters, halves of pairs, line separators, and the marks that turn text round.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]")


def printable(line: str) -> str:
    """Whoever wrote it, it cannot work the terminal, nor pass for a second line."""
    return _UNPRINTABLE.sub(" ", line)


class Transcript:
    """Prints what is said and done as it happens. Pass it to `Game.run` as `watch`."""

    def __init__(self, game: Game, console: Console) -> None:
        self._game = game
        self._console = console
        self._world: World | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def __call__(self, world: World) -> None:
        if self._world is None:
            self._world = world
            world.listen(self._follow)

    def _follow(self, happening: Happening) -> None:
        kind, who, data = happening.kind, happening.who, happening.data
        if kind == "said" and not _is_housekeeping(data):
            self._report(
                happening, f"{happening} ({data['channel']})" if data["channel"] != "voice" else str(happening), "cyan"
            )
        elif (
            kind == "ended" and data["state"] == "succeeded" and data["action"] != GOTO and data["action"] not in MOVES
        ):
            self._report(happening, f"{who} did {show_call(data['action'], data['args'])}", "")
        elif kind == "ended" and data["code"] in (FORBIDDEN, NO_RIGHT, TOO_EARLY, OVERDUE):
            deed = show_call(data["action"], data["args"])
            self._report(happening, f"{who} may not {deed}: {data['reason']}", "red")
        elif kind == "event" and data["witnesses"]:
            self._report(happening, str(happening), "yellow")
        elif kind in ("overdue", "violation"):
            self._report(happening, str(happening), "red")
        elif kind == "landmark" or (kind == "scene" and (data["begins"] or data["scene"] is None)):
            self._report(happening, str(happening), "bold magenta")
        elif kind == "cast" and happening.time > self._game.dt:  # The first cast would be a long list.
            self._report(happening, str(happening), "magenta")

    def _report(self, happening: Happening, words: str, style: str) -> None:
        self._show(Text.assemble((f"{happening.time:6.1f} ", "dim"), (printable(words), style)))

    def _show(self, line: Text) -> None:
        self._console.print(line, soft_wrap=True)

    def _is_agent(self, world: World, entity: Entity) -> bool:
        return world._assembly.has_mind(entity) or entity.id == self._game.played

    def _whys(self, world: World, most: int) -> list[Explanation]:
        agents = (id for id, entity in world._simulation.mirror.entities.items() if self._is_agent(world, entity))
        return list(map(world.why, itertools.islice(agents, most)))

    def debrief(self, result: Result, *, stopped: bool = False) -> None:
        """`stopped` is for a run that the user has cut short."""
        assert self._world
        paragraphs = self._game.debrief(self._world)
        if paragraphs is None:
            paragraphs = map(str, self._whys(self._world, _MOST_QUOTED))
        if self._game.organisation and not self._world.story.ended:
            paragraphs = [str(self._world.story), *paragraphs]
        console = self._console
        console.soft_wrap = not console.is_terminal  # A file or a pipe gets whole lines.
        console.print()
        console.rule("Debrief", align="left", style="dim")
        for paragraph in paragraphs:
            first, *rest = map(printable, paragraph.split("\n"))
            console.print(Text(first, style="bold"))
            for line in rest:
                console.print(Padding.indent(line.strip(), 2) if console.is_terminal else line)
            console.print()
        if self._game.played is not None and (score := self._game.score(self._world)):
            parts = ", ".join(f"{reason} {show(points)}" for reason, points in score.items())
            console.print(Text(printable(f"Score: {show(sum(score.values()))} ({parts}).")))
        outcome = ("Stopped" if stopped else result.outcome.capitalize(), _COLOURS[result.outcome])
        measures = f": {printable(_measures(result.measures))}" if result.measures else ""
        console.print(Text.assemble(outcome, f" after {result.seconds:.1f} s{measures}."))


class LiveView(Transcript):
    """Shows the map, who does what, and who says what, keeping to real time."""

    def __init__(self, game: Game, console: Console, speed: float) -> None:
        super().__init__(game, console)
        self._speed = speed
        self._board = Board(game.level)
        self._news: deque[Text] = deque(maxlen=50)
        self._stack = contextlib.ExitStack()
        self._live = Live(console=console, auto_refresh=False, vertical_overflow="crop")
        self._began: float | None = None
        self._drawn = 0.0

    def __exit__(self, *failure: object) -> None:
        with self._stack:
            if self._world and not any(failure):
                self._live.update(self._frame(self._world))

    def __call__(self, world: World) -> None:
        if self._world is None:
            super().__call__(world)
            self._stack.enter_context(self._live)
            return
        if self._began is None:  # A loaded game does not start at 0.
            self._began = time.monotonic() - world.time / self._speed
        if time.monotonic() - self._drawn >= _FRAME:
            self._live.update(self._frame(world), refresh=True)
            self._drawn = time.monotonic()
        time.sleep(max(self._began + world.time / self._speed - time.monotonic(), 0))

    def _show(self, line: Text) -> None:
        self._news.append(line)

    def _marks(self, world: World) -> Iterable[Mark]:
        if (own := self._game.draw(world)) is not None:
            return own
        things: list[Mark] = []
        agents: list[Mark] = []  # They come last, so that they are on top.
        for id, entity in world._simulation.mirror.entities.items():
            if pos := entity.values.get("pos"):
                if self._is_agent(world, entity):
                    agents.append((pos, str(id), "bold black on yellow"))
                else:
                    things.append((pos, str(id), "cyan"))
        return things + agents

    def _frame(self, world: World) -> RenderableType:
        width, height = self._console.size
        whys = self._whys(world, height)
        board = self._board.draw(self._marks(world), max(width - _SIDE, width // 2), height - _NEWS - 3)
        lines = board.plain.split("\n")
        rows = max(len(lines), min(2 * len(whys), height - _NEWS - 3))

        doing = []
        for why in whys:
            goal = why.goal or (why.background[0] if why.background else None)
            doing.append(Text.assemble((f"{why.agent}: ", "bold"), goal or ("idle", "dim")))
            if why.action or why.waiting:
                doing.append(Text("  " + (show_call(why.action, why.args) if why.action else why.waiting or ""), "dim"))
        if len(doing) > rows:
            doing = [line for line in doing if not line.plain.startswith("  ")][:rows]

        middle = Table.grid(padding=(0, 1))
        middle.add_column(width=cell_len(lines[0]), no_wrap=True)
        middle.add_column(width=max(width - cell_len(lines[0]) - 1, 1), no_wrap=True)
        middle.add_row(board, Text("\n").join(doing))
        name = (type(self._game).__name__, "bold")
        scenes = world.story.scenes if self._game.organisation else ()
        scene = (f"{' + '.join(scenes)}  " if scenes else "", "bold magenta")
        heading = Text.assemble(name, f" {world.time:5.1f} s  ", scene, (_measures(self._game.measures(world)), "dim"))
        news = list(self._news)[-max(min(height - rows - 3, 12), 1) :]
        legend = Text(self._game.legend, "dim")
        for line in (heading, legend, *news):
            line.truncate(width, overflow="ellipsis")
        return Group(heading, middle, legend, *news)


def _is_housekeeping(said: Mapping[str, Any]) -> bool:
    """Repeats, and the calling off of conversations, would drown what is worth reading."""
    called_off = (
        said["performative"] == "failure" and is_reason(said["content"]) and said["content"]["code"] == "cancelled"
    )
    return bool(said["repeat"] or called_off or said["performative"] == "cancel")


def _measures(measures: Mapping[str, object]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {show(value)}" for name, value in measures.items())
