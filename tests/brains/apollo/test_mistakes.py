import contextlib

import pytest
from brains.apollo.cellar import CELLAR, Mouse, rule, town
from hypothesis import given
from hypothesis import strategies as st
from support import command

from pineal import ContractError
from pineal.brains.apollo import Apollo


def line_of(part):
    return CELLAR[: CELLAR.index(part)].count("\n") + 1


MISTAKES = [
    ("model cellar;", "model cellars;", "there is no model 'cellars'; did you mean 'cellar'?"),
    ("plan bite priority", "plan bites priority", "there is no plan 'bites'; did you mean 'bite'?"),
    ("achieved nibble", "achieved nible", "did you mean 'nibble'?"),
    ("if (too_few)", "if (to_few)", "there is no variable 'to_few'; did you mean 'too_few'?"),
    ("this.hungry = true", "hungry = true", "write this.hungry for a property"),
    ("this.hungry = true", "thsi.hungry = true", "did you mean 'this'?"),
    ("this.hungry = true", "this.hungry = True", "did you mean 'true'?"),
    ("this.forage();", "forage();", "for an action, write this.forage()"),
    ("plan nibble priority 5;", "plan nibble priority 5", "a semicolon is missing after '5'"),
    ("plan nibble priority 5;", "plan nibble priorty 5;", "did you mean 'priority'?"),
    ("plan nibble priority 5;", "plan nibble priority ;", "expected a value, but found ';'"),
    ("plan nibble priority 5;", "execute this.forage();", "only a plan's body can execute"),
    ("plan nibble priority 5;", "spare := 1;", "spare is a model's"),
    ("plan nibble priority 5;", "x = 1;", "use := to set it"),
    ("achieved nibble;", "acheived nibble;", "did you mean 'achieved'?"),
    ("execute this.forage();", "this.hungry := false;", "a plan acts by a message"),
    ("if (too_few)  // A comment.\n      plan nest priority +2;\n    endif", "if (too_few)", "`if` has no `endif`"),
    ("// A comment.", "# A comment.", "a comment begins with //"),
    ('"bolt"', "\u201cbolt\u201d", "retype the left double quotation mark"),
    ('"bolt"', '"bolt', "not closed"),
    ("town.cheese.made -", "spare -", "spare is defined by itself"),
    ("town.cheese.made -", "town.count() -", "cannot send the message count"),
    ("town.cheese.made -", "lenn(town) -", "did you mean 'len'?"),
    ("plan bite begin", "plan bolt begin", "the plan bolt is defined already, at mice.apollo:"),
    ("rule mice", "rule mice extends mice", "extends itself"),
    ("model cellar\n", 'include "cats.apollo"; model cellar\n', "cats.apollo' to include"),
    ("town.cheese.sold", "towwn.cheese.sold", "did you mean 'town'?"),
    ("this.hungry = true", "this.class = 1", "one of Python's own words"),
    ("achieved nibble;", "achieved\n execute this.forage();", "a semicolon is missing after 'achieved'"),
    # These show only on the game's objects.
    ("(this.cornered)", "(this.corned)", "which a Mouse lacks; did you mean 'cornered'?"),
    ("this.forage()", "this.forrage()", "a Mouse has no method 'forrage'; did you mean 'forage'?"),
    ("priority 1;", "priority this.id;", "a priority must be a finite number, but this.id gave 'mouse'"),
    ("this.forage()", "this.forage(this.crumb)", "did you mean 'crumbs'?"),
    ("town.mouse", "city.mouse", "reads 'city', which nothing puts on the blackboard"),
]


@pytest.mark.parametrize(("right", "wrong", "words"), MISTAKES)
def test_a_mistake_is_given_its_file_and_line(right, wrong, words, tmp_path):
    (path := tmp_path / "mice.apollo").write_text(CELLAR.replace(right, wrong, 1), encoding="utf-8")
    with pytest.raises(ContractError) as caught:
        Apollo.from_file(path).start(Mouse(), town=town()).tick()
    assert str(caught.value).startswith(f"{path}:{line_of(right)}: ")
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "it has no rule"),
        ("mice.apollo", "use Apollo.from_file"),
        (CELLAR + "rule other begin; end;", "say which rule to follow with rule=; it has mice, other"),
        ("rule r begin; end;", "has no plan"),
        (rule("plan p priority 1", {"p": "execute p"}), ":2: plans have called each other 50 deep"),
        (rule(f"plan p priority {'(' * 999}1{')' * 999}", {"p": ""}), "nested too deeply"),
    ],
    ids=range(6),
)
def test_a_text_that_cannot_be_followed_says_why(text, words):
    with pytest.raises(ContractError, match=words):
        Apollo(text).start(Mouse()).tick()


def test_an_error_in_the_games_code_names_the_step():
    run = Apollo(rule("plan p priority 1", {"p": "execute this.forage(1)"})).start(Mouse())
    with pytest.raises(TypeError) as caught:
        run.tick()
    assert caught.value.__notes__ == ["<apollo>:2: in the plan p"]


@given(
    st.integers(0, len(CELLAR)), st.integers(0, 12), st.sampled_from(["", ";", " end ", "(", ".", "_x", " in ", "'"])
)
def test_no_slip_gives_any_other_kind_of_error(place, cut, typed):
    with contextlib.suppress(ContractError):
        assert Apollo(CELLAR[:place] + typed + CELLAR[place + cut :]).name


@pytest.mark.slow
def test_pineal_check_reads_it_and_holds_it_to_a_contract(tmp_path):
    path, yard = tmp_path / "saw.apollo", "tests/brains/yard.py"
    path.write_text(rule("plan p priority zeal", {"p": ("this.alarms", "execute this.wave(); execute fidget")}))
    alone, held = command("check", str(path)), command("check", str(path), yard)
    assert (alone.returncode, "give its contract too" in alone.stderr, "no plan fidget" in alone.stderr) == (0, 1, 1)
    assert (held.returncode, f"{path}:2: " in held.stderr, "did you mean 'alarm'?" in held.stderr) == (2, True, True)
