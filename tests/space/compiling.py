"""Runs a script in a new process, with numba or without."""

import json
import subprocess
import sys
from pathlib import Path

_FIRST = f"""import sys
sys.path.append({str(Path(__file__).parents[1])!r})
if sys.argv[1] == "without":
    sys.modules["numba"] = None
"""


def outcome(script, numba, given=b""):
    """The JSON that it prints. `numba` is "with" or "without", `given` is its input, and a warning is an error."""
    argv = [sys.executable, "-W", "error", "-c", _FIRST + script, numba]
    done = subprocess.run(argv, input=given, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout)
