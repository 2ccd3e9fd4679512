"""The TypeScript client under real Node and Chromium. The scenarios are in `clients/typescript/tests`."""

import functools
import http.server
import json
import os
import subprocess
import threading
from pathlib import Path

import depot
import pytest
from docs.running import runs
from docs.setting import House
from playwright.sync_api import expect
from support import ROOT, happenings, run
from wiring import (
    SWAP,
    TOKEN,
    YARD,
    Cutter,
    assert_conforms,
    assert_swapped,
    call,
    certified,
    chromium,
    notes_in,
    outside_swap,
    serving,
    tool,
)

import pineal

pytestmark = pytest.mark.slow

CLIENT = ROOT / "clients" / "typescript"
DOORWAY = ROOT / "tests/docs/doorway.py"
SCENARIOS = CLIENT / "tests/dist/scenarios.js"


@pytest.fixture(scope="module")
def node():
    """The build is tsc, in strict mode."""
    found, npm = tool("node"), tool("npm")
    if not (CLIENT / "node_modules/.package-lock.json").exists():
        call(npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund", cwd=CLIENT)
    call(npm, "run", "build", cwd=CLIENT)
    return found


@pytest.fixture(scope="module")
def server(node):
    with serving(*YARD) as served:
        yield served


@pytest.fixture
def play(node, server):
    return lambda *scenario, **env: notes_in(call(node, SCENARIOS, *scenario, env=server.env | env).stdout)


def test_typescript_passes_eslint_and_prettier_and_its_lock_names_no_registry(node):
    call(tool("npm"), "run", "lint", cwd=CLIENT)
    assert '"resolved"' not in (CLIENT / "package-lock.json").read_text()


def test_the_inspectors_page_passes_eslint(node):
    eslint, config = CLIENT / "node_modules/eslint/bin/eslint.js", ROOT / "tests/inspector/eslint.config.mjs"
    call(node, eslint, "--max-warnings=0", "--config", config, ".", cwd=ROOT / "src/pineal/inspector/page")


@pytest.mark.parametrize("secure", [False, True], ids=["plain", "tls"])
def test_typescript_engine_does_the_swap_in_node(node, tmp_path, secure):
    flags = ["--lockstep", *certified(tmp_path)] if secure else []
    with serving(*SWAP, *flags, "--once", "--record", path := tmp_path / "swap.rec") as served:
        env = served.env | ({"NODE_EXTRA_CA_CERTS": str(tmp_path / "ca.pem")} if secure else {})
        assert "The fire is out" in call(node, CLIENT / "samples/dist/node.js", env=env).stdout
        served.finish()
    assert_swapped(path)


def test_typescript_engine_does_the_swap_in_a_browser(node, tmp_path):
    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=CLIENT)
    with (
        chromium() as browser,
        http.server.ThreadingHTTPServer(("127.0.0.1", 0), files) as site,
        serving(*SWAP, "--lockstep", "--once", "--record", path := tmp_path / "swap.rec") as served,
    ):
        threading.Thread(target=site.serve_forever, daemon=True).start()
        page = browser.new_page()
        page.goto(f"http://127.0.0.1:{site.server_port}/samples/")
        page.get_by_label("Server").fill(served.url)
        for token, words in (("wrong", "the token is wrong"), (TOKEN, "The fire is out")):
            page.get_by_label("Token").fill(token)
            page.get_by_role("button").click()
            expect(page.locator("output")).to_contain_text(words, timeout=120_000)
        site.shutdown()
        served.finish()
    assert_swapped(path)


@pytest.mark.parametrize("cuts", [0, 3])
def test_typescript_minds_do_the_swap_in_a_python_game(node, tmp_path, cuts):
    with outside_swap("--lockstep", "--record", path := tmp_path / "swap.rec") as game:
        with Cutter(game.url, cuts=cuts) as line:
            call(node, CLIENT / "samples/dist/minds.js", env=game.env | {"PINEAL_URL": line.url})
        assert (json.loads(game.finish())["outcome"], line.cuts) == ("success", cuts)
    assert_swapped(path)


def test_typescript_mind_acts_asks_and_waits_beside_a_python_one(node):
    with pineal.World(depot.contract, lockstep=True, strict=True) as world:
        server, said = pineal.accept(world, "porters", port=0), happenings(world, "said")
        world.add(depot.Porter("ann", (0.5, 0.5)), server.mind("porters"))
        world.add(depot.Porter("bob", (0.5, 3.5), pin=1234), depot.idle)
        world.add(depot.Crate("box", (3.5, 0.5)))
        env = os.environ | {"PINEAL_URL": server.url, "PINEAL_TOKEN": server.token}
        with subprocess.Popen([node, SCENARIOS, "porter"], env=env, stdout=subprocess.PIPE, text=True) as host:
            server.wait(120)
            while world.time < 20:
                world.step(0.1)
            server.close()
            notes = {name: value for name, (value,) in notes_in(host.communicate(timeout=120)[0]).items()}
    assert notes.pop("private") != 1234
    done = {"lift": 2, "lifted": 2, "ask": "CALM", "shake": None, "route": [9.5, 0.5], "slept": pytest.approx(1)}
    assert notes == done | {"unknown": "unknown_target", "walk": "cancelled", "silence": "timeout"}
    assert "box" in str(said[-1])


def test_typescript_handlers_fail_crash_last_and_are_cancelled(play):
    notes = play("handlers")
    assert [notes[how][0][1] for how in ("jam", "crash", "for ever")] == ["jammed", "crashed", "cancelled"]
    assert notes["nan"] == [["succeeded", "ok", None]]
    assert (notes["later"][0][2], notes["last"][0][2]) == (7, pytest.approx(0.3))
    assert (notes["left"], notes["aborted"]) == ([False, True], ["for ever"])


def test_typescript_gives_orders_and_names_mistakes(play):
    notes = play("orders")
    assert (notes["said"], notes["open"], notes["view"][0][2]) == (["ann to bob: Zoë 🔥"], [True], ["bob"])
    assert notes["work"][:3] == ["heard a shot", "1", "2"]
    assert "is suspended" in notes["why not"][0][2]["text"]
    assert notes["time"][1] < notes["time"][0]
    for name, words in {"class": "Crate", "property": "has no label", "dt": "dt"}.items():
        assert words in notes[name][0]


def test_typescript_handler_goes_on_only_in_the_turns_of_the_agent_that_began_it(play):
    assert play("turns")["resumed"] == ["boss", "boss"]


def test_typescript_game_may_move_and_see_for_itself(play):
    notes = play("own")
    assert (notes["view"][0][2], notes["x"]) == (["bob", "beyond"], [2.5, 3.5, 4.5, 5.5, 6.5])


@pytest.mark.parametrize("codec", ["json", "msgpack"])
def test_typescript_repeats_no_action_when_its_line_is_cut(play, server, codec):
    with Cutter(server.url, cuts=4) as line:
        notes = play("count", codec, PINEAL_URL=line.url)
    assert (line.cuts, notes["work"]) == (4, [str(number) for number in range(1, 61)])


@pytest.mark.parametrize("codec", ["json", "msgpack"])
def test_typescript_sends_and_takes_large_frames_in_parts(play, codec):
    notes = play("large", codec)
    assert (len(notes["view"][0][2]), notes["work"]) == (302, ["é🔥" * 3000])


def test_typescript_gives_up_on_a_wrong_token(play):
    assert play("count", PINEAL_TOKEN="wrong") == {"ended": ["token"]}


@pytest.mark.parametrize("sample", ["node", "minds"])
def test_typescript_conforms(node, sample):
    assert_conforms(node, CLIENT / f"samples/dist/{sample}.js")


def compiled(node, source):
    """A program of a project that has installed the package. tsc checks it in strict mode."""
    Path("node_modules").mkdir()
    Path("node_modules/pineal").symlink_to(CLIENT)
    Path("main.mts").write_text(source, encoding="utf-8")
    flags = "--strict", "--skipLibCheck", "--target", "es2022", "--module", "nodenext", "--types", "node"
    modules = CLIENT / "node_modules"
    call(node, modules / "typescript/bin/tsc", *flags, "--typeRoots", modules / "@types", "main.mts")
    return "main.mjs"


@runs("clients/typescript", "Engine.connect")
def test_typescript_readme_engine_has_its_door_chopped(doc, node):
    before = """
        const url = process.env.PINEAL_URL!, token = process.env.PINEAL_TOKEN!, rows = ["......"], dt = 0.1;
        const ann = { id: "ann", x: 0.5, y: 0.5, tool: "axe" };
    """
    after = """
        const door = { id: "door", x: 4.5, y: 0.5, open: false };
        engine.add(door, "Door");
        for (let step = 0; step < 100 && !door.open; step++) await engine.step(dt);
        console.log(door.open, ann.x > 2);
        await engine.close();
    """
    program = compiled(node, before + doc.text() + after)
    with serving(DOORWAY, "--minds", DOORWAY, "--lockstep", "--once") as served:
        assert call(node, program, env=served.env).stdout == "true true\n"


@runs("clients/typescript", "Host.connect")
def test_typescript_readme_host_puts_a_fire_out(doc, node):
    program, house = compiled(node, doc.text()), House()
    with pineal.World(house.contract, lockstep=True, strict=True) as world:
        server = pineal.accept(world, "crew", port=0)
        world.add(house.fire)
        world.add(house.bob, server.mind("crew"))
        env = os.environ | {"PINEAL_URL": server.url, "PINEAL_TOKEN": server.token}
        with subprocess.Popen([node, program], env=env), server:
            server.wait(120)
            run(world, 5)
    assert not house.fire.burning
