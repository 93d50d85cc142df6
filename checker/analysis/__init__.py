"""From a graph and a target's rules to placements, findings and partitions. Knows no backend by name."""

from .alternatives import add_alternatives, merit
from .assessment import Assessment
from .describe import describe, describe_graph

__all__ = ["Assessment", "add_alternatives", "describe", "describe_graph", "merit"]
