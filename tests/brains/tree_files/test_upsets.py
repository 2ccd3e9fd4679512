"""Trees from files that are pre-empted, or have slips that only the character's class can show."""

import pytest
from brains.tree_files.kit import Doll, read, start, tick, xml

from pineal import ContractError
from pineal.brains import Layers, Port, Tree


@pytest.mark.parametrize("node", ["Finally", 'TryCatch catch_on_halt="true"'])
@pytest.mark.parametrize(("moods", "halts"), [((0, 1, 2), 1), ((0, 1, 1, 2), 1), ((0, 1, 0, 2), 2)])
def test_each_halt_is_answered_once_though_a_subsumed_tree_is_then_dropped(node, moods, halts):
    tree = read(f'<{node}><Slow ticks="9" _onHalted="halts += 1"/><Yes/></{node.split()[0]}>', halts=0)
    brain = Layers("doll")
    brain.layer("work", tree, when="me.mood < 2")
    brain.layer("freeze", lambda me: None, when="me.mood == 1")
    run = brain.start(Doll())
    for run.me.mood in moods:
        run.tick()
        run = brain.load(run.me, run.save())
    assert run.blackboard["halts"] == run.me.log.count("yes") == halts


class Hunter(Doll):
    def spot(self, prey: Port):
        prey.value = "deer"

    def shoot(self, prey, arrows: int = 1):
        self.log.append(f"{prey}{arrows}")


def test_a_misspelt_entry_in_the_port_of_a_method_shows_at_the_start():
    tree = read('<Sequence><Spot prey="{quarry}"/>\n<Shoot prey="{quary}"/></Sequence>')
    assert tick(tree.start(Hunter(), quary="hare")) == "hare1 SUCCESS"
    with pytest.raises(ContractError, match=r":4: .*reads 'quary'.*did you mean 'quarry'"):
        tree.start(Hunter())


@pytest.mark.parametrize("default", ["4", "{quiver}"])
def test_a_default_of_the_model_that_a_method_overrules_is_not_shown(default):
    ports = f'<input_port name="prey"/><input_port name="arrows" default="{default}"/>'
    model = f'<TreeNodesModel><Action ID="Shoot">{ports}</Action></TreeNodesModel>'
    run = Tree.from_xml(xml('<Shoot prey="deer" arrows=""/>', model), blackboard={"quiver": 4}).start(Hunter())
    assert tick(run) == "deer1 SUCCESS"
    assert run.why().action == "shoot prey=deer"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("<Selector><Yes/></Selector>", "did you mean 'Fallback'"),
        ("<ReactiveSelector><Yes/></ReactiveSelector>", "did you mean 'ReactiveFallback'"),
        ('<Script code="a := 1\n b := 2"/>', "put ; between statements"),
    ],
)
def test_a_habit_from_elsewhere_is_told_its_cure(body, words):
    with pytest.raises(ContractError, match=words):
        start(body)
