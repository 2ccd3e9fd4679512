"""AgentSpeak agents in a game's world, beside Python ones."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from support import command, run

import pineal
from pineal.brains.agentspeak import AgentSpeak, literal
from pineal.games.firefighters import Firefighters


@dataclass
class Porter:
    id: str
    pos: tuple = (0.0, 0.0)
    notes: tuple = ()
    hurried: bool = False


@dataclass
class Lamp:
    id: str
    pos: tuple
    lit: bool = False


contract = pineal.Contract()
contract.expose(Porter, "hurried", sight=6, voice=6, speed=2)
contract.expose(Lamp, "lit")
contract.channel("radio", delay=0.2)


@contract.action(needs="not lamp.lit", reach=1, takes=1)
def light(me: Porter, lamp: Lamp) -> int:
    lamp.lit = True
    return 7


@contract.action(free=True)
def note(me: Porter, what) -> None:
    me.notes = (*me.notes, what)


def mind_of(text):
    return AgentSpeak(text).mind(contract)


@pytest.fixture(params=["inline", "process"])
def world(request):
    with pineal.World(contract, strict=True, host=request.param, lockstep=True) as world:
        yield world


LIGHTER = """
    +lit(Lamp, false)[source(percept)] : lamp(Lamp) <- !brighten(Lamp).
    @lighting +!brighten(Lamp) : visible(Lamp) <- light(Lamp)[result(R)]; note(R).
    -!brighten(_)[ending(Code)] <- note(Code).
    +missing(Lamp) <- note([gone, Lamp]).
"""


def test_it_perceives_acts_and_says_why(world):
    ann, lamp = world.add(Porter("ann"), mind_of(LIGHTER)), world.add(Lamp("hall lamp", (4.0, 0.0)))
    world.add(Lamp("far", (40.0, 0.0)))
    run(world, 1)
    why = world.why("ann")
    assert (why.goal, why.action) == ('react to +lit("hall lamp",false)', "light")
    assert "which it perceived" in str(why) and "follows @lighting, at <agentspeak>:3" in str(why)
    run(world, 3)
    world.remove(lamp)
    run(world, 0.5)
    assert lamp.lit and ann.notes == (7, ["gone", "hall lamp"]) and world.why("ann").goal is None


def test_a_failed_action_goes_to_a_failure_plan_and_a_dropped_one_is_cancelled(world):
    ann, lamp = world.add(Porter("ann"), mind_of(LIGHTER)), world.add(Lamp("lamp", (4.0, 0.0)))
    walker = mind_of("!go. !stop. +!go <- goto([0, 50]). +!stop <- .wait(1000); .drop_intention(go).")
    bob = world.add(Porter("bob"), walker)
    run(world, 1)
    lamp.lit = True
    run(world, 3)
    assert ann.notes == ("needs",) and 1.5 < bob.pos[1] < 2.5


def test_messages_keep_to_their_channels_and_lose_nothing_of_a_term(world):
    speaker = '!go. +!go <- .broadcast(tell, news("word", X, X)[sure]); .send(far, tell[channel(radio)], news(1,2,2)).'
    hearer = mind_of("+news(A, 2, B)[source(S)] <- .type(A, Kind); note([Kind, B, S]).")
    world.add(Porter("ann"), mind_of(speaker))
    near, far = world.add(Porter("near"), hearer), world.add(Porter("far", (50.0, 0.0)), hearer)
    run(world, 1)
    assert (near.notes, far.notes) == ((["string", 2, "ann"],), (["number", 2, "ann"],))


CHATTER = """
    !go.
    +!go <- .send(bob, askOne, price(tea, _), A); .send(bob, askOne, age(_), B, 500); pineal.ask(bob, price(tea), C);
        .send(bob, achieve, light(lamp)); note([A, B, C]); .send(bob, tell, thanks(1)).
    +?twice(N, 2 * N). +!wave(N)[source(S)] <- note([S, N]). +!fly <- .fail.
    +heard(Words) <- note(Words).
"""


def test_python_and_agentspeak_ask_tell_and_request_of_each_other(world):
    python = pineal.Mind(contract)
    python.agree(light)

    @python.answer("price")
    def price(me, sender, good: str):
        return {"tea": 3}[good]

    @python.goal
    async def chat(me):
        while (said := (await me.receive()).content)["name"] != "thanks":
            pass
        await me.tell("ann", literal("stock", "jam", 5))
        await me.tell("ann", "Good morning")
        found = [await me.ask("ann", "stock", "jam"), await me.ask("ann", "twice", 4)]
        found.append(await me.request("ann", "wave", 2))
        for failing in (lambda: me.ask("ann", "stock", "eels"), lambda: me.request("ann", "fly")):
            try:
                await failing()
            except pineal.ActionFailed as failure:
                found.append(failure.code)
        return [list(said["args"]), *found]

    ann = world.add(Porter("ann"), mind_of(CHATTER))
    world.add(Porter("bob"), python)
    lamp, talk = world.add(Lamp("lamp", (1.0, 0.0))), world.adopt("bob", chat)
    run(world, 10)
    assert list(talk.value) == [[1], 5, 8, None, "refused", "refused"] and lamp.lit
    assert ann.notes == ([{"name": "price", "args": ("tea", 3)}, "timeout", 3], "Good morning", ["bob", 2])


def test_a_python_function_becomes_an_internal_action(world):
    program = AgentSpeak("""
        !go.
        +!go : .findall(D, .divisors(6, D), Ds) & .even(4) & not .even(3)
            <- my.stroll(lamp, Where); note([Ds, Where]); .even(1).
        -!go[error(E)] <- note(E).
    """)

    @program.internal_action
    def divisors(me, number):
        yield from (each for each in range(1, number + 1) if number % each == 0)

    @program.internal_action
    def even(me, number):
        return number % 2 == 0

    @program.internal_action("my.stroll")
    async def stroll(me, lamp):
        await me.do("goto", lamp.pos)
        return lamp.pos[0]

    ann = world.add(Porter("ann"), program.mind(contract))
    world.add(Lamp("lamp", (2.0, 0.0)))
    run(world, 3)
    assert ann.notes == ([[1, 2, 3, 6], 2], "ia_failed")


def test_a_goal_of_the_minds_that_is_put_aside_goes_on_from_where_it_stood(world):
    mind = mind_of("""
        @tend[goal("tend {lamp}"), when("not lamp.lit"), done("lamp.lit")]
        +!tend(Lamp) <- note(begun); light(Lamp); .wait(9000); note(wrong).
    """)

    @mind.goal("hurry off", when="me.hurried", priority=1, drop="not me.hurried")
    async def hurry(me):
        await me.do("goto", (0, 50))

    ann, lamp = world.add(Porter("ann"), mind), world.add(Lamp("lamp", (5.0, 0.0)))
    run(world, 1)
    assert world.why("ann").summary == 'ann is doing "light lamp", in order to tend lamp.'
    ann.hurried = True
    run(world, 1)
    world.load(world.save())
    assert world.why("ann").goal == "hurry off" and not lamp.lit
    ann.hurried = False
    run(world, 15)
    assert lamp.lit and ann.notes == ("begun",)


BUSY = """
    tally(0). odd(N) :- N mod 2 == 1.
    !count. !guard. !slow[hard_deadline(1500)].
    +!count <- .set.create(S); .add_plan({ +!added <- note(added) }); .at("now +2 s", { +!added });
        for (.member(N, [1, 2, 3]) & odd(N)) { .set.add(S, N); .wait(300) };
        (light(lamp) |&| (.wait(200); X = late));
        while (tally(T) & T < 2) { -+tally(T + 1); .wait(200) };
        .send(bob, askOne, secret(_), secret(Y)); .set.to_list(S, L); note([L, X, Y]); ++dawn.
    +!guard <: dawn <- .wait({ +tally(2) }); note(two). { +lit(lamp, true) <- note(lit). }
    +!slow <- .wait(never). -!slow[error(E)] <- note(E).
"""
BUSY_NOTES = sorted(map(str, ["deadline_reached", "lit", "added", "two", [[1, 3], "late", 9]]))


def busy_world(**options):
    world, ann = pineal.World(contract, strict=True, **options), Porter("ann")
    world.add(ann, mind_of(BUSY))
    world.add(Porter("bob"), mind_of("+?secret(9) <- .wait(300)."))
    world.add(Lamp("lamp", (1.0, 0.0)))
    return world, ann


@pytest.mark.parametrize(("saving", "host"), [(False, "inline"), (True, "inline"), (True, "process")])
def test_saved_and_loaded_in_every_step_it_does_the_same(saving, host):
    world, ann = busy_world(host=host, lockstep=True)
    with world:
        for _ in range(40):
            world.step(0.1)
            if saving:
                world.load(world.save())
    assert sorted(map(str, ann.notes)) == BUSY_NOTES


def test_a_save_in_version_1_of_its_format_opens():
    """It was made 1 s into the busy world. Never make it anew."""
    world, ann = busy_world()
    with world:
        world.load(Path(__file__).with_name("busy_1.pineal"))
        run(world, 4)
    assert sorted(map(str, ann.notes)) == BUSY_NOTES


def test_mended_code_is_taken_up_while_a_plan_under_way_is_finished_as_it_began():
    old, new = (mind_of(f"!a. +!a <- .wait(500); note({n}); !b. +!b <- note({n}).") for n in (1, 2))
    with pineal.World(contract, strict=True) as world:
        ann = world.add(Porter("ann"), old)
        run(world, 0.3)
        world.reload(old, new)
        run(world, 1)
    assert ann.notes == (1, 2)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("+!a <- lihgt(l).", "<agentspeak>:1: the contract has no action lihgt; did you mean 'light'"),
        ("+!a <- b. +!b.", "for the goal, write !b"),
        ("+!a <- .create_agent(b).", ".create_agent works only under `pineal asl`"),
        ('@a[goal("a"), done("me.tired")] +!a.', "tired"),
        ("@a[goal, wen(true)] +!a.", "did you mean 'when'"),
        ("+!a <- light(l)[timout(2)].", "did you mean 'timeout'"),
        ('@a[goal("a")] +!a(1).', "a variable for each argument"),
    ],
)
def test_what_does_not_fit_the_game_is_refused_when_the_mind_is_made(text, words):
    with pytest.raises(pineal.ContractError) as error:
        mind_of(text)
    assert words in str(error.value)


@pytest.mark.slow
def test_the_crew_saves_everyone_and_its_recording_says_why(tmp_path):
    assert Firefighters(4, crew="agentspeak").run(strict=True, record=tmp_path / "fire.rec").outcome == "success"
    ran = command("why", tmp_path / "fire.rec", "ann", "--at", 9)
    assert 'Its AgentSpeak program "crew" follows' in ran.stdout and "crew.asl:" in ran.stdout


@pytest.mark.slow
def test_the_crew_goes_on_from_a_save(tmp_path):
    Firefighters(2, crew="agentspeak").run(seconds=15, save=tmp_path / "fire.pineal", strict=True)
    assert Firefighters.load(tmp_path / "fire.pineal").run(strict=True).outcome == "success"


def test_one_who_is_stunned_answers_when_it_comes_round(world):
    ann = world.add(Porter("ann"), mind_of("!a. +!a <- .wait(300); .send(bob, askOne, q(_), q(X)); note(X)."))
    world.add(Porter("bob"), mind_of("q(1)."))
    world.interrupt("bob", 1)
    run(world, 3)
    assert ann.notes == (1,)


@pytest.mark.parametrize(
    "step",
    [
        "light(lamp)[timeout(a)]",
        "light(_)",
        "pineal.request(ann, a)",
        "pineal.request(bob, a(_))",
        "pineal.look([])",
        '.substring(_, "abc")',
        ".set.create(S); .set.intersection([a], S)",
    ],
)
def test_a_step_with_bad_arguments_fails_as_a_step(step):
    with pineal.World(contract, strict=True) as world:
        ann = world.add(Porter("ann"), mind_of(f"!a. +!a <- {step}. -!a <- note(failed)."))
        run(world, 1)
    assert ann.notes == ("failed",)


def test_to_be_loaded_over_or_removed_is_no_failure(caplog):
    with pineal.World(contract, strict=True) as world:
        ann = world.add(Porter("ann"), mind_of("!a. +!a <- goto([0, 9])."))
        run(world, 1)
        world.load(world.save())
        run(world, 1)
        world.remove(ann)
    assert 3 < ann.pos[1] < 5 and not caplog.records


@pytest.mark.parametrize(
    ("force", "content", "performative"),
    [
        ("tell", "b", "inform"),
        ("untell", "b", "disconfirm"),
        ("signal", "b", "inform"),
        ("achieve", "g", "request"),
        ("unachieve", "g", "cancel"),
        ("askOne", "b", "query-ref"),
        ("askAll", "b", "query-ref"),
        ("askHow", "{ +!g }", "query-ref"),
        ("tellHow", "{ +!h <- true }", "inform"),
        ("untellHow", "label", "disconfirm"),
    ],
)
def test_each_force_passes_through_the_world_as_fipa(force, content, performative):
    happenings = []
    with pineal.World(contract, strict=True) as world:
        world.listen(happenings.append)
        world.add(Porter("ann"), mind_of(f"!a. +!a <- .send(bob, {force}, {content})."))
        world.add(Porter("bob"), mind_of("b. +!g."))
        run(world, 1)
    assert [h.data["performative"] for h in happenings if (h.kind, h.who) == ("said", "ann")] == [performative]


def test_a_python_plan_pursues_a_goal_of_the_program_and_hears_of_its_failure(world):
    program = AgentSpeak("+!brighten(Lamp) <- light(Lamp); note(Lamp).")
    mind = program.mind(contract)

    @mind.goal
    async def twice(me):
        await program.achieve(me, "brighten", "lamp")
        try:
            await program.achieve(me, "brighten", "lamp")
        except pineal.ActionFailed as failure:
            return failure.code

    ann, lamp = world.add(Porter("ann"), mind), world.add(Lamp("lamp", (2.0, 0.0)))
    deed = world.adopt("ann", twice)
    run(world, 4)
    assert (lamp.lit, ann.notes, deed.value) == (True, ("lamp",), "needs")


def notes_of(program, *others, saving=False):
    """Ann's, after a second."""
    with pineal.World(contract, strict=True) as world:
        ann = world.add(Porter("ann"), program.mind(contract))
        for id, mind in others:
            world.add(Porter(id), mind)
        for _ in range(10):
            world.step(0.1)
            if saving:
                world.load(world.save())
    return ann.notes


def test_numpys_truths_count_as_pythons():
    program = AgentSpeak("!a. +!a : not .big(1) & .big(9) <- .big(1, R); note(R); .slow(1). -!a <- note(failed).")

    @program.internal_action
    def big(me, number):
        return np.int64(number) > 5

    @program.internal_action
    async def slow(me, number):
        return big(me, number)

    assert notes_of(program) == (False, "failed")


def test_a_name_that_ends_in_an_underscore_is_sent_whole():
    teller = mind_of("!a. +!a <- .send(ann, tell, news(class_(1))).")
    assert notes_of(AgentSpeak("+news(class_(N)) <- note(N)."), ("bob", teller)) == (1,)


@pytest.mark.parametrize("saving", [False, True])
def test_a_copy_of_a_plan_with_no_label_is_numbered_anew(saving):
    program = AgentSpeak("""
        +!b. !a.
        +!a <- .relevant_plan({ +!b }, P); .add_plan(P); .wait(300); .relevant_plans({ +!b }, _, Labels); note(Labels).
    """)
    assert notes_of(program, saving=saving) == (["p__1", "p__3"],)


@pytest.mark.parametrize("content", ["words", {"name": 5, "args": ()}])
def test_a_force_whose_content_is_no_term_harms_neither_hearer_nor_bystander(content, caplog):
    with pineal.World(contract, strict=True) as world:
        world.add(Porter("player"))
        world.add(Porter("ann"), mind_of("b."))
        bob = world.add(Porter("bob"), mind_of("+overheard(_) <- note(overheard)."))
        world.say("player", pineal.Message("inform", content=content, extras={"kqml": "achieve"}), to="ann")
        run(world, 1)
    assert "cannot take a message from player" in caplog.text and bob.notes == ("overheard",)


def test_an_atomic_plan_that_waits_on_a_condition_is_woken_by_a_percept():
    with pineal.World(contract, strict=True) as world:
        ann = world.add(Porter("ann"), mind_of("!a. @p[atomic] +!a <- .wait(lit(lamp, true)); note(woken)."))
        lamp = world.add(Lamp("lamp", (1.0, 0.0)))
        run(world, 0.5)
        lamp.lit = True
        run(world, 0.5)
    assert ann.notes == ("woken",)
