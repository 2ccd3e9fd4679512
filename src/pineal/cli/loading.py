"""Finds the game that the command line names, and reads its settings."""

import contextlib
import importlib
import importlib.util
import json
import pkgutil
import sys
import traceback
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any

import typer

import pineal
import pineal.games
from pineal.contract.errors import FileError, suggest
from pineal.protocol.faults import is_users

AsJson = Annotated[bool, typer.Option("--json", help="Print one object.")]
GameName = Annotated[
    str, typer.Argument(metavar="GAME", help="A shipped game (firefighters, arena, town, zoo, swap), or a path.")
]

_OUR_ERRORS = (pineal.ContractError, pineal.LevelError, pineal.RecordingError, pineal.SaveError)
_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


class UserError(Exception):
    """Shown as a line or two, with no traceback."""

    @classmethod
    def of(cls, error: Exception) -> "UserError":
        place = cls.place_of(error)
        return cls(("{}:{}: ".format(*place) if place else "") + cls.cause_of(error))

    @staticmethod
    def place_of(error: Exception) -> tuple[str, int] | None:
        """The last line of the user's own code that it passed through, unless it names a place of its own."""
        if isinstance(error, SyntaxError) and error.filename and is_users(error.filename):
            return error.filename, error.lineno or 0
        theirs = [frame for frame in traceback.extract_tb(error.__traceback__) if is_users(frame.filename)]
        return (theirs[-1].filename, theirs[-1].lineno or 0) if theirs and not isinstance(error, FileError) else None

    @classmethod
    def cause_of(cls, error: Exception) -> str:
        explains_itself = isinstance(error, _OUR_ERRORS) or (type(error) is ValueError and not cls.place_of(error))
        words = error.msg if isinstance(error, SyntaxError) else str(error)
        return words if explains_itself else f"{type(error).__name__}: {words}"


@contextlib.contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (UserError, BrokenPipeError):
        raise
    except Exception as error:
        raise UserError.of(error) from error


def load_game(name: str) -> type[pineal.Game]:
    if (game := find_game(name)[1]) is None:
        raise UserError(f"{name} defines no subclass of pineal.Game; run a plain script with python instead")
    return game


def find_game(name: str, module: ModuleType | None = None) -> tuple[ModuleType, type[pineal.Game] | None]:
    """A shipped game's name, a Python file or a folder; `:Class` picks one of several."""
    source, colon, wanted = name.rpartition(":")
    if not colon or Path(name).exists() or {"/", "\\"} & set(wanted):  # The colon may be a drive's.
        source, wanted = name, ""
    module = module or _import(source)
    games = {
        game.__name__: game
        for game in vars(module).values()
        if isinstance(game, type) and issubclass(game, pineal.Game) and game is not pineal.Game
    }
    if wanted:
        if wanted not in games:
            raise UserError(f"{source} has no game {wanted!r}; {suggest(wanted, games)}")
        return module, games[wanted]
    # A base class, or a game imported only to be extended, is not the one meant.
    leaves = [game for game in games.values() if not any(game in other.__mro__[1:] for other in games.values())]
    if len(leaves) > 1:
        raise UserError(f"{source} defines several games; name one, as in {source}:{leaves[0].__name__}")
    return module, next(iter(leaves), None)


def shipped_games() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(pineal.games.__path__)]


def _import(source: str) -> ModuleType:
    shipped = shipped_games()
    if source in shipped:
        return importlib.import_module(f"pineal.games.{source}")
    path = Path(source).resolve()
    if (path / "game.py").is_file() and not (path / "__init__.py").exists():
        path /= "game.py"
    file = path / "__init__.py" if path.is_dir() else path
    if not path.exists():
        raise UserError(f"{source!r} is neither a file nor a shipped game; {suggest(source, shipped)}")
    if not file.exists() or file.suffix != ".py":
        raise UserError(f"{source} is not a Python file, or a folder with a game.py or an __init__.py")
    _make_way_for(path.parent)
    name = path.stem if path.stem not in sys.modules else f"_game_{path.stem}"
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, str(path.parent))  # As `python FILE` does, so that it can import its neighbours.
    spec.loader.exec_module(module)
    return module


def _make_way_for(home: Path) -> None:
    """Two projects in one command may each have a `minds.py`, and the second must not get the first's."""
    for name, module in list(sys.modules.items()):
        top = name.partition(".")[0]
        own = next((path for path in (home / top / "__init__.py", home / f"{top}.py") if path.is_file()), None)
        file = getattr(module, "__file__", None) if own else None
        if file and is_users(file) and Path(file) != own and not Path(file).is_relative_to(home / top):
            del sys.modules[name]


def read_settings(pairs: list[str], defaults: Mapping[str, Any]) -> dict[str, Any]:
    """Each value is read as its default's type. What does not fit stays text, for the game to refuse."""
    settings = {}
    for pair in pairs:
        name, equals, text = (part.strip() for part in pair.partition("="))
        if not equals or not name:
            raise UserError(f"--set takes NAME=VALUE, not {pair!r}")
        settings[name] = _read_value(text, defaults.get(name))
    return settings


def _read_value(text: str, default: Any) -> Any:
    if isinstance(default, bool):
        return _TRUTH.get(text.lower(), text)
    try:
        return text if isinstance(default, str) else float(text) if isinstance(default, float) else json.loads(text)
    except ValueError:
        return text
