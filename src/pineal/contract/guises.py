"""Recognises objects whose own class is not exposed, by their likeness to those that were added with a `kind`."""

from collections.abc import Mapping

from pineal.contract.kinds import Kind


class Guises:
    """Without this, a reference to one that has left the world would be copied out as data, secrets and all."""

    def __init__(self) -> None:
        self._seen: dict[type, dict[frozenset[object], Kind]] = {}  # By type, then by the keys that it must have.

    def note(self, obj: object, kind: Kind) -> None:
        keys = frozenset(obj) if isinstance(obj, Mapping) else frozenset()
        # A built-in value is too much like data, unless it has keys to set it apart.
        if type(obj).__module__ != "builtins" or keys - {"id", "pos"}:
            self._seen.setdefault(type(obj), {}).setdefault(keys, kind)

    def kind_of(self, obj: object) -> Kind | None:
        for keys, kind in self._seen.get(type(obj), {}).items():
            if not isinstance(obj, Mapping) or keys <= obj.keys():
                return kind
        return None
