"""A file's classes and handlers, with code and without."""

import enum
from dataclasses import dataclass, field
from types import SimpleNamespace

import pytest
from contract.files.hall import HALL, perform

import pineal


class Mood(enum.Enum):
    CALM = "calm"
    CROSS = "cross"


@dataclass
class Door:
    id: str = "door"
    pos: tuple[float, float] = (5.0, 0.0)
    locked: bool = True
    angle: float = 0.0


@dataclass
class Guard:
    id: str = "ann"
    pos: tuple[float, float] = (0.0, 0.0)
    keys: int = 1
    mood: Mood = Mood.CALM
    post: Door | None = None


def push(me: Guard, door: Door) -> None:
    door.angle = 90


@pytest.mark.parametrize("classes", [(Guard, Door), (Guard, Door, Mood), ()])
def test_gives_does_the_work_of_a_missing_handler(load, classes):
    ann, door = Guard(), Door()
    calls = ("unlock", "door"), ("unlock", "door"), (push, "door")
    assert perform(load(HALL, *classes, push), ann, [door], *calls) == [None, "needs", None]
    assert (door.locked, door.angle, ann.keys) == (False, 90, 0)
    assert ann.post is door and ann.mood is Mood.CROSS and ann.pos[0] >= 4


def test_with_no_code_an_object_may_be_given_its_kind(load):
    ann, door = {"id": "ann", "pos": (0, 0), "keys": 1, "mood": "calm", "post": None}, Door()
    assert perform(load(HALL, push), ann, [door], ("unlock", "door"), kind="Guard") == [None]
    assert type(ann["mood"]) is str and ann["mood"] == "cross"


def test_with_no_code_a_subclass_counts_and_a_stranger_does_not(load):
    world = pineal.World(load(HALL, push))
    world.add(type("Gate", (Door,), {})())
    with pytest.raises(pineal.ContractError, match="no class 'Dor'; did you mean 'Door'"):
        world.add(type("Dor", (), {"id": "x", "pos": (0, 0)})())


def test_with_no_code_a_mind_is_checked_against_the_files_types(load):
    contract = load(HALL)

    async def watch(me, door: "Door"): ...

    pineal.Mind(contract).goal(when="door.open and me.mood in ('calm', 'CROSS')")(watch)
    for condition, cause in [
        ("door.opne", "did you mean 'open'"),
        ("me.keys == 'two'", "a whole number"),
        ("me.mood == 'glad'", "is never 'glad'"),
        ("door.angle > 3", "hidden from minds"),
    ]:
        with pytest.raises(pineal.ContractError, match=cause):
            pineal.Mind(contract).goal(when=condition)(watch)


def test_a_missing_handler_is_a_mistake_only_when_a_world_takes_the_contract(load):
    contract = load(HALL, Guard, Door)
    with pytest.raises(pineal.ContractError, match=r":22: push has no handler.*Door.open is worked out.*push\(me"):
        pineal.World(contract)
    assert contract.bind(push) is push
    pineal.World(contract)
    with pytest.raises(pineal.ContractError, match="frozen"):
        contract.bind({"push": lambda me, door: None})


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ("{}", "no `gives` to stand in"),
        ("{by: Guard, gives: me.keys == 0, handler: true}", "must have one; pass a function act"),
        ("{by: Guard, gives: me.keys == 0, handler: spend}", "must have one; pass a function spend"),
        ("{by: Guard, gives: me.keys > 0}", "does not say what to set"),
        ("{by: Guard, gives: me.keys == me.keys + 1}", r"old\(\)"),
    ],
)
def test_what_needs_a_handler(load, action, cause):
    contract = load(f"{HALL}  act: {action}", push)
    with pytest.raises(pineal.ContractError, match=f"c.yaml:26: act has no handler.*{cause}"):
        pineal.World(contract)


def test_handler_false_ignores_a_function_of_the_same_name(load):
    contract = load(f"{HALL}  rest: {{takes: 1, handler: false}}", push, {"rest": lambda me: 1 / 0})
    assert perform(contract, Guard(), [], ("rest",)) == [None]


class Handlers:
    def push(self, me, door):
        door.angle = 90


class Statics:
    push = staticmethod(push)


@pytest.mark.parametrize("code", [push, {"push": push}, Handlers(), Statics, SimpleNamespace(push=push)])
def test_where_a_handler_is_found(load, code):
    door = Door()
    perform(load(HALL, code), Guard(), [door], ("push", "door"))
    assert door.angle == 90


def test_a_method_serves_only_for_its_own_classs_actions(load):
    doors, guards = type("Door", (Door,), {"push": lambda self, force: 1 / 0}), type("Guard", (Guard,), {"push": push})
    assert perform(load(HALL, doors, guards), guards(), [doors()], ("push", "door")) == [None]


def test_a_goal_with_an_actions_name_is_no_handler(load):
    async def unlock(me): ...

    goal = pineal.Mind(load(HALL)).goal(unlock)
    door = Door()
    perform(load(HALL, push, {"unlock": goal}), Guard(), [door], ("unlock", "door"))
    assert not door.locked


def turned(door, me): ...
def typed(me, door: float): ...
async def waits(me, door): ...


@pytest.mark.parametrize(
    ("handler", "cause"),
    [
        (lambda me: None, r"called with \(me, door\), but its handler takes \(me\)"),
        (turned, r"takes \(door, me\)"),
        (typed, "is a Door here, but its handler takes a number"),
        (waits, "not `async def`"),
    ],
)
def test_a_handler_must_fit(load, handler, cause):
    with pytest.raises(pineal.ContractError, match=f"c.yaml:22: .*{cause}"):
        load(HALL, {"push": handler})


def test_binding_a_misspelt_function_names_the_nearest_action(load):
    def psuh(me, door): ...

    with pytest.raises(pineal.ContractError, match="'psuh'; did you mean 'push'"):
        load(HALL).bind(psuh)
    with pytest.raises(pineal.ContractError, match=r"contract\.bind"):
        load(HALL, Guard, Door).action(push)
    with pytest.raises(TypeError, match="code is modules"):
        load(HALL, "handlers.py")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (("locked: bool", "lokced: bool"), ":11: Door has no attribute 'lokced'; did you mean 'locked'"),
        (("locked: bool", "locked: str"), ":11: Door.locked is text here, but True or False in the game's class"),
        (("CROSS: cross", "CROS: cross"), ":3: the game's enum Mood has no member 'CROS'; did you mean 'CROSS'"),
    ],
)
def test_code_makes_the_checks_stricter(load, change, cause):
    with pytest.raises(pineal.ContractError, match=cause):
        load(HALL.replace(*change), Guard, Door, Mood)


def test_python_can_supply_a_getter_and_add_to_a_file(load):
    contract = load("classes: {monster: {properties: {hp: int}, sight: 3}}")
    contract.expose("monster", pos=lambda e: (e, 0), get={"hp": lambda e: e * 10})
    with pineal.World(contract, strict=True) as world:
        world.add(1, kind="monster")
        world.add(2, kind="monster")
        assert world.view(1).get(2).hp == 20


def test_an_action_with_no_handler_in_python():
    contract = pineal.Contract()
    contract.expose(Door, "locked")
    contract.expose(Guard, "keys", sight=9)

    @contract.action(name="pick", gives="not door.locked and me.keys == old(me.keys) - cost", handler=False)
    def pick_lock(me: Guard, door: Door, cost: float = 1):
        raise AssertionError

    with pytest.raises(pineal.ContractError, match=r"gives must say everything, but `door.locked or"):
        contract.action(gives="door.locked or me.keys == 1", handler=False)(push)
    ann, door = Guard(keys=3), Door()
    assert perform(contract, ann, [door], (pick_lock, "door", 0.5)) == ["needs"]
    assert (door.locked, ann.keys) == (True, 3)
    assert perform(contract, ann, [door], (pick_lock, "door")) == [None]
    assert (door.locked, ann.keys) == (False, 2)


def test_a_game_that_keeps_ids_is_given_ids(load):
    @dataclass
    class Guard:
        id: str = "ann"
        pos: tuple[float, float] = (5.0, 0.0)
        keys: int = 1
        mood: str = "CALM"
        post: str | None = field(default=None)

    ann = Guard()
    assert perform(load(HALL, Guard, {"push": lambda me, door: None}), ann, [Door()], ("unlock", "door")) == [None]
    assert (ann.post, ann.mood) == ("door", "CROSS")
