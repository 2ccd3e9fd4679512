"""All randomness comes from the world's seed, through a stream for each purpose and agent."""

import random
import zlib

from pineal.contract.values import EntityId


def stream(seed: int, purpose: str, agent: EntityId) -> random.Random:
    # `Random` hashes text with SHA-512, so this does not depend on PYTHONHASHSEED.
    return random.Random(f"{seed}/{purpose}/{agent!r}")


def phase(agent: EntityId) -> float:
    """Where in a period an agent's turn falls, from 0 up to 1, so that the work of many is spread over its steps."""
    return zlib.crc32(ascii(agent).encode()) * 2654435761 % 2**32 / 2**32
