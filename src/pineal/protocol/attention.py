"""What a sleeping mind must be woken for. The world keeps all other percepts back until it wakes."""

from collections.abc import Mapping

from msgspec import Struct

from pineal.contract.values import EntityId


class Attention(Struct, frozen=True, gc=False):
    """Endings, commands, messages and events always wake a mind. By default, so does everything else.

    It may name more than the mind needs, but never less. It is not saved: a loaded mind states it again.
    """

    until: float = 0.0  # Its next timer. From then on, it must have all the news.
    # Whose coming, going and changing it must hear of, subclasses included. None is all. Its own body always counts.
    classes: frozenset[str] | None = None
    props: frozenset[str] | None = None  # Which changes count, apart from motion. None is all.
    motion: bool = True  # Whether a change of `pos` or `facing` counts.
    unread: Mapping[EntityId, int] = {}  # The messages that wait in its inbox, by sender.


ATTENTIVE = Attention()
