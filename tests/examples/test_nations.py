import pytest
from support import example

nations = example("16_nations")


def stances(seed, *, armies=nations.ARMIES, warlike=nations.WARLIKE, generous=nations.GENEROUS):
    changes, _ = nations.history(nations.temper(warlike, generous), armies, seed=seed)
    return {change[1:] for change in changes}


def kinds(found, nation=None):
    return {stance for who, _, stance in found if nation in (None, who)}


@pytest.mark.parametrize("seed", range(3))
def test_the_warlike_make_war_and_the_generous_ally(seed):
    found = stances(seed)
    assert kinds(found) == {"allied", "cooperative", "neutral", "aggressive", "hostile"}
    assert {("Korvath", "Ostrel", "hostile"), ("Lyssia", "Maren", "allied"), ("Maren", "Lyssia", "allied")} <= found
    assert "hostile" not in kinds(found, "Lyssia")


def test_with_no_warlike_nation_there_is_no_war():
    assert not kinds(stances(0, warlike=dict.fromkeys(nations.ARMIES, 0.1))) & {"aggressive", "hostile"}


@pytest.mark.parametrize(("army", "bully"), [(140, "Korvath"), (30, "Ostrel")])
def test_a_warlike_nation_picks_a_quarrel_only_when_it_is_the_stronger(army, bully):
    mood = nations.temper(nations.WARLIKE, nations.GENEROUS)
    changes, _ = nations.history(mood, nations.ARMIES | {"Korvath": army}, years=4)
    assert {nation for _, nation, _, stance in changes if stance == "aggressive"} == {bully}


def test_with_no_generous_nation_there_is_no_alliance():
    assert "allied" not in kinds(stances(0, generous=dict.fromkeys(nations.ARMIES, 0.1)))


def test_it_prints_its_history_and_its_reasons(capsys):
    nations.main()
    printed = capsys.readouterr().out
    assert "Korvath turns hostile towards Ostrel." in printed
    assert "if goodwill is bitter and odds is not poor then intent is pressure" in printed
