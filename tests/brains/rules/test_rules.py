"""Rules, tables and layers that the game ticks itself."""

from dataclasses import dataclass, field

import pytest
from brains.reloading import reload

from pineal import ActionFailed, ContractError
from pineal.brains import FAILURE, RUNNING, SUCCESS, Layers, Machine, Rules, Table, find, sequence, wait


@dataclass
class Beast:
    log: list = field(default_factory=list)
    fear: float = 0.0
    sees: object = None


def say(word, result=None):
    return lambda me: (me.log.append(word), result)[1]


def lasting(word, ticks=99, result=True):
    def work(me):
        me.log.append(f"+{word}")
        try:
            for _ in range(ticks):
                yield
        finally:
            me.log.append(f"-{word}")
        return result

    return work


def show(run, name, *values, dt=1):
    """Set a property to each value in turn, and tick."""
    for value in values:
        setattr(run.me, name, value)
        run.tick(dt)
    return " ".join(run.me.log)


def rules(*pairs, **options):
    made = Rules("beast", **options)
    for when, then, *hold in pairs:
        made.rule(when, then, hold=sum(hold))
    return made


def test_the_first_rule_that_holds_has_the_body_and_the_other_is_halted_first():
    run = rules(("me.fear > 0", lasting("flee")), (True, lasting("graze"))).start(Beast())
    assert show(run, "fear", 0, 0, 1, 1, 0) == "+graze -graze +flee -flee +graze"
    run.halt()
    run.halt()
    assert run.me.log[5:] == ["-graze"]


def test_each_character_has_its_own_traits():
    brain = rules(("me.fear > courage", say("flee")), (True, say("fight")), blackboard={"courage": 0.5})
    runs = [brain.start(Beast(), courage=0.9), brain.start(Beast())]
    assert [show(run, "fear", 0.7) for run in runs] == ["fight", "flee"]


def test_it_fails_with_nothing_to_do_and_succeeds_at_its_until():
    run = rules(("me.fear > 0", lasting("flee")), until="me.fear > 1").start(Beast())
    assert [(setattr(run.me, "fear", fear), run.tick())[1] for fear in (0, 1, 2)] == [FAILURE, RUNNING, SUCCESS]
    assert run.me.log == ["+flee", "-flee"]


def test_one_that_keeps_failing_at_once_leaves_the_next_in_peace():
    run = rules((True, say("try", False)), (True, lasting("graze"))).start(Beast())
    assert show(run, "fear", 0, 0, 0) == "try +graze try try"


def test_one_that_fails_after_running_rests():
    run = rules((True, lasting("climb", 1, False)), (True, say("wait")), rest=3).start(Beast())
    assert show(run, "fear", *[0] * 5) == "+climb -climb wait wait wait +climb"


def test_a_rule_holds_on_for_a_while():
    run = rules(("me.fear > 0", say("flee"), 2), (True, say("graze"))).start(Beast())
    assert show(run, "fear", 1, 0, 1, 0, 0, 0) == "flee flee flee flee flee graze"


def test_inner_rules_with_nothing_to_do_disturb_nothing():
    run = rules((True, rules(("me.fear > 0", say("flee")))), (True, lasting("graze"))).start(Beast())
    assert show(run, "fear", 0, 0, 1, 0) == "+graze flee -graze +graze"


def test_one_machine_has_had_its_exits_before_another_enters():
    def machine(name):
        made = Machine(name)
        made.state(name, enter=say(f"+{name}"), exit=say(f"-{name}"))
        return made

    run = rules(("me.fear > 0", machine("war")), (True, machine("peace"))).start(Beast())
    assert show(run, "fear", 0, 1, 0) == "+peace -peace +war -war +peace"


def test_what_a_crashed_rule_had_begun_is_halted_when_it_loses_the_body():
    machine = Machine("m")
    machine.state("a", enter=say("+a"), exit=say("-a"), do=lambda me: 1 / 0)
    run = rules(("me.fear > 0", machine), (True, say("graze"))).start(Beast(fear=1))
    with pytest.raises(ZeroDivisionError):
        run.tick()
    assert show(run, "fear", 0) == "+a -a graze"


def test_a_lasting_action_starts_afresh_for_another_find():
    def chase(me, prey):
        yield from lasting(prey)(me)

    run = rules((find("prey", "me.sees"), chase)).start(Beast())
    assert show(run, "sees", ["hen"], ["cow", "hen"], ["cow"], None) == "+hen -hen +cow -cow"


def test_rules_say_why():
    brain = Rules("beast")
    brain.rule("me.fear > 5", say("flee"), name="flee")
    brain.rule("me.fear > 1", lasting("hide"), name="hide")
    brain.rule(True, say("graze"), name="graze")
    run = brain.start(Beast(fear=2))
    run.tick()
    [choice] = reload(brain, run).why().choices
    assert choice.words == 'chose "hide", as "me.fear > 1" held and "flee" did not apply'
    assert choice.picture == "x flee  when me.fear > 5\n> hide  when me.fear > 1\n  graze"


def test_a_layer_takes_only_the_parts_that_it_uses():
    brain = Layers("robot")
    brain.layer("walk", say("walk"), uses="legs")
    brain.layer("wave", say("wave"), uses=["arms"])
    brain.layer("climb", say("climb"), when="me.fear == 2", uses="arms, legs")
    brain.layer("shield", say("shield"), when="me.fear == 1", uses="arms")
    brain.layer("faint", say("faint"), when="me.fear == 3")
    assert show(brain.start(Beast()), "fear", 0, 1, 2, 3) == "wave walk shield walk climb faint"


@pytest.mark.parametrize("saved", [False, True])
def test_a_subsumed_layer_goes_on_from_where_it_stood(saved):
    machine = Machine("day")
    machine.state("wake")
    machine.state("work", enter=say("+work"), exit=say("-work"), do=sequence(say("one"), lasting("two")))
    machine.go("wake", "work")
    brain = Layers("robot")
    brain.layer("live", machine)
    brain.layer("dodge", say("dodge"), when="me.fear > 0")
    run = brain.start(Beast())
    show(run, "fear", 0, 1)
    assert show(reload(brain, run) if saved else run, "fear", 0) == "+work one +two -two -work dodge +work +two"


def test_a_layer_whose_condition_lapsed_meanwhile_starts_afresh():
    brain = Layers("robot")
    brain.layer("chores", sequence(say("one"), wait(9)), when="me.fear < 2")
    brain.layer("dodge", say("dodge"), when="me.fear == 1")
    assert show(brain.start(Beast()), "fear", 0, 1, 0, 1, 2, 0) == "one dodge dodge one"


def table(*rows):
    made = Table("table", "me.sees")
    for percepts, then in rows:
        made.row(percepts, then)
    return made


def test_a_table_follows_the_longest_row_that_fits():
    brain = table(([], say("idle")), (["x"], say("look")), (["x", "x"], say("bark")), (["x", ..., "y"], say("bite")))
    run = brain.start(Beast())
    assert show(run, "sees", "y", "x", "x") == "idle look bark"
    run = reload(brain, run)
    assert show(run, "sees", "y") == "idle look bark bite"
    assert run.why().choices[0].words.endswith("having perceived 'x', then 'x', then 'y'")


def test_of_rows_as_long_the_one_with_fewer_gaps_wins():
    run = table(([..., "x"], say("loose")), (["y", "x"], say("exact"))).start(Beast())
    assert show(run, "sees", "y", "x", "x") == "exact loose"


def test_a_percept_that_stays_the_same_does_not_cut_an_action_short():
    run = table((["quiet", "bang"], lasting("look", 2)), ([], say("idle"))).start(Beast())
    assert show(run, "sees", "quiet", "bang", "bang", "bang", "bang") == "idle +look -look idle"


def test_a_percept_is_kept_as_it_was():
    run = table(([[], ["fox"]], say("start"))).start(Beast(sees=[]))
    run.tick()
    run.me.sees.append("fox")
    run.tick()
    assert run.me.log == ["start"]


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: Rules("r").start(None), r"empty; add to it with \.rule"),
        (lambda: rules(("me.fear >", print)), "rule 1 of"),
        (lambda: rules((True, 3)), "the action of rule 1"),
        (lambda: rules((wait(1), print)), "something to do"),
        (lambda: rules(("me.fear > curage", say("")), blackboard={"courage": 1}).start(None), "'curage'.*'courage'"),
        (lambda: rules(("courage", say("")), blackboard={"courage": 1}).start(None, curage=1), "'curage'.*'courage'"),
        (lambda: rules((None, print)), "write True"),
        (lambda: Layers("l").layer(wait(1), print), "is text"),
        (lambda: Layers("l").layer("walk", print, uses=""), "name its parts"),
        (lambda: Layers("l").layer("walk", print, uses=2), "name its parts"),
        (lambda: table(("x", print)), r"as in \['x'\]"),
        (lambda: table((["x"], print), (["x"], print)), "already has a row"),
    ],
)
def test_a_mistake_is_named(mistake, words):
    with pytest.raises(ContractError, match=words):
        mistake()


def test_a_hold_cannot_be_negative():
    with pytest.raises(ValueError, match="hold"):
        rules((True, print, -1))


@pytest.mark.parametrize(("dodges", "then"), [(1, "flee flee graze"), (3, "graze graze graze")])
def test_a_hold_runs_on_while_a_higher_rule_has_the_body(dodges, then):
    run = rules(("me.fear < 0", say("dodge")), ("me.fear > 0", say("flee"), 3), (True, say("graze"))).start(Beast())
    assert show(run, "fear", 1, *[-1] * dodges, 0, 0, 0) == f"flee {'dodge ' * dodges}{then}"


def test_why_does_not_say_that_a_condition_holds_when_only_its_hold_does():
    run = rules(("me.fear > 0", say("flee"), 2)).start(Beast())
    show(run, "fear", 1)
    assert run.why().choices[0].words.endswith('"me.fear > 0" held')
    show(run, "fear", 0)
    assert run.why().choices[0].words.endswith('"me.fear > 0" had held in the last 2 s')


def test_why_gives_the_reason_of_a_failure_and_never_an_older_one():
    def bolt(me):
        if me.fear:
            raise ActionFailed("the gate is shut")
        return False

    run = rules((True, bolt), (True, say("graze"))).start(Beast())
    show(run, "fear", 1)
    assert run.why().choices[0].words.endswith('"bolt" failed (the gate is shut)')
    show(run, "fear", 0)
    assert run.why().choices[0].words.endswith('"bolt" failed')
