import pickle

import pytest
from brains.tree_files.kit import LEAVES, Doll, read, start, tick, xml

from pineal import ContractError
from pineal.brains import Tree


def root(*parts, more=""):
    return f'<root BTCPP_format="4"{more}>\n' + "\n".join(parts) + "\n</root>"


def tree(id, body=None):
    return f'<BehaviorTree ID="{id}">{body or f"<Say what={id!r}/>"}</BehaviorTree>'


def include(path):
    return f'<include path="{path}"/>'


def uses(*ids):
    return "<Sequence>" + "".join(f'<SubTree ID="{id}"/>' for id in ids) + "</Sequence>"


def said(path, **options):
    return tick(Tree.from_file(path, LEAVES, **options).start(Doll()))


def test_includes_are_found_from_the_including_file_and_may_form_a_diamond(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "a.xml").write_text(root(include("sub\\b.xml"), include("./c.xml"), tree("A", uses("B", "C"))))
    (tmp_path / "sub" / "b.xml").write_text(root(include("d.xml"), tree("B", uses("D"))))
    (tmp_path / "c.xml").write_text(root(include("sub/../sub/d.xml"), tree("C", uses("D"))))
    (tmp_path / "sub" / "d.xml").write_text(root(tree("D")))
    assert said(tmp_path / "a.xml") == "D D SUCCESS"
    assert said(tmp_path / "a.xml", main="C") == "D SUCCESS"
    (tmp_path / "sub" / "d.xml").write_text(root(include("../a.xml")))
    with pytest.raises(ContractError, match=r"d.xml:2: .*include each other: .*a.xml -> .*b.xml -> .*d.xml -> .*a.xml"):
        said(tmp_path / "a.xml")
    (tmp_path / "sub" / "d.xml").write_text(root(tree("D", "\n<Sya/>")))
    with pytest.raises(ContractError, match=r"d.xml:3: <Sya> .*did you mean 'say'"):
        said(tmp_path / "a.xml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_reads_all_that_the_library_itself_lets_pass(tmp_path, encoding):
    body = "<!------ a & b ----->\n<Say _skipIf=\"1<0 && true\" what='Zoë &amp; me > you'/>"
    text = f'\n<?xml version="1.0"?>\n<root>\n<BehaviorTree>{body}</BehaviorTree></root>'
    (tmp_path / "a.xml").write_text(text, encoding, newline="\r\n")
    assert said(tmp_path / "a.xml") == "Zoë & me > you SUCCESS"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "it is empty"),
        ("guard.xml", "use Tree.from_file"),
        ("<contract/>", "not a file of trees"),
        (root(), "no <BehaviorTree>"),
        (root(tree("A")) + root(), 'inside <root BTCPP_format="4">'),
        ('<!DOCTYPE r [<!ENTITY a "b">]><root/>', ":1: a DOCTYPE"),
        (xml("<Sequence>\n<Yes/>"), ":5: .*<Sequence> from line 3 is not closed"),
        (root(tree("A"), tree("B")), r"several trees \(A, B\)"),
        (root(tree("A"), tree("A")), ":3: the tree 'A' is already defined, at <text>:2"),
        (root(tree("Guard"), more=' main_tree_to_execute="Gaurd"'), ":1: .*did you mean 'Guard'"),
        (root(tree("A", uses("B")), tree("B", uses("A"))), ":3: these trees hold each other: A -> B -> A"),
        (root("<BehaviourTree/>"), ":2: .*did you mean 'BehaviorTree'"),
        (root(include("nowhere.xml")), ":2: there is no file nowhere.xml"),
        (root('<include ros_pkg="a" path="b"/>'), "ros_pkg is not supported"),
        (xml("<Yes/>").replace('"4"', '"3"'), "version 3 of the format, and Pineal reads 4; convert"),
        (xml("<SequenceStar><Yes/></SequenceStar>"), ":3: .*version 3"),
        (xml('<SubTree ID="A" a="b"/>', tree("A")).replace('BTCPP_format="4"', ""), ":3: .*a name in version 3"),
        (xml("<Yes/><Yes/>"), ":2: .*put them in a <Sequence>"),
        (xml('<SubTree ID="Gaurd"/>', tree("Guard")), ":3: there is no tree 'Gaurd'; did you mean 'Guard'"),
        (xml("<Guard/>", tree("Guard")), ':3: .*write <SubTree ID="Guard"/>'),
        (xml('<SubTree id="A"/>'), ':3: <SubTree> needs ID="...", not id'),
        (xml('<SubTree ID="A" wat="1"/>', tree("A", '<Say what="{what}"/>')), ":3: .*did you mean 'what'"),
        (xml("<Sequnce><Yes/></Sequnce>"), ":3: .*did you mean 'Sequence'"),
        (xml("<RoundRobin><Yes/></RoundRobin>"), ":3: <RoundRobin> is no control .* supply a function"),
        (xml("<Yes><Yes/></Yes>"), ":3: <Yes> is a leaf"),
        (xml("<Sequence/>"), ":3: <Sequence> takes at least 1 child, and has 0"),
        (xml("<Inverter><Yes/><Yes/></Inverter>"), "takes 1 child, and has 2"),
        (xml("<IfThenElse><Yes/></IfThenElse>"), "takes 2 or 3 children"),
        (xml('<Say\n\nwaht="1"/>'), ":5: <Say> has no port 'waht'; did you mean 'what'"),
        (xml('<Sleep msecs="1"/>'), "did you mean 'msec'"),
        (xml("<Sleep/>"), "<Sleep> needs msec"),
        (xml('<Sleep msec="1s"/>'), "must be a number, not '1s'"),
        (xml('<Sleep msec="-1"/>'), "0 or more"),
        (xml("<Say>hello</Say>"), "values go in attributes"),
        (xml('<Yes _skipif="true"/>'), "did you mean '_skipIf'"),
        (xml('<Yes _autoremap="true"/>'), "only a <SubTree> can"),
        (xml('<Parallel success_count="3"><Yes/></Parallel>'), "cannot be 3"),
        (xml('<Precondition if="true" else="FAIL"><Yes/></Precondition>'), "did you mean 'FAILURE'"),
        (xml('<Switch2 variable="v" case_1="a" case_2="b"><Yes/><Yes/><Yes/></Switch2>'), "write {v}"),
        (xml('<ScriptCondition code="{code}"/>'), "from the blackboard is not supported"),
        (xml('<Script code="{code}"/>'), "from the blackboard is not supported"),
        (xml('<Say what="python:nobody"/>'), ":3: the code that was given has no 'nobody'"),
        (xml('<Say what="python:open(1)"/>'), ":3: .*not plain data"),
        (xml('<Sequence><Script code="foe := 1"/>\n<Say what="{feo}"/></Sequence>'), ":4: .*did you mean 'foe'"),
        (xml('<Script code="n = 1"/>'), ":3: .*'n', which nothing puts on the blackboard"),
        (xml("<Inverter>" * 500 + "<Yes/>" + "</Inverter>" * 500), "nested more than 80 deep"),
        (root(*(tree(f"T{n}", uses(f"T{n + 1}")) for n in range(500)), tree("T500")), "over 80 deep"),
        (root(*(tree(f"T{n}", uses(*[f"T{n + 1}"] * 9)) for n in range(9)), tree("T9")), "over 100,000 nodes"),
    ],
    ids=lambda text: text[-40:],
)
def test_a_mistake_is_named_with_its_line(text, words):
    with pytest.raises(ContractError, match=words):
        Tree.from_xml(text, LEAVES).start(Doll())


def test_the_deepest_trees_still_run_pickle_and_are_written():
    chain = root(*(tree(f"T{n}", f'<SubTree ID="T{n + 1}"/>') for n in range(26)), tree("T26", "<Yes/>"))
    for deep in (read("<Sequence>" * 79 + "<Yes/>" + "</Sequence>" * 79), Tree.from_xml(chain, LEAVES)):
        for copy in (pickle.loads(pickle.dumps(deep)), Tree.from_xml(deep.to_xml(), LEAVES)):
            assert tick(copy.start(Doll())) == "yes SUCCESS"


def test_why_speaks_in_the_files_own_words():
    run = start('<Fallback><ScriptCondition code="n > 1 && !done"/><Slow name="doze"/></Fallback>', n=0, done=False)
    run.tick()
    assert 'is running "doze", as "n > 1 && !done" did not hold' in str(run.why())
