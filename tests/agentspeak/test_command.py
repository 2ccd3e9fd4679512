import tracemalloc

import pytest
from support import command

from pineal import ContractError
from pineal.cli.agency import Agency


@pytest.fixture
def asl(tmp_path, capsys):
    """What a program prints, without the agent's name."""

    def run(text, seconds=600):
        (path := tmp_path / "a.asl").write_text(text, encoding="utf-8")
        with Agency() as agency:
            agency.load(path)
            agency.run(seconds)
        return capsys.readouterr().out.replace("[a] ", "").splitlines()

    return run


@pytest.mark.slow
def test_copies_are_numbered_time_skips_ahead_and_seconds_stops_it(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "tick.asl").write_text("+!tick <- .wait(3600000); .time(H, _, _); .print(H); !tick.")
    (tmp_path / "clock.asl").write_text('{ include("tick.asl") } !tick.')
    ran = command("asl", tmp_path / "clock.asl", "--copies", 2, "--include", tmp_path / "lib", "--seconds", 7300)
    assert (ran.returncode, ran.stdout) == (0, "[clock1] 1\n[clock2] 1\n[clock1] 2\n[clock2] 2\n")


@pytest.mark.slow
def test_a_failure_with_no_plan_for_it_is_told_on_stderr_with_its_place(tmp_path):
    (tmp_path / "a.asl").write_text("!a. !b.\n+!a <- ?price(P).\n+!b <- .print(fine).")
    ran = command("asl", tmp_path / "a.asl")
    assert (ran.returncode, ran.stdout) == (0, "[a] fine\n")
    assert ran.stderr == 'a: a.asl:2: "a" has failed, since it does not believe price(P)\n'


MISTAKES = [
    ("!go.\n+!go <- .print(a)\n+!b.", "a.asl:2: column 18: expected"),
    ("+!go <- .print(a,).", "a.asl:1: column 18: expected a term, but found `)`"),
    ("b(1)", "column 5: expected `.`"),
    ("+!go <- X != 1.", "to differ is \\=="),
    ('+!go <- .print("a).', "column 16: this quote is not closed"),
    ("+!go <- .print(\u201ca\u201d).", "retype the left double quotation mark"),
    ("/* b.", "comment is not closed"),
    ("\n+!go <- true;\n  .prnt(a).", "a.asl:3: there is no internal action .prnt here; did you mean '.print'?"),
    ("+!go <- .clone(b).", ".clone here; a world is saved whole"),
    ("+!go <- .length(a, b, c).", ".length takes 2 arguments, not 3"),
    ("+!go <- X = math.sqr(2).", "did you mean 'math.sqrt/1'"),
    ("+!go <-\n a & b.", "a.asl:2: (a & b) cannot be a step; to test it, write ?(...)"),
    ('{ include("a.asl") }', "includes itself"),
    ('{ include("b.asl") }', "there is no file 'b.asl'"),
    ("{ begin namespace(n) } b.", "has no { end }"),
    ("{ begin sga(g) } { end }", "the pattern 'sga' is not supported"),
    ("@p +!a.\n@p +!b.", "a.asl:2: the label p is in use already"),
    ("b(" + "f(" * 5000 + "1" + ")" * 5001 + ".", "nested too deeply"),
]


@pytest.mark.parametrize(("text", "words"), MISTAKES, ids=range(len(MISTAKES)))
def test_a_mistake_is_named_with_its_place(asl, text, words):
    with pytest.raises(ValueError) as error:
        asl(text)
    assert words in str(error.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("MAS m { environment: Env agents: a; }", "m.mas2j:1: column 9: environment names a Java class"),
        ("MAS m {\n agents: a }", "m.mas2j:2: column 12: expected `;`"),
        ("MAS m { agents: b; }", "there is no file b.asl"),
        ("MAS m { agents: a; a; }", "an agent called a already"),
    ],
)
def test_a_project_that_cannot_run_is_refused_in_a_line(tmp_path, text, words):
    (tmp_path / "a.asl").write_text("b.")
    (tmp_path / "m.mas2j").write_text(text)
    with Agency() as agency, pytest.raises(ContractError, match=words) as error:
        agency.load(tmp_path / "m.mas2j")
    assert "\n" not in str(error.value)


@pytest.mark.slow
def test_the_command_gives_a_refusal_on_stderr_with_status_2(tmp_path):
    (tmp_path / "m.mas2j").write_text("MAS m { agents: b; }")
    ran = command("asl", tmp_path / "m.mas2j")
    assert ran.returncode == 2 and "there is no file b.asl" in ran.stderr and ran.stderr.count("\n") == 1


@pytest.mark.slow
@pytest.mark.parametrize("rule", ["p(X) :- p(X + 1) & true.", "p(X) :- not p(X).", "p(X) :- Y = f(Y) & .print(Y)."])
@pytest.mark.parametrize("plan", ["+!a <- ?p(1).", "+!a : p(1)."])
def test_endless_recursion_fails_that_intention_alone(asl, rule, plan):
    failed, other = asl(f"{rule} {plan} !a. !b. -!a[error_msg(M)] <- .print(M). +!b <- .wait(9); .print(b).")
    assert "it may recurse without end" in failed and other == "b"


@pytest.mark.parametrize("loop", ["while (true) { }", "!spin", "for (.range(_, 1, 1e15)) { }"])
def test_an_endless_loop_starves_no_other_intention(asl, loop):
    assert asl(f"!spin. !b. +!spin <- {loop}. +!b <- .wait(20); .print(b); .stopMAS.", 0.1) == ["b"]


@pytest.mark.slow
def test_a_list_of_100_000_items_overflows_nothing(asl):
    assert asl("""
        len([], 0). len([_ | T], N + 1) :- len(T, N).
        app([], L, L). app([H | T], L, [H | R]) :- app(T, L, R).
        !go.
        +!go <- .findall(X, .range(X, 1, 100000), L); ?len(L, N); ?app(L, [0], M); .reverse(M, [0 | R]); .sort(R, S);
            S == L; +big(L); ?big(S); .term2string(L, Text); .send(self, tell, copy(L)); !sum(L, 0, Sum);
            .print(N, " ", Sum, " ", .length(Text), " ", math.max(M)).
        +!sum([], S, S). +!sum([H | T], A, S) <- !sum(T, A + H, S).
    """) == ["100000 5000050000 588896 100000"]


@pytest.mark.slow
def test_such_a_list_can_be_typed_out_in_a_source_of_over_a_megabyte(asl):
    items = ", ".join(str(10**9 + n) for n in range(100_000))
    assert asl(f"big([{items}]). !go. +!go : big(L) <- .print(.length(L)).") == ["100000"]


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_a_byte_that_is_not_utf_8_is_given_its_line(tmp_path, mark):
    (path := tmp_path / "a.asl").write_bytes(mark + b"a.\nb.\n\xe9.")
    with Agency() as agency, pytest.raises(ValueError, match=r"a\.asl:3: this is not UTF-8"):
        agency.load(path)


@pytest.mark.slow
def test_tail_calls_take_constant_memory(tmp_path):
    (path := tmp_path / "a.asl").write_text("!go(0, R). +!go(N, R) <- !go(N + 1, R).")
    with Agency() as agency:
        agency.load(path)
        agency.run(0.002)
        tracemalloc.start()
        for _ in range(20):
            agency.world.step(0)
        grown = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        assert "go(2" in agency.world.why("a").goal and grown < 200_000


def test_an_index_finds_what_a_scan_would_as_beliefs_come_and_go(asl):
    assert asl("""
        !go.
        +!go <- for (.range(I, 1, 40)) { +at(I, cell(I mod 4)[seen]) }; !show; -at(38, _); +>at(0, cell(2)); !show;
            +at(99, _); !show; -at(99, _); .abolish(at(_, cell(2))); !show.
        +!show <- .findall(I, at(I, cell(2)) & not (I > 2 & I < 34), L); .print(L).
    """) == ["[38,34,2]", "[34,2,0]", "[99,34,2,0]", "[]"]


@pytest.mark.slow
def test_check_reads_a_source_by_itself_or_against_a_contract(tmp_path):
    (tmp_path / "a.asl").write_text("+!go <- .aim(1);\n jumpp(2).")
    (tmp_path / "c.yaml").write_text("contract: 1\nclasses: {Frog: {}}\nactions: {jump: {by: Frog}}\n")
    alone, held = command("check", tmp_path / "a.asl"), command("check", tmp_path / "a.asl", tmp_path / "c.yaml")
    assert alone.returncode == 0 and ".aim is no standard internal action" in alone.stderr
    assert held.returncode == 2 and "a.asl:2: the contract has no action jumpp; did you mean 'jump'?" in held.stderr


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("!a. !b. +!a <- (.wait(x) ||| .wait(y)); .print(one). +!b <- .wait(5); +x.", ["one"]),
        ("!b. !a. +!a <- (!g |&| !g); .print(no). +!g <- .wait(50); .print(no). +!b <- .wait(5); .drop_desire(_).", []),
    ],
)
def test_a_branch_may_end_while_its_fellows_are_being_gone_through(asl, caplog, text, lines):
    assert asl(text) == lines and not caplog.records


def test_an_atomic_plan_may_fork_and_keeps_others_out_until_its_end(asl):
    assert asl("""
        !a.
        @whole[atomic] +!a <- !!other; ((!b; .print(2)) |&| (.wait(5); .print(3))); .print(4).
        @part[atomic] +!b <- .print(1).
        +!other <- .print(5).
    """) == ["1", "2", "3", "4", "5"]


def test_a_failure_that_no_plan_fits_is_told_with_its_own_message(asl, caplog):
    asl("!a. +!a <- .fail(error_msg(out_of(tea))). -!a : false.")
    assert "since out_of(tea), and no plan for -!a applies" in caplog.text
