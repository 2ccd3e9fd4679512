import pytest
from games.stays import staying

from pineal.games.town import land, trades


def guards_at_the_bank(stay):
    return sum(stay.things[f"guard {n}"].pos in land.POSTS for n in (1, 2, 3, 4))


@pytest.mark.parametrize(("steel", "offers"), [(0, True), (12, False)])
def test_the_smith_makes_an_offer_for_a_visitors_armour_only_when_short_of_steel(steel, offers):
    def script(stay):
        stay.things["smith"].goods = dict.fromkeys(trades.CRAFTS["smith"].makes, 2) | {"steel": steel}
        yield from stay.go("smithy")
        yield 12
        assert stay.world.view("visitor").visible("smith")
        assert any("for your armour" in words for words in stay.heard("smith")) == offers

    staying(script)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("place", "words", "guards"),
    [
        ("square", "lets rob the vault tonite", 4),
        ("square", "I would never rob the bank", 2),
        ("ruin", "lets rob the vault tonite", 2),
    ],
)
def test_the_bank_doubles_its_guard_if_a_plot_is_overheard(place, words, guards):
    def script(stay):
        yield from stay.go(place)
        yield 26
        assert guards_at_the_bank(stay) == 2
        stay.world.say("visitor", words)
        yield 20
        assert guards_at_the_bank(stay) == guards

    staying(script)


@pytest.mark.slow
def test_a_plot_reaches_the_banker_by_other_mouths_and_one_that_comes_to_nothing_is_not_believed_for_ever():
    def script(stay):
        bank, alarms = stay.things["bank"], []
        for _ in range(4):
            yield from stay.until(lambda: bank.guards == 2 and stay.realm.almanac.phase == "night", days=4)
            yield from stay.until(lambda: stay.realm.almanac.phase == "morning")
            yield from stay.go("fields")
            yield 6
            assert not stay.world.view("banker").visible("visitor")
            stay.world.say("visitor", "We will rob the bank tonight")
            alarms.append((yield from stay.until(lambda: bank.guards == 4)))
        assert (alarms[0], alarms[-1]) == (True, False)

    staying(script)


def test_the_crier_cries_what_has_happened_and_the_town_passes_it_on():
    def script(stay):
        stay.realm.record("visitor", "slay", "Old Wyrm", 300, size=5)
        yield from stay.go("square")
        yield land.DAY
        said = [(h.who, str(h)) for h in stay.happenings if h.kind == "said" and "slew Old Wyrm" in str(h)]
        assert said[0] == ("crier", "crier to all: Hear ye! The visitor slew Old Wyrm, and took 300 gold.")
        assert any(who != "crier" for who, _ in said)

    staying(script)


@pytest.mark.slow
def test_a_need_comes_before_work_and_an_ambition_is_achieved_when_it_can_be_afforded():
    def script(stay):
        rich, poor = stay.things["miner"], stay.things["crier"]
        vars(rich).update(ambition="house", resolved=0, gold=300, hunger=6, goods={"bread": 2})
        vars(poor).update(ambition="house", resolved=0, gold=0)
        yield 2
        assert rich.hunger == 2
        yield land.DAY
        assert [(each.house, each.ambition) for each in (rich, poor)] == [(1, ""), (0, "house")]

    staying(script)
