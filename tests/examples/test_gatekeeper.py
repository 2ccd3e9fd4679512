import pytest
from support import example

gate = example("26_gatekeeper")


@pytest.mark.parametrize(
    ("name", "ways"),
    [
        ("grasping", ["a bribe", "a favour"]),
        ("honest", ["a favour"]),
        ("rebel", ["a favour", "a common cause"]),
        ("neutral", []),
    ],
)
def test_each_keeper_opens_only_to_what_moves_it(name, ways):
    assert [way for way in gate.WAYS if gate.visit(name, way)[0]] == ways


@pytest.mark.parametrize(
    ("name", "way"), [("grasping", "a bribe"), ("honest", "a favour"), ("rebel", "a common cause")]
)
def test_what_one_person_has_done_wins_nothing_for_another(name, way):
    assert not gate.visit(name, way, asker="sam")[0]


def test_it_prints_each_keepers_reasons(capsys):
    gate.main()
    out = capsys.readouterr().out
    for reason in ("pat has bribed it", "it owes pat a favour", "pat shares its goals", "No, as it takes no side"):
        assert reason in out
