import pytest
from support import example

blackjack = example("17_blackjack")


@pytest.mark.parametrize(
    ("shoe", "traits", "cards"),
    [
        ([10, 6, 5, 9], {}, [10, 6, 5]),
        ([10, 7, 2, 9], {}, [10, 7]),
        ([10, 7, 2, 9], {"stands_on": 18}, [10, 7, 2]),
        ([1, 6, 2, 9], {}, [1, 6]),
        ([1, 6, 2, 9], {"hits_soft": True}, [1, 6, 2]),
        ([10, 7, 2, 9], {"hits_soft": True}, [10, 7]),
    ],
)
def test_the_dealer_draws_by_the_rules_of_its_house(shoe, traits, cards):
    assert blackjack.play(shoe, **traits).me.cards == cards


def test_it_never_stands_short_and_is_bust_in_about_28_hands_of_100():
    totals = blackjack.totals(3000)
    assert list(totals) == [17, 18, 19, 20, 21, 22]
    assert totals[22] == pytest.approx(0.28, abs=0.025)


def test_it_says_why_it_draws(capsys):
    blackjack.main()
    assert 'chose "hit a soft hand"' in capsys.readouterr().out
