"""How ids and values go to the page, which shows them as text and never reads them."""

from typing import Any

from pineal.contract.values import EntityId, show


def ref(id: EntityId) -> str:
    """A letter for its type, then the id. JSON cannot tell all ids apart, nor hold the largest."""
    return f"s{id}" if isinstance(id, str) else f"n{id}"


def id_from(text: Any) -> EntityId:
    if not (isinstance(text, str) and text[:1] in ("s", "n")):
        raise ValueError(f"{text!r} does not name an entity")
    return text[1:] if text[0] == "s" else int(text[1:])


def worded(value: Any) -> str:
    if isinstance(value, bool) or value is None:
        return {True: "yes", False: "no", None: "none"}[value]
    return value[:200] if isinstance(value, str) else show(value)
