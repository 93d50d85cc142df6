"""The facts that rule files define: named values, flows along the graph, chains and regions."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from ..graph import Graph, Node
from ..rulebook import Setup
from ..rulebook.compiled import Case, Kernel, Link, Region, Rule, Support
from ..rulebook.conditions import MISFITS, Expression, misfit
from ..rulebook.values import Record, Unknown
from ..rulebook.versions import in_range
from .facts import Facts, NodeFact, NodeFacts, Subject, TensorFact, TensorFacts

Entry = TypeVar("Entry", Case, Kernel, Link, Rule, Support)
_DEEPEST_FLOW = 12


class Options(Record):
    """Holds only the options that some rule has read, which are the only ones that can change the result."""

    __slots__ = ("setup",)

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    def __missing__(self, name: str) -> Any:
        text = self.setup.options[name]
        value = self[name] = text.split(",") if self.setup.target.settings.options[name].many else text
        return value


class TargetFacts(Facts):
    """A graph as one target's rules see it."""

    def __init__(self, graph: Graph, setup: Setup) -> None:
        super().__init__(graph)
        self.setup = setup
        self.options = Options(setup)
        self._flow_depth = 0
        for facts in self.nodes:
            facts.key = self._key(facts.node)
        knowledge = setup.target.knowledge
        self.model_names |= {"options", *knowledge.define}
        self.node_table["options"] = lambda facts: self.options
        self.node_table |= {
            name: self._by_cases(f"define {name}", cases, None) for name, cases in knowledge.define.items()
        }
        self.node_table |= {name: self._chain(name, links) for name, links in knowledge.chains.items()}
        self.node_table |= {name: self._region(name, region) for name, region in knowledge.regions.items()}
        self.tensor_table |= {name: self._flow(name, cases) for name, cases in knowledge.flows.items()}

    def entries(self, table: str, entries: Sequence[Entry], facts: Subject) -> list[Entry]:
        """Those that concern this node's op, in this version."""
        return self.setup.target.select(table, entries, self.setup.version, facts.key)

    def _key(self, node: Node) -> str:
        if self.setup.target.settings.ignore_domains or not (node.domain or node.function):
            return node.op_type
        return f"{node.domain or 'function'}.{node.op_type}"

    def _by_cases(self, table: str, cases: list[Case], default: Expression | None) -> Callable[..., Any]:
        by_op: dict[str | None, list[Case]] = {}

        def value(facts: Subject, **variables: Any) -> Any:
            if facts.key not in by_op:
                by_op[facts.key] = self.entries(table, cases, facts)
            try:  # once for all the cases: this is the hottest loop
                for case in by_op[facts.key]:
                    applies = case.scope.when is None or case.scope.when.code(facts, variables)
                    if type(applies) is Unknown:
                        return Unknown(applies.reason)
                    if applies:
                        return case.value.code(facts, variables)
                return default and default.code(facts, variables)
            except MISFITS as error:
                return misfit(error)

        return value

    def _flow(self, name: str, cases: list[Case]) -> TensorFact:
        start = self.setup.target.knowledge.flow_starts[name]
        value = self._by_cases(f"flow {name}", cases, start)
        swept, sweeping, own_depth = 0, False, 0

        def fact(tensor: TensorFacts) -> Any:
            nonlocal swept, sweeping, own_depth
            producer = tensor.tensor.producer
            if producer is None:
                return start(self.model, tensor=tensor)
            self._flow_depth += 1
            own_depth += 1
            try:
                # A flow that keeps needing its own earlier values works forwards, instead of recursing further back.
                if self._flow_depth > _DEEPEST_FLOW and own_depth > 1 and not sweeping:
                    sweeping, first, swept = True, swept, max(swept, producer.index)
                    for earlier in self.nodes[first : producer.index]:
                        for output in earlier["outputs"]:
                            _ = output[name]
                    sweeping = False
                return value(self.nodes[producer.index], tensor=tensor)
            finally:
                self._flow_depth -= 1
                own_depth -= 1

        return fact

    def _chain(self, name: str, links: list[Link]) -> NodeFact:
        def matches(position: int, facts: NodeFacts) -> Iterator[list[NodeFacts]]:
            link = links[position]
            if (link.scope.ops is not None and facts.key not in link.scope.ops) or link.scope.holds(facts) is not True:
                return
            if not in_range(self.setup.version, link.scope.versions):
                return
            if position == len(links) - 1:
                yield [facts]
                return
            for user in facts["y"]["consumers"] if link.shared or facts["y"]["sole_consumer"] else ():
                yield from ([facts, *rest] for rest in matches(position + 1, user))

        found: dict[NodeFacts, list[NodeFacts]] = {}
        searched = False

        def fact(facts: NodeFacts) -> Any:
            nonlocal searched
            if not searched:
                searched = True
                first_ops = links[0].scope.ops
                for head in [head for head in self.nodes if first_ops is None or head.key in first_ops]:
                    chain = next(matches(0, head), [])
                    found.update((member, chain) for member in chain if member not in found)
            return found.get(facts, [])

        return fact

    def _region(self, name: str, region: Region) -> NodeFact:
        def fact(facts: NodeFacts) -> Any:
            if region.member.holds(facts) is not True:
                return None
            members, pending = {facts}, [facts]
            while pending:
                for neighbour in _neighbours(pending.pop(), region):
                    if neighbour not in members and region.member.holds(neighbour) is True:
                        members.add(neighbour)
                        pending.append(neighbour)
            nodes = sorted(members, key=lambda member: member.node.index)
            value = region.value(nodes[0], nodes=nodes)
            for member in nodes:
                member[name] = value
            return value

        return fact


def _neighbours(facts: NodeFacts, region: Region) -> Iterator[NodeFacts]:
    for tensor in filter(None, facts["inputs"]):
        if tensor["producer"] and region.through.holds(tensor["producer"], tensor=tensor) is True:
            yield tensor["producer"]
    for tensor in facts["outputs"]:
        if region.through.holds(facts, tensor=tensor) is True:
            yield from tensor["consumers"]
