import enum
import errno
import json
import pickle
from pathlib import Path
from xml.etree import ElementTree

import pytest
from brains import yard
from brains.tree_files import kit
from brains.tree_files.kit import LEAVES, Doll, no, say, slow, tick, yes
from hypothesis import given
from hypothesis import strategies as st

from pineal import brains as b
from pineal.brains import Port, Tree, do


class Gait(enum.Enum):
    WALK = 1


def bump(me, n: Port):
    n.value = (n.value or 0) + 1


def is_odd(me, n):
    return n % 2 == 1 or None


def greet(me, name: str, times: int = 1, _quiet=False):
    me.log.append((name, times, _quiet))
    return times


rules = b.Rules("night watch", until="n > 2")
rules.rule("n < 9", bump)

VALUES = st.one_of(
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats() | st.just(Gait.WALK),
        lambda inner: st.lists(inner | st.text(max_size=3), max_size=2) | st.tuples(inner, inner),
        max_leaves=3,
    ),
    st.sampled_from(["", " ", "3", "true", "{n}", "=", "1;2", "json:1", "python:x", "a<b&\"'\n"]).map(repr),
    st.text(max_size=4).map(repr),
    st.sampled_from(["n", "@n", "n + 1", "me", "n in {1, 2}", "(n, 'a;b')", "n # why\n", {"a": 1}, lambda me, n: -n]),
)
AMOUNTS = st.sampled_from([0, 1, 2, 0.1, 1.5, 0.0004, float("inf"), "n", "n + 1", "n / 3", lambda me, n: n % 3])
CONDITIONS = st.sampled_from(["n > 1", "not n % 2 or me.mood", "held(n < 3, 1)", is_odd, yes, True, lambda me: False])
PYTHON_LEAVES = st.one_of(
    st.sampled_from(
        [yes, no, slow, bump, rules, lambda me: me.log.append("lambda"), b.find("it", "(1, 2, 3)", "it > n")]
    ),
    st.builds(lambda ticks, ok: do(slow, "'!'", ticks, ok=ok), st.integers(0, 3), st.booleans()),
    st.builds(lambda value: do(say, value), VALUES),
    st.builds(lambda value: b.remember(kept=value, n="n + 1"), VALUES),
    st.sampled_from([do(greet, "'12'", into="n"), do(greet, name="'bo'", times="n", _quiet=True)]),
    st.builds(b.check, CONDITIONS, name=st.none() | st.just("is it <so>?")),
    st.builds(b.wait, AMOUNTS),
)


def python_nodes(child):
    some = st.lists(child, min_size=2, max_size=3)
    ordered = st.sampled_from([b.sequence, b.selector])
    return st.one_of(
        st.builds(lambda f, cs, reactive: f(*cs, reactive=reactive), ordered, some, st.booleans()),
        st.builds(
            lambda f, cs, w: f(*cs, random=(w and ["n", 2, 0.5][: len(cs)]) or True), ordered, some, st.booleans()
        ),
        st.builds(
            lambda cs, s, f: b.parallel(*cs, succeed=s, fail=f), some, st.sampled_from([None, 1]), st.integers(1, 2)
        ),
        st.builds(
            lambda f, c: f(c), st.sampled_from([b.invert, b.force_success, b.force_failure, b.once, b.repeat]), child
        ),
        st.builds(
            lambda f, c, n: f(c, n),
            st.sampled_from([b.repeat, b.retry, b.timeout, b.delay, b.cooldown]),
            child,
            AMOUNTS,
        ),
        st.builds(lambda c: Tree("an inner tree", b.sequence(do(say, "_m"), c), blackboard={"_m": "5", "n": 1}), child),
        st.builds(lambda c, n: b.subtree(b.sequence("known(n)", c), n=n), child, st.sampled_from(["n", 2])),
    )


def story(tree, ticks=8):
    run = tree.start(Doll(), seed=1)
    said = [(tick(run, 0.5), repr([v for key, v in run.blackboard.items() if "/" not in key])) for _ in range(ticks)]
    run.halt()
    return said, run.me.log


@given(st.recursive(PYTHON_LEAVES, python_nodes, max_leaves=8))
def test_a_tree_from_python_reads_back_as_one_that_behaves_the_same(root):
    tree = Tree("the guard", root, blackboard={"n": 0, "route": [(1, 2)]})
    back = Tree.from_xml(text := tree.to_xml(), tree)
    assert (back.name, story(back)) == (tree.name, story(tree))
    assert story(Tree.from_xml(back.to_xml(), back)) == story(tree)
    written = ElementTree.fromstring(text)
    models = {each.get("ID"): [port.get("name") for port in each] for each in written.find("TreeNodesModel")}
    for node in (node for top in written.iter("BehaviorTree") for node in top.iter() if node.tag in models):
        assert set(node.attrib) - {"name"} <= set(models[node.tag])


CONTROLS = "Sequence Fallback ReactiveSequence ReactiveFallback AsyncSequence AsyncFallback SequenceWithMemory Parallel"
TAGS = {
    1: [
        *(
            "Inverter",
            "KeepRunningUntilFailure",
            "RunOnce",
            'Repeat num_cycles="2"',
            'Timeout msec="1500"',
            'Timeout msec="0"',
        ),
        *('Precondition if="n != 2"', 'LoopInt queue="1;2" value="{n}"', 'WaitValueUpdate entry="n"'),
    ],
    2: [*CONTROLS.split(), "ParallelAll", "IfThenElse", "WhileDoElse", "Finally", 'TryCatch catch_on_halt="true"'],
    3: ["IfThenElse", "WhileDoElse", "TryCatch", 'Switch2 variable="{n}" case_1="0" case_2="2"'],
}
GUARDS = st.sampled_from(["", "", "", ' _while="n != 1"', ' _skipIf="n == 2"', ' _post="n += 1" _onHalted="n := 0"'])


def file_leaves(lasting):
    return st.builds("<{}{}/>".format, st.sampled_from(["Yes", "No", 'Script code="n += 1"', *lasting]), GUARDS)


def file_nodes(child):
    def node(tag, guard, children):
        return f"<{tag}{guard}>{''.join(children)}</{tag.split()[0]}>"

    return st.one_of(
        st.builds(node, st.sampled_from(tags), GUARDS, st.lists(child, min_size=count, max_size=count))
        for count, tags in TAGS.items()
    )


@given(st.recursive(file_leaves(["Slow", 'Slow ticks="3" ok="false"']), file_nodes, max_leaves=10))
def test_a_leaf_in_a_file_ends_or_is_halted_exactly_once(body):
    parts = body.split("<Slow")
    tree = kit.read(parts[0] + "".join(f'<Slow tag="{n}"{part}' for n, part in enumerate(parts[1:])), n=0)
    run = tree.start(Doll())
    for _ in range(8):
        run.tick()
    run.halt()
    for n in range(len(parts) - 1):
        own = [each for each in run.me.log if each in (f"start{n}", f"end{n}", f"halt{n}")]
        assert [each == f"start{n}" for each in own] == [True, False] * (len(own) // 2)
    assert story(Tree.from_xml(tree.to_xml(), LEAVES)) == story(pickle.loads(pickle.dumps(tree)))


@given(st.recursive(file_leaves(['Sleep msec="1500"']), file_nodes, max_leaves=10), st.integers(0, 5))
def test_a_tree_from_a_file_goes_on_from_a_save_as_it_would_have(body, before):
    run = (tree := kit.read(body, n=0)).start(Doll())
    for _ in range(before):
        tick(run)
    loaded = tree.load(Doll(), json.loads(json.dumps(run.save())))
    assert loaded.why().choices == run.why().choices
    assert [tick(loaded) for _ in range(5)] == [tick(run) for _ in range(5)]


def test_named_functions_need_only_their_module(tmp_path):
    tree = Tree("guard", b.sequence(do(slow, "'a'", 2), b.timeout(do(say, (1, 2)), 0.25), "me.mood > 0"))
    tree.to_file(tmp_path / "guard.xml")
    text = (tmp_path / "guard.xml").read_text()
    for part in (
        '<slow tag="a" ticks="2"/>',
        '<Timeout msec="250">',
        '<say what="1;2"/>',
        '<Check if="me.mood &gt; 0"/>',
    ):
        assert part in text
    assert '<input_port name="ticks" type="int" default="1"/>' in text
    assert story(Tree.from_file(tmp_path / "guard.xml", kit)) == story(tree)


def test_enums_need_only_their_class():
    tree = Tree("guard", do(say, "(gait, best)"), blackboard={"gait": Gait.WALK, "best": float("inf")})
    assert story(Tree.from_xml(tree.to_xml(), say, Gait)) == story(tree)


def test_the_code_names_lambdas_and_fills_the_palette():
    code = {"IsCalm": lambda me: me.mood == 0, "Spare": slow}
    text = Tree("guard", b.sequence(b.check(code["IsCalm"]), do("saw", "me.home"))).to_xml(code, kit, yard.contract)
    assert "<IsCalm/>" in text
    assert '<saw log="{me.home}"/>' in text
    models = {each.get("ID"): each.tag for each in ElementTree.fromstring(text).find("TreeNodesModel")}
    expected = {"IsCalm": "Condition", "Spare": "Action", "say": "Action", "wave": "Action", "Cooldown": "Decorator"}
    assert models.items() >= expected.items()
    assert not {"tick", "dataclass"} & set(models)


def test_methods_keep_their_arguments_by_place():
    class Bell(Doll):
        def ring(self, times, *more, loud=False):
            self.log.append((times, more, loud))

    tree = Tree("ring", do("ring", 2, "'a'", loud="me.mood == 0"))
    assert tick(Tree.from_xml(tree.to_xml(), tree).start(Bell())) == "(2, ('a',), True) SUCCESS"


def test_two_files_in_one_tree_keep_their_own_leaves():
    first, second = (Tree.from_xml(kit.xml("<Act/>"), {"Act": leaf}) for leaf in (yes, no))
    tree = Tree("both", b.sequence(first, second))
    assert tick(Tree.from_xml(tree.to_xml(), tree).start(Doll())) == "yes no FAILURE"


def test_a_tree_that_cannot_be_written_leaves_the_file_as_it_was(tmp_path, monkeypatch):
    def fill_the_disk(path, data):
        with path.open("wb") as file:
            file.write(data[:9])
        raise OSError(errno.ENOSPC, "No space left on device")

    Tree("old", yes).to_file(path := tmp_path / "a.xml")
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        Tree("new", no).to_file(path)
    assert (Tree.from_file(path, kit).name, list(tmp_path.iterdir())) == ("old", [path])


def test_a_folder_that_is_missing_is_not_made(tmp_path):
    with pytest.raises(FileNotFoundError):
        Tree("a", yes).to_file(tmp_path / "nowhere" / "a.xml")
    assert not list(tmp_path.iterdir())
