"""`--keep`: a game that goes on from its save, and is saved again when it stops."""

import contextlib
import dataclasses
import signal
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pineal import Game, Level, SaveError, World
from pineal.cli.errors import UserError
from pineal.contract.files import disk
from pineal.contract.values import show
from pineal.game import Result
from pineal.protocol.codec import pack
from pineal.record.handover import hand_over


class _WokenError(Exception):
    """Ctrl-C, at a prompt."""


class Keeper:
    """Makes one game and runs it. With no `path` it keeps nothing, and Ctrl-C quits at once."""

    def __init__(self, path: str | None) -> None:
        self.path = path
        self.interrupted = False
        self.stopped = False  # By the user, before the game's own end.
        self._prompting = self._began = False
        self._time = 0.0

    def game(self, cls: type[Game], seed: int | None, changes: Mapping[str, Any], level: Level | None) -> Game:
        """What the command line leaves out is taken from the save, and what it gives must agree with that."""
        if self.path is not None:
            disk.check_target(self.path)
            if cls.state is Game.state or cls.restore is Game.restore:
                raise SaveError(f"{cls.__name__} cannot be saved, nor kept; give it the methods state and restore")
        if self.path is None or not Path(self.path).exists():
            seed = 1 if seed is None else seed
            return cls(seed, **changes) if level is None else cls.on(level, seed, **changes)
        game = cls.load(self.path)
        if difference := _difference(game, seed, changes, level):
            raise UserError(f"{self.path} was saved {difference}; leave that option out, or keep a new game elsewhere")
        return game

    def run(self, game: Game, turn: Callable[[World], bool] | None = None, **options: Any) -> Result:
        """`turn` is called before each step, and stops the game by returning False."""

        def goes_on(world: World) -> bool:
            if self.path is not None and not self._began:
                game.save(world)  # What cannot be saved is said now, and not after an evening's play.
            self._began = True
            self.stopped = self.interrupted or not (turn is None or turn(world))
            return not self.stopped

        if (saved := game._saved) and saved.player != game.played:
            # A recording holds the save that it began from, so that must be the changed one.
            data = hand_over(saved.tree, saved.player, game.played)
            game._saved = dataclasses.replace(saved, data=data, player=game.played)
        game._goes_on = goes_on
        if self.path is not None:
            options["save"] = self.path
        with self._patient() if self.path is not None or turn else contextlib.nullcontext():
            result = game.run(**options)
        self._time = result.seconds
        return result

    def finish(self) -> None:
        if self.path is not None:
            sys.stdout.flush()
            idle = "" if self._began else " It had already ended, or reached its limit in --seconds."
            print(f"Saved in {self.path}, at {self._time:.1f} s.{idle}", file=sys.stderr, flush=True)
        if self.interrupted:
            raise KeyboardInterrupt

    def read(self, prompt: str) -> str | None:
        """A line of input, or None at its end or at Ctrl-C."""
        with contextlib.suppress(EOFError, _WokenError):
            try:
                self._prompting = True
                if not sys.stdin.isatty():  # `input` would miss a signal that came while it wrote to a pipe.
                    print(prompt, end="", flush=True)
                    prompt = ""
                return None if self.interrupted else input(prompt)
            finally:
                self._prompting = False
        return None

    @contextlib.contextmanager
    def _patient(self) -> Iterator[None]:
        """The first Ctrl-C is only noted, so that the step in hand is finished."""

        def note(*_: object) -> None:
            if self.interrupted:
                raise KeyboardInterrupt
            self.interrupted = True
            if self._prompting:
                raise _WokenError

        before = signal.getsignal(signal.SIGINT)
        signal.signal(signal.SIGINT, before if before == signal.SIG_IGN else note)  # A background job stays deaf.
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, before)


def _difference(saved: Game, seed: int | None, changes: Mapping[str, Any], level: Level | None) -> str | None:
    if seed not in (None, saved.seed):
        return f"with --seed {saved.seed}, not {seed}"
    saved._check_settings(changes)
    for name, value in changes.items():
        if value != saved.settings[name]:
            return f"with --set {name}={show(saved.settings[name])}, not {show(value)}"
    own = saved._given_level
    if level is not None and (own is None or pack(level._at(own.scale)._as_data()) != pack(own._as_data())):
        return "on another level than that of --level"
    return None
