"""Starts and ends workers and aides: fresh interpreters, with no fork of the game and no second run of its script."""

import contextlib
import importlib
import json
import os
import signal
import socket
import subprocess
import sys
import threading

from pineal.hosts.process import housekeeping

_BOOT = "import json, sys; sys.path[:] = json.loads(sys.argv[1]); from {} import main; main()"
_MARK = "_pineal_worker"  # Set on the main module of a worker.


def import_path() -> list[str]:
    return [os.path.abspath(entry) for entry in sys.path if isinstance(entry, str)]  # noqa: PTH100 - links must stay.


def look_in(path: list[str]) -> None:
    """Search these first for imports. A worker on another machine still needs its own entries after them."""
    sys.path[:] = dict.fromkeys([*map(os.path.abspath, path), *sys.path])


def _has_interpreter() -> bool:
    return bool(sys.executable) and not getattr(sys, "frozen", False)


def check_possible() -> None:
    if hasattr(sys.modules["__main__"], _MARK):
        raise RuntimeError(
            'this module makes a world with host="process" when it is imported, and a worker has had to import it; '
            'put that under `if __name__ == "__main__":`, or move the contract and the minds to a module of their own'
        )
    if not _has_interpreter():
        raise RuntimeError(
            'the process host needs a Python interpreter to start, and this program has none; use "inline"'
        )


def start(module: str) -> tuple[subprocess.Popen[bytes], socket.socket]:
    """A group of its own keeps the terminal's Ctrl-C from it, so that the game decides what that means."""
    ours, theirs = socket.socketpair()
    try:
        with theirs:
            lasting = threading.current_thread() is threading.main_thread()
            arguments = json.dumps(import_path()), str(theirs.fileno()), str(os.getpid()), str(int(lasting))
            command = [sys.executable, "-P", "-c", _BOOT.format(module), *arguments]
            if sys.platform == "win32":
                flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
                process = subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, creationflags=flags)
                assert process.stdin
                process.stdin.write(theirs.share(process.pid))
            else:
                process = subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[theirs.fileno()], process_group=0)
    except BaseException:
        ours.close()
        raise
    ours.setblocking(False)
    return process, ours


def connect() -> socket.socket:
    """The other side of `start`."""
    if sys.platform == "win32":
        line = socket.fromshare(os.read(0, 4096))
    else:
        line = socket.socket(fileno=int(sys.argv[2]))
    line.set_inheritable(False)
    line.setblocking(True)
    return line


def join() -> socket.socket:
    """The same for a worker, which must not outlive the game."""
    *_, parent, lasting = sys.argv
    setattr(sys.modules["__main__"], _MARK, True)
    line = connect()
    housekeeping.die_with(int(parent), by_signal=lasting == "1")
    return line


def kill(process: subprocess.Popen[bytes]) -> None:
    """With whatever its plans have started. It does not wait."""
    if process.returncode is None:  # Until it is reaped, the id cannot have passed to another.
        with contextlib.suppress(OSError):
            if sys.platform != "win32":
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
    if process.stdin:
        process.stdin.close()


class Aide:
    """A process that runs none of the game's code, and ends when its `line` is closed.

    Its module has a `main` that hands `connect()` to a `serve`. A frozen program runs that in a thread instead.
    """

    def __init__(self, module: str) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self._thread: threading.Thread | None = None
        if _has_interpreter():
            self.process, self.line = start(module)
        else:
            self.line, theirs = socket.socketpair()
            self._thread = threading.Thread(target=importlib.import_module(module).serve, args=(theirs,), daemon=True)
            self._thread.start()

    def end(self, grace: float) -> None:
        self.line.close()
        if self.process:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.process.wait(grace)
            kill(self.process)
            with contextlib.suppress(subprocess.TimeoutExpired):  # A disk that hangs can hold up even that.
                self.process.wait(1.0)
        elif self._thread:
            self._thread.join(grace)
