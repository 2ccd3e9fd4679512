"""What other machines would bring about. `.ci/wheel` tries the wheel and frozen programs themselves."""

import ast
import json
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, command

import pineal
from pineal.games.swap import Swap

PACKAGE = Path(pineal.__file__).parent


def python(*args, cwd=ROOT):
    return subprocess.run([sys.executable, *args], cwd=cwd, capture_output=True, text=True, check=False)


@pytest.mark.slow
def test_the_game_to_freeze_runs_as_a_script_too():
    assert python("examples/shipping/game.py").stdout.startswith("rex has the bone")


def test_neither_importing_nor_help_loads_what_is_slow():
    code = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); from pineal.cli import main; main()"
    loaded = set(python("-c", code, "--help").stdout.split())
    assert {"pineal.space.kernel", "Commands:"} <= loaded
    assert not {"numba", "llvmlite", "aiohttp", "lark", "PIL"} & loaded


def test_pyinstaller_is_told_of_each_module_that_is_started_by_name():
    files = [file for file in PACKAGE.rglob("*.py") if re.search(rb"launch\.(join|connect)\(\)", file.read_bytes())]
    started = {".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts) for file in files}
    hook = (PACKAGE / "hosts/freezing/hook-pineal.py").read_text(encoding="utf-8")
    assert started == set(ast.literal_eval(re.search(r"hiddenimports = (\[.*?\])", hook, re.DOTALL)[1]))


def test_a_program_frozen_without_the_hook_is_told_that_it_can_have_no_workers(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    with pytest.raises(RuntimeError, match="freeze it with PyInstaller"):
        pineal.World(pineal.Contract(), host="process")


def test_workers_run_over_tcp_as_on_windows(monkeypatch):
    ends = []

    def pair():
        with socket.create_server(("127.0.0.1", 0)) as server:
            ours = socket.create_connection(server.getsockname())
            ends.append(ours.dup())
            return ours, server.accept()[0]

    monkeypatch.setattr(socket, "socketpair", pair)
    result = Swap(1).run(host=pineal.Process(1), lockstep=True)
    with ends[0]:
        assert ends[0].getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
    assert result.digest == Swap(1).run(lockstep=True).digest


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ({"url": "file:///a/p.whl", "archive_info": {}}, "pineal[ray] @ file:///a/p.whl"),
        ({"url": "file:///a", "vcs_info": {"vcs": "git", "commit_id": "c0de"}}, "pineal[ray] @ git+file:///a@c0de"),
        ({"url": "file:///a", "dir_info": {"editable": True}}, "path/to/pineal[ray]"),
        ({}, "path/to/pineal[ray]"),
    ],
)
def test_a_missing_extra_s_command_names_where_pineal_came_from(source, wanted, tmp_path):
    (about := tmp_path / "pineal-0.1.0.dist-info").mkdir()
    (about / "direct_url.json").write_text(json.dumps(source))
    done = python("-c", "import sys; sys.modules['ray'] = None; import pineal.hosts.ray.joining", cwd=tmp_path)
    assert done.stderr.endswith(f'install it with: pip install "{wanted}"\n')


@pytest.mark.slow
def test_what_the_output_s_encoding_lacks_is_escaped(tmp_path):
    (tmp_path / "a.asl").write_text('!a. +!a <- .print("in → out").', encoding="utf-8")
    assert command("asl", tmp_path / "a.asl", PYTHONIOENCODING="cp1252").stdout == "[a] in \\u2192 out\n"


def test_a_drive_s_colon_is_not_taken_to_pick_a_game():
    assert "moat.py' is neither a file nor" in command("run", r"C:\games\moat.py").stderr
