"""The places that a run has for its brain's nodes, and how they are written down and read back."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from pineal.brains.core.run import Run


class Codec(Protocol):
    """For a slot that holds more than data."""

    def encode(self, run: "Run", value: Any) -> Any: ...

    def decode(self, run: "Run", data: Any, halted: bool) -> Any:
        """`halted` says that it was stopped afterwards, as by a pre-emption. LookupError if it does not fit."""


class Slots:
    """Their names, and the shape of what each holds, are part of the save format."""

    def __init__(self) -> None:
        self.places: dict[str, int] = {}
        self.names: list[str] = []
        self.initial: list[Any] = []
        self._codecs: dict[int, Codec] = {}

    def add(self, name: str, initial: Any, codec: Codec | None) -> int:
        unique, count = name, 1
        while unique in self.places:
            unique = f"{name}#{(count := count + 1)}"
        place = self.places[unique] = len(self.initial)
        self.names.append(unique)
        self.initial.append(initial)
        if codec:
            self._codecs[place] = codec
        return place

    def encode(self, run: "Run", span: range | None = None) -> dict[str, Any]:
        found = {}
        for place in range(len(self.initial)) if span is None else span:
            value, initial = run._slots[place], self.initial[place]
            if value is not initial and not (type(value) is type(initial) and value == initial):
                codec = self._codecs.get(place)
                found[self.names[place]] = codec.encode(run, value) if codec else value
        return found

    def decode(self, run: "Run", data: Mapping[str, Any], *, halted: bool) -> bool:
        """False if some of it has no place any more, because the brain has been changed."""
        known = sorted((self.places[name], value) for name, value in data.items() if name in self.places)
        whole = len(known) == len(data)
        for place, value in known:
            codec = self._codecs.get(place)
            try:
                run._slots[place] = codec.decode(run, value, halted) if codec else value
            except LookupError:
                whole = False
        return whole
