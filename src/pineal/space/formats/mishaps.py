"""What befalls typed files of every kind, whose parsers would name only its symptoms."""

import unicodedata

UNSEEN = "\xa0\u202f\u200b\u2060\ufeff"  # Spaces that no parser takes for one.
CURLY = "\u2018\u201c\u201e\u2019\u201d"


def mishap(data: bytes) -> tuple[int, str] | None:
    """The line and the cause, if no parser could make sense of the file."""
    if data.startswith(b"{\\rtf"):
        return 1, "it was saved as rich text; save it as plain text"
    start = 0 if data.startswith(b"<<<<<<< ") else data.find(b"\n<<<<<<< ")
    if start >= 0 and data.find(b"\n>>>>>>> ", start) >= 0:
        return data.count(b"\n", 0, start + 1) + 1, "a conflict from a merge begins here; resolve it"
    return None


def retyping(character: str) -> str | None:
    """The cure, if it is one that a word processor or a web page puts in."""
    if len(character) == 1 and character in UNSEEN + CURLY:
        return f"retype the {unicodedata.name(character).lower()} in plain ASCII"
    return None


def character_at(data: bytes, line: int, column: int) -> str:
    """In UTF-8. Lines count from 1 and columns from 0, as expat's do."""
    return b"".join(data.splitlines()[line - 1 : line]).decode(errors="replace")[column : column + 1]
