"""Set up Pineal in .venv and run it. Needs only the standard library.

python3 dev.py demo [options for `pineal run`]
python3 dev.py test [options for pytest]
python3 dev.py lint
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / ("python.exe" if os.name == "nt" else "python")


def run(*command: str | Path) -> None:
    status = subprocess.run(command, cwd=ROOT, check=False).returncode
    if status:
        sys.exit(status)


def install(*, tools: bool) -> None:
    """Make .venv and install into it, unless it already matches pyproject.toml and this folder."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = VENV / ("installed-dev" if tools else "installed")
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing Pineal into .venv ...", file=sys.stderr, flush=True)
    if not PYTHON.exists() or not any(BIN.glob("pip*")):
        venv.create(VENV, with_pip=True, clear=True, symlinks=os.name != "nt")
    run(PYTHON, "-m", "pip", "install", "--quiet", "--editable", ".[dev]" if tools else ".")
    (VENV / "installed").write_text(wanted)
    stamp.write_text(wanted)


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
        run(PYTHON, "-m", "pytest", *rest)
    elif command == ["lint"]:
        install(tools=True)
        run(PYTHON, "-m", "ruff", "check", ".")
        run(PYTHON, "-m", "ruff", "format", "--check", ".")
        run(PYTHON, "-m", "mypy")
        run(BIN / "lint-imports")
    else:
        print(__doc__)
        sys.exit(0 if command in (["-h"], ["--help"]) else 2)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
