import json

import pytest
from support import attempt, happenings, run
from world.arena import Arena, doing, idle
from world.stage import Door, Item, Person, ending

import pineal


@pytest.fixture
def world():
    with Arena() as world:
        world.hero = world.add(Person("hero"))
        yield world


@pytest.mark.parametrize(
    "name", [lambda w, door: door, lambda w, door: "door", lambda w, _: w.view("hero").get("door")]
)
def test_a_request_before_the_first_step_walks_and_acts(world, name):
    door = world.add(Door("door", (4.5, 0.5)))
    deed = world.request(world.hero, "open", name(world, door))
    assert (deed.action, deed.args, deed.state, deed.code) == ("open", ("door",), "pending", None)
    run(world, 4)
    assert (door.open, repr(deed)) == (True, "<open door: succeeded>")


def test_a_request_may_name_what_has_only_just_been_added_in_plain_sight(world):
    world.view("hero")
    near, far = world.add(Door("near", (1.5, 0.5))), world.add(Door("far", (50.5, 0.5)))
    deeds = [world.request("hero", "open", door) for door in (near, far)]
    world.step(0.1)
    assert list(map(ending, deeds)) == [("succeeded", "ok"), ("refused", "unknown_target")]


def test_a_refusal_gives_away_nothing_hidden(world):
    world.add(Door("door", (1.5, 0.5), locked=True))
    deed = world.request("hero", "open", "door")
    world.step(0.1)
    assert ending(deed) == ("refused", "needs")
    assert "True" not in deed.reason


@pytest.mark.parametrize("mind", [False, True])
def test_a_listener_may_take_charge_of_what_it_hears_added(world, mind):
    def greet(happening):
        if happening.kind == "added":
            deeds.extend([world.request(happening.who, "strike", "hero"), world.say(happening.who, "Boo")])
            views.append(world.view(happening.who))
            assert views[0].options() == []

    deeds, views = [], []
    world.listen(greet)
    world.add(Person("imp"), pineal.Mind(world.contract) if mind else None)
    world.step(0.1)
    assert [deed.state for deed in deeds] == ["succeeded"] * 2
    assert views[0].get("hero").hp == 9


def test_a_handler_may_ask_for_its_own_bodys_next_action(world):
    deeds = [world.request("hero", "trigger")]
    world.hook = lambda: deeds.append(world.request("hero", "work"))
    world.step(0.1)
    assert [deed.done for deed in deeds] == [True, False]
    run(world, 1)
    assert deeds[1].value == 1


@pytest.mark.parametrize(
    ("args", "error", "words"),
    [
        (("hero", "opne", "door"), pineal.ContractError, "did you mean 'open'"),
        (("hreo", "work"), pineal.ContractError, "did you mean 'hero'"),
        (("hero", "work", "long"), pineal.ContractError, "work's seconds must be a number"),
        (("hero", "open"), pineal.ContractError, r"open takes \(door\)"),
        (("hero", "shoot", object()), TypeError, "not plain data"),
        ((None, "work"), pineal.ContractError, "None is not in the world"),
    ],
)
def test_a_bad_request_names_its_cause_and_loses_nothing(world, args, error, words):
    deed = world.request("hero", "work")
    with pytest.raises(error, match=words):
        world.request(*args)
    run(world, 1)
    assert deed.state == "succeeded"


@pytest.mark.parametrize("steps", [0, 3])
def test_a_deed_is_cancelled_once_before_or_after_it_starts(world, steps):
    deed = world.request("hero", "work")
    run(world, steps / 10)
    deed.cancel()
    deed.cancel()
    run(world, 2)
    assert (ending(deed), world.log) == (("cancelled", "cancelled"), [])


def test_what_is_cancelled_in_time_is_not_said(world):
    said = happenings(world, "said")
    deed = world.say("hero", "Oops")
    deed.cancel()
    world.step(0.1)
    assert (deed.state, said) == ("cancelled", [])


@pytest.mark.parametrize("steps", [0, 1])
@pytest.mark.parametrize(("end", "code"), [(lambda w: w.remove("hero"), "removed"), (Arena.close, "closed")])
def test_deeds_end_when_the_body_or_the_world_goes(world, steps, end, code):
    world.select_speech(cap=0)
    deeds = [world.request("hero", "chant"), world.say("hero", "Help")]
    run(world, steps / 10)
    end(world)
    assert list(map(ending, deeds)) == [("cancelled", code)] * 2


@pytest.mark.parametrize("end", [Arena.close, lambda world: world.load(world.save())])
def test_what_a_finally_asks_for_as_the_world_closes_also_ends(world, end):
    async def last_wish(me):
        try:
            await idle(me)
        finally:
            deeds.append(world.request("hero", "work"))

    deeds = []
    world.agent("orc", last_wish)
    world.step(0)
    end(world)
    assert ending(deeds[0]) == ("cancelled", "closed")


CALLS = {
    "request": ("work",),
    "say": ("Hello",),
    "view": (),
    "turn": (),
    "adopt": ("goal",),
    "interrupt": (),
    "suspend": (),
    "resume": (),
}


@pytest.mark.parametrize("method", CALLS)
def test_nothing_can_be_asked_of_a_removed_body_or_a_closed_world(world, method):
    world.remove(world.agent("orc", idle))
    with pytest.raises(pineal.ContractError, match="'orc' is not in the world"):
        getattr(world, method)("orc", *CALLS[method])
    world.close()
    with pytest.raises(RuntimeError, match="closed"):
        getattr(world, method)("hero", *CALLS[method])


def test_a_request_pre_empts_a_mind_and_why_says_so(world):
    async def toil(me):
        codes.append((await attempt(me.do("work", 9))).code)

    codes = []
    world.agent("orc", toil)
    run(world, 1)
    world.request("orc", "work", 2)
    run(world, 1)
    assert codes == ["preempted"]
    why = world.why("orc")
    assert (why.action, why.goal, str(why)) == ("work", None, 'orc is doing "work 2", since the game asked for it.')
    run(world, 2)
    assert world.why("orc").summary == "orc is idle."


def test_a_view_stays_current_and_remembers(world):
    gem = world.add(Item("gem", (2.5, 0.5)))
    world.add(Item("far", (50.5, 0.5)))
    view = world.view("hero")
    assert (list(view), len(view), gem in view, "far" in view) == (["gem"], 1, True, False)
    gem.heat = 5
    world.step(1)
    world.hero.pos = (-20, 0)
    gem.heat = 6
    world.step(1)
    assert (list(view), view.get(gem).heat, view.age(gem)) == ([], 5, 1)


def test_an_agent_can_be_viewed_before_its_first_step_and_still_wakes(world):
    world.agent("orc", doing("strike", "hero"))
    view = world.view("orc")
    assert (view.body.gold, list(view)) == (0, ["hero"])
    assert "strike" in json.dumps(view.options())
    run(world, 0.2)
    assert (view.get("hero").hp, len(view.history("hero", "hp"))) == (9, 2)


def test_a_view_says_what_is_wrong(world):
    world.agent("orc", idle)
    view = world.view("orc")
    with pytest.raises(pineal.ContractError, match="has a mind, which gets its messages"):
        view.messages()
    with pytest.raises(pineal.ContractError, match="the game moves it"):
        world.why(world.view("hero").body)
    world.remove("orc")
    with pytest.raises(pineal.ContractError, match="has left the world"):
        list(view)


def test_a_player_passes_on_only_what_it_believes(world):
    async def listen(me):
        heard.append(await me.receive())

    heard = []
    world.add(Item("gem", (-8.0, 0.5), heat=3))
    secret = world.add(Item("secret", (50.5, 0.5)))
    world.agent("orc", listen, (8.5, 0.5))
    deed = world.say("hero", ["Fetch", world.view("hero").get("gem"), secret], to="orc")
    world.step(0.1)
    assert (deed.code, heard[0].sender, heard[0].content) == ("sent", "hero", ["Fetch", "gem", "secret"])
    assert (world.view("orc").get("gem").heat, world.view("orc").get("secret")) == (3, None)


def test_saying_on_no_such_channel_is_an_error(world):
    with pytest.raises(pineal.ContractError, match="did you mean 'voice'"):
        world.say("hero", "Hello", channel="vioce")


@pytest.mark.parametrize("suspended", [False, True])
def test_a_player_gets_a_question_once_and_answers_it(world, suspended):
    async def challenge(me):
        answers.extend([await me.ask("hero", "tool"), await attempt(me.request("hero", "work"))])
        answers.append(await me.ask("hero", "password"))

    answers, view = [], world.view("hero")
    world.agent("orc", challenge)
    run(world, 3)
    (question,) = view.messages()
    assert view.messages() == []
    if suspended:
        world.suspend("hero")
    view.reply(question, "swordfish")
    run(world, 0.2)
    assert (answers[0], answers[1].code, answers[2]) == ("axe", "refused", "swordfish")


def test_what_a_player_overhears_is_given_only_on_request():
    world = Arena()
    view = world.view(world.add(Person("hero")))
    world.view(world.add(Person("bob")))
    world.say(world.add(Person("ann")), "psst", to="bob")
    world.say("ann", "hello", to="hero")
    world.step(0)
    assert [message.content for message in view.messages()] == ["hello"]
    assert [(message.content, message.overheard) for message in view.messages(overheard=True)] == [("psst", True)]
