"""Types the manual's `sh` blocks into a shell. One that needs no setting needs no test of its own."""

import contextlib
import importlib.util
import re
import runpy
import shlex
import socket
import sys
import urllib.request

import pytest
from docs.manual import PAGES, blocks
from docs.running import declared, runs
from docs.terminal import ADDRESS, Home, Terminal
from support import ROOT
from wiring import assert_swapped, deeds, lacking, tool

import pineal

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the manual's commands are for a POSIX shell")

# What would take minutes is cut short. A later option wins.
SHORTER = {
    r"^pineal batch .*": r"\g<0> --seeds 1 --seconds 5",
    r"^pineal run town .*": r"\g<0> --seconds 5",
    r"people=100000": "people=100",
    r"dev\.py test$": "dev.py test tests/test_game.py",
    r"dev\.py test tests/games .*": r"\g<0> --collect-only",
    r"PINEAL_DATA=path/to/samples ": "",  # They are other people's, and are read only if that is already set.
}
BENCH = "python3 dev.py bench"
COMMAND = re.compile(r"(?:\w+=\S+ )?(?:cd|export|pip|python3?|time|\.venv/\S+) |pineal [a-z]+ (?!.*\[)")


def lines(each):
    return [re.sub(r" +# .*", "", line) for line in each.text.splitlines()]


def plain_blocks():
    found = [each for page in PAGES for each in blocks(page, "sh") if each not in declared(page)]
    return [each for each in found if not each.text.startswith(BENCH)]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return Home(tmp_path_factory.mktemp("home"))


@pytest.fixture
def terminal(home, tmp_path):
    return Terminal(home, tmp_path)


@pytest.fixture
def usual_port():
    """Only this file's tests use it. They are not to meet a server of somebody else's there."""
    try:
        socket.create_server(("127.0.0.1", 7463)).close()
    except OSError:
        pytest.skip("port 7463 is in use")


def need(module):
    return importlib.util.find_spec(module) or lacking(module)


def serves_a_page(terminal):
    if found := ADDRESS.search(terminal.shown):
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(found[0], timeout=60) as page:
            assert b"main.js" in page.read()
    return bool(found)


@pytest.mark.parametrize("page", PAGES)
def test_commands_stand_in_sh_blocks(page):
    """A synopsis, with its options in brackets, is plain; `test_commands.py` parses it."""
    assert [str(each) for each in blocks(page, "") if COMMAND.match(each.text)] == []


@pytest.mark.slow
@pytest.mark.parametrize("each", plain_blocks(), ids=str)
def test_each_line_succeeds(each, terminal):
    assert not re.search(r"--(?:host|engine) ray|&$", each.text, re.MULTILINE), "give it a test of its own, with @runs"
    for line in lines(each):
        for long, short in SHORTER.items():
            line = re.sub(long, short, line)
        assert "Traceback" not in terminal.type(line, until=lambda: serves_a_page(terminal))


@pytest.mark.slow
@pytest.mark.parametrize("line", ["pineal run nowhere", "false & true", 'pip install "path/to/pineal[sparkle]"'])
def test_a_line_that_fails_would_be_caught(line, terminal):
    with pytest.raises(AssertionError, match=r"nowhere|false|sparkle"):
        terminal.type(line)


def test_each_benchmark_has_its_command_and_is_checked_by_ci(monkeypatch):
    """They have an environment of their own, so `.ci/run` runs them. Two need real time, and are only run by hand."""
    monkeypatch.syspath_prepend(ROOT)
    workloads = set(runpy.run_path(str(ROOT / "benchmarks/__main__.py"))["WORKLOADS"])
    commands = [line for page in PAGES for each in blocks(page, "sh") for line in lines(each) if BENCH in line]
    named = {word for line in commands for word in shlex.split(re.sub(r"--maps \S+", "", line.removeprefix(BENCH)))}
    assert named == workloads
    checked = (ROOT / ".ci/run").read_text().partition(f"{BENCH} --quick")[2].replace("\\", "").split()
    assert set(checked) == workloads - {"frames", "page"}


@runs("shipping", "pyinstaller game.py")
def test_the_wheel_s_check_types_the_lines_that_freeze_a_game(doc):
    assert runpy.run_path(str(ROOT / ".ci/wheel"))["FREEZING"] == doc.text()


def watch_the_swap(terminal, text):
    def swapped():
        with contextlib.suppress(pineal.RecordingError):
            return len(deeds(path)) == 4

    install, play = text.splitlines()
    terminal.type(install)
    terminal.type(f"{play} --record {(path := terminal.folder / 'swap.rec')}", until=swapped)
    assert_swapped(path)


@pytest.mark.slow
@runs("pygame", "pip install")
def test_the_pygame_sample_is_installed_and_played(doc, terminal):
    need("pygame")
    watch_the_swap(terminal, doc.text())


@pytest.mark.slow
@runs("panda3d", "pip install")
def test_the_panda3d_sample_is_installed_and_played(doc, terminal):
    need("panda3d")
    watch_the_swap(terminal, doc.text())


@pytest.mark.slow
@runs("evennia", "evennia --init")
def test_the_evennia_sample_is_laid_over_a_new_game(doc, terminal):
    need("evennia")
    terminal.type(doc.text() + "test -f server/conf/settings.py -a -f world/minds.py")


@pytest.mark.slow
@runs("engines", "pineal serve contract.yaml")
def test_a_contract_s_file_is_served(doc, terminal, usual_port):
    (terminal.folder / "contract.yaml").write_bytes((ROOT / "src/pineal/games/swap/contract.yaml").read_bytes())
    (minds,) = [each.text for each in blocks("engines") if "with_name" in each.text]
    (terminal.folder / "minds.py").write_text(f"from pathlib import Path\nimport pineal\n{minds}")
    assert "ws://127.0.0.1:7463/" in terminal.type(doc.text(), until=lambda: ADDRESS.search(terminal.shown))


@pytest.mark.slow
@runs("clients/csharp", "dotnet run")
def test_csharp_sample_runs_as_its_readme_says(doc, terminal, usual_port):
    tool("dotnet")
    assert "bob puts the fire out" in terminal.type(doc.text())


@pytest.mark.slow
@runs("clients/godot", "godot3 --path")
def test_godot_sample_runs_as_its_readme_says(doc, terminal, usual_port):
    godot = f"HOME={terminal.folder} {tool('godot3-server', 'godot3')} --no-window --path"
    assert "The fire is out" in terminal.type(doc.text().replace("godot3 --path", godot))


@pytest.mark.slow
@runs("clients/jason", "mvn package")
def test_jason_sample_runs_as_its_readme_says(doc, terminal, usual_port):
    tool("java"), tool("mvn")
    assert "Success after" in terminal.type(doc.text())


@pytest.mark.slow
@runs("clients/typescript", "npm ci")
def test_typescript_samples_run_as_their_readme_says(doc, terminal, usual_port):
    tool("node"), tool("npm")
    shown = terminal.type(doc.text())
    assert "The fire is out" in shown and "Success after" in shown


@pytest.mark.slow
@runs("conformance", "node my-swap.js")
def test_typescript_sample_is_checked_as_a_client_of_one_s_own(doc, terminal):
    tool("node"), tool("npm")
    terminal.type("cd clients/typescript && { test -d samples/dist || npm ci; }")
    (terminal.folder / "my-swap.js").write_text('import("./clients/typescript/samples/dist/node.js");')
    terminal.type(doc.text())
