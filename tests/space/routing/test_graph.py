import itertools
import math

import numpy as np
import pytest

from pineal.space import Graph


def cheapest(count, links):
    """Floyd and Warshall's table."""
    costs = np.full((count, count), math.inf)
    for (a, b), cost in links.items():
        costs[a, b] = cost
    np.fill_diagonal(costs, 0)
    for via in range(count):
        costs = np.minimum(costs, costs[:, [via]] + costs[[via]])
    return costs


@pytest.mark.parametrize("placed", [0, 0.5, 1])
def test_paths_are_the_cheapest_while_links_and_nodes_change(placed):
    rng, count, found = np.random.default_rng(1), 9, 0
    for _ in range(10):
        graph, at, given, closed = Graph(), {}, {}, set()
        for node in range(count):
            if rng.random() < placed:
                at[node] = tuple(rng.random(3) * 10)
            graph.add(node, at.get(node))
        for _ in range(30):
            a, b = rng.choice(count, 2, replace=False).tolist()
            one_way, roll = bool(rng.integers(2)), rng.random()
            pairs = {(a, b)} if one_way else {(a, b), (b, a)}
            if (a, b) in given and roll < 0.7:
                (graph.close if roll < 0.5 else graph.open)(a, b, one_way=one_way)
                closed = closed | (pairs & set(given)) if roll < 0.5 else closed - pairs
            elif roll > 0.9 and a in at:
                at[a] = tuple(rng.random(3) * 10)
                graph.add(a, at[a])
            else:
                cost = [None, None, 0.5, 30][rng.integers(4)]
                graph.link(a, b, cost, one_way=one_way)
                given |= dict.fromkeys(pairs, cost)
            start, goal, shut = rng.integers(count, size=3).tolist()
            links = {
                (a, b): cost or (math.dist(at[a], at[b]) if a in at and b in at else 1)
                for (a, b), cost in given.items()
                if (a, b) not in closed and b != shut
            }
            path, cost = graph.find(start, goal, blocked=[shut]), cheapest(count, links)[start, goal]
            assert (path.cost if path else math.inf) == pytest.approx(cost)
            if path:
                found += 1
                assert (path.nodes[0], path.nodes[-1]) == (start, goal)
                assert sum(links[pair] for pair in itertools.pairwise(path.nodes)) == pytest.approx(cost)
                assert path.points == [at[node] for node in path.nodes[1:] if node in at]
    assert found > 100


def test_waypoints_are_linked_where_the_way_is_clear_and_short():
    def no_climbing(a, b):
        return b[2] <= a[2]

    points = np.random.default_rng(2).random((25, 3)) * 10
    graph = Graph.from_waypoints(points, no_climbing, within=5)
    for a, here in enumerate(points):
        near = {b: math.dist(here, there) for b, there in enumerate(points) if a != b and no_climbing(here, there)}
        assert graph.neighbours(a) == {b: apart for b, apart in near.items() if apart <= 5}


def test_the_nearest_waypoint_may_have_to_be_in_sight():
    graph = Graph.from_waypoints({"well": (0, 0), "gate": (5, 0)}, lambda a, b: True)
    assert graph.nearest((1, 0)) == "well"
    assert graph.nearest((1, 0), lambda a, b: b[0] > a[0]) == "gate"
    assert graph.nearest((1, 0), lambda a, b: False) is None


def test_rooms_of_any_kind_come_and_go():
    graph = Graph()
    for a, b in [("hall", 2), (2, None), ("hall", ("cellar", 1)), (("cellar", 1), "yard"), ("yard", None)]:
        graph.link(a, b)
    assert graph.find("hall", None).nodes == ["hall", 2, None]
    graph.close("hall", 2)
    graph.remove(2)
    assert (len(graph), 2 in graph, graph.position("hall")) == (4, False, None)
    assert graph.find("hall", None).cost == 3
    graph.link("hall", 2)
    assert graph.find("hall", 2).cost == 1


@pytest.mark.parametrize("room", ["yard", 7, (3, 4)])
def test_one_room_may_be_blocked_by_itself(room):
    graph = Graph()
    graph.link("hall", room)
    assert graph.find("hall", room, blocked=room) is graph.find("hall", room, blocked=(room,)) is None
    assert graph.find(room, "hall", blocked=room).cost == 1


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda graph: graph.find("hall", "attic"), "no node 'attic'"),
        (lambda graph: graph.remove("attic"), "no node 'attic'"),
        (lambda graph: graph.close("yard", "hall", one_way=True), "no link from 'yard' to 'hall'"),
        (lambda graph: graph.link("hall", "attic", -1), "cost must be"),
        (lambda graph: graph.link("hall", "attic", math.nan), "cost must be"),
        (lambda graph: graph.link("hall", "attic", math.inf), "close it"),
        (lambda graph: graph.add("attic", (1, math.nan)), "the position of 'attic'"),
        (lambda graph: graph.nearest("hall"), "point must be"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(mistake, message):
    graph = Graph()
    graph.link("hall", "yard", one_way=True)
    with pytest.raises(ValueError, match=message):
        mistake(graph)
    assert {node: graph.neighbours(node) for node in graph} == {"hall": {"yard": 1}, "yard": {}}
