import pytest
from support import happenings, run
from world.stage import Door, Item, Person, Stage, cast


def party(channel="voice", level=None, seed=0, person=None, **options):
    """Ann, with bob 3 away, cy 5 away and di 50 away. Nobody can see."""
    contract = cast(**{"sight": None, **(person or {})})
    contract.channel(channel, **options)
    world = Stage(contract, level, seed=seed)
    actors = [world.actor(Person(id, (x + 0.5, 0.5))) for id, x in [("ann", 0), ("bob", 3), ("cy", 5), ("di", 50)]]
    return world, happenings(world, "heard"), *actors


def hearers(heard):
    return [(h.who, "overheard") if h.data["overheard"] else h.who for h in heard]


@pytest.mark.parametrize(
    ("channel", "options", "to", "expected"),
    [
        ("voice", {}, None, ["bob", "cy"]),
        ("voice", {}, "bob", ["bob", ("cy", "overheard")]),
        ("voice", {}, ["di", "ghost"], [("bob", "overheard"), ("cy", "overheard")]),
        ("voice", {"overhear": False}, "bob", ["bob"]),
        ("voice", {"range": "me.hp - 6"}, None, ["bob"]),
        ("voice", {"walls": True}, None, ["bob"]),
        ("voice", {"loss": 1}, None, []),
        ("radio", {}, "di", ["di"]),
        ("radio", {}, None, ["bob", "cy", "di"]),
        ("radio", {"needs": "me.id != 'cy'"}, None, ["bob", "di"]),
    ],
)
def test_who_hears(channel, options, to, expected):
    _, heard, ann, *_ = party(channel, "....#.", **options)
    assert ann.tell(to, "hello", channel=channel) is None
    assert hearers(heard) == expected


def test_a_door_shut_since_the_last_step_already_stops_speech():
    world, heard, ann, *_ = party(walls=True)
    ann.queue(lambda me: me.tell(None, "psst"))
    world.step(0)
    world.add(Door("door", (4.5, 0.5)))
    world.step(0)
    assert hearers(heard) == ["bob"]


def test_delay_keeps_the_order_and_outlives_the_speaker():
    world, heard, ann, bob, *_ = party("radio", delay=2)
    for word in ("one", "two"):
        ann.tell("bob", word, channel="radio")
    world.remove("ann")
    assert [bob.call(lambda me: me.receive()).content for _ in range(2)] == ["one", "two"]
    assert [h.time for h in heard] == pytest.approx([2.1, 2.2])


def test_loss_is_for_each_listener_and_comes_from_the_seed():
    def pattern(seed):
        _, heard, ann, *_ = party(seed=seed, loss=0.3)
        for number in range(100):
            ann.tell(None, number)
        return [[h.data["content"] for h in heard if h.who == who] for who in ("bob", "cy")]

    bob, cy = pattern(1)
    assert 55 <= len(bob) <= 85 and bob != cy
    assert pattern(1) == [bob, cy] != pattern(2)


@pytest.mark.parametrize(
    ("options", "code", "reason"),
    [
        ({"by": Item}, "not_allowed", "a Person cannot use the channel voice"),
        ({"says": "ask"}, "not_allowed", "carries only ask"),
        ({"needs": "me.tool == 'radio'"}, "needs", "needs me.tool == 'radio'"),
        ({"content": "content in ('help', 'fire')"}, "needs", "needs content in"),
        ({"range": "me.gold"}, "needs", "cannot be heard"),
        ({"person": {"voice": None}}, "no_voice", "give it voice="),
    ],
)
def test_refusals(options, code, reason):
    _, heard, ann, *_ = party(**options)
    failure = ann.tell("bob", "hello")
    assert (failure.code, heard) == (code, [])
    assert reason in failure.reason


def test_content_may_be_judged_by_its_parts():
    _, _, ann, *_ = party(content="content.about == me", receipt=True)
    assert ann.tell("bob", {"about": ann.me.body}) == ("bob",)
    assert ann.tell("bob", "hello").code == "needs"


def test_a_channel_is_heard_only_by_its_classes():
    world, heard, ann, *_ = party("radio", by=Person)
    world.actor(Item("toaster", (1, 1)))
    ann.tell(["toaster", "bob"], "hello", channel="radio")
    assert hearers(heard) == ["bob"]


def test_a_receipt_names_those_addressed_who_heard():
    assert party(receipt=True)[2].tell(["bob", "di"], "hello") == ("bob",)


def test_muting_stops_openers_but_not_answers():
    _, _, ann, bob, *_ = party(receipt=True)
    bob.call(lambda me: me.unsubscribe(channel="voice"))
    assert ann.tell("bob", "hello") == ()
    assert bob.call(lambda me: me.ask("ann", "tool")) == "axe"
    bob.call(lambda me: me.subscribe(channel="voice"))
    assert ann.tell("bob", "hello") == ("bob",)


@pytest.mark.parametrize(("channel", "pos"), [("voice", (0.5, 0.5)), ("radio", None)])
def test_a_message_introduces_its_sender_as_it_now_is(channel, pos):
    world, _, ann, bob, *_ = party(channel)
    ann.queue(lambda me: me.tell("bob", "hello", channel=channel))
    world.step(0)
    ann.body.tool = "hose"
    world.step(0)
    assert [bob.believes("ann", name) for name in ("tool", "gold", "pos")] == ["hose", None, pos]
    assert bob.beliefs.source("ann", "tool") == ("told", "ann")


def test_the_game_chooses_who_speaks_next():
    world, _, *actors = party()
    said = happenings(world, "said")
    world.select_speech(lambda waiting: sorted(waiting, key=lambda request: request.message.content), cap=1)
    for actor, urgency in zip(actors, [3, 1, 4, 2], strict=True):
        actor.queue(lambda me, urgency=urgency: me.tell(None, urgency))
    run(world, 6, 1)
    assert [(h.who, h.time) for h in said] == [("bob", 2), ("di", 3), ("ann", 4), ("cy", 5)]
