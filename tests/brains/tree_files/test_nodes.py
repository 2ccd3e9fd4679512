import enum

import pytest
from brains.tree_files.kit import read, start, tick

from pineal import ContractError

Y, N = "<Yes/>", "<No/>"
A, B, C = (f'<Slow tag="{tag}"/>' for tag in "ABC")
BAD = '<Slow tag="X" ok="false"/>'


@pytest.mark.parametrize(
    ("body", "ticks"),
    [
        (f"<Sequence>{Y}{A}{N}</Sequence>", "yes startA RUNNING|endA no FAILURE|yes startA RUNNING"),
        (f"<Fallback>{N}{A}{Y}</Fallback>", "no startA RUNNING|endA SUCCESS"),
        (f"<ReactiveSequence>{Y}{A}</ReactiveSequence>", "yes startA RUNNING|yes endA SUCCESS"),
        (f"<ReactiveFallback>{N}{A}</ReactiveFallback>", "no startA RUNNING|no endA SUCCESS"),
        (f"<AsyncSequence>{Y}{A}{Y}</AsyncSequence>", "yes RUNNING|startA RUNNING|endA yes SUCCESS|yes RUNNING"),
        (f"<AsyncFallback>{N}{N}</AsyncFallback>", "no RUNNING|no FAILURE|no RUNNING"),
        (f"<SequenceWithMemory>{Y}{N}</SequenceWithMemory>", "yes RUNNING|no FAILURE|no FAILURE"),
        (f"<SequenceWithMemory>{Y}{Y}</SequenceWithMemory>", "yes RUNNING|yes SUCCESS|yes RUNNING"),
        (f'<Parallel success_count="1">{A}{B}</Parallel>', "startA startB RUNNING|endA haltB SUCCESS"),
        (f"<Parallel>{A}{N}</Parallel>", "startA no haltA FAILURE"),
        (f"<ParallelAll>{A}{N}</ParallelAll>", "startA no RUNNING|endA FAILURE"),
        (f'<ParallelAll max_failures="-1">{A}{N}</ParallelAll>', "startA no RUNNING|endA SUCCESS"),
        (f"<IfThenElse>{Y}{A}{B}</IfThenElse>", "yes startA RUNNING|endA SUCCESS"),
        (f"<IfThenElse>{BAD}{A}{B}</IfThenElse>", "startX RUNNING|endX startB RUNNING|endB SUCCESS"),
        (f"<IfThenElse>{N}{A}</IfThenElse>", "no FAILURE|no FAILURE"),
        (f"<TryCatch>{Y}{Y}{A}</TryCatch>", "yes yes SUCCESS"),
        (f"<TryCatch>{N}{Y}{A}</TryCatch>", "no startA RUNNING|endA FAILURE"),
        (f"<Finally>{N}{A}</Finally>", "no startA RUNNING|endA FAILURE"),
        (f"<Finally>{Y}{N}</Finally>", "yes no FAILURE"),
        (f"<Finally>{Y}{Y}</Finally>", "yes yes SUCCESS"),
        (f"<Inverter>{Y}</Inverter>", "yes FAILURE"),
        (f"<ForceSuccess>{N}</ForceSuccess>", "no SUCCESS"),
        (f'<Decorator ID="ForceFailure">{Y}</Decorator>', "yes FAILURE"),
        (f'<Repeat num_cycles="2">{A}</Repeat>', "startA RUNNING|endA startA RUNNING|endA SUCCESS"),
        (f'<Repeat num_cycles="-1">{Y}</Repeat>', "yes RUNNING|yes RUNNING"),
        (f'<RetryUntilSuccessful num_attempts="2">{N}</RetryUntilSuccessful>', "no RUNNING|no FAILURE"),
        (f"<KeepRunningUntilFailure>{A}</KeepRunningUntilFailure>", "startA RUNNING|endA RUNNING|startA RUNNING"),
        (f"<KeepRunningUntilFailure>{N}</KeepRunningUntilFailure>", "no FAILURE"),
        ('<Timeout msec="1500"><Slow ticks="9"/></Timeout>', "start RUNNING|RUNNING|halt FAILURE"),
        ('<Timeout msec="0"><Slow ticks="2"/></Timeout>', "start RUNNING|RUNNING|end SUCCESS"),
        (f'<Delay delay_msec="2000">{Y}</Delay>', "RUNNING|RUNNING|yes SUCCESS"),
        (f'<Cooldown msec="2000">{Y}</Cooldown>', "yes SUCCESS|FAILURE|yes SUCCESS"),
        ('<Sleep msec="1000"/>', "RUNNING|SUCCESS"),
        (f"<RunOnce>{N}</RunOnce>", "no FAILURE|SKIPPED"),
        (f'<RunOnce then_skip="false">{N}</RunOnce>', "no FAILURE|FAILURE"),
        ('<LoopInt queue="1;2" value="{n}"><Say what="{n + 1}"/></LoopInt>', "2 RUNNING|3 RUNNING|SUCCESS|2 RUNNING"),
        ('<LoopString queue="1;b" value="{n}"><Say what="{len(n)}"/></LoopString>', "1 RUNNING|1 RUNNING|SUCCESS"),
        (f'<LoopBool queue="true" if_empty="FAILURE">{Y}</LoopBool>', "yes RUNNING|FAILURE"),
        (f'<LoopDouble queue="1;2">{N}</LoopDouble>', "no FAILURE|no FAILURE|no FAILURE"),
        ("<Sequence><AlwaysSuccess/><AlwaysFailure/></Sequence>", "FAILURE"),
        (f'<RandomFallback weights="0; 1">{Y}{N}</RandomFallback>', "no FAILURE"),
        (f'<Sequence><No _skipIf="true"/>{Y}</Sequence>', "yes SUCCESS"),
        ('<No _failureIf="false" _successIf="true" _skipIf="true"/>', "SUCCESS"),
        ('<Yes _successIf="true" _failureIf="true"/>', "FAILURE"),
        ('<Yes _skipIf="" _post=""/>', "yes SUCCESS"),
    ],
)
def test_each_node_ticks_its_children_as_the_format_says(body, ticks):
    run = start(body)
    for expected in ticks.split("|"):
        assert tick(run) == expected
        assert run.why().choices[0].picture


def test_the_reactive_branchings_halt_the_branch_that_they_leave():
    run = start(f'<WhileDoElse><ScriptCondition code="on"/>{A}{B}</WhileDoElse>', on=True)
    assert [tick(run), tick(run, on=False), tick(run)] == ["startA RUNNING", "haltA startB RUNNING", "endB SUCCESS"]
    run = start(f'<Switch2 variable="{{v}}" case_1="1" case_2="red">{A}{B}{C}</Switch2>', v=1.0)
    assert [tick(run), tick(run, v="red"), tick(run, v=None), tick(run, v="1")] == [
        "startA RUNNING",
        "haltA startB RUNNING",
        "haltB startC RUNNING",
        "haltC startA RUNNING",
    ]


def test_a_sequence_with_memory_keeps_its_place_when_it_is_halted():
    run = start(f"<SequenceWithMemory>{Y}{A}</SequenceWithMemory>")
    tick(run), tick(run), run.halt()
    assert tick(run) == "haltA startA RUNNING"


@pytest.mark.parametrize(
    ("body", "log"),
    [
        (f"<Finally>{A}{Y}</Finally>", ["haltA", "yes"]),
        (f"<Finally>{A}<Sequence>{Y}{B}{N}</Sequence></Finally>", ["haltA", "yes", "startB", "haltB"]),
        (f'<TryCatch catch_on_halt="true">{A}{B}</TryCatch>', ["haltA", "startB", "haltB"]),
        (f"<TryCatch>{A}{B}</TryCatch>", ["haltA"]),
    ],
)
def test_clearing_up_gets_one_tick_at_a_halt(body, log):
    tick(run := start(body))
    run.halt(), run.halt()
    assert run.me.log == log


def test_a_precondition_is_asked_only_at_the_start_and_while_all_along():
    run = start(f'<Precondition if="on" else="RUNNING">{A}</Precondition>', on=False)
    assert [tick(run), tick(run, on=True), tick(run, on=False)] == ["RUNNING", "startA RUNNING", "endA SUCCESS"]
    run = start('<Slow _skipIf="on"/>', on=False)
    assert [tick(run), tick(run, on=True), tick(run)] == ["start RUNNING", "end SUCCESS", "SKIPPED"]
    run = start('<Slow _while="on" _onHalted="n += 1" _post="n := 10"/>', on=True, n=0)
    assert [tick(run), tick(run, on=False), tick(run)] == ["start RUNNING", "halt SKIPPED", "SKIPPED"]
    assert run.blackboard["n"] == 1


def test_post_conditions_follow_the_result():
    run = start('<Check if="on" _onSuccess="n := 1" _onFailure="n := 2" _post="n *= 10" _onHalted="n := 0"/>', on=True)
    tick(run), run.halt()
    assert run.blackboard["n"] == 10
    tick(run, on=False)
    assert run.blackboard["n"] == 20


def test_an_entry_is_updated_when_it_changes():
    run = start(f'<SkipUnlessUpdated entry="{{v}}">{A}</SkipUnlessUpdated>', v=[1])
    assert [tick(run), tick(run), tick(run)] == ["startA RUNNING", "endA SUCCESS", "SKIPPED"]
    run.blackboard["v"].append(2)
    assert tick(run) == "startA RUNNING"
    run = start(f'<WaitValueUpdate entry="v">{Y}</WaitValueUpdate>', v=1)
    assert [tick(run), tick(run), tick(run, v=2)] == ["yes SUCCESS", "RUNNING", "yes SUCCESS"]
    run = start('<WasEntryUpdated entry="{v}"/>', v=1)
    assert [tick(run), tick(run), tick(run, v=2)] == ["SUCCESS", "FAILURE", "SUCCESS"]


def test_counts_times_and_queues_may_come_from_the_blackboard():
    run = start('<Repeat num_cycles="{n}"><Sleep msec="{pause}"/></Repeat>', n=1, pause=1500)
    assert [tick(run), tick(run), tick(run)] == ["RUNNING", "RUNNING", "SUCCESS"]
    run = start('<LoopString queue="{q}" value="{v}"><Say what="{v}"/></LoopString>', q=[(1, 2)])
    assert [tick(run), tick(run), tick(run, q="a;b")] == ["(1, 2) RUNNING", "SUCCESS", "a RUNNING"]


def test_entries_are_set_and_unset():
    sets = '<SetBlackboard output_key="a" value="3"/><SetBlackboard output_key="{b}" value="{a}"/>'
    run = start(f'<Sequence>{sets}<SetBlackboard output_key="c" value=""/><UnsetBlackboard key="a"/></Sequence>')
    assert (tick(run), run.blackboard) == ("SUCCESS", {"b": 3, "c": ""})


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


@pytest.mark.parametrize(
    ("script", "value"),
    [
        ("x := 1 + 2 * n", 5),
        ("x := 0x10; x /= 4; x -= 1;", 3),
        ("x:=n*-1", -2),
        ("x := !n == false", True),
        ("x := n > 1 && n < 3", True),
        ("x := n < 1 && false || true", True),
        ("x := 1 < n <= 2", True),
        ("x := n == 1 ? 'one' : n == 2 ? 'two; !' : 'many'", "two; !"),
        ("x := n ? n > 5 ? 1 : 2 : 3", 2),
        ("pass := 4; x := pass + .5", 4.5),
        ("@g := 7; x := @g + n", 9),
        ("x := colour == BLUE", True),
        ("x := max(me.mood, n) if n in (1, 2) and not me.log else 0", 2),
    ],
)
def test_scripts_are_translated(script, value):
    run = start(f'<Script code="{script}"/>', Colour, n=2, colour=Colour.BLUE)
    assert (tick(run), run.blackboard["x"]) == ("SUCCESS", value)


def test_a_script_that_reads_something_unknown_fails_there():
    run = start('<Script code="a := 1; b := n + 1; c := 1"/>', n=None)
    assert (tick(run), run.blackboard) == ("FAILURE", {"a": 1, "n": None})


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("x := 'a' .. 'b'", "not supported"),
        ("x := 1 | 2", "not supported"),
        ("x := 1 || 0 && 0", "with brackets"),
        ("x == 1", "sets nothing"),
        ("me.mood := 1", "only a name on the blackboard"),
        ("x := y := 1", "sets two things"),
        ("x := (1", "not an expression"),
        ("x := {n}", "no braces"),
        ("x := __import__('os')", "no function '__import__'"),
        ("x := me.__class__", "cannot read"),
    ],
)
def test_a_script_that_cannot_be_translated_says_why(script, words):
    with pytest.raises(ContractError, match=f"<text>:3: .*{words}"):
        read(f'<Script code="{script}"/>')
