"""The ways in which compilers group offloaded ops into partitions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..graph import Node
from ..rulebook import Setup
from ..rulebook.compiled import Step
from .facts import NodeFacts
from .verdict import Verdict


@dataclass(eq=False, slots=True)
class Group:
    members: list[Verdict]
    step: Step | None = None  # where the partition is one step of its first member
    count: int = 1


def per_step(verdicts: Sequence[Verdict], setup: Setup) -> list[Group]:
    """Every offloaded step is a partition, unless it is fused with a node, whose main step it then joins."""
    groups: list[Group] = []
    main: dict[Node, Group] = {}
    fused: list[tuple[Verdict, Node]] = []
    for verdict in verdicts:
        for step in verdict.offloaded:
            partner = step.fused_with and step.fused_with(verdict.facts)
            if isinstance(partner, NodeFacts):
                fused.append((verdict, partner.node))
                continue
            count = step.count(verdict.facts) if step.count else 1
            groups.append(Group([verdict], step, count if isinstance(count, int) else 1))
            if step.main or verdict.node not in main:
                main[verdict.node] = groups[-1]
    for verdict, partner_node in fused:
        if group := main.get(partner_node):
            main.setdefault(verdict.node, group)
            if verdict not in group.members:
                group.members.append(verdict)
    return [group for group in groups if group.count > 0]


def merged(verdicts: Sequence[Verdict], setup: Setup) -> list[Group]:
    """From the last node to the first, each offloaded step joins the oldest partition that it can without a cycle.

    A new partition always reaches every older one through the host, so the partitions form one chain, and the oldest
    that a step can join follows from its users alone. That makes the search linear.
    """
    trailing = setup.target.knowledge.trailing
    levels: dict[int, list[Verdict]] = {}
    # The oldest partition that is open to an offloaded producer of this node, and the same for a host producer's own.
    open_level: dict[Node, tuple[int, int]] = {}
    for verdict in reversed(verdicts):
        node = verdict.node
        if node.parent:
            continue
        if not verdict.steps and node.y.foldable:  # a static shape is read at compile time, so it orders nothing
            open_level[node] = 0, 0
            continue
        users = [open_level[user] for tensor in node.writes for user in tensor.consumers if user.live]
        direct, via_host = (max(side) for side in zip((0, 0), *users, strict=True))
        ends_on_host = verdict.steps and verdict.steps[-1] not in verdict.offloaded
        if trailing and ends_on_host and trailing.holds(verdict.facts) is True:
            via_host = direct + 1
        for step in reversed(verdict.steps):
            if step in verdict.offloaded:
                members = levels.setdefault(direct, [])
                if verdict not in members[-1:]:
                    members.append(verdict)
                via_host = direct + 1
            else:
                direct = via_host
        open_level[node] = direct, via_host
    return [Group(levels[level][::-1]) for level in sorted(levels, reverse=True)]


STRATEGIES: dict[str, Callable[[Sequence[Verdict], Setup], list[Group]]] = {"per-step": per_step, "merged": merged}
