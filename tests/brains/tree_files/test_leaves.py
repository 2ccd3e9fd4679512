import enum
import types
from dataclasses import dataclass
from typing import Literal, NamedTuple

import pytest
from brains.tree_files.kit import Doll, read, start, tick, xml

from pineal import ContractError
from pineal.brains import FAILURE, Port, Rules, Tree, repeat, wait


class Gait(enum.Enum):
    WALK = 1
    RUN = 2


class Pose(NamedTuple):
    x: float
    y: float


def model(*lines):
    return f"<TreeNodesModel>{''.join(lines)}</TreeNodesModel>"


def taking(annotation):
    def take(me, value):
        me.log.append(value)

    take.__annotations__ = {"value": annotation} if annotation else {}
    return take


CONVERSIONS = [
    (None, "3", 3),
    (None, "-2.5", -2.5),
    (None, "true", True),
    (None, "007", "007"),
    (None, "1;2.5", (1, 2.5)),
    (None, "hello; you", "hello; you"),
    (None, "json:[1, null]", [1, None]),
    (None, "python:{'a': (1,)}", {"a": (1,)}),
    (str, "3", "3"),
    ("float", "3", 3.0),
    (int, " 3 ", 3),
    (bool, "0", False),
    (int | None, "4", 4),
    (Gait, "RUN", Gait.RUN),
    (Gait, "1", Gait.WALK),
    (Literal["a", "b"], "b", "b"),
    (tuple[float, float], "1;2", (1.0, 2.0)),
    (list[int], "1", [1]),
    (list[str], "1;b", ["1", "b"]),
    (Pose, "1;2", Pose(1, 2)),
]


@pytest.mark.parametrize(("annotation", "text", "value"), CONVERSIONS)
@pytest.mark.parametrize(
    "body",
    ['<Take value="@"/>', '<Sequence><SetBlackboard output_key="v" value="@"/><Take value="{v}"/></Sequence>'],
)
def test_text_converts_by_annotation(body, annotation, text, value):
    run = start(body.replace("@", text), taking(annotation))
    run.tick()
    assert repr(run.me.log) == repr([value])


@pytest.mark.parametrize(
    ("annotation", "text"), [(int, "1.5"), (float, "1,5"), (bool, "yes"), (Gait, "FLY"), (Pose, "1;2;3")]
)
def test_text_that_does_not_convert_is_an_error_at_once(annotation, text):
    with pytest.raises(ContractError, match=f"<text>:4: the value of <Take> must be .*{text}"):
        read(f'<Take\nvalue="{text}"/>', taking(annotation))


def test_the_model_gives_types_and_defaults_where_the_code_has_none():
    more = model('<Action ID="Take"><input_port name="value" type="std::vector<double>" default="1;2"/></Action>')
    assert tick(start("<Take/>", taking(None), more=more)) == "[1.0, 2.0] SUCCESS"
    assert tick(start('<Take value=""/>', taking(str), more=more)) == "1;2 SUCCESS"
    more = model('<Action ID="Yes"><input_port name="tag" default="!"/></Action>')
    assert tick(start("<Yes/>", more=more)) == "yes SUCCESS"


def test_ids_and_ports_find_snake_case_in_modules_and_dicts():
    module = types.ModuleType("leaves")
    module.open_door, module.wait = lambda me, how_far, name: me.log.append((how_far, name)), wait
    body = '<Action ID="OpenDoor" name="mine" howFar="2" name_="oak"/>'
    assert tick(run := start(body, module)) == "(2, 'oak') SUCCESS"
    assert "mine" in str(run.why())
    assert tick(start("<IsCalm/>", {"is_calm": "me.mood == 0"})) == "SUCCESS"
    with pytest.raises(ContractError, match="<Wait> is not built in"):
        start("<Wait/>", module)


def test_outputs_go_to_the_blackboard():
    def aim(me, at: Port):
        at.value = 5

    def double(me, n):
        return n * 2

    more = model('<Action ID="Double"><input_port name="n"/><output_port name="twice"/></Action>')
    body = '<Sequence><Aim at="{a}"/><Double n="{a}" twice="{b}"/><Double n="0" into="{c}"/></Sequence>'
    assert tick(run := start(body, aim, double, more=more)) == "SUCCESS"
    assert run.blackboard == {"a": 5, "b": 10, "c": 0}
    with pytest.raises(ContractError, match="annotate the parameter: `n: Port`"):
        read('<Double n="{a}"/>', double, more=model('<Action ID="Double"><output_port name="n"/></Action>'))


def test_a_condition_that_returns_nothing_does_not_hold():
    assert tick(start('<Condition ID="Yes" tag="!"/>')) == "yes! FAILURE"
    assert tick(start("<Yes/>", more=model('<Condition ID="Yes"/>'))) == "yes FAILURE"
    assert tick(start('<Condition ID="Is"/>', {"Is": lambda me: FAILURE})) == "FAILURE"


@dataclass
class Robot(Doll):
    def pick_spot(self, spot: Port):
        spot.value = "1;2"

    def move_to(self, goal: tuple[float, float], gait: Gait = Gait.WALK):
        try:
            yield
        finally:
            self.log.append((goal, gait.name))
        return 7


def test_with_no_world_a_leaf_is_a_method():
    body = '<Sequence><PickSpot spot="{s}"/><MoveTo goal="{s}" gait="RUN" into="{r}"/></Sequence>'
    run = (tree := read(body)).start(Robot())
    assert tick(run) == "RUNNING"
    run = tree.load(Robot(), run.save())
    assert [tick(run), tick(run)] == ["RUNNING", "((1.0, 2.0), 'RUN') SUCCESS"]
    assert run.blackboard["r"] == 7


@pytest.mark.parametrize(
    ("leaf", "words"),
    [
        ("<MoveToo/>", "<MoveToo> is not .* a method of Robot; did you mean 'move_to'"),
        ('<MoveTo gaol="1;2"/>', "<MoveTo> has no port 'gaol'; did you mean 'goal'"),
        ("<MoveTo/>", "<MoveTo> needs goal="),
        ('<MoveTo goal="here"/>', "the goal of <MoveTo> must be a point"),
        ("<AlwaysSucess/>", ".*did you mean 'AlwaysSuccess'"),
    ],
)
def test_a_mistake_in_a_method_shows_at_the_start_though_it_is_never_reached(leaf, words):
    with pytest.raises(ContractError, match=f"<text>:4: {words}"):
        read(f"<Fallback><Yes/>\n{leaf}</Fallback>").start(Robot())


INNER = """<BehaviorTree ID="Inner"><Sequence>
<Say what="{a}"/><Script code="b := 'set'; own := 1; _hidden := 1; @all := 1"/>
</Sequence></BehaviorTree>"""


@pytest.mark.parametrize(
    ("ports", "said", "changed"),
    [
        ('a="{x}" b="{y}"', "X", {"y": "set"}),
        ('a="{=}"', "A", {}),
        ('a="x"', "x", {}),
        ('a="{@x}"', "X", {}),
        ('a="{me.mood + 1}"', "1", {}),
        ('_autoremap="true"', "A", {"b": "set", "own": 1}),
        ('_autoremap="true" a="4" b="{y}"', "4", {"y": "set", "own": 1}),
    ],
)
def test_only_a_subtrees_ports_cross(ports, said, changed):
    run = start(f'<SubTree ID="Inner" {ports}/>', more=INNER, a="A", x="X")
    assert tick(run) == f"{said} SUCCESS"
    outer = {key: value for key, value in run.blackboard.items() if "/" not in key}
    assert outer == {"a": "A", "x": "X", "all": 1, **changed}


def test_a_subtrees_model_gives_its_defaults_and_each_use_has_its_own_state():
    ports = '<input_port name="a" default="9"/><output_port name="b" default="{y}"/><input_port name="spare"/>'
    more = INNER + model(f'<SubTree ID="Inner">{ports}</SubTree>')
    run = start('<Sequence><SubTree ID="Inner" a="" spare="1"/><SubTree ID="Inner" a="2"/></Sequence>', more=more)
    assert (tick(run), run.blackboard["y"]) == ("9 2 SUCCESS", "set")


def test_a_global_entry_is_the_teams():
    tree, team = Tree.from_xml(xml('<Script code="@n += 1"/>')), {"n": 0}
    tree.start(Doll(), team=team).tick(), tree.start(Doll(), team=team).tick()
    assert team == {"n": 2}


def test_another_brain_is_a_leaf_or_a_subtree():
    rules = Rules("night watch", blackboard={"noise": 0})
    rules.rule("noise > 1", lambda me: me.log.append("look"))
    for body in ('<NightWatch noise="{din}"/>', '<SubTree ID="NightWatch" noise="2"/>'):
        assert tick(run := start(body, rules, din=2)).startswith("look")
        assert [choice.name for choice in run.why().choices] == ["Main", "night watch"]


def test_the_game_may_supply_a_control_of_its_own():
    def again(child, times: int):
        return repeat(child, times)

    run = start('<Again times="2"><Yes/></Again>', again)
    assert [tick(run), tick(run)] == ["yes RUNNING", "yes SUCCESS"]
