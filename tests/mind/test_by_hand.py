"""Whole messages, sent by a plan or for a player, and a player's side of each protocol."""

import pytest
from docs.running import runs
from mind.cast import Person
from support import attempt, happenings

import pineal
from pineal import Message
from pineal.protocol.acl import PERFORMATIVES


class Seat:
    """The player pat, whose body has no mind."""

    def __init__(self, stage):
        self.stage = stage
        self.body = stage.world.add(Person("pat"))
        self.view = stage.world.view("pat")

    def wait(self, seconds=0.4):
        self.stage.run(seconds)
        return self.view.messages()

    def say(self, performative, content=None, seconds=0.4, to="bob", more=""):
        """Say it as text in the conversation c, and return what comes back."""
        content = f':language fipa-sl :content "{content}"' if content else ""
        text = f"({performative} :receiver {to} :conversation-id c {content} {more})"
        self.stage.world.say("pat", Message.from_acl(text))
        return self.wait(seconds)


def kinds(messages):
    return [each.performative for each in messages]


@pytest.fixture
def pat(stage):
    stage.lamp()
    return Seat(stage)


@pytest.fixture
def bob(stage, pat):
    mind = stage.mind()
    for action in ("light", "work", "give"):
        mind.agree(action, cost=3)
    mind.answer("which way")(lambda me, sender, options: options[1])
    return stage.person("bob", mind)


def ann(stage, talk):
    async def plan(me):
        stage.log.append(await attempt(talk(me)))

    stage.person("ann", plan)


@pytest.mark.parametrize("spelling", ["request", "REQUEST", "ReQuest"])
def test_a_request_in_text_is_carried_out_and_answered_in_sl(stage, pat, bob, spelling):
    agree, done = pat.say(spelling, "((action bob (light lamp)))", 2, more=":reply-with r1 :ontology lamps")
    assert stage.deeds == [("bob", "light", "lamp")]
    assert (agree.performative, done.content, done.in_reply_to, done.ontology) == ("agree", "bright", "r1", "lamps")
    assert "((result (action (agent-identifier :name bob) (light lamp)) bright))" in done.to_acl()


@runs("fipa")
def test_the_example_in_the_manual_holds(doc, stage, pat, bob):
    doc.run(world=stage.world, player=pat.body)
    assert "(light lamp)) bright))" in doc.names["text"]


def test_arguments_may_be_named(stage, pat, bob):
    assert pat.say("request", "((action bob (work :seconds 0.5)))", 1)[-1].content == 0.5


@pytest.mark.parametrize(
    ("performative", "content", "answer"),
    [
        ("query-ref", "((iota ?x (mood bob ?x)))", "calm"),
        ("query-if", "((mood bob calm))", True),
        ("query-if", "((mood bob merry))", False),
    ],
)
def test_questions_in_sl(pat, bob, performative, content, answer):
    assert [(each.performative, each.content) for each in pat.say(performative, content)] == [("inform", answer)]


def test_a_player_subscribes_and_cancels(pat, bob):
    heard = pat.say("subscribe", "((iota ?x (level bob ?x)))", 15)
    bob.level = 2
    heard += pat.wait(15)
    assert [each.content for each in heard] == [0, 2]
    pat.say("cancel")
    bob.level = 3
    assert pat.wait(5) == []


@pytest.mark.parametrize("how", ["say", "reply"])
def test_a_player_calls_for_bids_and_awards_the_job(stage, pat, bob, how):
    [bid] = pat.say("cfp", "((action bob (light lamp)))", 12)
    assert (bid.performative, bid.content) == ("propose", 3)
    heard = pat.say("accept-proposal") if how == "say" else pat.view.reply(bid) or []
    assert kinds(heard + pat.wait(2)) == ["agree", "inform"]
    assert stage.deeds == [("bob", "light", "lamp")]


def test_a_player_holds_a_vote(stage, pat, bob):
    question = {"name": "which way", "args": [["left", "right"]]}
    stage.world.say("pat", Message("query-ref", content=question, protocol="vote", conversation="c"), to="bob")
    assert [each.content for each in pat.wait()] == ["right"]
    stage.world.say("pat", Message("inform", content={"winner": "right"}, conversation="c"), to="bob")
    assert kinds(pat.wait()) == ["confirm"]


def test_a_player_proposes_a_joint_action(stage, pat, bob):
    heard = pat.say("propose", "((action pat (give bob)))", 3)
    assert (kinds(heard), heard[-1].content) == (["accept-proposal", "inform"], "thanks")
    assert stage.deeds == [("pat", "give", "bob")]


def test_a_player_calls_off_a_joint_action(stage, pat, bob):
    assert kinds(pat.say("propose", "((action pat (give bob)))")) == ["accept-proposal"]
    assert kinds(pat.say("cancel", seconds=3)) == ["failure"]
    assert (stage.deeds, stage.world.why("bob").goal) == ([], None)


def test_a_player_agrees_to_go_first_and_the_other_waits_for_it(stage, pat, bob):
    assert kinds(pat.say("request", "((; (action pat (light lamp)) (action bob (work 0))))", 3)) == ["agree"]
    assert stage.deeds == []
    stage.world.request("pat", "light", "lamp")
    assert kinds(pat.wait(2)) == ["inform"]
    assert stage.deeds == [("pat", "light", "lamp"), ("bob", "work")]


def test_an_offer_is_left_to_a_plan(stage, pat):
    async def weigh(me):
        offer = await me.receive()
        me.reply(offer)
        await me.do("work", 0, after=(offer.sender, offer.content["name"]))

    stage.person("bob", weigh)
    assert kinds(pat.say("propose", "((action pat (light lamp)))", 2)) == ["accept-proposal"]
    stage.world.request("pat", "light", "lamp")
    stage.run(2)
    assert stage.deeds == [("pat", "light", "lamp"), ("bob", "work")]


@pytest.mark.parametrize("performative", ["agree", "refuse", "accept-proposal", "reject-proposal", "failure"])
@pytest.mark.parametrize("protocol", ["fipa-request", "fipa-contract-net"])
def test_a_move_in_a_conversation_never_opened_is_not_understood(stage, pat, bob, performative, protocol):
    said = happenings(stage.world, "said")
    [answer] = pat.say(performative, seconds=5, more=f":protocol {protocol}")
    assert (answer.performative, answer.content["code"]) == ("not-understood", "out_of_turn")
    assert len(said) == 2


def test_a_move_out_of_turn_by_the_opener_ends_the_work(stage, pat, bob):
    pat.say("request", "((action bob (work 3)))")
    [answer] = pat.say("accept-proposal", seconds=5)
    assert answer.content["reason"] == "accept-proposal is out of turn; expected cancel"
    assert stage.deeds == []


def test_a_move_out_of_turn_by_the_responder_fails_the_call(stage, pat):
    pat.view.consider("work")
    ann(stage, lambda me: me.request("pat", "work"))
    [asked] = pat.wait()
    stage.world.say("pat", Message("propose", conversation=asked.conversation, content=1), to="ann")
    assert kinds(pat.wait(3)) == ["not-understood"]
    assert stage.log[0].code == "out_of_turn"
    assert "pat's propose is out of turn; expected agree or refuse" in stage.log[0].reason


@pytest.mark.parametrize("performative", ["request", "cfp", "query-ref", "query-if", "subscribe"])
@pytest.mark.parametrize("content", [None, "hello", "((action cat (fly)))"])
def test_content_that_does_not_fit_is_not_understood(pat, bob, performative, content):
    assert kinds(pat.say(performative, content, 8)) == ["not-understood"]


def test_silence_comes_back_as_a_failure_at_the_deadline(stage, pat, bob):
    bob.pos = (50.5, 0.5)
    assert pat.say("request", "((action bob (work)))", 2.5, more=":reply-by +00000000T000003000") == []
    assert [(each.performative, each.content["code"]) for each in pat.wait(1)] == [("failure", "timeout")]


@pytest.mark.parametrize("performative", PERFORMATIVES)
def test_any_performative_travels_whole_in_a_protocol_of_the_game_s_own(stage, performative):
    terms = {"protocol": "haggle", "conversation": "c", "reply_with": "r", "ontology": "o", "extras": {"Mood": "grim"}}

    async def haggle(me):
        await me.send(Message(performative, receivers=("bob",), content=("price", 3), **terms))
        stage.log.append(await me.receive())

    async def listen(me):
        stage.log.append(await me.receive())
        me.reply(stage.log[0], "no")

    stage.person("ann", haggle)
    stage.person("bob", listen)
    stage.run(1)
    assert stage.log[0] == Message(performative, "ann", ("bob",), ("price", 3), **terms)
    assert (stage.log[1].content, stage.log[1].conversation, stage.log[1].in_reply_to) == ("no", "c", "r")


def test_answers_also_go_to_reply_to(stage, pat, bob):
    async def listen(me):
        stage.log.append((await me.receive()).content)

    stage.person("cat", listen)
    [answer] = pat.say("query-ref", "((iota ?x (mood bob ?x)))", more=":reply-to cat")
    assert (answer.content, stage.log) == ("calm", ["calm"])


def test_a_player_may_name_the_game_s_own_objects(stage, pat, bob):
    far = stage.lamp("far", (5.5, 0.5))
    stage.run(0.1)
    deed = stage.world.say(pat.body, Message("request", content={"name": "light", "args": [far]}), to=bob)
    stage.run(5)
    assert (deed.state, stage.deeds) == ("succeeded", [("bob", "light", "far")])


@pytest.mark.parametrize(
    ("who", "message", "words"),
    [
        ("pat", Message("reqest", receivers=("bob",)), "did you mean 'request'"),
        ("pat", Message("request"), "must name its receivers"),
        ("pat", Message("inform", "bob"), "in the name of bob"),
        ("pat", Message("inform", channel="vioce"), "did you mean 'voice'"),
        ("bob", Message("inform"), "bob has a mind"),
    ],
)
def test_mistakes_are_named(stage, pat, bob, who, message, words):
    with pytest.raises(pineal.ContractError, match=words):
        stage.world.say(who, message)


def test_a_performative_given_in_python_reads_in_any_case():
    assert Message("Query-Ref") == Message("query-ref")


# The player as the one who is asked.


@pytest.mark.parametrize(
    ("talk", "deed"),
    [
        (lambda me: me.request("pat", "light", "lamp"), ("pat", "light", "lamp")),
        (lambda me: me.propose("give", "pat"), ("ann", "give", "pat")),
        (lambda me: me.arrange((me, "work"), ("pat", "light", "lamp")), ("pat", "light", "lamp")),
    ],
)
@pytest.mark.parametrize("refusal", [None, "not today"])
def test_a_player_says_yes_or_no(stage, pat, talk, deed, refusal):
    pat.view.consider("light", "give")
    ann(stage, talk)
    [asked] = pat.wait(2)
    assert stage.deeds == []
    pat.view.reply(asked, refuse=refusal)
    stage.run(4)
    if refusal:
        assert (stage.deeds, stage.log[0].reason) == ([], refusal)
    else:
        assert stage.deeds[-1] == deed
        assert not isinstance(stage.log[0], Exception)


def test_a_player_agrees_to_nothing_that_it_does_not_consider(stage, pat):
    ann(stage, lambda me: me.request("pat", "work"))
    assert (pat.wait(), stage.log[0].code) == ([], "refused")


def test_a_player_takes_on_a_goal_and_reports_on_it(stage, pat):
    pat.view.consider("find the key")
    ann(stage, lambda me: me.request("pat", "find the key"))
    [asked] = pat.wait()
    pat.view.reply(asked)
    assert (pat.wait(30), stage.log) == ([], [])
    pat.view.reply(asked, "under the mat")
    stage.run(0.5)
    assert stage.log == ["under the mat"]


@pytest.mark.parametrize(("bid", "winner"), [(2, "pat"), (4, "bob")])
def test_a_player_bids(stage, pat, bob, bid, winner):
    pat.view.consider("light")
    ann(stage, lambda me: me.call_for_bids(["bob", "pat"], "light", "lamp"))
    [call] = pat.wait(2)
    pat.view.reply(call, bid)
    assert kinds(pat.wait(3)) == ["accept-proposal" if winner == "pat" else "reject-proposal"]
    assert stage.deeds == [(winner, "light", "lamp")]


def test_a_player_votes_and_hears_the_outcome(stage, pat, bob):
    ann(stage, lambda me: me.vote(["bob", "pat"], "which way", ["left", "right"], choice="left"))
    [question] = pat.wait(2)
    pat.view.reply(question, "right")
    assert [each.content["winner"] for each in pat.wait()] == ["right"]
    assert stage.log[0][0] == "right"


def test_a_player_hears_that_a_request_is_off(stage, pat):
    pat.view.consider("work")
    ann(stage, lambda me: me.request("pat", "work", timeout=2))
    [asked] = pat.wait()
    assert kinds(pat.wait(3)) == ["cancel"]
    pat.view.reply(asked)
    stage.run(3)
    assert stage.deeds == []


def test_a_step_that_was_reported_but_never_done_is_not_waited_on_for_ever(stage, pat):
    pat.view.consider("work")
    ann(stage, lambda me: me.arrange(("pat", "work"), (me, "work"), within=5))
    [asked] = pat.wait()
    stage.world.say("pat", Message("inform", conversation=asked.conversation), to="ann")
    stage.run(6)
    assert (stage.log[0].code, stage.deeds) == ("expired", [])
