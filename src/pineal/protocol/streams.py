"""All randomness comes from the world's seed, through a stream for each purpose and agent."""

import random

from pineal.contract.values import EntityId


def stream(seed: int, purpose: str, agent: EntityId) -> random.Random:
    # `Random` hashes text with SHA-512, so this does not depend on PYTHONHASHSEED.
    return random.Random(f"{seed}/{purpose}/{agent!r}")
