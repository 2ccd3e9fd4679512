"""The C# client under real .NET, against real servers. The scenarios are in `csharp/Scenarios`."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from docs.running import runs
from peers import Host
from support import ROOT
from wiring import (
    QUIET_DOTNET,
    SWAP,
    YARD,
    Cutter,
    assert_conforms,
    assert_swapped,
    call,
    certified,
    notes_in,
    serving,
    tool,
)

pytestmark = pytest.mark.slow

CLIENT, TESTS = ROOT / "clients" / "csharp", Path(__file__).with_name("csharp")
SCENARIOS = TESTS / "Scenarios/bin/Debug/netstandard2.1/Scenarios.dll"
ODD = 'Zoë 火 🔥 "\\\n\0'


@pytest.fixture(scope="module")
def dotnet():
    """The build runs .NET's analysers, with warnings as errors."""
    alone = "-nodeReuse:false", "-p:UseSharedCompilation=false"  # So that no build server is left running.
    call(
        found := tool("dotnet"),
        "msbuild",
        "-restore",
        *alone,
        "-v:q",
        TESTS / "All.proj",
        env=os.environ | QUIET_DOTNET,
    )
    return found


@pytest.fixture(scope="module")
def server(dotnet):
    with serving(*YARD) as served:
        yield served


@pytest.fixture
def play(dotnet, server):
    def play(*scenario, **env):
        notes = notes_in(call(dotnet, SCENARIOS, *scenario, env=server.env | env).stdout)
        ((_, strays, _),) = notes["thread"]
        assert strays == 0, "the game's objects were touched from another thread"
        return notes

    return play


def endings(notes, *names):
    return [tuple(notes[name][0][:2]) for name in names]


@pytest.mark.parametrize("sample", ["console", "unity"])
@pytest.mark.parametrize("flags", [["--lockstep"], []], ids=["lockstep", "free"])
def test_csharp_samples_do_the_swap(dotnet, tmp_path, sample, flags):
    program = [*CLIENT.glob("Swap/bin/Debug/*/Swap.dll")][:1] if sample == "console" else [SCENARIOS, "UnitySample"]
    with serving(*SWAP, *flags, "--once", "--record", path := tmp_path / "swap.rec") as served:
        call(dotnet, *program, env=served.env)
        served.finish()
    assert_swapped(path)


def test_csharp_is_formatted_and_its_library_needs_no_package(dotnet):
    for folder in (CLIENT, TESTS):
        call(dotnet, "format", "whitespace", folder, "--folder", "--verify-no-changes", env=os.environ | QUIET_DOTNET)
    restored = json.loads((CLIENT / "Pineal/obj/project.assets.json").read_text())
    assert (list(restored["project"]["frameworks"]), restored["libraries"]) == (["netstandard2.1"], {})


def test_csharp_handlers_fail_crash_and_last(play):
    notes = play("Handlers")
    assert notes["jam"] == [["Failed", "jammed", "it has jammed", None]]
    assert notes["late"] == [["Failed", "failed", "too heavy", None]]
    assert endings(notes, "crash", "wait", "nan", "misspell", "reenter") == [("Failed", "crashed")] * 5
    assert notes["last"] == [["Succeeded", "ok", "", pytest.approx(0.3)]]


def test_csharp_coroutines_are_stopped_whatever_cuts_them_short(play):
    notes, causes = play("Cancelling"), ["called off", "stunned", "removed", "quit"]
    assert notes["stopped"] == [[cause, True] for cause in causes]
    assert [code for _, code in endings(notes, *causes)] == ["cancelled", "interrupted", "removed", "closed"]
    assert (notes["state"], endings(notes, "too late")[0][1]) == (["Closed"], "closed")


@pytest.mark.parametrize("context", ["unity", "none"])
def test_csharp_async_handlers_resume_on_the_games_thread(play, context):
    notes = play("Tasks", context)
    assert notes["well"] == [["Succeeded", "ok", "", ["bob"]]]
    assert endings(notes, "badly", "for ever") == [("Failed", "unknown_action"), ("Cancelled", "cancelled")]
    assert (notes["thread"][0][2] > 0) == (context == "unity")


def test_csharp_gives_every_order(play):
    notes = play("Orders")
    assert notes["said"][0][:5] == ["ann", ["bob"], "inform", "voice", ODD]
    assert (notes["work"][:4], notes["while suspended"]) == ([ODD, "heard a shot", "1", "2"], [2])
    assert "is suspended" in notes["why not"][0][3]["text"]
    assert notes["why"][0][3]["goal"] == "count to 2"
    assert notes["time"][1] < notes["time"][0]
    assert (notes["then"], endings(notes, "nobody")) == ([True], [("Refused", "bad_arguments")])
    assert play("Turns")["done"] == [1, 2, 3, 4]


def test_csharp_handler_goes_on_only_in_the_turns_of_the_agent_that_began_it(play):
    assert play("CommandersTurns")["resumed"] == ["boss", "boss"]


def test_csharp_mirrors_entities_as_they_come_move_and_go(play):
    notes = play("Entities")
    assert [view[3] for view in notes["view"]] == [["bob", "near"], ["bob", "far"], ["bob", "near"]]
    assert notes["found"] == [[True, True]]
    assert play("Rounded")["pos"] == [[9, 1]]
    assert play("Teleport")["after"] == [[pytest.approx(-1e4, abs=1), False]]


def test_csharp_game_may_move_and_see_for_itself(play):
    notes = play("OwnMovementAndSight")
    assert [view[3] for view in notes["view"]] == [["bob", "beyond"], ["bob", "veiled"]]
    assert "remote" not in {other for _, other in notes["asked"]}
    assert notes["pos"] == [[x + 0.5, 1.5] for x in range(2, 7)]


def test_csharp_mistakes_are_named_and_the_game_goes_on(play):
    notes = play("Mistakes")
    named = {"address": "ws://", "same id": "'ann' already", "no class": "call Expose", "nan": "c.pos", "dt": "finite"}
    named |= {"token": "PINEAL_TOKEN", "late handler": "before the bridge connects", "deep": "nested"}
    named |= {"size": "at least 1024", "same object": "already, as 'ann'", "stranger": "has not been added"}
    named |= {"scale": "above 0", "second handler": "has a handler already", "early turn": "a turn can begin only"}
    named |= {"late property": "before adding any Ghost"}
    assert {name: words for name, words in named.items() if words in notes[name][0]} == named
    for words in ("broken.label cannot be read", "Crate.open is set by the world", "no class 'Ghost'"):
        assert sum(words in line for line in notes["log"]) == 1
    assert notes["work"][0] == "on"


def test_csharp_reads_json_as_python_does(play, tmp_path):
    good = [0, -1.5e-7, 1e300, 2**53, ODD, [], {}, {"a": [None, True, {"": False}]}]
    texts = [json.dumps(each, ensure_ascii=plain) for each in good for plain in (True, False)]
    bad = ["", "[1,", "{1:2}", '"\\x"', "nul", "1 2", "[" * 5000]
    (path := tmp_path / "texts.json").write_text(json.dumps(texts + bad))
    notes = play("Json", path)
    assert notes["read"] == [[json.loads(text), True] for text in texts]
    assert [error and error.partition(":")[0] for error in notes["error"]][len(texts) :] == ["FormatException"] * 7
    assert notes["points"] == [[True, False]]


def test_csharp_repeats_no_action_when_its_line_is_cut(play, server):
    with Cutter(server.url, cuts=5) as line:
        notes = play("Count", 60, PINEAL_URL=line.url)
    assert (line.cuts, notes["work"]) == (5, [str(number) for number in range(1, 61)])


def test_csharp_sends_and_takes_large_frames_in_parts(play):
    notes = play("Large")
    assert (len(notes["view"][0][3]), notes["work"]) == (302, ["é🔥" * 3000])


def test_csharp_can_start_again_at_once(play):
    assert play("Restarts")["work"] == ["again"] * 3


def test_csharp_says_why_it_cannot_join(play, server):
    notes = play("Endure", 5, PINEAL_TOKEN="wrong")
    assert (notes["ended"][0][0], notes["after"]) == ("token", [["Closed", "Cancelled", "closed"]])
    with Cutter(server.url, cuts=1000, after=(1, 1)) as line:
        assert play("Endure", 0.2, PINEAL_URL=line.url)["ended"][0][0] == "unreachable"


def test_csharp_update_never_waits_for_the_server(dotnet):
    with serving(*YARD, "--outside", "late") as served:  # In lock-step, the first step waits for that host.
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([dotnet, SCENARIOS, "Unanswered"], env=served.env, **pipes) as game:
            assert json.loads(game.stdout.readline()) == ["answered", False]
            with Host(served.url, ["late"]).following():
                assert notes_in(game.communicate("\n", 120)[0])["answered"] == [True]


def test_csharp_trusts_the_certificate_that_it_is_given_and_no_other(play, tmp_path):
    with serving(*YARD, *certified(tmp_path)) as served:
        assert play("Secure", tmp_path / "server.pem", PINEAL_URL=served.url)["work"][0] == "in secret"
        for other in ("none", tmp_path / "ca.pem"):
            assert play("Secure", other, PINEAL_URL=served.url)["ended"][0][0] == "certificate"


def test_csharp_conforms(dotnet):
    assert_conforms(dotnet, next(CLIENT.glob("Swap/bin/Debug/*/Swap.dll")))


README_PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
    <LangVersion>9.0</LangVersion>
    <NuGetAudit>false</NuGetAudit>
    <UseAppHost>false</UseAppHost>
    <OutDir>out</OutDir>
  </PropertyGroup>
  <ItemGroup><Reference Include="LIBRARY" /></ItemGroup>
</Project>"""
README_PROGRAM = """using System;
using Pineal;

var url = Environment.GetEnvironmentVariable("PINEAL_URL");
var token = Environment.GetEnvironmentVariable("PINEAL_TOKEN");
var (rows, dt, ann, door) = (new[] { "......" }, 0.1, new Firefighter(), new Door());
BLOCK
bridge.Expose<Door>("Door").Property("pos", it => new Point(4.5, 0.5)).Property("open", it => it.Open);
bridge.Add("door", door);
while (!door.Open && bridge.Time < 10) { bridge.Wait(); bridge.Update(dt); }
Console.WriteLine($"{door.Open} {ann.Pos.X > 2}");
bridge.Dispose();

class Firefighter { public Point Pos = new Point(0.5, 0.5); public string Tool = "axe"; }
class Door { public bool Open; }
"""


@runs("clients/csharp", "new Bridge")
def test_csharp_readme_has_its_door_chopped(doc, dotnet):
    Path("Game.csproj").write_text(README_PROJECT.replace("LIBRARY", str(SCENARIOS.with_name("Pineal.dll"))))
    Path("Game.cs").write_text(README_PROGRAM.replace("BLOCK", doc.text()), encoding="utf-8")
    flags = "-nodeReuse:false", "-p:UseSharedCompilation=false", f"-p:RestoreConfigFile={CLIENT / 'nuget.config'}"
    call(dotnet, "msbuild", "-restore", *flags, "-v:q", env=os.environ | QUIET_DOTNET)
    with serving(doorway := ROOT / "tests/docs/doorway.py", "--minds", doorway, "--lockstep", "--once") as served:
        assert call(dotnet, "out/Game.dll", env=served.env).stdout == "True True\n"
