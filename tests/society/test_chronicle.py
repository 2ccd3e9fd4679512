import json

import pytest
from wiring import chromium

from pineal import ContractError
from pineal.society import Chronicle, Fact, Outlook

PHRASES = {"rob": ["{who} robbed {target}", "{who} plots to rob {target} {when}"], "catch": "{who} caught a rat"}
ROBBERY, CATCH = Fact("pat", "rob", "bank"), Fact("cat", "catch", "rat")


def annals(**options):
    return Chronicle("The Annals", PHRASES, {"rob": 9, "catch": 2}, names={"bank": "the bank"}, day=10, **options)


def test_news_is_what_is_weighty_rare_and_fresh():
    chronicle = annals()
    assert chronicle.record(ROBBERY, 0).text == "Pat robbed the bank."
    assert [chronicle.record(CATCH, 0).importance for _ in range(3)] == [2, 1, pytest.approx(2 / 3)]
    chronicle.record(Fact("dragon", "burn", "barn"), 40)
    assert [chronicle.headlines(time, 1)[0].fact.act for time in (5, 40)] == ["rob", "burn"]


def test_banter_is_hedged_as_a_rumour_grows_doubtful():
    ann, bob, plot = Outlook("ann"), Outlook("bob", half_life=10), Fact("pat", "rob", "bank", "tonight")
    ann.witness(plot), bob.hear(ann.report(plot), "ann")
    said = [annals().banter(ann.rumours()[0]), *(annals().banter(bob.rumours()[0]) for bob.time in (0, 10, 30))]
    assert [each.removesuffix(" pat plots to rob the bank tonight.") for each in said] == [
        "I saw it myself:",
        "Ann tells me that",
        "They say that",
        "I doubt it myself, but some say that",
    ]


def test_it_keeps_what_matters_within_its_bound_and_through_json():
    chronicle = annals(most=20)
    chronicle.record(ROBBERY, 0)
    for time in range(500):
        chronicle.record(CATCH, time)
    again = annals(memory=json.loads(json.dumps(chronicle.memory)))
    assert len(again.headlines(500, 99)) == 20
    assert "Pat robbed" in again.page(least=5)
    assert "caught" not in again.page(least=5)


@pytest.mark.slow
def test_a_players_words_stay_text_on_the_page():
    words = "<img src=x onerror=\"document.title='pwned'\"></p>{who.__class__}&amp;"
    chronicle = annals(
        memory={"format": "pineal chronicle", "version": 1, "stories": [[["cat", "catch", None, None, None], 0, 1]]}
    )
    chronicle.record(Fact("pat", "said", value=words), 15)
    with chromium() as browser:
        (page := browser.new_page()).set_content(chronicle.page())
        assert page.locator("h2, p").all_inner_texts() == ["DAY 2", f"Pat said {words}.", "DAY 1", "Cat caught a rat."]
        assert (page.title(), page.locator("img").count()) == ("The Annals", 0)


@pytest.mark.parametrize(("phrase", "words"), [("{whom} ran", "did you mean 'who'"), ("{who ran", "cannot be read")])
def test_a_bad_phrase_is_named(phrase, words):
    with pytest.raises(ContractError, match=words):
        Chronicle("x", {"run": phrase})


def test_a_price_is_rounded_and_a_teller_is_not_named_twice():
    chronicle, ann = Chronicle("x", {"sell": "{who} sells {target} at {value}"}), Outlook("ann")
    rumour = ann.hear(Fact("bob", "sell", "grain", value=37 / 33), "bob")
    assert chronicle.banter(rumour) == "Bob sells grain at 1.12, or so I was told to my face."
