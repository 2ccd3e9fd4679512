import pytest
from support import example

from pineal.brains.apollo import Apollo

barn = example("24_new_plans")


@pytest.mark.parametrize("seed", range(5))
def test_a_find_becomes_the_shortest_plan_and_each_store_keeps_its_own(seed):
    nest = barn.Nest(seed)
    moves = [nest.forage(store) for store in ("jar", "jar", "bin", "bin", "jar")]
    assert (moves[0] > 4, moves[2] > 4) == (True, True)
    assert [moves[1], *moves[3:]] == [4, 4, 4]
    assert nest.finds == 2


def test_the_written_text_serves_another_rat_and_why_names_the_new_plan():
    nest = barn.Nest()
    nest.forage("bin")
    assert "execute this.burrow(); execute this.gnaw(); execute this.come_back(); execute this.eat();" in nest.text
    runs = [Apollo(nest.text, barn.try_anything).start(barn.Rat(store)) for store in ("bin", "jar")]
    for run in runs:
        run.tick()
    assert [(run.why().choices[0].chosen, run.me.fed) for run in runs] == [("way_1", True), ("potter", False)]


def test_it_prints_the_nights_and_the_plans(capsys):
    barn.main()
    out = capsys.readouterr().out
    assert "Night 2: the grain is in the jar, and a meal takes 4 moves." in out
    assert "rule rat_2 extends rat_1" in out
