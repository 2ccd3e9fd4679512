"""Stands between a world and its host, and can keep all that the host gives. That is enough to replay a run."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pineal.contract.values import EntityId
from pineal.hosts.base import MindHost
from pineal.protocol.attention import Attention
from pineal.protocol.bundles import bundle
from pineal.protocol.requests import Request

T = TypeVar("T")


class Feed:
    """The world's calls are numbered through all its loads. Only the answers that are not empty are kept."""

    def __init__(self) -> None:
        self.calls = 0
        self.kept: list[bytes] | None = None

    def note(self, answer: T) -> T:
        self.calls += 1
        if answer and self.kept is not None:  # At once, since a handler may change its arguments.
            self.kept.append(bundle((self.calls, answer)))
        return answer


class Port:
    def __init__(self, host: MindHost[Any], feed: Feed) -> None:
        self._host, self._note = host, feed.note
        self.deliver = host.deliver

    def take(self, only: EntityId | None = None) -> list[Request]:
        return self._note(self._host.take(only))

    def attention(self) -> Mapping[EntityId, Attention]:
        return self._note(self._host.attention())

    def owes(self, id: EntityId) -> bool:
        return self._note(self._host.owes(id))
