"""The text that a digest is made of. Users keep digests, so its spelling is fixed."""

from collections import namedtuple
from enum import Enum, IntEnum
from types import MappingProxyType

import pytest

from pineal.protocol.acl import Report
from pineal.record.digest import canonical


class Way(tuple, Enum):
    UP = 0, -1


Rank = IntEnum("Rank", "LOW")
Spot = namedtuple("Spot", "x y")


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ((None, True, 1, -0.0, 1e22, "é'"), '[None,True,1,-0.0,1e+22,"\\xe9\'"]'),
        (
            {"b": {"y": 0.1, "x": [1]}, "é": "é", "a b": 2.0},
            "{['\\xe9','\\xe9'],['a b',2.0],['b',{['x',[1]],['y',0.1]}]}",
        ),
        (MappingProxyType({(1, 2): 0.5, Rank.LOW: Way.UP, 3: {}}), "{[3,{}],[LOW,UP],[[1,2],0.5]}"),
        ([Spot(1, 2), frozenset({10, 9})], "[[1,2],{10,9}]"),
        (Report("ann", "Guard", {"hp": 3}, {"hp": 1.5}), "['ann',{['hp',3]}]"),
    ],
)
def test_each_kind_of_value_has_its_spelling(value, text):
    assert canonical(value) == text
