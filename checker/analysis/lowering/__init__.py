"""The two stages that make the graph as the compiler sees it: normalize, then group."""

from ...graph import Graph
from ..facts import Options
from ..lowered import Lowered
from .group import group
from .normalize import normalize


def lower(graph: Graph, options: Options) -> Lowered:
    return group(normalize(Lowered(graph, graph), options), options)
