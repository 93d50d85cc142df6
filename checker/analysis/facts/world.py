"""All the facts of a graph, as one target's rules see it."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from ...rulebook import Rule
from ...rulebook.target import ByOp, Target
from ...rulebook.versions import in_range
from ..lowered import Lowered
from .built_in import MODEL_TABLE, NODE_TABLE, TENSOR_TABLE, NodeTable
from .defined import by_cases, flow_fact, region_facts
from .hits import Hit
from .patterns import chain_facts, pattern_facts
from .provenance import PROVENANCE_TABLE
from .records import Facts, NodeFact, NodeFacts, Options, Tables
from .support import FALLBACKS, Support


class World(Facts):
    def __init__(
        self,
        lowered: Lowered,
        options: Options,
        waived: Collection[Rule] = (),
        fallbacks: Callable[[NodeFacts], list[Hit]] | None = None,
    ) -> None:
        """`fallbacks` gives those hits where partitioning has already settled them."""
        self.rules = _rules(options.setup.target, options.setup.version)
        self.support, tables = self.rules.support, self.rules.tables
        if fallbacks:
            tables = replace(tables, node=NodeTable(tables.node, **{FALLBACKS: fallbacks}))
        super().__init__(lowered, options, tables, waived)


class Rules:
    """What a target's files say for one version, ready for any graph."""

    def __init__(self, target: Target, version: str) -> None:
        knowledge = target.knowledge
        self.support = Support(knowledge, version)
        self.wider = {
            scope: ByOp((rule for rule in knowledge.rules.values() if rule.spec.scope == scope), version)[None]
            for scope in ("partition", "model")
        }
        self.memory = {key: by_cases(cases, version) for key, cases in knowledge.memory.items()}
        anywhere: dict[str, Callable[[Any], Any]] = {
            "options": lambda f: f.world.options,
            "model": lambda f: f.world.model,
            **{name: by_cases(cases, version) for name, cases in knowledge.define.items()},
        }
        on_nodes = NODE_TABLE | self.support.table() | PROVENANCE_TABLE | anywhere | _shapes(target, version)
        flows = {
            name: flow_fact(name, cases, knowledge.flow_starts[name], version)
            for name, cases in knowledge.flows.items()
        }
        self.tables = Tables(NodeTable(on_nodes), TENSOR_TABLE | flows, anywhere | MODEL_TABLE)


_rules = lru_cache(maxsize=64)(Rules)


def _shapes(target: Target, version: str) -> dict[str, NodeFact]:
    """The facts that span several nodes."""
    table, knowledge = dict[str, NodeFact](), target.knowledge
    for name, links in knowledge.chains.items():
        current = all(in_range(version, link.scope.versions) for link in links)
        table |= chain_facts(name, links) if current else {name: lambda _: []}
    for name, pattern in knowledge.patterns.items():
        table |= pattern_facts(name, pattern) if in_range(version, pattern.versions) else {name: lambda _: None}
    for name, region in knowledge.regions.items():
        table |= region_facts(name, region)
    return table
