"""An outside engine and `pineal serve`, over real sockets. Each engine gets a new world from one server."""

import contextlib
import json

import jsonschema
import pytest
from peers import CAST, Engine, Host
from support import ROOT, command
from wiring import SWAP, assert_swapped, serving

DEPOT = ROOT / "tests" / "depot.py"
WALL = {"rows": ["...#...", "...#...", "......."]}


def porter(id, pos, mind=None, **more):
    values = {"pos": pos, "mood": "CALM", "pin": 7, "lifted": 0}
    return {"id": id, "class": "Porter", "values": values, "mind": mind, **more}


def crate(id, pos):
    return {"id": id, "class": "Crate", "values": {"pos": pos, "marked": False, "weight": 1}}


@pytest.fixture(scope="module")
def server():
    with serving(DEPOT, "--minds", DEPOT, "--lockstep") as served:
        yield served
    assert "Traceback" not in served.log


@pytest.fixture
def join(server):
    with contextlib.ExitStack() as stack:

        def join(*added, actions=("lift", "shake"), level=None, **options):
            engine = stack.enter_context(Engine(server.url, actions, speech=True, **options))
            stack.callback(engine.bye)
            engine.first = engine.step(added=list(added), level=level)
            return engine

        yield join


def next_of(engine, part):
    return engine.until(lambda answer: answer[part])[part]


@pytest.mark.slow
@pytest.mark.parametrize(("pack", "flags"), [(False, []), (True, ["--lockstep", "--host", "process"])])
def test_the_swap_is_played_and_recorded(tmp_path, pack, flags):
    with serving(*SWAP, *flags, "--once", "--record", path := tmp_path / "swap.rec") as served:
        with Engine(served.url, pack=pack, max_size=1024) as engine:
            assert engine.greeting["lockstep"] == bool(flags)
            assert engine.play_swap() == ["swap", "chop", "spray"]
            engine.bye()
        served.finish()
    assert_swapped(path)
    assert "put out fire" in command("why", path, "bob", "--at", 5).stdout
    assert "its game is in an outside engine" in command("replay", path).stderr


@pytest.mark.slow
def test_an_action_comes_after_the_walk_and_its_value_reaches_the_mind(join):
    engine = join(porter("ann", [0.5, 0.5], "lifter", params=3.0), crate(5.0, [4.5, 0.5]))
    walked = [engine.step() for _ in range(25)]
    (action,) = [each for answer in walked for each in answer["actions"]]
    assert action == {"id": 1, "agent": "ann", "action": "lift", "args": {"crate": 5, "times": 3}}
    x, y = [change["values"]["pos"] for answer in walked for change in answer["changed"]][-1]
    assert (3 <= x < 3.3, y) == (True, 0.5)
    engine.step(endings=[{"id": 1.0, "ok": True, "value": "héavy 🧱"}, {"id": 1, "ok": False}])
    (said,) = next_of(engine, "said")
    assert (said["agent"], said["to"], said["content"]) == ("ann", None, {"lifted": "héavy 🧱"})


def test_a_failure_reaches_the_mind_with_its_code(join):
    engine = join(porter("ann", [0, 0], "lifter"), crate("box", [1, 0]))
    (action,) = next_of(engine, "actions")
    engine.step(endings=[{"id": action["id"], "ok": False, "code": "too_heavy", "reason": "it will not budge"}])
    assert next_of(engine, "said")[0]["content"] == {"failed": ["too_heavy", "it will not budge"]}


@pytest.mark.parametrize(
    "cause",
    [{"orders": [{"type": "interrupt", "id": 1, "agent": "ann", "seconds": 9}]}, {"removed": ["ann"]}],
)
def test_an_action_that_is_cut_short_is_cancelled_and_a_late_ending_is_ignored(join, cause):
    engine = join(porter("ann", [0, 0], "lifter"), crate("box", [1, 0]))
    (action,) = next_of(engine, "actions")
    assert engine.step(**cause)["cancelled"] == [action["id"]]
    late = [engine.step(endings=[{"id": action["id"], "ok": True}]), engine.step()]
    assert [answer["problems"] + answer["said"] for answer in late] == [[], []]


def test_an_action_that_the_engine_does_not_list_is_done_by_the_server_and_its_changes_come_back(join):
    engine = join(porter("ann", [0, 0], "idle"), crate("box", [1, 0]))
    engine.step(orders=[{"type": "adopt", "id": "job", "agent": "ann", "goal": "tag", "args": ["box"]}])
    assert next_of(engine, "changed") == [{"id": "box", "values": {"marked": True}}]


def test_an_engine_may_move_the_bodies_itself(join):
    engine = join(porter("ann", [0, 0], "lifter"), crate("box", [6, 0]), actions=["lift", "goto"])
    (walk,) = next_of(engine, "actions")
    assert (walk["action"], walk["args"]) == ("goto", {"place": [6, 0], "within": 1.5})
    answers = [engine.step(changed=[{"id": "ann", "values": {"pos": [x, 0]}}]) for x in (1, 2, 3, 4, 5, 5, 5)]
    assert [each for answer in answers for each in answer["changed"]] == []
    assert [each for answer in answers for each in answer["cancelled"]] == [walk["id"]]
    assert [each["action"] for answer in answers for each in answer["actions"]] == ["lift"]


def test_an_engine_may_judge_sight_itself_but_not_widen_its_range(join):
    crates = crate("walled", [5.5, 0.5]), crate("plain", [0.5, 1.5]), crate("far", [0.5, 30])
    engine = join(porter("ann", [0.5, 0.5], "idle"), *crates, level=WALL)

    def seen(**parts):
        return set(engine.step(orders=[{"type": "view", "id": 1, "agent": "ann"}], **parts)["results"][0]["value"])

    assert seen() - {"ann"} == {"plain"}
    assert seen(sight=[{"id": "ann", "clear": ["walled", "far"]}]) - {"ann"} == {"walled"}
    assert seen(changed=[{"id": "ann", "values": {"pos": [1.5, 0.5]}}]) - {"ann"} == {"walled"}
    assert seen(sight=[{"id": "ann", "clear": None}]) - {"ann"} == {"plain"}


def test_an_event_is_perceived_only_by_those_who_could(join):
    engine = join(porter("ann", [0.5, 0.5], "watcher"), porter("bob", [5.5, 0.5], "watcher"), level=WALL)
    engine.step(events=[{"class": "Bang", "values": {"pos": [1.5, 0.5], "loud": 4.0}}])
    assert [(each["agent"], each["content"]) for each in next_of(engine, "said")] == [("ann", {"bang": 4})]


def test_a_player_acts_and_speaks_by_orders(join):
    engine = join(porter("me", [0, 0]), porter("bob", [3, 0], "idle"), crate("box", [5, 0]))
    assert engine.order("request", agent="me", action="mark", args={"crate": "box"})["state"] == "succeeded"
    refused = engine.order("request", agent="me", action="mark", args=["box"])
    assert (refused["state"], refused["code"]) == ("refused", "needs")
    assert engine.order("say", agent="me", content="hello", to=["bob"])["state"] == "succeeded"
    walk = {"type": "request", "id": "walk", "agent": "me", "action": "goto", "args": [[50, 0]]}
    assert engine.step(orders=[walk])["results"] == []
    results = engine.step(orders=[{"type": "cancel", "id": "stop", "target": "walk"}])["results"]
    assert {each["id"]: each["state"] for each in results} == {"stop": "succeeded", "walk": "cancelled"}


def test_a_suspended_agent_stands_still_and_why_says_what_it_does_after(join):
    engine = join(porter("ann", [0, 0], "lifter"), crate("box", [7, 0]))
    engine.order("suspend", agent="ann")
    assert [engine.step()["changed"] for _ in range(3)] == [[], [], []]
    engine.order("resume", agent="ann")
    next_of(engine, "changed")
    why = engine.order("why", agent="ann")["value"]
    assert (why["goal"], why["action"]) == ("lift box", "lift")
    assert "lift box" in why["text"]


def test_turns_are_taken_one_agent_at_a_time(join):
    engine = join(porter("ann", [0, 0], "lifter"), porter("bob", [0, 6], "lifter"), crate("box", [4, 3]))
    moved = [{change["id"] for change in engine.step(0.5, turn=who)["changed"]} for who in ("bob", "ann", "bob")]
    assert moved == [{"bob"}, {"ann"}, {"bob"}]


def test_a_save_carries_beliefs_and_goals_to_a_new_session(server):
    cast = [porter("ann", [0, 0], "idle"), crate("box", [7, 0])]
    with Engine(server.url, []) as engine:
        engine.step(added=cast)
        engine.step(orders=[{"type": "adopt", "id": "job", "agent": "ann", "goal": "tag", "args": ["box"]}])
        saved = engine.order("save")["value"]
        engine.bye()
    with Engine(server.url, []) as engine:
        answer = engine.step(added=cast, orders=[{"type": "load", "id": 1, "data": saved}])
        assert ([each["state"] for each in answer["results"]], answer["time"]) == (["succeeded"], pytest.approx(0.4))
        engine.until(lambda answer: {"id": "box", "values": {"marked": True}} in answer["changed"])
        engine.bye()


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"added": [crate("new", [0, 0]) | {"class": "Crat"}]}, "'Crate'"),
        ({"added": [crate("box", [0, 0])]}, "box"),
        ({"added": [porter("new", [0, 0], "lifer")]}, "no mind 'lifer'; did you mean 'lifter'"),
        ({"added": [{"id": "new", "class": "Crate", "values": {"pos": [0, 0]}}]}, "no value for marked, weight"),
        ({"added": [{"id": "new", "class": "Bang"}]}, "among the events"),
        ({"added": [porter("new", [0, 0], "idle", knows=["nobody"])]}, "nobody"),
        ({"changed": [{"id": "nobody", "values": {}}]}, "'nobody' is not in the world"),
        ({"changed": [{"id": "box", "values": {"wieght": 2}}]}, "did you mean 'weight'"),
        ({"changed": [{"id": "box", "values": {"weight": "much"}}]}, "weight"),
        ({"changed": [{"id": "ann", "values": {"mood": "GLAD"}}]}, "CROSS"),
        ({"changed": [{"id": "box", "values": {"pos": "(1, 2)"}}]}, "pos"),
        ({"changed": [{"id": "box", "values": {"pos": [1e300, 0]}}]}, "too far out"),
        ({"changed": [{"id": "ann", "values": {"pos": None}}]}, "pos must be a point"),
        ({"removed": ["nobody"]}, "'nobody' is not in the world"),
        ({"events": [{"class": "Crate"}]}, "not an event"),
        ({"events": [{"class": "Bang", "values": {"pos": [0, 0]}}]}, "loud"),
        ({"level": {"rows": ["..", ".?"]}}, "'?', which has no meaning"),
        ({"turn": "nobody"}, "nobody"),
    ],
)
def test_a_mistake_in_a_step_is_named_and_the_rest_is_taken(join, parts, words):
    engine = join(porter("ann", [0, 0], "idle"), crate("box", [1, 0]))
    answer = engine.step(**parts | {"added": [*parts.get("added", []), crate("good", [0, 1])]})
    assert [words in problem["reason"] for problem in answer["problems"]] == [True], answer["problems"]
    assert {"box", "good"} <= set(engine.order("view", agent="ann")["value"])


@pytest.mark.parametrize(
    ("order", "code"),
    [
        ({"type": "request", "agent": "nobody", "action": "mark", "args": ["box"]}, "bad_arguments"),
        ({"type": "request", "agent": "ann", "action": "mrak"}, "unknown_action"),
        ({"type": "request", "agent": "ann", "action": "mark", "args": {"box": "box"}}, "bad_arguments"),
        ({"type": "adopt", "agent": "ann", "goal": "tga"}, "bad_arguments"),
        ({"type": "say", "agent": "ann", "content": 1, "channel": "smoke"}, "bad_arguments"),
        ({"type": "why", "agent": "box"}, "bad_arguments"),
        ({"type": "load", "data": "not base64"}, "bad_save"),
        ({"type": "load", "data": "AAAA"}, "bad_save"),
    ],
)
def test_a_bad_order_is_refused(join, order, code):
    result = join(porter("ann", [0, 0], "idle"), crate("box", [1, 0])).order(order["type"], **order)
    assert (result["state"], result["code"]) == ("refused", code), result


def test_an_action_that_the_contract_lacks_ends_the_session(server):
    with Engine(server.url, ["lfit"]) as engine:
        error = engine.receive()
    assert (error["code"], "did you mean 'lift'" in error["reason"]) == ("contract", True)


def test_a_large_snapshot_goes_in_parts(join):
    engine = join(max_size=2048)
    engine.send = engine.send_in_parts
    crates = [crate(number, [number % 5, 1]) for number in range(3000)]
    assert engine.step(added=[porter("ann", [0, 0], "idle"), *crates])["problems"] == []
    assert set(engine.order("view", agent="ann")["value"]) >= set(range(3000))
    assert engine.parts_received > 1


@pytest.mark.slow
def test_an_engine_and_a_host_share_one_world_and_every_frame_fits_the_schema():
    schema = json.loads(command("schema", "wire").stdout)
    jsonschema.Draft202012Validator.check_schema(schema)
    with (
        serving(*SWAP, "--outside", "bobs", "--lockstep", PINEAL_TOKEN_BOBS="his own") as served,
        Host(served.url, ["bobs"], token="his own") as host,
        Engine(served.url, speech=True) as engine,
    ):

        def decide():
            for message in host.news[-1]["messages"]:
                host.ask("bob", "answer", message=message["id"])
            if len(host.endings) == 1 and host.news[-1]["endings"]:
                host.ask("bob", "do", action="goto", args=[[5.5, 3.5]])
            if host.beliefs["bob"]["door"]["open"] and len(host.endings) == 2 and not host.asked("spray"):
                host.ask("bob", "do", action="spray", args={"fire": "fire"})

        with host.following(decide):
            assert engine.play_swap([*CAST[:3], CAST[3] | {"mind": "bobs"}]) == ["swap", "chop", "spray"]
    for side, frames in (("FromPeer", host.sent + engine.sent), ("FromServer", host.received + engine.received)):
        validator = jsonschema.Draft202012Validator({"$ref": f"#/$defs/{side}", "$defs": schema["$defs"]})
        for frame in frames:
            validator.validate(frame)
        assert not validator.is_valid(frames[1] | {"seq": "one"})
