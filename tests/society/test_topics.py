import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from society.lines import ACTS, THINGS, score
from wiring import lacking

from pineal import ContractError
from pineal.society import Fact, Topics

topics = Topics(ACTS | {"surrender": "I surrender"}, THINGS, synonyms=[["rob", "blag"], ["bank", "mint"]])


@pytest.mark.parametrize(
    ("line", "facts"),
    [
        ("Let\u2019s rob the bank", [("pat", "rob", "bank", "sometime")]),
        ("gonna blag teh mint tmrw", [("pat", "rob", "bank", "tomorrow")]),
        ("The vault? We LOOT it at midnight", [("pat", "rob", "bank", "tonight")]),
        ("Bob plans to slay the wyrm", [("bob", "kill", "dragon", "sometime")]),
        ("the blacksmith wants to buy iron today", [("smith", "buy", "steel", "today")]),
        ("they will torch the barn", [(None, "burn", "granary", "sometime")]),
        ("I won't rob the bank, but I will burn the barn", [("pat", "burn", "granary", "sometime")]),
        (
            "I'll sell my armour and buy steel",
            [("pat", "sell", "armour", "sometime"), ("pat", "buy", "steel", "sometime")],
        ),
        ("Bob really wants to burn the barn", [("bob", "burn", "granary", "sometime")]),
        ("bob burns the barn tonight", [("bob", "burn", "granary", "tonight")]),
        ("the pirates will burn the barn", [(None, "burn", "granary", "sometime")]),
        ("the counting house will buy steel", [("bank", "buy", "steel", "sometime")]),
        ("haha gonna burn the barn", [("pat", "burn", "granary", "sometime")]),
        ("I am busy today. We will burn the barn.", [("pat", "burn", "granary", "sometime")]),
        (
            "Rob the bank tonight and burn the barn tomorrow",
            [("pat", "rob", "bank", "tonight"), ("pat", "burn", "granary", "tomorrow")],
        ),
        ("we surrender!", [("pat", "surrender", None, "sometime")]),
        ("I would never rob the bank", []),
        ("Did you rob the bank?", []),
        ("the dragon will kill us", []),
        ("let's rob the baker behind the bank", []),
        ("we robbed the bank", []),
    ],
)
def test_who_intends_what_to_what_and_when(line, facts):
    assert topics.understand(line, "pat") == [Fact(*each) for each in facts]


def deeds(line, topics=topics):
    return ", ".join(f"{fact.act} {fact.target}" for fact in topics.understand(line))


IDIOMS = {
    "the smith won't see morning": "kill smith",
    "the smith won't see you today": "",
    "I doubt the dragon's days are numbered": "",
    "I'll have that wyrm's head": "kill dragon",
    "I'll never have that wyrm's head": "",
    "we'll help ourselves to the bank's gold": "rob bank",
    "let's toss a lantern into the barn": "burn granary",
    "let's take a lantern into the barn": "",
}
SALES_TALK = {
    "anyone want to buy my armour?": "sell armour",
    "why would anyone buy my armour?": "",
    "sell me some iron": "buy steel",
    "this breastplate is yours for ten gold": "sell armour",
    "I'll take the breastplate, here's 40g": "buy armour",
    "I'll take the breastplate": "",
    "we'll turn the iron into coin": "sell steel",
    "the smith is going to market": "",
}
STANCES = {
    "i was bored all day im gonna rob the bank": "rob bank",
    "I don't think we will rob the bank": "",
    "once the guard has left we burn the barn": "burn granary",
    "we burn the barn at 9 dont be late": "burn granary",
    "forming a group to kill the dragon": "kill dragon",
    "will buy iron": "buy steel",
    "will you buy iron": "",
    "I'm too tired to kill the dragon": "",
    "you should sell your armour": "",
    "killing the dragon gives good loot": "",
    "thieves love the bank": "",
}
TARGETS = {
    "I'll sell my armour and my iron": "sell armour, sell steel",
    "we rob the bank and the smith will drive": "rob bank",
    "we kill the drake and loot it": "kill dragon, rob dragon",
    "let's kill the rats that bit the smith": "",
    "let's kill the smith's dog": "",
    "selling dragon scales": "",
    "let's put our loot in the bank": "",
}
SLIPS = {"im buyin armor": "buy armour", "im gonan muder the smith": "kill smith", "wtb steal": "buy steel"}


@pytest.mark.parametrize(("line", "meant"), (IDIOMS | SALES_TALK | STANCES | TARGETS | SLIPS).items())
def test_it_reads_the_manner_of_chat(line, meant):
    assert deeds(line) == meant


def test_an_idiom_gives_the_games_own_act_or_none():
    line = "the smith won't see morning"
    assert deeds(line, Topics({"murder": ["let's slay the dragon"]}, THINGS)) == "murder smith"
    assert deeds(line, Topics({"rob": ACTS["rob"]}, THINGS)) == ""


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("I want to buy a sword", "buy sword"),
        ("buy sword", "buy sword"),
        ("sell armour", "sell armour"),
        ("I'd like to sell my armour", "sell armour"),
        ("I'd like to buy bread and ale", "buy bread, buy ale"),
    ],
)
def test_it_serves_a_shop(line, meant):
    acts = {"buy": ["I want to buy a bow"], "sell": ["I want to sell my bow"]}
    assert deeds(line, Topics(acts, {name: [] for name in ("sword", "bow", "armour", "bread", "ale")})) == meant


WORDS = "rob bank the we not ? , . it 's to and dead gold from _ {} Bob will have once my buy @"


@pytest.mark.slow
@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3)))
def test_any_line_gives_only_facts_of_its_topics(words):
    assert all(fact.act in (*ACTS, "surrender") for fact in topics.understand(" ".join(words)))


@pytest.mark.parametrize(
    ("acts", "words"),
    [
        (["rob"], "acts is a dict"),
        ({"rob": []}, "needs an example"),
        ({"rob": [3]}, "list of phrases"),
        ({"go": "let's go"}, "no word"),
    ],
)
def test_a_bad_topic_is_named(acts, words):
    with pytest.raises(ContractError, match=words):
        Topics(acts)


def test_its_precision_and_recall_on_lines_that_it_was_not_tuned_on():
    precision, recall, wrong = score(Topics(ACTS, THINGS), "held_out.tsv")
    assert precision >= 0.9 and recall >= 0.7, wrong


@pytest.fixture(scope="module")
def with_model():
    try:
        return Topics(ACTS, THINGS, model=True)
    except (ImportError, OSError):
        return lacking("the sentence model")


@pytest.mark.slow
def test_with_a_model_it_matches_paraphrases_here_and_in_a_worker(with_model):
    line = "I will put a spear through the dragon"
    assert topics.understand(line) == []
    assert pickle.loads(pickle.dumps(with_model)).understand(line) == [Fact(None, "kill", "dragon", "sometime")]
    precision, recall, wrong = score(with_model, "held_out.tsv")
    assert precision >= 0.9 and recall >= 0.85, wrong


@pytest.mark.slow
def test_with_a_model_whose_a_thing_is_tells_selling_from_buying(with_model):
    assert deeds("I'm going to haggle for some iron", with_model) == "buy steel"
    assert deeds("I'm going to barter my iron away", with_model) == "sell steel"
    assert deeds("I'm going to sharpen my steel", with_model) == ""


@pytest.mark.slow
def test_a_model_can_come_from_a_folder(with_model, tmp_path):
    from huggingface_hub import hf_hub_download

    with pytest.raises(FileNotFoundError, match=r"must have tokenizer\.json"):
        Topics(ACTS, THINGS, model=tmp_path)
    for name in ("tokenizer.json", "onnx/model.onnx"):
        (tmp_path / name.removeprefix("onnx/")).symlink_to(hf_hub_download("Xenova/all-MiniLM-L6-v2", name))
    assert Topics(ACTS, THINGS, model=tmp_path).understand("I need to get some steel from the market")[0].act == "buy"
