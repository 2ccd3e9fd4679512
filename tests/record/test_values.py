"""Whatever a plan may keep comes back from a save as itself."""

import enum
import math
import random
from collections import Counter, deque, namedtuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from record.market import Market, Person, Stall, make_contract

import pineal


class Colour(enum.Enum):
    RED = "r"
    GREEN = (1, 2)


class Rank(enum.IntEnum):
    LOW = 1


class Name(enum.StrEnum):
    ANN = "ann"


class Perk(enum.Flag):
    FAST = 1
    STRONG = 2


ATOMS = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.sampled_from([2**63, -(2**63) - 1, 2**200, math.inf, -0.0, "list", "kept", "\ud800"])
    | st.floats(allow_nan=False)
    | st.text()
    | st.binary()
    | st.sampled_from([*Colour, *Rank, *Name, *Perk, Perk(0), Perk(3)])
)
KEYS = st.recursive(ATOMS, lambda inner: st.tuples(inner, inner) | st.frozensets(inner, max_size=3), max_leaves=4)
VALUES = st.recursive(
    KEYS | st.sets(KEYS, max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.lists(inner, max_size=3).map(tuple)
        | st.builds(deque, st.lists(inner, max_size=3), st.none() | st.integers(0, 4))
        | st.dictionaries(KEYS, inner, max_size=3)
    ),
    max_leaves=10,
)
CONTRACT = make_contract()


def keeping(make):
    """A market in which ann keeps what `make(me)` gives, and a list that gets it at each entry to her plan."""
    market, mind, found = Market(CONTRACT), pineal.Mind(CONTRACT), []

    @mind.goal(when=True)
    async def hoard(me):
        if not me.progress:
            me.progress["thing"] = make(me)
        found.append(me.progress["thing"])
        await me.sleep(1000)

    market.add(Stall("stall"))
    market.add(Person("ann"), mind)
    return market.step(), found


def reborn(make):
    market, found = keeping(make)
    market.fork().step()
    _, loaded = found
    return loaded


def anatomy(value):
    """Equal only if every type is, and every order that counts."""
    if isinstance(value, dict):
        return type(value), [anatomy(item) for item in value.items()]
    if isinstance(value, set | frozenset):
        return type(value), sorted(repr(anatomy(item)) for item in value)
    if isinstance(value, list | tuple | deque):
        return type(value), getattr(value, "maxlen", None), [anatomy(item) for item in value]
    return type(value), ascii(value)


@given(VALUES)
def test_plain_data_comes_back_with_its_types(value):
    assert anatomy(reborn(lambda me: value)) == anatomy(value)


def test_nan_and_numpy_numbers_come_back_as_python_s_own():
    loaded = reborn(lambda me: [math.nan, np.float32(0.5), np.float64(2), np.int64(3), np.bool_(True)])
    assert anatomy(loaded) == anatomy([math.nan, 0.5, 2.0, 3, True])


def test_a_random_stream_goes_on():
    assert reborn(lambda me: random.Random(5)).random() == random.Random(5).random()


def test_a_belief_comes_back_alive_even_as_a_key():
    market, found = keeping(lambda me: {me.beliefs.get("stall"): [me.body]})
    loaded = market.fork().step()
    loaded["stall"].till, loaded["ann"].coins = 4, 5
    loaded.step()
    [(stall, [body])] = found[-1].items()
    assert (stall.till, body.coins) == (4, 5)


def test_a_failure_comes_back_with_its_code():
    loaded = reborn(lambda me: pineal.ActionFailed("too dear", code="price", about="stall"))
    assert (loaded.reason, loaded.code, loaded.about) == ("too dear", "price", "stall")


def endless():
    loop = []
    loop.append(loop)
    return loop


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (object(), "an object is not plain data"),
        ([{"deep": Stall("stall")}], "a Stall is not plain data"),
        (np.zeros(2), "a ndarray is not plain data"),
        (Counter("a"), "a Counter is not plain data"),
        (namedtuple("Spot", "x y")(1, 2), "a Spot is not plain data"),
        (len, "is not plain data"),
        (endless(), "holds itself"),
    ],
)
def test_anything_else_is_named_and_no_file_is_touched(value, words, tmp_path):
    market, _ = keeping(lambda me: value)
    with pytest.raises(pineal.SaveError, match=rf"ann's me.progress\['thing'\], in the goal hoard, .*{words}"):
        market.world.save(tmp_path / "slot")
    assert not list(tmp_path.iterdir())


def test_params_that_a_plan_has_filled_with_an_object_are_named():
    market, _ = keeping(lambda me: me.params.update(tool=object()))
    with pytest.raises(pineal.SaveError, match=r"ann's me\.params cannot be saved"):
        market.world.save()


def test_ids_that_are_numbers_or_not_ascii_are_kept_apart():
    market, mind = Market(CONTRACT), pineal.Mind(CONTRACT)

    @mind.goal(when=True, every=None)
    async def greet(me, other: Person):
        await me.once("note", lambda: me.do("jot", other))

    for id in (1, "1", "žofie", 2**70):
        market.add(Person(id), mind)
    market = market.step(2).fork().step(6)
    assert sorted(map(repr, market[1].diary)) == sorted(map(repr, ["1", "žofie", 2**70]))
