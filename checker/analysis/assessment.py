"""Take one graph through the stages for one target: normalize, group, judge, partition and cost."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

from msgspec import structs

from ..graph import Graph, Node
from ..results import Figures, Memory, Outcome, Placement
from ..rulebook import Rule, Setup
from .cost.memory import memory_of
from .cost.work import Work, percent
from .facts import NodeFacts, Options, World
from .facts.hits import Hit
from .judge import ON_HOST, Verdict, judge_nodes, share_placements, wider_hits
from .lowered import Lowered
from .lowering import lower
from .partitions import STRATEGIES
from .reuse import carry_over


class Assessment:
    def __init__(
        self, graph: Graph, setup: Setup, earlier: Assessment | None = None, waived: Collection[Rule] = ()
    ) -> None:
        """`earlier` is that of a similar graph on the same setup, and only saves time. `waived` rules never fire."""
        self.graph, self.setup = graph, setup
        self.options: Options = earlier.options if earlier else Options(setup)
        self.lowered: Lowered = earlier.lowered if earlier and earlier.graph is graph else lower(graph, self.options)
        self.world = self._first_world = World(self.lowered, self.options, waived)
        self._alone = judge_nodes(self.world, earlier._verdicts_for(self.world, waived) if earlier else {})
        self.verdicts = share_placements(self.world, self._alone)  # in the order of the lowered graph's nodes
        partitioning = setup.target.settings.partitioning
        self.parts = STRATEGIES[partitioning.strategy](self.world, self.verdicts) if partitioning else []
        self._judge_partitions()
        self.model_hits = wider_hits(self.world, "model")

    def _verdicts_for(self, world: World, touched: Iterable[object]) -> dict[str, Verdict]:
        """Those that hold in the other world too, which gets the facts that do."""
        comparable = set(self.world.waived) <= set(world.waived)
        changed = carry_over(self._first_world, world, touched) if comparable else None
        return {} if changed is None else {v.node.id: v for v in self._alone if changed.isdisjoint(v.trail)}

    def _judge_partitions(self) -> None:
        """A rule may send a partition back to the host. The other rules then see its nodes there."""
        first, hits = self.world, dict[Node, list[Hit]]()
        if not first.rules.wider["partition"]:
            return
        for part in (part for part in self.parts if not part.trails):
            members = dict.fromkeys(map(first.of_node, part.steps)).keys()  # `at` asks who is in it, once for each
            for hit in wider_hits(first, "partition", list(members)):
                for node, steps in part.steps.items():
                    if hit.rule.at.holds(facts := first.of_node(node), nodes=members) is True:
                        hits.setdefault(node, []).append(structs.replace(hit, facts=facts, steps=steps))
        if not hits:
            return

        def fallbacks(facts: NodeFacts) -> list[Hit]:
            of_partition = [hit for hit in hits.get(facts.node, ()) if hit.rule.effect == "fallback"]
            return first.support.fallbacks(first.of_node(facts.node)) + of_partition

        self.world = World(self.lowered, self.options, first.waived, fallbacks)
        kept = self._verdicts_for(self.world, (node.id for node in hits))
        self.verdicts = share_placements(self.world, judge_nodes(self.world, kept, hits))
        self.parts = [part for part in self.parts if part.trails or any(self._holds(*e) for e in part.steps.items())]

    def _holds(self, node: Node, steps: Sequence[object]) -> bool:
        return any(step in self.verdicts[node.index].offloaded for step in steps)

    def stored_node(self, hit: Hit) -> Node | None:
        """The node of the file that a finding names."""
        return hit.node and self.lowered.history(hit.node).stored[0]

    def places(self, hit: Hit) -> list[Node]:
        """All the nodes of the file that share the fate of that one."""
        nodes = self.lowered.unit_of(hit.node).nodes if hit.node else ()
        return [stored for node in nodes for stored in self.lowered.history(node).stored]

    @cached_property
    def hits(self) -> list[Hit]:
        """One for each rule and stored node, although a pass may have copied that node."""
        hits = {(hit.rule, hit.effect, self.stored_node(hit)): hit for v in self.verdicts for hit in v.hits}
        return [*hits.values(), *self.model_hits]

    @cached_property
    def errors(self) -> list[Hit]:
        return [hit for hit in self.hits if hit.is_error]

    @cached_property
    def stored_verdicts(self) -> Sequence[Sequence[Verdict]]:
        """For each stored node, those on what it became: none if a pass removed it, several if one copied it."""
        if self.lowered.graph is self.graph:
            return [(verdict,) for verdict in self.verdicts]
        became = defaultdict(list)
        for verdict in self.verdicts:
            for node in self.lowered.history(verdict.node).stored:
                became[node].append(verdict)
        return [became.get(node, ()) for node in self.graph.all_nodes]

    @cached_property
    def placements(self) -> list[Placement]:
        """Of each stored node."""
        return [
            verdicts[0].placement if len(verdicts) == 1 else _of_copies(verdicts) for verdicts in self.stored_verdicts
        ]

    @cached_property
    def running(self) -> list[Node]:
        """The stored nodes that are left at run time."""
        return [
            n
            for n, place in zip(self.graph.all_nodes, self.placements, strict=True)
            if place != "folded" and not n.y.constant
        ]

    @cached_property
    def work(self) -> Work:
        return Work(self.graph)

    @cached_property
    def outcome(self) -> Outcome:
        effects = {hit.effect for hit in self.hits if hit.is_error or hit.doubts_outcome}
        outcomes: tuple[Outcome, ...] = ("rejected", "miscompiled", "unknown")
        return next((outcome for outcome in outcomes if outcome in effects), "ok")

    @cached_property
    def memory(self) -> Memory:
        return memory_of(self.world, self.verdicts, self.parts)

    @cached_property
    def figures(self) -> Figures:
        return self.with_memory(self.counts)

    def with_memory(self, counts: Figures) -> Figures:
        sizes = ("weight_bytes", "peak_activation_bytes", "sram_bytes", "flash_bytes")
        return structs.replace(counts, **{size: getattr(self.memory, size) for size in sizes})

    @cached_property
    def counts(self) -> Figures:
        """The figures without the sizes, which a ranking does not need."""
        return self.counts_with({})

    def counts_with(self, original_macs: Mapping[str, float]) -> Figures:
        """`original_macs` gives, by id, the MACs of the original model that a rewritten node stands for."""
        places = [self.placements[node.index] for node in self.running]
        offloaded = places.count("offload")
        shares = [original_macs.get(n.id, own) for n, own in zip(self.graph.all_nodes, self.work.macs, strict=True)]
        pairs = zip(self.stored_verdicts, shares, strict=True)
        moved = sum(share for verdicts, share in pairs if share and verdicts and verdicts[0].macs_offloaded)
        return Figures(
            outcome=self.outcome,
            errors=_count(self.errors),
            unknowns=_count(hit for hit in self.hits if hit.effect == "unknown"),
            offloaded_macs_percent=percent(moved, sum(shares)) if any(shares) else percent(offloaded, len(places)),
            partitions=sum(part.count for part in self.parts),
            offloaded_nodes=offloaded,
            host_nodes=sum(place in ON_HOST for place in places) if self.setup.target.accelerator else 0,
            macs=sum(self.work.macs),
        )


def _count(hits: Iterable[Hit]) -> int:
    return len({(hit.rule, hit.effect) if hit.rule.spec.once else hit for hit in hits})


def _of_copies(verdicts: Sequence[Verdict]) -> Placement:
    places = {verdict.placement for verdict in verdicts} - {"folded"}
    if len(places) < 2:
        return places.pop() if places else "folded"
    return "unsupported" if "unsupported" in places else "unknown" if "unknown" in places else "partial"
