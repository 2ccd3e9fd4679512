"""The page's own files."""

import re
from importlib import resources

_FOLDER = resources.files("pineal.inspector") / "page"
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)
TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}


def names() -> list[str]:
    return [each.name for each in _FOLDER.iterdir() if each.name.rpartition(".")[2] in TYPES]


def read(name: str) -> str:
    return (_FOLDER / name).read_text("utf-8")


def one_script(name: str = "main.js", seen: set[str] | None = None) -> str:
    """A module after all that it imports, as one text. So no two modules may use one name at their top level."""
    seen, text = set() if seen is None else seen, read(name)
    seen.add(name)
    earlier = [one_script(each, seen) for each in _IMPORT.findall(text) if each not in seen]
    return "".join([*earlier, re.sub(r"^export ", "", _IMPORT.sub("", text), flags=re.MULTILINE)])
