import enum
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pineal import ContractError, Message
from pineal.contract.errors import FileError
from pineal.protocol.acl import PERFORMATIVES, Report
from pineal.protocol.text.reading import read_file

CLEAN = """(request
 :sender (agent-identifier :name ann)
 :receiver (set (agent-identifier :name bob))
 :content "((action (agent-identifier :name bob) (chop door)))"
 :language fipa-sl
 :conversation-id c1
 :protocol fipa-request)
"""
CHOP = Message("request", "ann", ("bob",), {"name": "chop", "args": ("door",)}, protocol="request", conversation="c1")


class Way(enum.Enum):
    LEFT = 1


def content_of(performative, sl):
    escaped = sl.replace('"', '\\"')
    return Message.from_acl(f'({performative} :sender a :receiver b :language fipa-sl :content "{escaped}")')


def test_a_request_is_written_and_read_as_fipa_spells_it():
    assert CHOP.to_acl() == CLEAN.strip()
    assert Message.from_acl(CLEAN) == CHOP


def test_there_are_22_performatives_and_each_reads_in_any_case():
    assert len(set(PERFORMATIVES)) == 22
    assert [Message.from_acl(f"({each.upper()})").performative for each in PERFORMATIVES] == list(PERFORMATIVES)


def test_every_parameter_is_read():
    message = Message.from_acl(
        """(CFP
         :sender  ( agent-identifier :name ann@10.0.0.1:1099/JADE  :addresses (sequence http://here:7778/acc ))
         :receiver  (set ( agent-identifier :name bob@10.0.0.1:1099/JADE ) ( agent-identifier :name 7 ) )
         :reply-to  (set ( agent-identifier :name cat :resolvers (sequence (agent-identifier :name df)) ) )
         :content  "a \\"big\\" fire"
         :reply-with  r2  :in-reply-to  r1  :encoding  utf-8  :language  English  :ontology  Fire-fighting
         :reply-by  19700101T000102500Z  :protocol  FIPA-Contract-Net :conversation-id  (c 1) :X-Mood grim )"""
    )
    assert message == Message(
        "cfp",
        "ann",
        ("bob", 7),
        'a "big" fire',
        protocol="bids",
        conversation="(c 1)",
        reply_by=62.5,
        reply_to=("cat",),
        reply_with="r2",
        in_reply_to="r1",
        language="English",
        encoding="utf-8",
        ontology="Fire-fighting",
        extras={"Mood": "grim"},
    )


def test_a_signed_date_counts_from_the_sending():
    assert Message.from_acl("(cfp :reply-by +00000001T010203004)").reply_within == 90123.004


def test_a_counted_string_takes_bytes_and_no_closing_quote():
    assert Message.from_acl('(inform :content #5"é)"\\ :ontology o)').content == 'é)"\\'
    assert ':content #3"C:\\' in Message("inform", content="C:\\").to_acl()


@pytest.mark.parametrize(
    ("performative", "sl", "content"),
    [
        ("inform", "((price book 10.5))", ("price", "book", 10.5)),
        ("inform", "((not (open door)))", ("not", ("open", "door"))),
        ("inform", '((says ann "12" 12))', ("says", "ann", "12", 12)),
        ("inform", "((holds (sequence a (set 1))))", ("holds", ["a", {1}])),
        ("inform", "((book :title Emma))", ("book", {"title": "Emma"})),
        ("inform", "((= (iota ?x (tool b ?x)) axe))", "axe"),
        ("inform", "((result (action b (count)) 3))", 3),
        ("inform", "((done (action b (chop door))))", None),
        ("query-if", "((open door))", ("open", "door")),
        ("query-ref", "((iota ?x (tool b ?x)))", {"name": "tool", "args": ("b",)}),
        ("propose", "((action a (open door)))", {"name": "open", "args": ("door",)}),
        ("request", "(action b (chop door))", {"name": "chop", "args": ("door",)}),
        ("request", "((action b (chop :door d)))", {"name": "chop", "args": (), "named": {"door": "d"}}),
        ("refuse", '((action b (chop d)) (reason busy "not now"))', {"code": "busy", "reason": "not now"}),
    ],
)
def test_sl_carries_actions_and_facts(performative, sl, content):
    message = content_of(performative, sl)
    assert message.content == content
    assert Message.from_acl(message.to_acl()) == message
    assert "(value" not in message.to_acl()


def test_sl_carries_actions_in_order():
    message = content_of("request", "((; (action a (open door)) (action b (goto hall))))")
    assert [(step["actor"], step["name"]) for step in message.content["steps"]] == [("a", "open"), ("b", "goto")]
    assert "((; (action" in message.to_acl()


TEXT = st.text(max_size=6) | st.sampled_from(["action", "set", "true", "nil", "?x", ";", "12", "a@b", "x\\", ":a", "("])
IDS = TEXT | st.integers()
ATOMS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | TEXT | st.binary(max_size=2)
DATA = st.recursive(
    ATOMS | st.just(Way.LEFT) | st.just(Report("d", "Door", {"open": True}, {"open": 1.5})),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.lists(inner, max_size=3).map(tuple)
        | st.dictionaries(ATOMS, inner, max_size=3)
        | st.frozensets(ATOMS, max_size=2)
        | st.fixed_dictionaries({"name": TEXT, "args": st.lists(inner, max_size=2).map(tuple)})
    ),
    max_leaves=6,
)
SECONDS = st.none() | st.floats(-1e12, 1e12)


@given(
    st.builds(
        Message,
        st.sampled_from(PERFORMATIVES),
        IDS,
        st.none() | st.lists(IDS, max_size=2).map(tuple),
        DATA,
        channel=TEXT,
        protocol=st.sampled_from(["tell", "ask", "request", "propose", "subscribe", "bids", "vote", "my own"]),
        conversation=TEXT,
        reply_by=SECONDS,
        reply_within=SECONDS,
        repeat=st.booleans(),
        reply_with=st.none() | TEXT,
        ontology=st.none() | TEXT,
        extras=st.dictionaries(st.sampled_from(["a", "Mood"]), TEXT),
        serial=st.integers(0, 3),
    )
)
def test_any_message_reads_back_as_it_was(message):
    assert Message.from_acl(message.to_acl()) == message


@given(st.lists(st.sampled_from([*CLEAN.replace("(", " ( ").replace(")", " ) ").split(), '#3"', "1e999", "(map"])))
def test_a_jumble_is_read_or_refused_with_a_place(words):
    try:
        assert Message.from_acl("(request " + " ".join(words) + ")").performative == "request"
    except FileError as error:
        assert error.line == 1


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n ", "\n\t").replace("(request", "\n\n( ReQuest").replace(":sender", ":SENDER").encode(),
        ("; one\n# two (\n/* three\n */" + CLEAN.replace(" c1\n", " c1 // it's \"four\n") + ";; end").encode(),
        CLEAN.replace("(set (agent-identifier :name bob))", "bob").encode(),
    ],
    ids=["bom", "utf-16", "crlf", "case and tabs", "comments", "bare name"],
)
def test_a_typed_file_reads_as_a_clean_one(tmp_path, data):
    (path := tmp_path / "talk.acl").write_bytes(data)
    assert read_file(path) == [CHOP]


def test_a_file_holds_several_messages(tmp_path):
    (path := tmp_path / "talk.acl").write_text(CLEAN + "\n(agree)")
    assert Message.read(path) == [CHOP, Message("agree")]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (CLEAN.replace(":receiver", ":reciever"), 3, "no parameter ':reciever'; did you mean ':receiver'?"),
        (CLEAN.replace(":language fipa-sl", ":Sender cat"), 5, ":Sender is given twice; it is also on line 2"),
        (CLEAN.replace(":name ann", ":nmae ann"), 2, "did you mean ':name'?"),
        (CLEAN + "(infrom)", 8, "did you mean 'inform'?"),
        (CLEAN.replace("door)))", "door))"), 4, "in the content, this ( is never closed"),
        (CLEAN.replace('door)))"', "door)))"), 4, "this string is never closed"),
        (CLEAN + ")", 8, "this ) closes nothing"),
        ("(propose:sender a)", 1, "needs a space before the colon"),
        ("(inform :content \u201chi\u201d)", 1, "curly quote"),
        ("(inform :content hello there)", 1, "put a value of several words in quotes"),
        ("(inform\n:reply-by tomorrow)", 2, "is not a date"),
        ('(inform :content #90"x)', 1, "90 bytes should follow"),
        ("(inform :content " + "(" * 500_000, 1, "nested more than"),
        ('(inform :language sl\n:content "' + "(" * 500_000 + '")', 2, "nested more than"),
        ("; nothing\n", 0, "it holds no message"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_named_with_its_line(tmp_path, text, line, words):
    (path := tmp_path / "talk.acl").write_text(text, encoding="utf-8")
    with pytest.raises(FileError) as caught:
        read_file(path)
    assert (caught.value.file, caught.value.line) == (str(path), line)
    assert words in caught.value.cause


@pytest.mark.parametrize(
    ("message", "words"),
    [
        (Message("infrom"), "did you mean 'inform'"),
        (Message("inform", receivers="bob"), "receivers is a tuple of agents"),
        (Message("inform", reply_by=math.nan), "number of seconds"),
        (Message("inform", content=[1], language="English"), "must be text"),
        (Message("inform", extras={"a": "1", "A": "2"}), "differ by more than case"),
    ],
)
def test_a_message_with_no_text_form_says_why(message, words):
    with pytest.raises(ContractError, match=words):
        message.to_acl()
