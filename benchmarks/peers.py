"""Runs a peer that cannot share `.venv-bench` in an environment and a process of its own, a round at a time.

    def their_side(size):  # Only its source is sent, so it imports what it needs and uses no other global.
        import library

        model = library.Model(size)
        return {"solve": model.solve}

    try:
        with Peer(["library==1.0"], their_side, 20, oldest=(3, 12)) as peer:
            milliseconds, answer = peer.timed("solve", "an argument")
    except NoPython as why:
        yield Skipped("Solving", why)

Arguments and answers travel as JSON, outside the time taken. This file is also the peer's program, so it needs only
the standard library.
"""

import contextlib
import hashlib
import inspect
import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
import time
import traceback
from pathlib import Path

HOMES = Path(__file__).resolve().parent.parent / ".venv-bench" / "peers"
WINDOWS = os.name == "nt"


class NoPython(Exception):
    pass


class PeerFailed(Exception):
    pass


class Skipped:
    """Stands in for a Row."""

    met = None

    def __init__(self, what, why):
        self.what = f"{what}: SKIPPED, as {why}"

    def __str__(self):
        return self.what


def _pythons():
    yield sys.executable
    for folder in os.get_exec_path():
        found = sorted(Path(folder).glob("python*"))
        yield from (path for path in found if re.fullmatch(r"python(3(\.\d+)?)?(\.exe)?", path.name))
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    yield from sorted(pyenv.glob("versions/*/python.exe" if WINDOWS else "versions/*/bin/python3"))


def find_python(oldest=None, newest=None):
    """This one if it fits, or else the first that does on PATH or in pyenv. The bounds are such as (3, 12)."""
    for path in _pythons():
        # Each is asked, since pyenv puts a name on PATH for versions that it will then refuse to run.
        with contextlib.suppress(OSError, ValueError):
            asked = subprocess.run([path, "-c", "import sys; print(*sys.version_info[:2])"], capture_output=True)
            major, minor = map(int, asked.stdout.split())
            if (oldest or (3, 0)) <= (major, minor) <= (newest or (major, minor)):
                return path, f"{major}.{minor}"
    bounds = [f"{v[0]}.{v[1]} or {word}" for v, word in ((oldest, "later"), (newest, "earlier")) if v]
    raise NoPython(f"there is no Python {' and '.join(bounds)} on PATH or in pyenv")


def environment(requirements, oldest=None, newest=None):
    """The Python of an environment with these installed. It is made the first time."""
    base, version = find_python(oldest, newest)
    digest = hashlib.sha256(" ".join(requirements).encode()).hexdigest()[:8]
    name = re.match(r"[\w-]*", requirements[0])[0]
    home = HOMES / f"{name}-{version}-{digest}"
    python, stamp = home / ("Scripts/python.exe" if WINDOWS else "bin/python"), home / "installed"
    if not (python.exists() and stamp.exists()):
        print(f"Installing {' '.join(requirements)} for Python {version} ...", file=sys.stderr, flush=True)
        shutil.rmtree(home, ignore_errors=True)
        for command in ([base, "-m", "venv", home], [python, "-I", "-m", "pip", "install", "--quiet", *requirements]):
            if subprocess.run(command).returncode:
                raise PeerFailed(f"{' '.join(requirements)} could not be installed into {home}")
        stamp.touch()
    return python


class Peer:
    """`side(*args)` is called once in the peer's process, and returns the functions to time, by name.

    That process sleeps between rounds, so it takes nothing from our own side's turn.
    """

    def __init__(self, requirements, side, *args, oldest=None, newest=None):
        self._name = requirements[0]
        lines, first = inspect.getsourcelines(side)
        source = "\n" * (first - 1) + textwrap.dedent("".join(lines))  # So that a traceback has the true lines.
        command = [environment(requirements, oldest, newest), "-I", __file__]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        try:
            self._ask(source, inspect.getsourcefile(side), side.__name__, args)
        except BaseException:
            self.close()
            raise

    def timed(self, name, *args):
        """As `harness.timed`: in milliseconds, with the result. An array comes back as a list."""
        return tuple(self._ask(name, args))

    def _ask(self, *message):
        with contextlib.suppress(BrokenPipeError):
            print(json.dumps(message, default=_plain), file=self._process.stdin, flush=True)
        if not (line := self._process.stdout.readline()):
            raise PeerFailed(f"the process of {self._name} ended with status {self._process.wait()}")
        error, answer = json.loads(line)
        if error:
            raise PeerFailed(f"{self._name} raised an exception:\n{error}")
        return answer

    def close(self):
        self._process.kill()
        self._process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


def _plain(value):
    if not hasattr(value, "tolist"):
        raise TypeError(f"a {type(value).__name__} cannot be sent as JSON")
    return value.tolist()


def _serve():
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Whatever the peer prints must not get among the answers.
    functions = {}

    def begin(source, file, name, args):
        names = {"__name__": "peer"}
        exec(compile(source, file, "exec"), names)
        functions.update(names[name](*args))

    def take_turn(name, args):
        function = functions[name]
        began = time.perf_counter()
        result = function(*args)
        return 1000 * (time.perf_counter() - began), result

    for number, line in enumerate(sys.stdin):
        try:
            answer = json.dumps([None, (take_turn if number else begin)(*json.loads(line))], default=_plain)
        except Exception:
            answer = json.dumps([traceback.format_exc(), None])
        print(answer, file=answers, flush=True)


if __name__ == "__main__":
    _serve()
