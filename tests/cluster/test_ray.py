"""Ray is only ever started in namespaces of its own: it can reach no network, and nothing of it outlives the test."""

import os
import subprocess
import sys

import pytest
from support import ROOT
from wiring import lacking, tool

import pineal

pytestmark = pytest.mark.slow


def sealed(file):
    """Run the tests of one of this folder's other files there."""
    tool("ip"), tool("nsenter")
    seal = [tool("unshare"), "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    seal += ["--map-root-user"] * (os.geteuid() != 0)
    if subprocess.run([*seal, "true"], capture_output=True, check=False).returncode:
        lacking("support for network namespaces")
    # The shell stays as the first process, to reap orphans.
    inside = ["sh", "-c", 'ip link set lo up && "$@"; exit $?', "sh", sys.executable, "-m", "pytest", "-x"]
    env = {name: value for name, value in os.environ.items() if not name.startswith(("RAY_", "PYTEST_"))}
    argv = [*seal, *inside, "-p", "no:cacheprovider", ROOT / "tests/cluster" / file]
    run = subprocess.run(argv, cwd=ROOT, env=env, capture_output=True, text=True, check=False, timeout=900)
    assert run.returncode == 0, run.stdout[-8000:] + run.stderr[-2000:]


def test_a_local_cluster():
    sealed("sealed_local.py")


def test_two_nodes():
    sealed("sealed_nodes.py")


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"address": 6379}, "address is that of a cluster's head"),
        ({"send": "no/such/folder"}, "'no/such/folder' is not one"),
        ({"workers": 0}, "1 or more"),
    ],
)
def test_bad_settings_are_refused(settings, words):
    with pytest.raises(ValueError, match=words):
        pineal.Ray(**settings)


@pytest.mark.parametrize(
    "words", [["batch", "swap", "--seeds", "1", "--engine", "ray"], ["run", "swap", "--host", "ray"]]
)
def test_without_the_extra_it_says_how_to_get_it(words):
    code = "import sys; sys.modules['ray'] = None; from pineal.cli import main; main()"
    run = subprocess.run([sys.executable, "-c", code, *words], capture_output=True, text=True, check=False)
    assert run.returncode == 2
    assert 'pip install "path/to/pineal[ray]"' in run.stderr
    assert len(run.stderr.splitlines()) == 1
