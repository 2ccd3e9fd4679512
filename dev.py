"""Set up Pineal in .venv and run it. Needs only the standard library.

python3 dev.py demo [options for `pineal run`]
python3 dev.py test [--all] [options for pytest]
python3 dev.py lint
python3 dev.py api    (pins additions to the public API, and writes docs/api.md)
python3 dev.py bench [--quick] [workload ...]
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BENCH = ROOT / ".venv-bench"  # The benchmarks' peers are kept apart from the product.
TESTS = ROOT / "tests"
PEERS = ROOT / "benchmarks" / "requirements.txt"


def scripts(home: Path) -> Path:
    return home / ("Scripts" if os.name == "nt" else "bin")


def python(home: Path) -> Path:
    return scripts(home) / ("python.exe" if os.name == "nt" else "python")


BIN, PYTHON = scripts(VENV), python(VENV)


def run(*command: str | Path, folder: Path = ROOT) -> None:
    status = subprocess.run(command, cwd=folder, check=False).returncode
    if status:
        sys.exit(status)


def install(*, tools: bool, home: Path = VENV) -> None:
    """Make the environment and install into it, unless it already matches the requirements and this folder."""
    lists = [ROOT / "pyproject.toml", *[PEERS] * (home == BENCH)]
    wanted = hashlib.sha256(b"".join(map(Path.read_bytes, lists)) + bytes(ROOT)).hexdigest()
    stamp = home / ("installed-dev" if tools else "installed")
    if python(home).exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing Pineal into {home.name} ...", file=sys.stderr, flush=True)
    if not python(home).exists() or not any(scripts(home).glob("pip*")):
        venv.create(home, with_pip=True, clear=True, symlinks=os.name != "nt")
    peers = ["--requirement", str(PEERS)] * (home == BENCH)
    run(python(home), "-m", "pip", "install", "--quiet", "--editable", ".[dev]" if tools else ".", *peers)
    (home / "installed").write_text(wanted)
    stamp.write_text(wanted)


def for_pytest(options: list[str]) -> list[str]:
    """Slow tests run with --all, or when a path or -k asks for them. A later -n or -m wins."""
    chosen = any(each.startswith("-k") or (ROOT / each.partition("::")[0]).is_relative_to(TESTS) for each in options)
    quick = [] if chosen or "--all" in options else ["-m", "not slow"]
    # A file stays in one worker, so that a client is built once.
    spread = [] if chosen else ["--numprocesses", "auto", "--maxprocesses", "8", "--dist", "loadfile"]
    return [*quick, *spread, *(each for each in options if each != "--all")]


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file runs before pip can check
        sys.exit(f"Pineal needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    command, rest = arguments[:1], arguments[1:]
    if command == ["demo"]:
        install(tools=False)
        # In this house a rescue comes before an order, and there is a backdraft. A later --seed wins.
        run(PYTHON, "-m", "pineal", "run", "firefighters", "--seed", "4", *rest)
    elif command == ["test"]:
        install(tools=True)
        run(PYTHON, "-m", "pytest", *for_pytest(rest))
    elif command == ["lint"]:
        install(tools=True)
        run(PYTHON, "-m", "ruff", "check", ".")
        run(PYTHON, "-m", "ruff", "format", "--check", ".")
        for platform in ("linux", "win32", "darwin"):
            run(PYTHON, "-m", "mypy", "--platform", platform, "--cache-dir", f".mypy_cache/{platform}")
        run(BIN / "lint-imports")
    elif command == ["api"]:
        install(tools=True)
        run(PYTHON, "-m", "surface", folder=TESTS)
    elif command == ["bench"]:
        install(tools=False, home=BENCH)
        run(python(BENCH), "-m", "benchmarks", *rest)
    else:
        print(__doc__)
        sys.exit(0 if command in (["-h"], ["--help"]) else 2)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
