"""Loads the game, the contract or the minds that the command line names, and reads its settings."""

import importlib
import importlib.util
import json
import pkgutil
import sys
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

import pineal
import pineal.games
from pineal.cli.errors import UserError
from pineal.contract.contract import model_of
from pineal.contract.errors import suggest
from pineal.contract.files import formats
from pineal.contract.fitting import check_fit
from pineal.contract.values import EntityId
from pineal.protocol.faults import is_users

_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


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


def load_contract(source: str, module: ModuleType | None = None) -> pineal.Contract:
    """`module` is the source, if that has been imported already."""
    if Path(source).suffix.lower() in formats.SUFFIXES:
        return pineal.Contract.load(source)
    module, game = find_game(source, module)
    if game is not None:  # It may declare its contract, or add to it, in `__init__`.
        if not isinstance(contract := getattr(game(1), "contract", None), pineal.Contract):
            raise UserError(f"{game.__name__} has no contract; set one on the class, or in __init__")
        return contract
    found = {name: value for name, value in vars(module).items() if isinstance(value, pineal.Contract)}
    if "contract" not in found and len(set(found.values())) != 1:
        has = f"several contracts ({', '.join(found)})" if found else "no game, and no contract at its top level"
        raise UserError(f"{source} has {has}; call the one that you mean `contract`")
    return found.get("contract") or next(iter(found.values()))


def load_minds(contract: str, sources: list[str]) -> tuple[pineal.Contract, dict[str, pineal.Mind], list[ModuleType]]:
    """The contract, the minds by name, and the modules that they are in. Each source is a file or a module's name."""
    minds: dict[str, pineal.Mind] = {}
    modules = [_file_or_module(source) for source in sources]
    # Importing a file twice would make two contracts that are strangers to each other.
    same = (m for m in sys.modules.values() if getattr(m, "__file__", None) == str(Path(contract).resolve()))
    declared = load_contract(contract, next(same, None))
    for source, module in zip(sources, modules, strict=True):
        found = {name: mind for name, mind in vars(module).items() if isinstance(mind, pineal.Mind)}
        if not found:
            raise UserError(f"{source} has no pineal.Mind at its top level")
        for name, mind in found.items():
            if minds.setdefault(name, mind) is not mind:
                raise UserError(f"{source} has a mind called {name}, and so has an earlier file; rename one")
            try:
                check_fit(model_of(mind._contract), model_of(declared))
            except pineal.ContractError as error:
                raise UserError(f"{name}, in {source}: {error}") from None
    return declared, minds, modules


def _file_or_module(source: str) -> ModuleType:
    if Path(source).exists() or source.endswith(".py") or not all(map(str.isidentifier, source.split("."))):
        if not Path(source).exists():
            raise UserError(f"there is no file {source}")
        return find_game(source)[0]
    sys.path.append(str(Path.cwd()))
    try:
        return importlib.import_module(source)
    except ModuleNotFoundError as error:
        if error.name and f"{source}.".startswith(f"{error.name}."):
            raise UserError(f"{source!r} is neither a file nor a module") from None
        raise


def read_id(text: str, among: list[EntityId]) -> EntityId:
    """An id may be a whole number."""
    return next((id for id in among if id == text), next((id for id in among if str(id) == text), text))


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
