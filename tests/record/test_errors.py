"""A save that cannot be loaded names the cause, and leaves the file and the world as they were."""

import enum
import errno
import hashlib
import os
import pickle
import struct
import zlib
from dataclasses import dataclass

import msgspec
import pytest

import pineal

HEADER = 44  # Bytes: the signature's 16, then the format, the length and the checksum.


@dataclass
class Cook:
    id: str
    pos: tuple[float, float] = (0, 0)
    skill: int = 1
    hat: str = "tall"
    meals: int = 0


@dataclass
class Pot:
    id: str
    pos: tuple[float, float] = (1, 0)


def kitchen(*, cook=("skill",), pot=True, stir="minutes", radio=True, goal="cook", heat=("LOW", "HIGH"), **expose):
    """A world under way, and its cook. Each argument changes the program."""
    contract, heats = pineal.Contract(), enum.Enum("KitchenHeat", heat)
    contract.expose(Cook, *cook, sight=5, **expose)
    contract.expose(Pot if pot else "Pan")
    if radio:
        contract.channel("radio")

    def by_minutes(me: Cook, minutes: float):
        me.meals += 1

    def by_spoon(me: Cook, minutes: float, spoon: str):
        me.meals += 1

    def at_pace(me: Cook, minutes: float, pace: float = 1):
        me.meals += 1

    if stir:
        contract.action(name="stir", takes=1)({"minutes": by_minutes, "spoon": by_spoon, "pace": at_pace}[stir])
    mind = pineal.Mind(contract)

    async def plan(me):
        me.progress.setdefault("heat", list(heats)[-1])
        await me.once("stir", lambda: me.do("stir", 2))

    plan.__name__ = goal
    mind.goal(when=True, every=None)(plan)

    @mind.goal(when=radio, every=None, background=True)
    async def call(me):
        await me.ask("nobody", "anyone there", channel="radio")

    world = pineal.World(contract)
    world.add(Pot("pot"), kind=None if pot else "Pan")
    return world, world.add(Cook("ann"), mind), mind


def stepped(world, count):
    for _ in range(count):
        world.step(0.1)
    return world


@pytest.fixture
def data():
    world = kitchen()[0]
    yield stepped(world, 4).save()
    world.close()


@pytest.fixture
def refuses(tmp_path):
    def check(data, words, world=None):
        world, path = world or stepped(kitchen()[0], 2), tmp_path / "slot"
        path.write_bytes(data)
        before = world.save()
        with pytest.raises(pineal.SaveError, match=f"slot cannot be loaded: .*{words}"):
            world.load(path)
        assert (path.read_bytes(), world.save()) == (data, before)

    return check


def resealed(data, *, version=1, body=None):
    body = data[HEADER:] if body is None else body
    checksum = hashlib.blake2b(version.to_bytes(4) + body, digest_size=16).digest()
    return data[:16] + struct.pack(">IQ", version, len(body)) + checksum + body


def test_a_save_cut_short_anywhere(data):
    world = kitchen()[0]
    for length in range(1, len(data)):
        with pytest.raises(pineal.SaveError, match="the save cannot be loaded: it is damaged: it is cut short"):
            world.load(data[:length])


@pytest.mark.parametrize("bit", [1, 128])
def test_a_byte_changed_anywhere(data, bit):
    world = kitchen()[0]
    for index in range(len(data)):
        damaged = bytearray(data)
        damaged[index] ^= bit
        with pytest.raises(pineal.SaveError, match="damaged" if index >= 16 else "damaged|not a Pineal save"):
            world.load(damaged)


def test_other_damage(data, refuses):
    refuses(b"", "it is empty")
    refuses(data[:-1], "cut short")
    refuses(data + b"\0", "checksum")
    refuses(data.replace(b"\r\n", b"\n"), "copied as text")


@pytest.mark.parametrize("foreign", [b"\x89PNG\r\n\x1a\n" + bytes(99), b'{"save": 1}', pickle.dumps({"save": 1})])
def test_a_foreign_file(foreign, refuses):
    refuses(foreign, "it is not a Pineal save")


def test_a_newer_format_names_both_versions(data, refuses):
    refuses(resealed(data, version=7), "a newer Pineal wrote it in format 7, and this one reads up to format 1")


def test_nonsense_under_a_good_checksum(data, refuses):
    tree = msgspec.msgpack.decode(zlib.decompress(data[HEADER:]))
    refuses(resealed(data, body=b"not compressed"), "damaged")
    for nonsense in ([1], {}, tree | {"minds": {}}, tree | {"world": ["kept", 1]}, tree | {"world": ["os.system", 1]}):
        refuses(resealed(data, body=zlib.compress(msgspec.msgpack.encode(nonsense))), "damaged")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"cook": ()}, r"it holds Cook\.skill, which the contract does not expose"),
        ({"cook": (), "hidden": "skill"}, r"Cook\.skill, which the contract does not expose"),
        ({"cook": (), "get": {"skill": "hat"}}, r"Cook\.skill was of the type int, and is now of the type str"),
        ({"pot": False}, "it holds a Pot, and the contract has no such class"),
        ({"stir": None}, "ann is doing stir, and the contract has no such action"),
        ({"stir": "spoon"}, "ann is doing stir, but now .*spoon"),
        ({"radio": False}, "the channel 'radio', and the contract has no such channel"),
        ({"heat": ("LOW",)}, r"KitchenHeat\.HIGH, which that enum no longer has"),
    ],
)
def test_a_program_that_no_longer_fits(data, refuses, change, words):
    refuses(data, words, kitchen(**change)[0])


def test_a_cast_that_does_not_fit(data, refuses):
    world, _, mind = kitchen()
    world.remove("ann")
    refuses(data, "this world lacks its agents 'ann'; restore the game's objects and add them first", world)
    world.add(Cook("ann"))
    refuses(data, "'ann' has a mind in it, but none in this world", world)
    world.remove("ann")
    world.add(Pot("ann"), mind)
    refuses(data, "'ann' is a Cook in it, but a Pot in this world", world)


def test_a_world_that_has_refused_a_save_plays_on(data):
    world, ann, _ = kitchen(cook=())
    with pytest.raises(pineal.SaveError):
        stepped(world, 5).load(data)
    stepped(world, 7)
    assert ann.meals == 1


@pytest.mark.parametrize("change", [{"cook": ("skill", "hat")}, {"stir": "pace"}, {"heat": ("OFF", "HIGH", "MAX")}])
def test_what_has_been_added_since_is_no_obstacle(data, change):
    world, ann, mind = kitchen(**change)
    seen = []

    @mind.goal(when=True, every=None, background=True)
    async def newcomer(me):
        seen.append(getattr(me.body, "hat", None))

    world.load(data)
    stepped(world, 8)
    assert (ann.meals, seen) == (1, ["tall" if "cook" in change else None])


def test_a_goal_that_has_gone_is_given_up_with_a_warning(data, caplog):
    world, ann, _ = kitchen(goal="bake")
    world.load(data)
    stepped(world, 8)
    assert caplog.messages == ["ann gives up the goal cook, which its mind no longer has"]
    assert ann.meals == 0
    stepped(world, 20)
    assert ann.meals == 1


def test_a_file_and_bytes_are_the_same_save(tmp_path):
    world, path = stepped(kitchen()[0], 4), tmp_path / "slot"
    path.write_bytes(b"old")
    path.chmod(0o600)
    (link := tmp_path / "latest").symlink_to(path)
    assert world.save(str(link)) == path.read_bytes() == world.save()
    assert (link.is_symlink(), path.stat().st_mode & 0o777, len(list(tmp_path.iterdir()))) == (True, 0o600, 2)


@pytest.mark.parametrize("call", ["fsync", "replace"])
@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch, call, error):
    def fail(*_):
        raise error

    (path := tmp_path / "slot").write_bytes(b"old")
    world = kitchen()[0]
    monkeypatch.setattr(os, call, fail)
    with pytest.raises(type(error)) as caught:
        world.save(path)
    assert caught.value.args == error.args
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")


def test_a_bad_place_is_named(tmp_path):
    world = kitchen()[0]
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(FileNotFoundError, match=r"no such folder.*nowhere"):
        world.save(tmp_path / "nowhere" / "slot")
    for place in (tmp_path, pipe):
        with pytest.raises(FileExistsError, match="only an ordinary file"):
            world.save(place)
    with pytest.raises(FileNotFoundError, match="slot"):
        world.load(tmp_path / "slot")
    with pytest.raises(TypeError, match="from a path or from bytes, not from a NoneType"):
        world.load(None)
    assert pipe.is_fifo()


def test_not_inside_a_step_nor_after_closing(data):
    world, errors = kitchen()[0], []

    @world.listen
    def meddle(happening):
        for call in (world.save, lambda: world.load(data)) if happening.kind == "started" else ():
            with pytest.raises(RuntimeError, match="call it from the game's loop") as caught:
                call()
            errors.append(caught)

    stepped(world, 2).close()
    assert len(errors) == 2
    with pytest.raises(RuntimeError, match="closed"):
        world.save()
