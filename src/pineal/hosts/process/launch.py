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
_HOOKED = "_pineal_flag"  # Set on `sys` by the hook in `hosts.freezing`: what makes a frozen program run a module.
_LEAST_BUFFER = 200_000  # Bytes, about as on Linux. A step sends only what fits, and on macOS that would be 8 KiB.


def import_path() -> list[str]:
    return [os.path.abspath(entry) for entry in sys.path if isinstance(entry, str)]  # noqa: PTH100 - links must stay.


def look_in(path: list[str]) -> None:
    """Search these first for imports. A worker on another machine still needs its own entries after them."""
    sys.path[:] = dict.fromkeys([*map(os.path.abspath, path), *sys.path])


def _can_start() -> bool:
    return bool(sys.executable) and (hasattr(sys, _HOOKED) or not getattr(sys, "frozen", False))


def check_possible() -> None:
    if hasattr(sys.modules["__main__"], _MARK):
        raise RuntimeError(
            'this module makes a world with host="process" when it is imported, and a worker has had to import it; '
            'put that under `if __name__ == "__main__":`, or move the contract and the minds to a module of their own'
        )
    if not _can_start():
        raise RuntimeError(
            "the process host needs a Python interpreter to start, and this program has none; "
            'freeze it with PyInstaller, where Pineal is installed, or use "inline"'
        )


def _command(module: str) -> list[str]:
    if flag := getattr(sys, _HOOKED, None):
        return [sys.executable, flag, module]
    return [sys.executable, "-P", "-c", _BOOT.format(module), json.dumps(import_path())]


def _tune(line: socket.socket) -> None:
    if line.family in (socket.AF_INET, socket.AF_INET6):  # On Windows a pair is TCP, which holds small messages back.
        line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    for buffer in (socket.SO_SNDBUF, socket.SO_RCVBUF):
        with contextlib.suppress(OSError):
            if line.getsockopt(socket.SOL_SOCKET, buffer) < _LEAST_BUFFER:
                line.setsockopt(socket.SOL_SOCKET, buffer, _LEAST_BUFFER)


def _pair() -> tuple[socket.socket, socket.socket]:
    ours, theirs = socket.socketpair()
    _tune(ours)
    _tune(theirs)
    return ours, theirs


def start(module: str) -> tuple[subprocess.Popen[bytes], socket.socket]:
    """A group of its own keeps the terminal's Ctrl-C from it, so that the game decides what that means."""
    ours, theirs = _pair()
    try:
        with theirs:
            lasting = threading.current_thread() is threading.main_thread()
            command = [*_command(module), str(theirs.fileno()), str(os.getpid()), str(int(lasting))]
            if sys.platform == "win32":
                flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
                env = None
                if not hasattr(sys, _HOOKED) and (real := getattr(sys, "_base_executable", command[0])) != command[0]:
                    # A virtual environment's python.exe only starts the real one, with which the socket must be shared.
                    command[0], env = real, os.environ | {"__PYVENV_LAUNCHER__": sys.executable}
                process = subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, creationflags=flags, env=env)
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
        line = socket.socket(fileno=int(sys.argv[-3]))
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

    Its module has a `main` that hands `connect()` to a `serve`. A program that can start none
    runs that in a thread instead.
    """

    def __init__(self, module: str) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self._thread: threading.Thread | None = None
        if _can_start():
            self.process, self.line = start(module)
        else:
            self.line, theirs = _pair()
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
