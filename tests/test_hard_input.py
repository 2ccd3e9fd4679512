"""What befalls files of every kind, and the inputs that fuzzing has found."""

import runpy

import pytest
from support import ROOT, command

from pineal import Contract, ContractError, Level, LevelError, Message, Organisation
from pineal.brains import Tree, fuzzy
from pineal.brains.agentspeak import AgentSpeak
from pineal.brains.apollo import Apollo
from pineal.space.routing import read_scenarios

CONTRACT = """contract: 1
classes:
  Guard:
    properties: {job: [cook, smith], awake: bool, gold: int}
    sight: 8
  Horse: {speed: 1.5}
actions:
  nap:
    by: Guard
    needs: me.awake and me.gold > 1.5
    handler: false
"""
TREE = '<root BTCPP_format="4">\n<BehaviorTree ID="Main">\n{}\n</BehaviorTree>\n</root>\n'
CORNERS = ROOT / "tests/space/formats/corners"


def exported(path):
    Contract.load(path).save(out := path.with_name("out.json"))
    return out.read_text(encoding="utf-8")


KINDS = {
    "contract.yaml": (CONTRACT, exported),
    "contract.xml": ('<contract version="1">\n<class name="Guard"/>\n</contract>\n', exported),
    "story.yaml": ("organisation: 1\nscenes: [dawn, dusk]\n", lambda path: Organisation.load(path).mermaid(Contract())),
    "tree.xml": (TREE.format('<Sleep msec="5"/>'), lambda path: Tree.from_file(path).to_xml()),
    "ann.asl": ("!go.\n+!go <- .print(1).\n", lambda path: AgentSpeak.from_file(path).name),
    "rats.apollo": ((ROOT / "examples/rats.apollo").read_text(), lambda path: Apollo.from_file(path).name),
    "note.acl": ('(inform\n:content "hi")\n', Message.read),
    "yard.scen": ("version 1\n0 a.map 4 2 3 0 0 1 3.5\n", read_scenarios),
    "yard.txt": ("#.\n.#\n", lambda path: Level.load(path).walkable.tolist()),
    "yard.tmx": ((CORNERS / "xml.tmx").read_text(), Level.load),
    "yard.tmj": ((CORNERS / "xml.tmj").read_text(), Level.load),
}


@pytest.fixture
def read(tmp_path):
    def read(name, text=None, encoding="utf-8"):
        clean, reader = KINDS[name]
        (tmp_path / name).write_bytes((clean if text is None else text).encode(encoding))
        return reader(tmp_path / name)

    return read


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("name", [name for name in KINDS if name not in ("contract.xml", "yard.tmx", "yard.tmj")])
def test_text_is_read_in_any_of_unicodes_encodings(read, name, encoding):
    assert read(name, encoding=encoding) == read(name)


@pytest.mark.parametrize("name", [name for name in KINDS if name != "yard.scen"])
def test_a_conflict_from_a_merge_and_rich_text_are_named(read, name):
    first, _, rest = KINDS[name][0].partition("\n")
    with pytest.raises((ContractError, LevelError), match=rf"{name}:( line )?2: a conflict from a merge begins"):
        read(name, f"{first}\n<<<<<<< HEAD\n{rest}\n=======\n{rest}\n>>>>>>> theirs\n")
    with pytest.raises((ContractError, LevelError), match="saved as rich text"):
        read(name, f"{{\\rtf1\\ansi\n{first}\\\n{rest}}}")


@pytest.mark.parametrize(("old", "new"), [(": ", ":\t"), ("\n", "\t\n"), ("\n", "\t# why\n\t\n"), (", ", ",\t")])
def test_yaml_may_have_a_tab_wherever_it_is_no_indent(read, old, new):
    assert read("contract.yaml", CONTRACT.replace(old, new)) == read("contract.yaml")


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("contract.yaml", " and ", ", ", ":10: .*a comma outside brackets"),
        ("contract.yaml", "> 1.5", "> 1,5", ":10: .*a comma outside brackets"),
        ("contract.yaml", "me.awake and me.gold > 1.5", "(me.awake), (me.gold)", ":10: .*a comma outside brackets"),
        ("contract.yaml", "> 1.5", "> 1.5,", ":10: .*a comma outside brackets"),
        ("contract.yaml", "{speed: 1.5}", "{speed: 1,5}", ":6: write 1,5 with a point, as 1.5"),
        ("contract.yaml", "{speed: 1.5}", "{blocks: me.a, not me.b}", ":6: .*put a value that has a comma in quotes"),
        ("contract.yaml", "smith", "\u201csmith\u201d", ":4: .*retype the left double quotation mark"),
        ("contract.yaml", " smith", "\xa0smith", ":4: .*retype the no-break space"),
        ("contract.yaml", "smith", "smith\u200b", ":4: .*retype the zero width space"),
        ("contract.yaml", "    sight", "\tsight", ":5: .*indent with spaces"),
        ("contract.xml", "class ", "class\xa0", ":2: .*retype the no-break space"),
        ("tree.xml", "Sleep ", "Sleep\xa0", ":3: .*retype the no-break space"),
        ("tree.xml", 'Sleep msec="5"', 'ScriptCondition code="me.x > 1,5"', ":3: .*a comma outside brackets"),
        ("yard.tmx", "<layer ", "<layer\xa0", "line .*: retype the no-break space"),
        ("yard.tmj", '"layers"', "\u201clayers\u201d", "line .*: retype the left double quotation mark"),
        ("yard.tmj", '"layers"', '// Mine.\n"layers"', "line .*: JSON has no comments"),
        ("yard.tmj", "]", ",]", "line .*comma"),
        ("note.acl", '"hi"', "((price hat 1,5))", ":2: .*'1,5' has a comma"),
        ("note.acl", ":content", ":receiver (set ann, bob) :content", ":2: .*'ann,' has a comma"),
        ("note.acl", '"hi"', f"((price hat 0x{'f' * 5000}))", ":2: .*this number is too long"),
        ("contract.yaml", "gold: int", f"gold: 'Literal[{'9' * 400}+1j]'", ":4: .*is not a type"),
        ("tree.xml", '"5"', f'"python:{"9" * 400}+1j"', ":3: .*is not plain data"),
        ("ann.asl", "!go.", "!go.\x1a", r":1: .*the control character '\\x1a'"),
        ("ann.asl", "!go.", '{ include("%s") }' % ("x" * 300), ":1: there is no file"),
        ("ann.asl", "!go.", '{ register_function("f.g", 1e999, "g") }', ":1: .*the wrong arguments"),
        ("rats.apollo", "model barn\n", 'include "%s" model barn\n' % ("x" * 300), ":3: there is no file"),
    ],
    ids=lambda value: value[:30],
)
def test_a_slip_is_refused_with_its_line_and_its_cause(read, name, old, new, cause):
    assert old in KINDS[name][0]
    with pytest.raises((ContractError, LevelError), match=cause):
        read(name, KINDS[name][0].replace(old, new))


def test_a_byte_order_mark_does_not_shift_the_line_of_a_bad_byte(read):
    with pytest.raises(LevelError, match="line 2 is not UTF-8"):
        read("yard.txt", "\xef\xbb\xbf#.\n\xe9#\n", "latin-1")


def test_a_point_in_brackets_and_text_in_curly_quotes_are_kept(tmp_path):
    text = 'contract: 1\nabout: "\u201cHi\u201d"\nclasses: {Guard: {properties: {post: {derive: "(1, 5)"}}}}'
    (path := tmp_path / "c.yaml").write_text(text, encoding="utf-8")
    Contract.load(path).save(path)
    assert '"\u201cHi\u201d"' in exported(path)
    assert '"(1, 5)"' in exported(path)


@pytest.mark.parametrize(
    ("rest", "cause"),
    [("very " * 3000 + "warm then fan is on", "at most 50 hedges"), ("warm then fan is on " + "(*" * 9999, r"'\(' is")],
    ids=["hedges", "unclosed comments"],
)
def test_an_endless_fuzzy_rule_is_refused(rest, cause):
    system = fuzzy.System("cooling")
    system.input("air", (0, 40), "cold warm")
    system.output("fan", (0, 1), "off on")
    with pytest.raises(ContractError, match=cause):
        system.rules(f"if air is {rest}")


@pytest.mark.slow
def test_check_names_an_added_suffix_an_empty_program_and_a_path_that_is_too_long(tmp_path):
    texts = {"contract.yaml.txt": CONTRACT, "ann.asl": "", "story.yaml": f"organisation: 1\ncontract: {'x' * 300}"}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    said = command("check", *texts, cwd=tmp_path).stderr
    assert "contract.yaml.txt: its name ends in .txt; rename it to contract.yaml" in said
    assert "note: ann.asl: it has no belief, goal or plan" in said
    assert "story.yaml:2: `contract` must lead to a contract's file" in said


def test_each_target_of_the_fuzzer_still_accepts_one_of_its_seeds():
    def accepts(target, seed):
        try:
            target.read(seed)
        except target.refusals:
            return False
        return True

    fuzzing = runpy.run_path(str(ROOT / "fuzz/targets.py"))
    with fuzzing["SCRATCH"]:
        targets = fuzzing["TARGETS"].items()
        assert [name for name, each in targets if not any(accepts(each, seed) for seed in each.seeds())] == []
