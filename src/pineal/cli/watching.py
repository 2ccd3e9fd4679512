"""`pineal inspect`, and the inspector of a game that is running."""

import sys
from typing import TYPE_CHECKING, Any

import pineal
from pineal.cli.errors import explained
from pineal.cli.keeping import Keeper
from pineal.cli.options import NoBrowser, Port, Recorded

if TYPE_CHECKING:
    from pineal.inspector.live import Inspector


def inspect(name: Recorded, port: Port = 0, no_browser: NoBrowser = False) -> None:
    """Open a recording in the browser, until Ctrl-C. Its game may still be running."""
    from pineal.inspector.site import Site

    with explained(), pineal.Recording(name) as recording, Site(recording._file.path, port) as site:
        site._announce(browser=not no_browser)
        site.wait()


class Attendant:
    """As a game's `watch`, it attaches the inspector. When the game is over, it keeps the page up until Ctrl-C."""

    def __init__(self, port: int, speed: float, keeper: Keeper, *, browser: bool, paused: bool = False) -> None:
        self._keeper = keeper
        self._options: dict[str, Any] = {"port": port, "browser": browser, "paused": paused, "speed": speed}
        self._inspector: Inspector | None = None

    def __call__(self, world: pineal.World) -> None:
        recorder = world._watching.recorder
        try:
            self._inspector = self._inspector or pineal.inspect(world, **self._options)
        except Exception:
            if recorder:  # Nothing has been set up yet, and the file would stand in the way of a second try.
                world._watching.stop_recording()
                recorder.path.unlink(missing_ok=True)
            raise
        self._inspector._stopping = lambda: self._keeper.interrupted

    def linger(self) -> None:
        if self._inspector:
            sys.stdout.flush()
            print("The page stays up until Ctrl-C.", file=sys.stderr, flush=True)
            self._inspector.wait()

    def close(self) -> None:
        if self._inspector:
            self._inspector.close()
