"""Starts a worker as a fresh interpreter, with no fork of the game and no second run of its script, and ends it."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import threading

from pineal.hosts.process import housekeeping

_BOOT = "import json, sys; sys.path[:] = json.loads(sys.argv[1]); from pineal.hosts.process.worker import main; main()"
_MARK = "_pineal_worker"  # Set on the main module of a worker.


def import_path() -> list[str]:
    return [os.path.abspath(entry) for entry in sys.path if isinstance(entry, str)]  # noqa: PTH100 - links must stay.


def check_possible() -> None:
    if hasattr(sys.modules["__main__"], _MARK):
        raise RuntimeError(
            'this module makes a world with host="process" when it is imported, and a worker has had to import it; '
            'put that under `if __name__ == "__main__":`, or move the contract and the minds to a module of their own'
        )
    if getattr(sys, "frozen", False) or not sys.executable:
        raise RuntimeError(
            'the process host needs a Python interpreter to start, and this program has none; use "inline"'
        )


def start() -> tuple[subprocess.Popen[bytes], socket.socket]:
    """A group of its own keeps the terminal's Ctrl-C from it, so that the game decides what that means."""
    ours, theirs = socket.socketpair()
    try:
        with theirs:
            lasting = threading.current_thread() is threading.main_thread()
            arguments = json.dumps(import_path()), str(theirs.fileno()), str(os.getpid()), str(int(lasting))
            command = [sys.executable, "-P", "-c", _BOOT, *arguments]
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


def join() -> socket.socket:
    """The worker's side of `start`."""
    _, _, descriptor, parent, lasting = sys.argv
    setattr(sys.modules["__main__"], _MARK, True)
    if sys.platform == "win32":
        line = socket.fromshare(os.read(0, 4096))
    else:
        line = socket.socket(fileno=int(descriptor))
    line.set_inheritable(False)
    line.setblocking(True)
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
