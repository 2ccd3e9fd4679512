"""Passes a body in a save from its mind to a player, or back. `world.load` takes each body only as it was."""

from typing import Any

from pineal.contract.values import EntityId
from pineal.protocol.codec import Unpacker, pack
from pineal.protocol.requests import Cancel, Release
from pineal.record import saves

Tree = dict[str, Any]  # Packed. Only the live world could unpack the whole of it.


def hand_over(tree: Tree, old: EntityId | None, new: EntityId | None) -> bytes:
    """Change a save, in place, from one played body to another, and return it as a file's bytes."""
    with saves.as_damage():
        agents = {Unpacker()(id): agent for id, agent in tree["minds"]["agents"]}
        if old in agents:
            agents[old]["considered"] = pack([])  # Or its mind would leave every request to a player.
        if new is not None and new in agents:
            _unseat_mind(new, agents[new], tree["world"])
    return saves.seal(tree)


def _unseat_mind(id: EntityId, agent: Tree, world: Tree) -> None:
    """It keeps its beliefs, `params` and learning. Its goals, conversations, actions and claims are given up."""
    view = _entry(world["views"], id)
    if view["seat"]:
        return
    view["seat"] = True
    for name in ("goals", "steps", "achieved", "memos", "inbox"):
        agent[name] = pack([])
    agent["exchanges"] = {}

    agent.pop("part", None)
    for news in (*agent["news"][1:], *filter(None, [view["news"]])):
        news[1]["commands"] = [each for each in news[1]["commands"] if each[0] not in ("Part", "Adopt")]
    if "story" in world:  # The director then sends its part anew, without the objectives.
        _forget(world["story"]["told"], id)

    requests = [action["request"][1] for action in world["actions"][1:]]
    undoing: list[tuple[type[Cancel | Release], int]] = [
        *((Cancel, each["number"]) for each in requests if each["agent"] == pack(id) and each["number"] > 0),
        *((Release, number) for _, holder, number, _ in world["claims"][1:] if holder == pack(id) and number > 0),
    ]
    agent["outbox"] = [each for each in agent["outbox"] if each[0] not in ("Act", "Claim", "Say")]
    for kind, target in undoing:
        agent["last_request"] += 1
        agent["outbox"].append(pack(kind(id, agent["last_request"], target)))


def _entry(mapping: Any, id: EntityId) -> Any:
    """A packed dict is itself if its keys are all ASCII text. Otherwise it is a tag, the keys and the values."""
    return mapping[id] if isinstance(mapping, dict) else mapping[2][mapping[1].index(pack(id))]


def _forget(mapping: Any, id: EntityId) -> None:
    if isinstance(mapping, dict):
        mapping.pop(id, None)
    elif pack(id) in mapping[1]:
        place = mapping[1].index(pack(id))
        del mapping[1][place], mapping[2][place]
