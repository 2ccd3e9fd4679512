"""Terms as Python's plain data, and back. A literal with arguments is a call, `{"name": ..., "args": ...}`."""

import numbers
import re
from collections.abc import Callable, Mapping, Set
from enum import Enum
from typing import Any

import numpy as np

from pineal.brains.agentspeak.language.ordering import rank
from pineal.brains.agentspeak.language.terms import (
    FALSE,
    NIL,
    NULL,
    TRUE,
    Lit,
    MapTerm,
    QueueTerm,
    SetTerm,
    Term,
    Var,
    is_list,
    listed,
    split,
)
from pineal.brains.agentspeak.language.writing import written
from pineal.contract.values import Reference
from pineal.protocol import acl

_ATOM = re.compile(r"(?!(true|false|null)\Z)[a-z][A-Za-z0-9_]*")
_CONSTANTS = {"true": True, "false": False, "null": None}


def literal(name: str, /, *args: Any) -> dict[str, Any]:
    """What a Python mind tells an AgentSpeak agent, for that to believe: `me.tell(bob, literal("price", "tea", 3))`."""
    if not (isinstance(name, str) and _ATOM.fullmatch(name.removeprefix("~"))):
        raise ValueError(f"a literal's name is one word that begins with a small letter, not {name!r}")
    return {"name": name, "args": args}


def as_name(text: str) -> str:
    """Of a class, a property, a question or a goal."""
    return re.sub(r"[^\w~]+", "_", text[:1].lower() + text[1:]).strip("_") or "unnamed"


def to_term(value: Any) -> Term:
    if type(value) is int or type(value) is float:
        return float(value)
    if isinstance(value, Reference | acl.Report):
        return to_term(value.id)
    if isinstance(value, Enum):
        return to_term(value.name.lower())
    if isinstance(value, str):
        return Lit(value) if _ATOM.fullmatch(value) else str(value)
    if value is None or isinstance(value, bool | np.bool_):
        return NULL if value is None else TRUE if value else FALSE
    if isinstance(value, numbers.Real):
        return float(value)
    if acl.is_call(value):
        return Lit(as_name(value["name"]), (*map(to_term, value["args"]),))
    if isinstance(value, Mapping):
        return listed(Lit(as_name(str(key)), (to_term(item),)) for key, item in value.items())
    items = [*map(to_term, value)]
    return listed(sorted(items, key=rank) if isinstance(value, Set) else items)


def to_value(term: Term, entity: Callable[[Any], Any] = lambda id: id) -> Any:
    """`entity` is given each text, and may put a belief in its place. What has no value yet is None."""
    if type(term) is float:
        return int(term) if term.is_integer() and abs(term) < 2**53 else term
    if type(term) is str:
        return entity(term)
    if type(term) is Lit:
        if term.args:
            return {"name": term.name, "args": tuple(to_value(each, entity) for each in term.args)}
        return _CONSTANTS[term.name] if term.name in _CONSTANTS else entity(term.name)
    if type(term) is MapTerm:
        return {written(key).strip('"'): to_value(item, entity) for key, item in term.items.items()}
    if is_list(term) or type(term) in (SetTerm, QueueTerm):
        return [to_value(each, entity) for each in (split(term)[0] if is_list(term) else term.items)]
    return None if type(term) is Var else written(term)


def is_plain(term: Term, depth: int = 0) -> bool:
    """Whether it comes back the same from Python's data."""
    if type(term) is float:
        return True
    if type(term) is str:
        return not _ATOM.fullmatch(term)
    if type(term) is Lit:
        is_bare = not (term.annots or term.ns or term.tail) and (term.name in _CONSTANTS or _ATOM.fullmatch(term.name))
        is_bare = is_bare and not (term.args and term.name.endswith("_"))  # `as_name` would strip that.
        return bool(is_bare) and depth < 20 and all(is_plain(each, depth + 1) for each in term.args)
    items, tail = split(term)
    return tail is NIL and depth < 20 and all(is_plain(each, depth + 1) for each in items)
