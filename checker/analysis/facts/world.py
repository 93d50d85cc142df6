"""All the facts of a graph, as one target's rules see it."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

from ...rulebook import Rule, Setup
from ...rulebook.values import Record
from ...rulebook.versions import in_range
from ..lowered import Lowered
from .built_in import MODEL_TABLE, NODE_TABLE, TENSOR_TABLE, NodeTable
from .defined import Flows, by_cases, region_facts
from .hits import Hit
from .patterns import chain_facts, pattern_facts
from .provenance import Provenance
from .records import Facts, NodeFact, NodeFacts
from .support import Support


class Options(Record):
    """Holds only the options that some rule has read, which are the only ones that can change the result."""

    __slots__ = ("setup",)

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    def __missing__(self, name: str) -> Any:
        text = self.setup.options[name]
        value = self[name] = text.split(",") if self.setup.target.settings.options[name].many else text
        return value


class World(Facts):
    def __init__(
        self,
        lowered: Lowered,
        options: Options,
        waived: Collection[Rule] = (),
        fallbacks: Callable[[NodeFacts], list[Hit]] | None = None,
    ) -> None:
        super().__init__(lowered, options.setup)
        self.options, self.waived = options, waived
        self.support, self.provenance = Support(self, waived, fallbacks), Provenance(self)
        knowledge, flows = self.knowledge, Flows(self)
        anywhere: dict[str, Callable[[Any], Any]] = {"options": lambda _: options, "model": lambda _: self.model}
        anywhere |= {name: by_cases(self, f"define {name}", cases) for name, cases in knowledge.define.items()}
        on_nodes = NODE_TABLE | self.support.table() | self.provenance.table()
        self.node_table = NodeTable(on_nodes | anywhere | self._shapes())
        self.tensor_table = TENSOR_TABLE | {name: flows.fact(name) for name in knowledge.flows}
        self.model_table = anywhere | MODEL_TABLE

    def _shapes(self) -> dict[str, NodeFact]:
        """The facts that span several nodes."""
        table, version = dict[str, NodeFact](), self.setup.version
        for name, links in self.knowledge.chains.items():
            current = all(in_range(version, link.scope.versions) for link in links)
            table |= chain_facts(name, links) if current else {name: lambda _: []}
        for name, pattern in self.knowledge.patterns.items():
            table |= pattern_facts(name, pattern) if in_range(version, pattern.versions) else {name: lambda _: None}
        for name, region in self.knowledge.regions.items():
            table |= region_facts(name, region)
        return table
