"""Paths: over grids, for one walker or for many, and over graphs."""

from pineal.space.routing.flow import FlowField
from pineal.space.routing.graph import Graph, GraphPath
from pineal.space.routing.path import Path
from pineal.space.routing.pathfinder import Pathfinder
from pineal.space.routing.scenarios import Scenario, read_scenarios
from pineal.space.routing.search import Search

__all__ = ["FlowField", "Graph", "GraphPath", "Path", "Pathfinder", "Scenario", "Search", "read_scenarios"]
