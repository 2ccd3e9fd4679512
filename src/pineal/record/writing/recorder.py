"""The game's end of a recording. Whatever goes wrong after the start stops the recording, and never the game."""

import contextlib
import os
import socket
import weakref
from pathlib import Path
from typing import Any

from pineal.contract.errors import RecordingError
from pineal.contract.files.describing import Description
from pineal.hosts.process.launch import Aide
from pineal.protocol.bundles import bundle, unbundle
from pineal.protocol.codec import pack
from pineal.protocol.faults import describe_crash, log
from pineal.record import outlines
from pineal.record.assembly import Assembly
from pineal.record.saves import Location
from pineal.record.writing import scribe, store
from pineal.record.writing.tap import Shot

_STARTING = 60.0  # Seconds that the writer may take to start, and to finish.
_STALLED = 10.0  # Seconds for which it may take nothing in.


class Recorder:
    """With `most`, only the latest so many bytes are kept."""

    def __init__(self, path: Location, assembly: Assembly, most: int | None = None) -> None:
        if not isinstance(path, str | os.PathLike):
            raise TypeError(f'record is the path of a file to make, such as "run.rec", not {path!r}')
        self.path, self._time, self.stopped = Path(path).absolute(), 0.0, False
        self._scratch = most is not None
        model = assembly.simulation.mirror.model
        outline = outlines.of_contract(model)
        about = {"outline": outline, "contract": Description(model).data, "terms": assembly.terms_of_replay()}
        store.create(Path(path), {name: pack(unbundle(bundle(value))) for name, value in about.items()})
        self._writer = Aide(scribe.__name__)
        self._finish = weakref.finalize(self, _finish, self._writer, os.getpid())
        self._writer.line.settimeout(_STARTING)
        try:
            _send(self._writer.line, (os.fspath(self.path), outline, most))
            answer = self._writer.line.recv(4096)
        except OSError as error:
            answer = str(error).encode()
        if answer != scribe.READY:
            self._finish()
            raise RecordingError(f"cannot record to {path}: {answer.decode() or 'its writer did not start'}")
        self._writer.line.settimeout(_STALLED)

    def take(self, shot: Shot) -> bool:
        self._time = shot.time
        return self._post(shot)

    def note(self, name: str, value: Any) -> None:
        self._post((name, value))

    def hurry(self) -> None:
        self._post("hurry")

    def _post(self, message: Any) -> bool:
        if not self.stopped:
            try:
                _send(self._writer.line, message)
            except TimeoutError:
                self._finish.detach()
                self._writer.end(0)
                self._stop(f"nothing could be written for {_STALLED:g} s")
            except OSError:
                self._stop(self._finish() or "its writer has died")
            except Exception as error:
                self._finish()
                self._stop(describe_crash(error))
            except BaseException:  # Ctrl-C may have cut a message short, so no other can follow it.
                self.stopped = True
                with contextlib.suppress(OSError):
                    self._writer.line.shutdown(socket.SHUT_WR)
                self._finish()
                raise
        return not self.stopped

    def _stop(self, cause: str) -> None:
        self.stopped = True
        if self._scratch and not self.path.exists():  # Its inspector has gone, and cleared up.
            return
        log.warning("the recording %s has stopped by %.1f s, and the game goes on: %s", self.path, self._time, cause)

    def close(self) -> None:
        """It waits until all is written."""
        if self._post(("closed", True)) and (cause := self._finish()):
            self._stop(cause)
        self.stopped = True


def _send(line: socket.socket, message: Any) -> None:
    data = bundle(message)
    line.sendall(scribe.HEADER.pack(len(data)) + data)


def _finish(writer: Aide, owner: int) -> str:
    """Returns why the writer failed, if it did."""
    if os.getpid() != owner:  # A fork of the game is ending.
        return ""
    writer.line.settimeout(_STARTING)
    with contextlib.suppress(OSError):
        _send(writer.line, None)
    try:
        return writer.line.recv(4096).decode("utf-8", "replace")
    except OSError as error:
        return "its writer did not finish" if isinstance(error, TimeoutError) else ""
    finally:
        writer.end(1.0)
