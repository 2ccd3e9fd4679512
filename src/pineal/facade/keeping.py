"""The part of the public World that saves it, loads it, and reloads the code of its minds."""

from types import ModuleType
from typing import Any

from pineal.contract.errors import SaveError
from pineal.contract.files import disk
from pineal.facade.core import Core
from pineal.hosts import reloading
from pineal.mind.foreign import as_exception
from pineal.mind.mind import Mind
from pineal.record import saves


class Keeping(Core):
    def save(self, path: saves.Location | None = None) -> bytes:
        """Pineal's state, as bytes; with a path, also written there, atomically. The game saves its own objects."""
        return self._save(path, {})

    def _save(self, path: saves.Location | None, extras: dict[str, Any]) -> bytes:
        self._check_open()
        self._check_idle("save")
        self._catch_up()
        data = saves.seal(self._assembly.state() | extras)
        if path is not None:
            disk.write(path, data)
        return data

    def load(self, source: saves.Source) -> None:
        """Take on a saved state, from a path or from bytes. Restore the game's objects and add them first.

        Raises SaveError, and changes nothing, if the save is damaged, foreign or newer, or does not fit.
        """
        self._load(source, None)

    def _load(self, source: saves.Source, tree: dict[str, Any] | None) -> None:
        """`tree` is what the source holds, if that has been read already."""
        self._check_open()
        self._check_idle("load")
        self._catch_up()
        old = self._assembly
        try:
            tree = saves.unseal(saves.read(source)) if tree is None else tree
            new = old.loaded(tree)
        except SaveError as error:
            raise saves.unloadable(source, error) from error.__cause__
        with self._working():
            cast = list(old.simulation.mirror.entities.values())
            self._shut("a save was loaded")
            if cast != list(old.simulation.mirror.entities.values()):  # A `finally` has added or removed one.
                new = old.loaded(tree)
            self._watching.flush(stepped=False)
            old.hand_over(new)
            self._assembly = new
            self._watching.begin(new)

    def reload(self, mind: Mind | ModuleType, new: Mind | None = None) -> bool:
        """Read the module of a mind again, or swap in `new`. Agents keep their beliefs and goals, as after a load.

        If the code fails to load, that is logged as a crash, the old goes on running, and this returns False.
        """
        self._check_open()
        self._check_idle("reload")
        if not isinstance(mind, Mind) and not (isinstance(mind, ModuleType) and new is None):
            raise TypeError(f"reload takes a mind, or the module that defines it, not {mind!r}")
        if any(isinstance(each, Mind) and each._outside for each in (mind, new)):
            raise TypeError("an outside mind cannot be reloaded, nor take another's place; restart its host instead")
        home = reloading.home_of(mind) if new is None else {}
        changed = {self._latest(mind): self._fitting(new)} if new is not None and isinstance(mind, Mind) else {}
        with self._working():
            try:
                fresh = reloading.run_again(home) if home else {}
            except (Exception, SystemExit) as error:
                self._faults.crashed(f"reloading {home['__file__']}", as_exception(error), again=True)
                return False
            changed |= {self._successors.get(old, old): successor for old, successor in fresh.items()}
            self._faults.forget()
            self._host.replace(changed)
            self._assembly.equip(self._host.agents)
            if home and reloading.has_strays(home, (runtime.mind for runtime in self._host.agents.values())):
                self._faults.warn(
                    "strays",
                    f"some agents keep their old code from {home['__file__']}, since their mind is not one of its "
                    "globals: a function made it, or importlib.reload replaced it; use world.reload(old, new)",
                )
            earlier = {first: changed.get(latest, latest) for first, latest in self._successors.items()}
            self._successors = earlier | changed
        return True
