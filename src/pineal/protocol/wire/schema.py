"""The JSON Schema of every frame, made from the very types that the server checks and writes."""

from typing import Any

import msgspec

from pineal.protocol.wire import engine, link, minds
from pineal.protocol.wire.encoding import FROM_PEERS
from pineal.protocol.wire.terms import VERSION

_FROM_SERVER = (link.Welcome, link.Part, link.Ping, link.Bye, link.Error, engine.Stepped, minds.News)


def schema() -> dict[str, Any]:
    sides = {"FromPeer": tuple(FROM_PEERS.values()), "FromServer": _FROM_SERVER}
    definitions: dict[str, Any] = {}
    for side, frames in sides.items():
        references, parts = msgspec.json.schema_components(frames)
        for part in parts.values():
            if part.get("additionalProperties", True):  # The server writes it, and with every field.
                part["required"] = list(part["properties"])
        definitions |= {side: {"oneOf": list(references)}, **parts}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"A frame of Pineal's wire protocol, version {VERSION}",
        "anyOf": [{"$ref": f"#/$defs/{side}"} for side in sides],
        "$defs": definitions,
    }
