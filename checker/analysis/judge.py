"""Give each node its findings and its placement. Nothing else decides a placement."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ..graph import Node
from ..results import Placement
from ..rulebook.compiled import Step
from .facts import NodeFacts, World
from .facts.hits import Hit, hit_of
from .facts.records import Trail

ON_HOST = ("fallback", "partial", "unknown", "unsupported")
_WORST_FIRST: tuple[Placement, ...] = ("unsupported", "fallback", "unknown", "partial", "offload", "supported")


class Verdict(Struct, frozen=True, eq=False):
    """On one node of the lowered graph."""

    node: Node
    hits: Sequence[Hit]
    steps: Sequence[Step]
    offloaded: Sequence[Step]
    placement: Placement
    trail: Trail  # all that was looked at

    @property
    def main_steps(self) -> Sequence[Step]:
        """Those that carry the node's MACs."""
        return [step for step in self.steps if step.main] or self.steps

    @property
    def macs_offloaded(self) -> bool:
        return bool(self.offloaded) and all(step in self.offloaded for step in self.main_steps)


def judge_nodes(
    world: World, kept: Mapping[str, Verdict], of_partitions: Mapping[Node, Sequence[Hit]] | None = None
) -> list[Verdict]:
    """Each node by itself. `kept` has, by id, the verdicts on an earlier graph that still hold."""
    verdicts = []
    for node in world.graph.all_nodes:
        if earlier := kept.get(node.id):
            hits = earlier.hits and [replace(hit, facts=world.of_node(node)) for hit in earlier.hits]
            verdicts.append(Verdict(node, hits, earlier.steps, earlier.offloaded, earlier.placement, earlier.trail))
        else:
            verdicts.append(_judge(world, world.of_node(node), (of_partitions or {}).get(node, ())))
    return verdicts


def _judge(world: World, facts: NodeFacts, of_partition: Sequence[Hit]) -> Verdict:
    support, accelerator = world.support, world.setup.target.accelerator
    world.trail[:] = [facts.id]
    steps = support.entry(facts).steps
    hits = support.other_hits(facts) + [hit for hit in of_partition if hit.rule.effect != "fallback"]
    placement: Placement
    offloaded: Sequence[Step] = ()
    if any(hit.effect == "rejected" and hit.decides_placement for hit in hits):
        placement, hits = "unsupported", [hit for hit in hits if hit.is_error]  # the rest is moot
    elif not steps:
        placement = "folded"
    else:
        doubted = any(h.effect == "unknown" and h.rule.effect != "miscompiled" and h.decides_placement for h in hits)
        if not accelerator:
            placement = "unknown" if doubted or support.entry(facts).listed is not True else "supported"
        else:
            hits, offload = support.fallbacks(facts) + hits, support.offload(facts)
            if not offload.steps:
                placement = "fallback"
            elif doubted or offload.doubt:
                placement = "unknown"
            else:
                placement, offloaded = "offload" if len(offload.steps) == len(steps) else "partial", offload.steps
    return Verdict(facts.node, hits, steps, offloaded, placement, world.trail[:])


def share_placements(world: World, own: Sequence[Verdict]) -> list[Verdict]:
    """A unit has the worst placement of its nodes, and an If or Loop is refused with any node in its body."""
    verdicts = list(own)

    def move(node: Node, placement: Placement) -> None:
        verdict = verdicts[node.index]
        offloaded = verdict.offloaded if placement in ("offload", "partial") else ()
        if verdict.placement != placement:
            verdicts[node.index] = replace(verdict, placement=placement, offloaded=offloaded)

    for unit in dict.fromkeys(world.lowered.grouped.values()):
        running = [node for node in unit.nodes if own[node.index].placement != "folded"]
        places = {own[node.index].placement for node in running}
        for node in running:
            move(node, min(places, key=_WORST_FIRST.index))
    for node in world.graph.all_nodes:  # a body comes before the node that holds it, so this reaches the top
        if node.parent and verdicts[node.index].placement == "unsupported":
            move(node.parent, "unsupported")
    return verdicts


def wider_hits(world: World, scope: str, nodes: Sequence[NodeFacts] = ()) -> list[Hit]:
    """Of the rules about the partition with these nodes, or about the whole model."""
    rules = world.rules.wider[scope]
    subject, variables = (nodes[0], {"nodes": nodes}) if nodes else (world.model, {})
    hits = (hit_of(r, r.fires(subject, variables), subject, (), variables) for r in rules if r not in world.waived)
    return list(filter(None, hits))
