import contextlib
import json
import shutil
from pathlib import Path

import pytest
from brains import yard
from brains.tree_files.kit import xml
from support import command, run

import pineal
from pineal.brains import Tree, do, find, sequence

CAMP = Path(__file__).parent / "camp"


@pytest.fixture
def settle():
    """Gives a world, its worker and its logs, for a tree or a mind. Each world is closed after the test."""
    with contextlib.ExitStack() as worlds:

        def settle(tree, **options):
            world = worlds.enter_context(pineal.World(yard.contract, strict=True, **options))
            return world, *yard.fill(world, tree if isinstance(tree, pineal.Mind) else tree.mind(yard.contract), logs=3)

        yield settle


@pytest.mark.parametrize("host", ["inline", "process"])
def test_a_project_is_a_whole_mind(settle, host):
    world, ann, logs = settle(Tree.from_file(CAMP / "camp.btproj"), host=host, lockstep=True)
    run(world, 10)
    assert ([log.cut for log in logs], ann.waves) == ([True, True, False], 1)


def test_it_gives_way_to_an_alarm_explains_itself_and_is_saved(settle, tmp_path):
    tree = Tree.from_file(CAMP / "camp.btproj")
    world, ann, _ = settle(tree)
    run(world, 1.5)
    assert "saw log0" in str(world.why("ann"))
    world.save(tmp_path / "a.save")
    other, twin, _ = settle(tree)
    twin.pos = ann.pos
    other.load(tmp_path / "a.save")
    ann.alarm = True
    run(world, 5), run(other, 10)
    assert (ann.carried, twin.carried) == (0, 2)
    assert ann.pos == pytest.approx(ann.home, abs=0.1)
    ann.alarm = False
    run(world, 10)
    assert ann.carried == 2


def test_plans_and_goals_are_leaves(settle):
    mind, seen = pineal.Mind(yard.contract), []

    @mind.goal("fell {log}", done="log.cut")
    async def fell(me, log: yard.Log):
        await me.do("saw", log)

    async def stroll(me, to: tuple[float, float]):
        await me.do("goto", to)

    body = '<Find key="{l}" among="Log"/><Fell log="{l}"/><Note log="{l}"/><Stroll to="1;4"/><Wave timeout="9"/>'
    tree = Tree.from_xml(
        xml(f"<Sequence>{body}</Sequence>"), fell, stroll, {"Note": lambda me, log: seen.append(log.cut)}
    )

    @mind.goal("work", when=True, every=None)
    async def work(me):
        await tree(me)

    world, ann, _ = settle(mind)
    run(world, 8)
    assert (seen, ann.waves, ann.pos) == ([True], 1, pytest.approx((1, 4), abs=0.1))


@pytest.mark.parametrize("code", [(), (yard.contract,), (yard,)])
def test_a_tree_for_a_mind_reads_back(settle, code):
    tree = Tree(
        "logger", sequence(find("log", yard.Log, "not log.cut", best="log.pos[0]"), do("saw", "log"), yard.wave)
    )
    world, ann, logs = settle(Tree.from_xml(tree.to_xml(*code), *code))
    run(world, 5.2)
    assert ([log.cut for log in logs], ann.waves) == ([False, False, True], 1)


@pytest.mark.parametrize("pre_empted", [False, True])
@pytest.mark.parametrize(
    ("cleanup", "waves", "notes"),
    [("<Wave/>", 1, 0), ("<Sequence><Note/><Wave/></Sequence>", 0, 1), ("<Nap/>", 0, 0)],
)
def test_clearing_up_at_a_halt_does_what_takes_no_waiting(settle, cleanup, waves, notes, pre_empted):
    async def nap(me):
        await me.sleep(99)

    noted = []
    body = f'<Finally _while="{pre_empted} || !me.alarm"><GoTo target="9;0"/>{cleanup}</Finally>'
    mind = Tree.from_xml(xml(body), nap, {"Note": lambda me: noted.append(1)}).mind(yard.contract)
    if pre_empted:
        mind.goal("hide", when="me.alarm", done="not me.alarm", priority=1)(nap)
    world, ann, _ = settle(mind)
    run(world, 1)
    ann.alarm = True
    run(world, 2)
    assert (ann.waves, len(noted), ann.pos[0] < 4) == (waves, notes, True)
    ann.alarm = False
    run(world, 9, until=lambda: ann.pos[0] > 8)
    assert ann.pos[0] > 8


def test_a_pre_empted_tree_resumes_where_it_stood(settle):
    body = '<Finally><SequenceWithMemory><Wave/><GoTo target="9;0"/></SequenceWithMemory><AlwaysSuccess/></Finally>'
    mind = Tree.from_xml(xml(f"<RunOnce>{body}</RunOnce>")).mind(yard.contract)

    @mind.goal("hide", when="me.alarm", done="not me.alarm", priority=1)
    async def hide(me):
        await me.sleep(99)

    world, ann, _ = settle(mind)
    for ann.alarm, seconds in ((False, 2), (True, 2), (False, 6)):
        run(world, seconds)
    assert (ann.waves, ann.pos) == (1, pytest.approx((9, 0), abs=0.1))


@pytest.mark.parametrize(
    ("leaf", "words"),
    [
        ("<Wvae/>", "<Wvae> is not .* an action of the contract; did you mean 'wave'"),
        ('<Saw lgo="a"/>', "did you mean 'log'"),
        ('<Wave _skipIf="me.alrm"/>', "did you mean 'alarm'"),
        ('<Find key="{l}" among="Log" where="l.cutt"/>', "did you mean 'cut'"),
        ('<Wander seconds="soon"/>', "must be a number"),
    ],
)
def test_a_mistake_against_the_contract_names_its_line(leaf, words):
    with pytest.raises(pineal.ContractError, match=f"<text>:4: .*{words}"):
        Tree.from_xml(xml(f"<Sequence>\n{leaf}</Sequence>")).mind(yard.contract)


def check(*names, cwd):
    done = command("check", "--json", *names, cwd=cwd)
    report = json.loads(done.stdout)
    assert done.returncode == (2 if report["problems"] else 0)
    return [f"{each['file']}:{each['line']}: {each['message']}" for each in report["problems"]], report["notes"]


@pytest.mark.slow
def test_check_reads_files_and_folders(tmp_path):
    shutil.copytree(CAMP, tmp_path / "camp")
    shutil.copy(yard.__file__, tmp_path)
    yard.contract.save(tmp_path / "contract.xml")
    assert check("camp/camp.btproj", "contract.xml", cwd=tmp_path) == ([], [])
    problems, [note] = check("camp", cwd=tmp_path)
    assert not problems
    assert "could not be checked" in note
    worker = tmp_path / "camp" / "worker.xml"
    worker.write_text(worker.read_text().replace("<Wave", "<Wvae"))
    assert check("camp", cwd=tmp_path)[0] == [
        "camp/worker.xml:14: <Wvae> is not in the <TreeNodesModel>; did you mean 'Wave'?"
    ]
    (tmp_path / "leaves.py").write_text("def wvae(me):\n    pass\n")
    worker.write_text(worker.read_text().replace("me.alarm", "me.alrm"))
    [problem], _ = check("camp/camp.btproj", "leaves.py", "yard.py", cwd=tmp_path)
    assert problem.startswith("camp/worker.xml:6: ")
    assert "did you mean 'alarm'" in problem
