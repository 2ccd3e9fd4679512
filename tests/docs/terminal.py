"""A reader's terminal: bash, in an empty folder that has a clone's `examples` and `clients`."""

import contextlib
import functools
import os
import re
import shutil
import signal
import subprocess
import sysconfig
import time
import venv

from support import ROOT
from wiring import OFF_SCREEN, QUIET_DOTNET, call, tool

PATIENCE = 600  # Seconds.
ADDRESS = re.compile(r"(?:http|ws)://127\.0\.0\.1:\d+/\S*")
BUILT = shutil.ignore_patterns("__pycache__", "bin", "dist", "node_modules", "obj", "target")
QUIET = QUIET_DOTNET | {
    "BROWSER": "true",
    "MSBUILDDISABLENODEREUSE": "1",
    "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    "PYTHONUNBUFFERED": "1",
    "SDL_VIDEODRIVER": "dummy",
    "UseSharedCompilation": "false",
    "npm_config_audit": "false",
}


class Home:
    """A clone with nothing built, and somewhere for pip to install. Each is made when it is first needed."""

    def __init__(self, folder):
        self.folder = folder
        (folder / "off_screen.prc").write_text(OFF_SCREEN)

    @functools.cached_property
    def clone(self):
        clone = self.folder / "pineal"
        for name in ("src", "examples", "clients"):
            shutil.copytree(ROOT / name, clone / name, ignore=BUILT)
        for name in ("pyproject.toml", "README.md", "LICENSE"):
            shutil.copy(ROOT / name, clone)
        git = tool("git"), "-c", "user.name=Pineal", "-c", "user.email=", "-c", "commit.gpgsign=false"
        for words in (["init"], ["add", "."], ["commit", "--message", "All"]):
            call(*git, *words, cwd=clone)
        return clone

    @functools.cached_property
    def spare_python(self):
        """It sees the packages that the tests have, so pip need fetch none of them."""
        venv.create(self.folder / "env", symlinks=True)
        (packages,) = self.folder.glob("env/lib/*/site-packages")
        (packages / "tests.pth").write_text(sysconfig.get_path("purelib"))
        return self.folder / "env/bin/python"


class Terminal:
    """pip installs into a spare environment. All else runs in that of the tests, whose kernels are compiled."""

    def __init__(self, home, folder):
        self._home, self.folder, self._log = home, folder, folder / "typed.log"
        for name in ("examples", "clients"):
            (folder / name).symlink_to(home.clone / name)
        (folder / "dev.py").symlink_to(ROOT / "dev.py")
        path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
        self.env |= QUIET | {"PATH": path, "PANDA_PRC_DIR": str(home.folder)}

    @property
    def shown(self):
        return self._log.read_text(encoding="utf-8", errors="replace")

    def type(self, text, until=None):
        """Every command must succeed, those in the background too. Or else `until()` must come true, for Ctrl-C."""
        text = re.sub("/?path/to/pineal", str(self._home.clone), text)
        script = text + '\nfor job in $(jobs -p); do wait "$job"; done' * (" &" in text)
        env = self.env | {"PIP_PYTHON": str(self._home.spare_python)}
        with self._log.open("w") as log:
            pipes = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            shell = subprocess.Popen([tool("bash"), "-ec", script], cwd=self.folder, env=env, process_group=0, **pipes)
        try:
            deadline, stopped = time.monotonic() + PATIENCE, False
            while shell.poll() is None and not (stopped := until and until()):
                assert time.monotonic() < deadline, f"{text}\ndid not end:\n{self.shown[-5000:]}"
                time.sleep(0.05)
            shown = self.shown
            if stopped:
                os.killpg(shell.pid, signal.SIGINT)
                with contextlib.suppress(subprocess.TimeoutExpired):  # Python drops one that falls in a finaliser.
                    shell.wait(20)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
            shell.wait()
        assert stopped or shell.returncode == 0, f"{text}\ngave the status {shell.returncode}:\n{shown[-5000:]}"
        assert "does not provide the extra" not in shown, shown
        return shown
