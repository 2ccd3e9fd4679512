"""The prompt, and the passing of time between prompts."""

import contextlib
import importlib
import io
import sys
from typing import Any

import rich.console

from pineal import Game, World
from pineal.cli.keeping import Keeper
from pineal.cli.mud import sights
from pineal.cli.mud.commands import Commands
from pineal.cli.mud.moves import Move
from pineal.cli.mud.narrator import Narrator
from pineal.cli.mud.words import UnclearError
from pineal.cli.view import Transcript
from pineal.contract.values import EPSILON, EntityId
from pineal.inspector.console import Console
from pineal.protocol.dialogues import OPEN

_LONGEST = 60.0  # Seconds for which it waits on an action. Some, such as following, never end.


def play_in_text(game: Game, keeper: Keeper, **options: Any) -> None:
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    if sys.stdin.isatty():
        with contextlib.suppress(ImportError):
            importlib.import_module("readline")  # It gives `input` editing and a history.
    assert game.played is not None
    ending = _Debrief(game, rich.console.Console(highlight=False, markup=False, emoji=False))
    narrator = Narrator(game.played)
    session = Session(game.played, str(game.briefing), keeper, narrator)

    def watch(world: World) -> None:
        ending(world)
        session.watch(world)

    result = keeper.run(game, session.turn, watch=watch, **options)
    ending.debrief(result, stopped=keeper.stopped)


class _Debrief(Transcript):
    """It follows the game only so as to sum it up, since the player is not to hear of everything."""

    def _show(self, line: object) -> None:
        pass


class Session:
    def __init__(self, player: EntityId, briefing: str, keeper: Keeper, narrator: Narrator) -> None:
        self._player, self._briefing, self._keeper, self._narrator = player, briefing, keeper, narrator
        self._console: Console | None = None
        self._opened = self._stepped = False
        self._since = self._until = 0.0  # When the last command was given, and the earliest time for the next.
        self._earlier: set[object] | None = None  # What was under way then. None if it began nothing.
        self._shown = self._newest = -1  # Of what has been put to the player: the last printed, and the last to come.
        self._stopped = False  # Something has been put to the player since the last command.
        self._status = ""

    def watch(self, world: World) -> None:
        if self._console is None:
            self._console = Console(world, self._player, self._narrator)
        elif self._opened:
            self._listen(self._console)

    def turn(self, world: World) -> bool:
        """Before each step. It returns when time is to pass, or with False, when the player leaves."""
        console = self._console
        assert console
        if not self._opened:
            if not self._stepped:  # Until then a new body has perceived nothing, and a loaded one has no duties.
                self._stepped = True
                return True
            self._open(world, console)
        elif self._is_busy(world, console):
            return True
        self._take_stock(world, console)
        while (move := self._next(world, console)) and not move.quits:
            earlier = self._under_way(console)
            if console.obey(move.command) if move.command else move.seconds:
                self._since, self._until, self._stopped = world.time, world.time + move.seconds, False
                self._earlier = earlier if move.command else None
                return True
        return False

    def _open(self, world: World, console: Console) -> None:
        self._opened, self._status = True, world._status()
        self._narrator.tell(*self._briefing.splitlines(), *[""] * bool(self._briefing))
        self._narrator.tell(f'You are {self._player}. "help" lists what you can do.')
        self._narrator.tell(*self._read(world, console, "look").lines)
        self._listen(console)

    def _listen(self, console: Console) -> None:
        console.attend()
        for number, message in console.put.items():
            if number > self._newest:
                self._narrator.put(message)
                self._shown, self._newest, self._stopped = number, number, True
        self._narrator.flush()

    def _under_way(self, console: Console) -> set[object]:
        """Its actions, and what it has asked that has had no answer yet."""
        seat = console.seat()
        return (
            {*console.doing, *(key for key, call in seat.talk.calls.items() if call.stage == OPEN)} if seat else set()
        )

    def _is_busy(self, world: World, console: Console) -> bool:
        if self._stopped or world.time + EPSILON < self._until:
            return not self._stopped
        if self._earlier is None or not self._under_way(console) - self._earlier:
            return False
        if world.time + EPSILON < self._since + _LONGEST:
            return True
        self._narrator.tell('You are still at it. "wait" goes on, and another action takes its place.')
        return False

    def _take_stock(self, world: World, console: Console) -> None:
        narrator, seat = self._narrator, console.seat()
        if narrator.has_arrived and seat:
            narrator.tell(*sights.surroundings(seat.memory, world._simulation.mirror.ground.level, brief=True))
        narrator.has_arrived = False
        if seat and (status := world._status()) != self._status:
            self._status = status
            narrator.tell(status)
        if console.put and (latest := max(console.put)) != self._shown:
            self._shown = latest
            narrator.put(console.put[latest])

    def _next(self, world: World, console: Console) -> Move | None:
        self._narrator.flush()
        print()
        line = self._keeper.read("> ")
        if line is None or not sys.stdin.isatty():  # A script's commands are shown as if they had been typed.
            self._narrator.tell("quit" if line is None else line)
        move = None if line is None else self._read(world, console, line)
        self._narrator.tell(*move.lines if move else ())
        self._narrator.flush()
        return move

    def _read(self, world: World, console: Console, line: str) -> Move:
        try:
            return Commands(world, console).read(line) if line.strip() else Move()
        except UnclearError as error:
            return Move([str(error)])
