"""`pineal play --text`."""

import re

import pytest
from support import ROOT, command

INN = ROOT / "tests/cli/inn.py"


def play(game, *lines, options=()):
    """What it prints at the start, after each line, and from the debrief on."""
    done = command("play", game, "--text", *options, typed="".join(f"{line}\n" for line in lines))
    assert (done.returncode, done.stderr) == (0, "")
    session, debrief = done.stdout.split("\nDebrief ")
    opening, *turns = session.split("\n> ")
    return opening, [turn.partition("\n")[2].strip() for turn in turns], debrief


def seconds(debrief):
    return float(re.search(r"^\w+ after ([\d.]+) s", debrief, re.MULTILINE)[1])


@pytest.mark.slow
def test_it_opens_with_the_briefing_and_a_look_and_shows_only_what_the_body_knows():
    opening, (tom, me, ghost, why, _), debrief = play(INN, "LOOK at Tom", "look me", "look ghost", "why ghost")
    assert opening.splitlines() == [
        "Welcome to the inn.",
        "",
        'You are you there. "help" lists what you can do.',
        "You have 10 gold.",
        "You are in the bar.",
        "In view: old meg, old tom and slate.",
        "Exits: north to yard and down to cellar.",
    ]
    assert "gold: 10" in tom and "secret" not in tom and "secret: a debt" in me
    assert ghost.startswith('"ghost" is not anything that you know of') and why.startswith('"ghost" is not anyone')
    assert "Stopped after 0.2 s" in debrief


@pytest.mark.slow
def test_a_line_that_cannot_be_obeyed_gets_one_line_and_costs_no_time():
    errors = {
        "lok": '"lok" is not a command; did you mean \'look\'? To speak, use "say"',
        "look old": "Do you mean old meg or old tom?",
        "retire": "You cannot retire just now; it needs me.gold > 100.",
        "read the slate twice": 'I understood all but "twice"',
        "pay": 'Name a possible mate for "pay": old meg or old tom.',
        "pay tom": "That needs the price: pay MATE PRICE.",
        "pay tom lots": 'The price is a whole number, not "lots".',
        "sou": "Do you mean south",
        "west": "You cannot go west from here.",
        "go": "Go where?",
        "say": "What do you want to say?",
        "tell tom": "What do you want to say?",
        "ask tom the way": '"way" is not a question for old tom',
        "yes": "Nobody is waiting",
        "12": "Nobody is waiting",
        "wait -1": '"wait" takes a number',
        "wait inf": '"wait" takes a number',
        "the": '"the" is not a command',
        "?!": '"?!" is not a command',
        "quit it": 'I understood all but "it"',
    }
    _, turns, debrief = play(INN, *errors, "", "help", "why meg")
    assert [turn[: len(start)] for turn, start in zip(turns, errors.values(), strict=False)] == [*errors.values()]
    assert not any("\n" in turn for turn in turns[: len(errors)])
    assert "read aloud SIGN  (SIGN: slate)" in turns[-3] and "retire" not in turns[-3]
    assert "in order to ask for a tune" in turns[-2]
    assert seconds(debrief) < 0.3


@pytest.mark.slow
def test_an_action_takes_its_time_and_its_only_choice_and_its_text_is_shown_plain():
    _, turns, debrief = play(INN, "read", "Whis", "quit", "whistle")
    assert turns == ["It says: [bold]no [31m credit at all", "Done: whistle.", ""]
    assert 3 < seconds(debrief) < 4.5


@pytest.mark.slow
def test_rooms_are_walked_by_their_exits_and_their_names():
    _, turns, _ = play(INN, "n", "go to the bar", "down", "look")
    assert [turn.splitlines()[0] for turn in turns[:3]] == [f"You are in the {id}." for id in ("yard", "bar", "cellar")]
    assert "In view: ghost." in turns[2] and "Places: bar and yard." in turns[3]


@pytest.mark.slow
def test_asking_ordering_and_proposing_bring_their_answers():
    _, turns, _ = play(INN, "ask meg the price of ale 2", "pay old meg 3", "order meg to whistle")
    assert turns[0].splitlines() == ["You say to old meg: price of ale, 2?", "old meg says to you: 6 gold"]
    assert turns[1].endswith("Done: pay old meg, 3.\nYou have 7 gold.")
    assert "old meg says to you: agreed" in turns[2]


@pytest.mark.slow
@pytest.mark.parametrize(("answer", "price"), [("4", 4), ("answer 5", 5), ("yes", 1)])
def test_a_question_stops_time_and_a_proposal_follows_its_answer(answer, price):
    _, (waited, answered, countered, agreed, _), debrief = play(INN, "wait 60", answer, "9", "yes")
    assert waited.splitlines() == [
        "Time passes.",
        "old tom says to old meg: watch this",
        "old tom says: Roll up! [2J You win.",
        "old tom says to you: haggle hat?  [answer VALUE, yes or no]",
    ]
    assert answered == f"old tom says to you: shall we pay {price}?  [yes or no]"
    assert countered == 'old tom wants a "yes" or a "no".'
    assert agreed.endswith(f"You have {10 + price} gold.") and agreed.startswith("Done: pay")
    assert seconds(debrief) < 12


@pytest.mark.slow
def test_a_refusal_gives_its_reason():
    _, turns, _ = play(INN, "wait 60", "no I need my hat", "why tom")
    assert "I need my hat" in turns[2]


@pytest.mark.slow
def test_a_script_gives_the_same_run_each_time_and_on_either_host(tmp_path):
    script = "alarm", "size up", "wait 8", "tell dee about vera", "order bob to put out the fire in the kitchen"
    script += "north", "wait 70", "stand down"
    inline = play("firefighters", *script, options=("--record", tmp_path / "run"))
    assert inline == play("firefighters", *script, options=("--host", "process"))
    assert "front door (5 east)" in inline[0] and "bob says to you (radio): agreed" in inline[1][4]
    assert "please put out the fire in the kitchen" in inline[1][4]
    assert "Success after" in inline[2]
    assert command("replay", tmp_path / "run").stdout.startswith("The same for all")


@pytest.mark.slow
def test_the_swap_can_be_won():
    _, turns, debrief = play("swap", "wait", "y", "chop", "wait 30", options=("--as", "ann"))
    assert turns[1:3] == ["Done: swap bob.", "Done: chop door."] and "Success after" in debrief


@pytest.mark.slow
def test_the_arena_says_how_the_player_fares_and_not_what_the_game_has_its_body_do():
    opening, turns, debrief = play("arena", "look round", "wait 200")
    assert "Health 100" in opening and turns[0].startswith("Done: look round.")
    assert turns[1] == "Time passes." and "Failure after 180" in debrief


def test_it_takes_no_options_of_the_browser():
    refused = command("play", "firefighters", "--text", "--port", 8000, typed="")
    assert refused.returncode == 2 and "do not go with --text" in refused.stderr
