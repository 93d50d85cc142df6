"""Find the nodes that the compiler judges as one."""

from __future__ import annotations

from dataclasses import replace

from ...graph import Node
from ...rulebook.functions import flat
from ...rulebook.values import Record
from ...rulebook.versions import in_range
from ..facts import NodeFacts, Options, World
from ..lowered import Lowered, Unit


def group(lowered: Lowered, options: Options) -> Lowered:
    """The first group to claim a node has it, and one that needs a claimed node is not formed."""
    entries = [
        g for g in options.setup.target.knowledge.groups.values() if in_range(options.setup.version, g.scope.versions)
    ]
    if not entries:
        return lowered
    world, grouped = World(lowered, options), dict[Node, Unit]()
    for entry in entries:
        for facts in world.nodes:
            in_scope = entry.scope.ops is None or facts.key in entry.scope.ops
            if not in_scope or facts.node in grouped or entry.scope.holds(facts) is not True:
                continue
            nodes = members_of(entry.members(facts), facts.node)
            if nodes and not any(node in grouped for node in nodes):
                grouped.update(dict.fromkeys(nodes, Unit(nodes, facts.node, entry.name)))
    return replace(lowered, grouped=grouped)


def members_of(value: object, lead: Node) -> list[Node]:
    """The lead with the nodes and matches in the value, in running order. Empty if it holds none, or anything else."""
    items = [item for item in flat([value]) if item is not None]
    found = flat([item["nodes"] if type(item) is Record else item for item in items])
    if not found or not all(isinstance(item, NodeFacts) and item.node.parent is lead.parent for item in found):
        return []
    return sorted({lead, *(item.node for item in found)}, key=lambda node: node.index)
