import pytest
from support import example


def route(module, name, days, **options):
    return [why.args[0] for why in module.send(name, days, **options)[1]]


def first_choice(module, days):
    return module.send("Ysolde", days)[1][0].choices[0]


def test_with_days_to_spare_she_goes_round_by_the_coast_and_is_never_caught():
    module = example("13_messenger")
    for name in "abcde":
        rider, thoughts = module.send(name, 8)
        assert [why.args[0] for why in thoughts] == ["mill", "harbour", "abbey", "capital"]
        assert (rider.town, rider.caught) == ("capital", False)


@pytest.mark.parametrize(("days", "road", "chance"), [(5, "mill", 0.8), (4, "forest", 0.54), (3, "forest", 0.54)])
def test_with_fewer_she_takes_the_least_risk_that_is_in_time_and_knows_her_chance(days, road, chance):
    choice = first_choice(example("13_messenger"), days)
    assert (choice.chosen, choice.options[0].value) == (road, pytest.approx(chance))
    assert "proven" in choice.options[0].note


def test_about_as_many_get_through_as_she_expects():
    module = example("13_messenger")
    assert 20 <= sum(not module.send(f"rider {n}", 3)[0].caught for n in range(50)) <= 34


def test_bandits_on_the_pass_send_her_through_the_forest():
    module = example("13_messenger")
    module.ROADS["mill", "pass"] = (1, 0.6)
    assert first_choice(module, 5).chosen == "forest"


def test_a_mind_in_a_worker_rides_the_same_way():
    module = example("13_messenger")
    assert route(module, "Maud", 5, host="process", lockstep=True) == route(module, "Maud", 5)
