"""A contract's XML as elements that know their lines. Names are put in lower case, with `_` for `-`."""

from dataclasses import dataclass, field

from pineal.contract.files import keys, xml_parsing
from pineal.contract.files.nodes import DEEPEST

ROOT = "contract"
_DIALECT = xml_parsing.Dialect(ROOT, f'version="{keys.VERSION}"', DEEPEST)
WRAP = _DIALECT.wrap


@dataclass
class Element:
    """An attribute is a child like any other, so `<a b="c"/>` and `<a><b>c</b></a>` are the same."""

    tag: str
    line: int
    text: str = ""
    children: list["Element"] = field(default_factory=list)
    is_attribute: bool = False


def _key(name: str) -> str:
    return name.lower().replace("-", "_")


def _element(tag: xml_parsing.Tag) -> Element:
    attributes = (
        Element(_key(name), tag.lines.get(name, tag.line), text.strip(), is_attribute=True)
        for name, text in tag.attributes.items()
    )
    return Element(_key(tag.name), tag.line, tag.text, [*attributes, *map(_element, tag.children)])


def parse(data: bytes, file: str) -> Element:
    return _element(xml_parsing.parse(data, file, _DIALECT))
