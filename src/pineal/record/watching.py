"""Whatever follows a world from step to step: a recording, a replay's comparison, an inspector."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

from pineal.record.assembly import Assembly
from pineal.record.saves import Location

if TYPE_CHECKING:
    from pineal.record.writing.recorder import Recorder
    from pineal.record.writing.tap import Shot, Tap


class Sink(Protocol):
    def take(self, shot: "Shot") -> bool:
        """False if it wants no more."""

    def close(self) -> None: ...


class Watching:
    def __init__(self) -> None:
        self.gate: Callable[[], object] | None = None  # Called before each step, and may hold it up.
        self.gauge: Callable[[], dict[str, Any]] = dict  # Gives notes for each frame.
        self.paces = False  # The gate keeps the game to the wall clock.
        self.recorder: Recorder | None = None
        self.about: dict[str, Any] = {}  # For any recording, even one that has yet to begin.
        self._sinks: list[Sink] = []
        self._tap: Tap | None = None

    def add(self, sink: Sink, assembly: Assembly) -> None:
        """It needs an era of its own, so any other sink begins one too."""
        if self._tap and not self._tap.opening:
            self.flush(stepped=False)
        self._sinks.append(sink)
        if not (self._tap and self._tap.opening):
            self.begin(assembly)

    def record(self, path: Location, assembly: Assembly, most: int | None = None) -> "Recorder":
        from pineal.record.writing.recorder import Recorder  # Here, so that other games do not pay for the imports.

        recorder = self.recorder = Recorder(path, assembly, most)
        for name, value in self.about.items():
            recorder.note(name, value)
        self.add(recorder, assembly)
        return recorder

    def stop_recording(self) -> None:
        if recorder := self.recorder:
            self.recorder = None
            recorder.close()

    def describe(self, name: str, value: Any) -> None:
        self.about[name] = value
        if self.recorder:
            self.recorder.note(name, value)

    def begin(self, assembly: Assembly) -> None:
        """Open an era."""
        if self._sinks:
            from pineal.record.writing.tap import Tap

            self._tap = Tap(assembly)

    def open(self) -> None:
        """Show a world that has just been joined, without waiting for its next step."""
        if self._tap and self._tap.opening and self._tap.has_cast:
            self.flush(stepped=False)

    def before_step(self) -> None:
        if self._tap and self._tap.opening:
            self.flush(stepped=False)
        if self.gate:
            self.gate()

    def flush(self, *, stepped: bool) -> None:
        if self._tap:
            shot = self._tap.shoot(self.gauge() if stepped else {}, stepped=stepped)
            self._sinks = [sink for sink in self._sinks if sink.take(shot)]
            if not self._sinks:
                self._tap.detach()
                self._tap = None

    def close(self) -> None:
        self.flush(stepped=False)
        for sink in self._sinks:
            sink.close()
        self._sinks, self._tap, self.gate = [], None, None
