"""What run.py fuzzes: how each parser is called, its seeds, and the errors with which it may refuse an input."""

import ast
import contextlib
import functools
import io
import json
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import msgspec
import numpy as np

import pineal
from pineal import Contract, ContractError, Level, LevelError, Message
from pineal.brains import fuzzy
from pineal.brains.agentspeak.language.projects import read_project
from pineal.brains.apollo import Apollo
from pineal.brains.apollo import reading as apollo_reading
from pineal.brains.apollo.linking import link
from pineal.brains.apollo.terms import Name
from pineal.cli.checking import agentspeak, apollo, trees
from pineal.cli.checking.inspection import Inspection
from pineal.cli.mud.commands import Commands
from pineal.cli.mud.words import UnclearError
from pineal.engines.remote.stage import Stage
from pineal.hosts.remote.relay import Switch
from pineal.inspector.console import Console
from pineal.protocol.wire import encoding, notes
from pineal.protocol.wire.link import Outline
from pineal.protocol.wire.switchboard import Switchboard
from pineal.protocol.wire.terms import WireError
from pineal.society import Topics
from pineal.space.routing import read_scenarios

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "tests"))

import depot  # noqa: E402
from cli.inn import Inn  # noqa: E402
from society.lines import ACTS, THINGS, labelled  # noqa: E402

SCRATCH = tempfile.TemporaryDirectory(prefix="pineal-fuzz-")
FOLDER = Path(SCRATCH.name)
# What the seeds refer to.
shutil.copy(ROOT / "tests/space/formats/corners/n.tx", FOLDER)
shutil.copy(ROOT / "tests/space/formats/corners/t.tsj", FOLDER)
shutil.copy(ROOT / "tests/cli/stories/contract.yaml", FOLDER / "c.yaml")
shutil.copy(ROOT / "src/pineal/cli/starter/contract.yaml", FOLDER)


class Target(NamedTuple):
    read: Callable[[bytes], object]
    seeds: Callable[[], list[bytes]]
    refusals: tuple[type[Exception], ...]
    guides: str  # The folders and modules whose coverage guides the search.


# Seeds.


def files(*patterns: str) -> list[bytes]:
    return [path.read_bytes() for pattern in patterns for path in sorted(ROOT.glob(pattern))]


def quoted(pattern: str, like: str) -> list[bytes]:
    """The strings in Python files that match a regular expression."""
    nodes = (node for source in files(pattern) for node in ast.walk(ast.parse(source)))
    texts = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    return [text.encode(errors="replace") for text in sorted(texts) if re.search(like, text, re.DOTALL)]


def fenced(language: str, like: str) -> list[bytes]:
    blocks = (each for page in files("docs/*.md") for each in re.findall(rb"(?s)```(\w+)\n(.*?)```", page))
    return [text for kind, text in blocks if kind.decode() == language and re.search(like, text.decode())]


def contracts(suffix: str) -> list[bytes]:
    found = []
    for data in (*files("src/**/contract.yaml", "tests/**/*.yaml"), *fenced("yaml", "contract: 1")):
        Contract.load(saved(data, ".yaml")).save(path := FOLDER / f"seed{suffix}")
        found.append(path.read_bytes())
    return found


def stories() -> list[bytes]:
    head = b"organisation: 1\ncontract: c.yaml\nthings: {gate: Gate, chest: Chest}\nroles:\n"
    head += b"  - {porter: {class: Person, count: 1}, guest: {class: Person}, digger: {class: Mole}}\n"
    cases = [case.partition(b"\n")[2] for case in files("tests/cli/stories/stories.txt")[0].split(b"\n== ")[1:]]
    own = [head + b"  -\n" * case.startswith(b"+") + re.sub(rb"(?m)^\+", b"   ", case) for case in cases]
    return [*own, *files("src/pineal/cli/starter/story.yaml"), *fenced("yaml", "organisation: 1")]


def messages() -> list[bytes]:
    """The tests' strings are whole messages, or their contents in SL."""
    texts, kinds = quoted("tests/protocol/test_text.py", r"^\(.*\)\s*$"), (b"inform", b"request", b"query-ref", b"cfp")
    return texts + [b"(%s :sender a :receiver b :content %s)" % (kind, each) for each in texts for kind in kinds]


def arrays() -> list[bytes]:
    np.save(one := io.BytesIO(), np.eye(3))
    np.savez(several := io.BytesIO(), walkable=np.eye(2, dtype=bool), cost=np.ones((2, 2)), material=[["a", "b"]] * 2)
    return [one.getvalue(), several.getvalue()]


def tree_files() -> list[bytes]:
    bodies = quoted("tests/brains/tree_files/*.py", r"^<(?!root)\w.*>$")
    whole = [b'<root BTCPP_format="4"><BehaviorTree ID="Main">%s</BehaviorTree></root>' % body for body in bodies]
    return [*whole, *files("tests/brains/tree_files/camp/**/*.*")]


def frames(kind: str, parts: dict[str, list[Any]]) -> list[bytes]:
    head = {"type": kind, "seq": 1} | ({"dt": 0.5} if kind == "step" else {})
    return [json.dumps(head | {key: value}).encode() for key, values in parts.items() for value in values]


PORTER = {"pos": [0.5, 0.5], "mood": "CALM", "pin": 7, "lifted": 0}
CRATE = {"id": "box", "class": "Crate", "values": {"pos": [1.5, 0.5], "marked": False, "weight": 1}}
ORDERS = [
    {"type": "request", "action": "lift", "args": {"crate": "box", "times": 2}},
    {"type": "request", "action": "goto", "args": [[2.5, 1.5]]},
    {"type": "say", "content": {"a": [1]}, "to": ["bob"], "channel": "voice"},
    {"type": "adopt", "goal": "tag", "args": ["box"], "priority": 1},
    {"type": "interrupt", "seconds": 1},
    {"type": "why", "goal": "tag"},
    *({"type": name} for name in ("suspend", "resume", "view")),
]
STEPS = {
    "turn": ["ann"],
    "level": [{"rows": ["..#", "~.."], "scale": 2, "legend": {"~": 3}}],
    "removed": [["box", 3]],
    "added": [[{"id": 3, "class": "Porter", "values": PORTER, "mind": "lifter", "knows": ["box"], "params": 2}]],
    "changed": [[{"id": "ann", "values": PORTER}, {"id": "box", "values": CRATE["values"]}]],
    "sight": [[{"id": "ann", "clear": ["box"]}]],
    "endings": [[{"id": 1, "ok": True, "value": 2}], [{"id": 1, "ok": False, "code": "x", "reason": "y"}]],
    "events": [[{"class": "Bang", "values": {"pos": [1, 1], "loud": 2}}]],
    "orders": [[each | {"id": 1, "agent": "ann"}, {"type": "save", "id": 2}] for each in ORDERS],
}
REQUESTS = [
    {"type": "do", "action": "lift", "args": ["box", 2], "priority": 1, "earliest": 0, "deadline": 9, "body": "ann"},
    {"type": "do", "action": "shake", "args": {"mate": "bob"}, "goal": "greet", "because": "why not"},
    {"type": "say", "content": {"$entity": "box"}, "to": ["bob"], "performative": "inform", "protocol": "tell"},
    {"type": "say", "content": {"name": "tag", "args": ["box"]}, "to": ["bob"], "performative": "request"}
    | {"protocol": "request", "timeout": 1, "conversation": "c"},
    {"type": "say", "content": "((price hat))", "to": ["bob"], "performative": "query-ref", "protocol": "ask"},
    {"type": "answer", "message": 1, "content": 2, "refuse": "no"},
    {"type": "look", "target": "Crate", "properties": ["weight"]},
    {"type": "subscribe", "target": "box", "properties": ["pos"], "threshold": 1, "on": True},
    {"type": "route", "place": [2, 2], "reach": 1},
    *({"type": name, "entity": "box"} for name in ("claim", "release")),
    {"type": "cancel", "target": 1},
]
REPLIES = {"requests": [[each | {"id": 1, "agent": "ann"}] for each in REQUESTS]}


def sessions() -> list[bytes]:
    found = []
    for role, batches in (("engine", frames("step", STEPS)), ("minds", frames("reply", REPLIES))):
        hello = {"type": "hello", "version": 1, "role": role, "token": "t", "session": "s" * 16, "minds": ["crew"]}
        for form in (encoding.JSON, encoding.MESSAGEPACK):
            for batch in map(json.loads, batches):
                rest = [*form.cut(batch, 200), *(form.encode({"type": name}) for name in ("pong", "bye"))]
                found.append(b"\n\n".join([form.encode(hello | {"max_size": 1024, "resume": False}), *rest]))
    return found


# Readers.


def saved(data: bytes, suffix: str) -> Path:
    (path := FOLDER / f"input{suffix}").write_bytes(data)
    return path


def text(data: bytes) -> str:
    return data.decode(errors="replace")


def raise_first(findings: Iterable[object]) -> None:
    for error in [each for each in findings if isinstance(each, Exception)]:
        raise error


def condition(data: bytes) -> None:
    contract = depot.contract.copy()
    contract.action(needs=text(data), name="test")(depot.mark)
    with contextlib.suppress(ContractError):
        contract.action(gives=text(data), name="set")(depot.mark)
    with pineal.World(contract, strict=True) as world:
        world.add(depot.Porter("ann", (0, 0)))
        world.add(depot.Crate("box", (1, 0)))
        world.step(0.1)
        world.request("ann", "test", "box")
        world.step(0.1)


def contract(data: bytes) -> None:
    suffix = {b"{": ".json", b"<": ".xml"}.get(data[:1], ".yaml")
    Contract.load(saved(data, suffix))._model.check()


def organisation(data: bytes) -> None:
    """As `pineal check` does, but without its catching of every exception."""
    story, inspection = pineal.Organisation.load(saved(data, ".yaml")), Inspection([])
    inspection._check(story, inspection.company(story, None))


def level(suffix: str) -> Callable[[bytes], object]:
    def read(data: bytes) -> object:
        found = Level.load(saved(data, suffix))
        return found.objects(), found.regions, found.properties

    return read


def tree(data: bytes) -> None:
    raise_first(trees.check(str(saved(data, ".xml")), [], None, strict=False))


def apollo_rule(data: bytes) -> None:
    """What a rule leaves to the game is supplied."""
    library = apollo_reading.read(text(data), file := str(FOLDER / "input.apollo"))
    for rule in library.rules:
        linked = link(library, Name(rule, (file, 0)), None, None)
        code, blackboard = dict.fromkeys(linked.code_names(), apollo._stand_in), dict.fromkeys(linked.undeclared)
        Apollo(text(data), code, rule=rule, file=file, blackboard=blackboard)._program(None)


def fuzzy_rules(data: bytes) -> None:
    system = fuzzy.System("tipping")
    for name in ("quality", "service"):
        system.input(name, (0, 10), "poor average good")
    system.output("tip", (0, 25), "low medium high")
    system.output("pace", (0, 1), {"slow": 0, "fast": 1})
    system.act("leave", lambda me: None)
    system.rules(text(data))
    str(system.why(quality=6.5, service=9.8))


def acl(data: bytes) -> None:
    Message.from_acl(Message.from_acl(text(data)).to_acl())


@functools.cache
def topics() -> Topics:
    return Topics(ACTS, THINGS)


def typed_command(data: bytes) -> None:
    game = Inn(1)
    with pineal.World(game.contract, strict=True) as world:
        game.setup(world)
        world.say(game.player, "hello")
        console = Console(world, game.player)
        for line in text(data).split("\n")[:3]:
            world.step(0.5)
            console.attend()
            move = Commands(world, console).read(line)
            list(move.lines)
            if move.command:
                console.obey(move.command)
        world.step(0.5)


def wire(data: bytes) -> None:
    outlines = dict.fromkeys(("engine", "minds"), Outline(classes=[], actions=[], channels=[]))
    board = Switchboard(notes.House("t", {"crew": "t"}, outlines, False, 30.0))
    board.connect("peer", 0.0)
    for message in data.split(b"\n\n"):
        board.receive("peer", message, 0.0)
        board.send(notes.Batch(1, b'{"type": "news"}'), 0.0)
    if not any(isinstance(effect, notes.Batch) for effect in board.effects()):
        raise WireError("malformed", "no batch got through")


def frame(data: bytes, kind: str) -> Any:
    if (found := encoding.JSON.tree(data))["type"] != kind:
        raise WireError("out_of_order", f"it is no {kind}")
    return encoding.frame_of(found)


def step(data: bytes) -> None:
    given, hello = frame(data, "step"), notes.Opened(1, "engine", "", [], ["lift", "shake"], True)
    stage = Stage(depot.contract, {"idle": depot.idle, "lifter": depot.lifter}, hello, pineal.World)
    cast = [
        {"id": id, "class": "Porter", "values": PORTER, "mind": mind}
        for id, mind in (("ann", "idle"), ("bob", "lifter"))
    ]
    first, idle = (frame(each, "step") for each in frames("step", {"added": [[*cast, CRATE], []]}))
    with stage.world:
        for each in (first, idle, given, idle, idle):
            msgspec.json.encode(stage.step(each))


def reply(data: bytes) -> None:
    given = frame(data, "reply")
    door: Any = SimpleNamespace(desks={}, poll=list, send=lambda _, news: msgspec.json.encode(news), end=slice)
    switch = Switch(door, lockstep=False)
    with pineal.World(depot.contract, Level.from_text("...\n.#.\n..."), strict=True) as world:
        world.add(depot.Porter("ann", (0.5, 0.5)), switch.mind(depot.contract, "crew"))
        world.add(depot.Porter("bob", (0.5, 1.5)), depot.idle)
        world.add(depot.Crate("box", (1.5, 0.5)))
        switch.opened(notes.Opened(1, "minds", "", ["crew"], [], False))
        for requests in (given.requests, [], [], []):
            world.step(0.5)
            switch.batch(notes.Batch(1, msgspec.msgpack.encode(msgspec.structs.replace(given, requests=requests))))
        str(world.why("ann"))


CONDITIONS = [
    b"me.mood == 'CALM' and not crate.marked or me.lifted in (1, 2)",
    b"distance(me, crate) < 5 if visible(crate) else age(crate) > 1.5",
    b"held(crate.weight ** 2 // 3 % 2 > 0, 'a while') and ago(crate) == 'just now' and not stale(crate)",
    b"any(x.marked for x in [crate] if known(x.weight)) and sum(n for n in (1, 2)) >= -me.pos[0]",
    b"me.lifted == max(abs(me.pin), len('ab'), round(crate.weight)) + 1 and crate.marked is not None",
]
RULES = (
    b"RULE 1: IF not (tip is very high or leave), THEN pace is fast with 0.5; // FCL\n- if service is poor then leave"
)
LINES = b"""look at tom|pay tom 3|ask tom price of hat 2|tell meg about slate|say "hi"|read slate|go north
why tom not trade|order meg whistle|help tom|wait 2 seconds|do whistle|answer 3|no thanks|yes|done|quit"""
MOVING_AI = b"type octile\nheight 2\nwidth 4\nmap\n.G@O\nTSW.\n"
SCENARIOS = b"version 1\n0\ta b.map\t4\t2\t0\t0\t3\t1\t3.41421356\n"
PROJECT = b'MAS m { infrastructure: Local agents: a b.asl [beliefs="x", verbose=1] #2; aslSourcePath: "src"; }'

FILE, LEVEL, WIRE = (ContractError,), (LevelError,), (WireError,)
TARGETS = {
    "condition": Target(condition, lambda: CONDITIONS, FILE, "contract/conditions contract/effects"),
    "contract": Target(contract, lambda: contracts(".yaml") + contracts(".json"), FILE, "contract"),
    "contract-xml": Target(contract, lambda: contracts(".xml") + fenced("xml", "<contract"), FILE, "contract"),
    "organisation": Target(organisation, stories, FILE, "story contract/files/nodes"),
    "letters": Target(level(".map"), lambda: [MOVING_AI, *files("src/**/hamlet.txt")], LEVEL, "space/formats"),
    "scenarios": Target(
        lambda data: read_scenarios(saved(data, ".scen")), lambda: [SCENARIOS], (ValueError,), "space/routing/scenarios"
    ),
    "tiled": Target(level(".map"), lambda: files("tests/**/*.tm[xj]", "src/**/*.tmx"), LEVEL, "space/formats"),
    "ldtk": Target(level(".ldtk"), lambda: files("tests/**/*.ldtk"), LEVEL, "space/formats"),
    "numpy": Target(level(".npy"), arrays, LEVEL, "space/formats"),
    "tree": Target(tree, tree_files, FILE, "brains/tree"),
    "agentspeak": Target(
        lambda data: raise_first(agentspeak.check(str(saved(data, ".asl")), None)),
        lambda: files("tests/agentspeak/programs/*.asl"),
        FILE,
        "brains/agentspeak",
    ),
    "mas2j": Target(
        lambda data: read_project(saved(data, ".mas2j")),
        lambda: [PROJECT, *files("tests/agentspeak/**/*.mas2j")],
        FILE,
        "brains/agentspeak/language/projects",
    ),
    "apollo": Target(
        apollo_rule,
        lambda: files("src/**/*.apollo", "examples/*.apollo") + quoted("tests/brains/apollo/*.py", "rule .*begin"),
        FILE,
        "brains/apollo",
    ),
    "fuzzy": Target(
        fuzzy_rules,
        lambda: [RULES, *quoted("tests/brains/fuzzy/*.py", "(?i)if .*(service|quality).* then")],
        FILE,
        "brains/fuzzy",
    ),
    "acl": Target(acl, messages, FILE, "protocol/text protocol/sl"),
    "words": Target(
        lambda data: topics().understand(text(data), "pat"),
        lambda: [line.encode() for line, _ in labelled("held_out.tsv")],
        (),
        "society/understanding",
    ),
    "commands": Target(typed_command, lambda: re.split(rb"[|\n]", LINES), (UnclearError,), "cli/mud inspector/console"),
    "wire": Target(wire, sessions, WIRE, "protocol/wire"),
    "step": Target(step, lambda: frames("step", STEPS), WIRE, "engines/remote hosts/remote/arguments"),
    "reply": Target(reply, lambda: frames("reply", REPLIES), WIRE, "hosts/remote mind/by_hand mind/responder"),
}
