"""XML in the vocabulary of the object perception and interaction models."""

import json
from dataclasses import dataclass

import pytest
from contract.files.hall import perform

import pineal

STATION = """<contract version="1">
  <type name="Tools"><choice>axe</choice><choice>hose</choice></type>
  <class name="Door">
    <property><name>open</name><Type>Boolean</Type></property>
    <property><name>Heading</name><type>Orientation</type></property>
  </class>
  <event name="Backdraft"><on-request/></event>
  <Agent name="Door-opener">
    <general>
      <property><name>HoldsOpeningTool</name><type>Tools</type></property>
    </general>
    <physical>
      <property><name>height</name><type>meters</type></property>
      <property name="speed" type="number" value="4"/>
    </physical>
    <sensor name="eyes">
      <property><name>Range</name><type>meters</type></property>
      <Poss>me.height &gt; 1</Poss>
    </sensor>
    <capability name="Open door" reach="1">
      <property><name>target</name><type>Door</type></property>
      <PRE><![CDATA[me.HoldsOpeningTool == 'axe' and me.height < 3]]></PRE>
      <POST>target.open</POST>
      <subscribes>Backdraft</subscribes>
    </capability>
  </Agent>
</contract>
"""


@dataclass
class Door:
    id: str = "door"
    pos: tuple[float, float] = (5.0, 0.0)
    open: bool = False
    Heading: float = 0.0


@dataclass
class DoorOpener:
    id: str = "ann"
    pos: tuple[float, float] = (0.0, 0.0)
    HoldsOpeningTool: str = "axe"
    height: float = 1.8
    Range: float = 9.0


@pytest.mark.parametrize(
    ("changes", "ending"),
    [
        ({}, None),
        ({"HoldsOpeningTool": "hose"}, "needs"),
        ({"Range": 4}, "unknown_target"),
        ({"height": 0.5}, "unknown_target"),
    ],
)
def test_an_agent_perceives_and_acts_as_its_xml_says(load, changes, ending):
    contract, door = load(STATION, Door, DoorOpener, name="c.xml"), Door()
    assert perform(contract, DoorOpener(**changes), [door], ("Open door", "door")) == [ending]
    assert door.open is (ending is None)


def test_it_is_the_same_model_as_yaml_gives(load, tmp_path):
    load(STATION, name="c.xml").save(tmp_path / "xml.json")
    load("""
        types: {Tools: [axe, hose]}
        classes:
          Door: {properties: {open: bool, Heading: any}}
          Door-opener:
            properties: {HoldsOpeningTool: Tools, height: float, Range: {type: float, private: true}}
            senses: {sight: {range: me.Range, when: me.height > 1}}
            speed: 4
        events: {Backdraft: {on_request: true}}
        actions:
          Open door:
            by: Door-opener
            parameters: {target: Door}
            needs: me.HoldsOpeningTool == 'axe' and me.height < 3
            gives: target.open
            reach: 1
            subscribes: Backdraft
    """).save(tmp_path / "yaml.json")
    assert (tmp_path / "xml.json").read_bytes() == (tmp_path / "yaml.json").read_bytes()


def test_a_sensor_may_give_its_range_a_value(load):
    text = STATION.replace("<name>Range</name>", "<name>Range</name><value>4</value>")
    assert perform(load(text, name="c.xml"), DoorOpener(), [Door()], ("Open door", "door")) == ["unknown_target"]


def test_agents_may_share_a_capability_but_not_give_one_name_two_meanings(load, tmp_path):
    def agents(*takes):
        parts = (f'<Agent name="A{i}"><capability name="rest" takes="{t}"/></Agent>' for i, t in enumerate(takes))
        return '<contract version="1">{}</contract>'.format("\n".join(parts))

    load(agents(1, 1), name="c.xml").save(tmp_path / "c.json")
    assert json.loads((tmp_path / "c.json").read_bytes())["actions"]["rest"]["by"] == ["A0", "A1"]
    with pytest.raises(pineal.ContractError, match=":2: 'rest' is given twice in actions; it is also on line 1"):
        load(agents(1, 2), name="c.xml")


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("general>", "generel>", ":9: <agent> has no element <generel>; did you mean 'general'"),
        ('reach="1"', '\n\nraech="1"', ":22: <capability> has no attribute 'raech'; did you mean 'reach'"),
        ('reach="1"', 'reach="1"\nreach="2"', ":21: .*'reach' is given twice"),
        ("<POST>", "<reach>2</reach><POST>", ":23: 'reach' is given twice; it is also on line 20"),
        ("<POST>", "<needs>True</needs><POST>", ":23: 'needs' is given twice; it is also on line 22"),
        ("<name>Heading", "<name>open", ":5: 'open' is given twice in Door's properties; it is also on line 4"),
        ("<type>Tools", "<type>Tool", ":10: there is no type 'Tool'; did you mean 'Tools'"),
        ("<type>Tools", "<type>[axe, hose", ":10: '.axe, hose' cannot be read"),
        ("target.open", "target.opne", ":23: .*did you mean 'open'"),
        ("<name>height</name>", "", ":13: <property> needs a name"),
        ("<name>height</name>", "<name>height</name><value>2</value>", ":13: height is read from the game's object"),
        ("<general>", "<general>strong", ":9: <general> holds the loose text 'strong'"),
        ("target.open", "target.<b>open</b>", ":23: <post> holds only text"),
        ("<choice>axe", '<choice name="AXE">axe', ":2: either every choice of Tools has a name"),
        ("&gt; 1", "< 1", ":18: .*write &lt; for <"),
        ("</physical>", "", ":26: .*<physical> from line 12 is not closed"),
        ("</contract>", "", ":28: .*<contract> from line 1 is not closed"),
        ('"Door-opener"', "\u201cDoor-opener\u201d", ":8: .*straight quotes"),
        (' version="1"', "", ":1: a contract gives the version"),
        ('version="1"', 'version="2"', ":1: it has version 2 of the format"),
        (STATION, '<class name="Door"/>', ':1: .*put it all inside <contract version="1">'),
        (STATION, '<class name="A"/>\n<class name="B"/>', ':2: .*put it all inside <contract version="1">'),
        (STATION, "<map/>", ":1: .*not <map>"),
        (STATION, "", ":1: .*it is empty"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_has_its_line_and_its_cause(load, old, new, error):
    with pytest.raises(pineal.ContractError, match=f"c.xml{error}"):
        load(STATION.replace(old, new), name="c.xml")
