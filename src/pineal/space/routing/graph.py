"""Paths over waypoints or rooms, for games with no grid."""

import heapq
import itertools
import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pineal.space import checks

Node = TypeVar("Node", bound=Hashable)
Position = tuple[float, ...]
Clear = Callable[[Position, Position], object]


@dataclass(frozen=True)
class GraphPath(Generic[Node]):
    """`nodes` includes the start. `points` are the positions of the nodes after it, where they have one."""

    nodes: list[Node]
    points: list[Position]
    cost: float


def _to_position(value: Iterable[float], name: str) -> Position:
    try:
        numbers = tuple(value)
        if 2 <= len(numbers) <= 3 and all(map(math.isfinite, numbers)):
            return tuple(map(float, numbers))
    except TypeError:
        pass
    raise ValueError(f"{name} must be two or three finite numbers, not {value!r}")


def _apart(a: Position, b: Position) -> float:
    return math.dist(a, b) if len(a) == len(b) else math.dist((*a, 0.0)[:3], (*b, 0.0)[:3])


class Graph(Generic[Node]):
    """Nodes of any hashable kind, each with a position or none, and the links between them."""

    def __init__(self) -> None:
        self._links: dict[Node, dict[Node, float | None]] = {}
        self._positions: dict[Node, Position] = {}
        self._closed: set[tuple[Node, Node]] = set()
        self._priced: tuple[dict[Node, list[tuple[Node, float]]], float] | None = None

    @classmethod
    def from_waypoints(
        cls,
        waypoints: Mapping[Any, Iterable[float]] | Iterable[Iterable[float]],
        clear: Clear,
        *,
        within: float = math.inf,
    ) -> "Graph[Any]":
        """Link each waypoint to every other that is `within` a distance, and for which `clear(a, b)` is true.

        `clear` is given positions, and is asked about each direction, so that a drop is one-way. The nodes are a
        mapping's keys, or else the waypoints' indices.
        """
        graph: Graph[Any] = cls()
        within = checks.length("within", within)
        for node, position in waypoints.items() if isinstance(waypoints, Mapping) else enumerate(waypoints):
            graph.add(node, _to_position(getattr(position, "pos", position), f"the position of {node!r}"))
        by_x = sorted(graph._positions.items(), key=lambda item: item[1][0])
        for i, (a, here) in enumerate(by_x):
            for j in range(i + 1, len(by_x)):
                b, there = by_x[j]
                if there[0] - here[0] > within:
                    break
                if _apart(here, there) <= within:
                    if clear(here, there):
                        graph.link(a, b, one_way=True)
                    if clear(there, here):
                        graph.link(b, a, one_way=True)
        return graph

    def __len__(self) -> int:
        return len(self._links)

    def __iter__(self) -> Iterator[Node]:
        return iter(self._links)

    def __contains__(self, node: object) -> bool:
        return node in self._links

    def __repr__(self) -> str:
        return f"<Graph of {len(self)} nodes>"

    def add(self, node: Node, position: Iterable[float] | None = None) -> None:
        """Add a node, or move one."""
        if position is not None:
            self._positions[node] = _to_position(position, f"the position of {node!r}")
        self._links.setdefault(node, {})
        self._priced = None

    def remove(self, node: Node) -> None:
        """Remove a node and its links."""
        self._check(node)
        del self._links[node]
        self._positions.pop(node, None)
        for links in self._links.values():
            links.pop(node, None)
        self._closed = {link for link in self._closed if node not in link}
        self._priced = None

    def link(self, a: Node, b: Node, cost: float | None = None, *, one_way: bool = False) -> None:
        """Link two nodes, adding them if they are new. By default it costs their distance, or 1 without positions."""
        if cost is not None and checks.length("cost", cost) == math.inf:
            raise ValueError("cost must be finite; to shut a link, close it")
        for node in dict.fromkeys((a, b)):
            self.add(node)
        self._links[a][b] = None if cost is None else float(cost)
        if not one_way:
            self._links[b][a] = self._links[a][b]

    def close(self, a: Node, b: Node, *, one_way: bool = False) -> None:
        """Shut the link between two nodes until it is opened."""
        self._closed.update(self._between(a, b, one_way))

    def open(self, a: Node, b: Node, *, one_way: bool = False) -> None:
        """The reverse of `close`."""
        self._closed.difference_update(self._between(a, b, one_way))

    def position(self, node: Node) -> Position | None:
        """Where a node is, if it was given a place."""
        self._check(node)
        return self._positions.get(node)

    def neighbours(self, node: Node) -> dict[Node, float]:
        """Where the open links from a node lead, and what they cost."""
        self._check(node)
        return {to: self._cost(node, to) for to in self._links[node] if (node, to) not in self._closed}

    def nearest(self, point: Iterable[float], clear: Clear | None = None) -> Node | None:
        """The node nearest a point, of those for which `clear(point, position)` is true. None if there is none."""
        here = _to_position(point, "point")
        nodes = sorted(self._positions, key=lambda node: _apart(here, self._positions[node]))
        return next((node for node in nodes if clear is None or clear(here, self._positions[node])), None)

    def find(self, start: Node, goal: Node, *, blocked: Node | Iterable[Node] = ()) -> GraphPath[Node] | None:
        """The cheapest path that enters no `blocked` node, or None."""
        self._check(start, goal)
        (links, rate), positions, closed = self._price(), self._positions, self._closed
        done, best, order = self._as_set(blocked) - {start}, {start: 0.0}, itertools.count(1)
        before: dict[Node, Node] = {}
        heap = [(0.0, 0, start)]
        while heap:
            node = heapq.heappop(heap)[2]
            if node in done:
                continue
            if node == goal:
                nodes = [node]
                while nodes[-1] in before:
                    nodes.append(before[nodes[-1]])
                nodes.reverse()
                return GraphPath(nodes, [positions[each] for each in nodes[1:] if each in positions], best[node])
            done.add(node)
            for to, cost in links[node]:
                total = best[node] + cost
                if total < best.get(to, math.inf) and to not in done and not (closed and (node, to) in closed):
                    best[to], before[to] = total, node
                    left = rate and rate * _apart(positions[to], positions[goal])
                    heapq.heappush(heap, (total + left, next(order), to))
        return None

    def _as_set(self, nodes: Any) -> set[Node]:
        """A node may itself be a string or a tuple."""
        one = isinstance(nodes, str) or not isinstance(nodes, Iterable)
        return {nodes} if one or (isinstance(nodes, tuple) and nodes in self._links) else set(nodes)

    def _price(self) -> tuple[dict[Node, list[tuple[Node, float]]], float]:
        """The links with their costs, and the least that any costs for its distance, which bounds what is left."""
        if self._priced is None:
            links = {a: [(b, self._cost(a, b)) for b in ends] for a, ends in self._links.items()}
            rate, at = 0.0, self._positions
            if len(at) == len(links):
                spans = ((cost, _apart(at[a], at[b])) for a, ends in links.items() for b, cost in ends)
                rate = min((cost / span for cost, span in spans if span), default=0.0)
            self._priced = links, rate
        return self._priced

    def _cost(self, a: Node, b: Node) -> float:
        if (cost := self._links[a][b]) is not None:
            return cost
        here, there = self._positions.get(a), self._positions.get(b)
        return _apart(here, there) if here and there else 1.0

    def _between(self, a: Node, b: Node, one_way: bool) -> list[tuple[Node, Node]]:
        self._check(a, b)
        links = [(here, there) for here, there in ((a, b), (b, a))[: 2 - one_way] if there in self._links[here]]
        if not links:
            raise ValueError(f"there is no link from {a!r} to {b!r}")
        return links

    def _check(self, *nodes: Node) -> None:
        for node in nodes:
            if node not in self._links:
                raise ValueError(f"the graph has no node {node!r}")
