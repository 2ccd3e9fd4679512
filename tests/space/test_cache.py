"""The kernels' cache, tried on two small kernels of the test's own, since Pineal's take a minute to compile."""

import os
import subprocess
import sys

import pytest

CALLEE = """
from pineal.space.kernel import kernel

STEP = 1

@kernel("i8(i8)", inline=True)
def more(n):
    return n + 10
"""
CALLER = """
import pickle
from callee import STEP, more
from pineal.space.kernel import kernel, prepare

@kernel("i8(i8)")
def total(n):
    return more(n) + STEP

prepare(total)
assert pickle.loads(pickle.dumps(total)) is total
print(total(100), len(total.signatures))
"""
KEPT = "Pineal is compiling its kernels, which can take a minute. Later runs load them from a cache.\n"


@pytest.fixture
def run(tmp_path):
    (tmp_path / "callee.py").write_text(CALLEE)
    (tmp_path / "caller.py").write_text(CALLER)
    plain = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}

    def run(first="", **env):
        env = plain | {"HOME": str(tmp_path / "home"), "XDG_CACHE_HOME": str(tmp_path / "home")} | env
        argv = [sys.executable, "-B", "-W", "error", "-c", f"{first}\nimport caller"]
        done = subprocess.run(argv, cwd=tmp_path, env=env, capture_output=True, text=True, check=False)
        return done.stdout, done.stderr

    return run


@pytest.mark.slow
def test_only_a_run_that_compiles_says_so_and_a_change_in_another_file_is_noticed(run, tmp_path):
    assert [run(), run()] == [("111 1\n", KEPT), ("111 1\n", "")]
    (tmp_path / "callee.py").write_text(CALLEE.replace("10", "20"))
    assert run() == ("121 1\n", KEPT)
    (tmp_path / "callee.py").write_text(CALLEE.replace("10", "20").replace("STEP = 1", "STEP = 2"))
    assert run() == ("122 1\n", KEPT)


@pytest.mark.slow
def test_a_damaged_cache_is_made_again(run, tmp_path):
    run()
    for pattern in ("callee*.nbi", "caller*.nbc"):
        (file,) = (tmp_path / "__pycache__").glob(pattern)
        file.write_bytes(file.read_bytes()[:40])
    assert [run(), run()] == [("111 1\n", KEPT), ("111 1\n", "")]


@pytest.mark.slow
def test_with_nowhere_beside_the_code_it_is_kept_at_home_and_with_no_home_nowhere(run, tmp_path):
    (tmp_path / "__pycache__").touch()  # Not even root can make a folder where a file is.
    assert [run(), run()] == [("111 1\n", KEPT), ("111 1\n", "")]
    out, said = run(**dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(tmp_path / "__pycache__")))
    assert out == "111 1\n"
    assert said.endswith("Each run will, until NUMBA_CACHE_DIR names a folder that can be written.\n")


def test_a_full_disk_costs_only_the_cache(run, tmp_path):
    assert run("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))") == ("111 1\n", KEPT)
    assert not list(tmp_path.rglob("*.nbc"))


def test_a_numba_that_cannot_be_imported_is_reported_and_done_without(run, tmp_path):
    (tmp_path / "numba.py").write_text("raise ImportError('it needs an older numpy')")
    assert run() == ("111 0\n", "numba cannot be imported, so kernels run slowly, as Python: it needs an older numpy\n")
