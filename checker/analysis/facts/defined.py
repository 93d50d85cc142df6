"""The facts that rule files work out from others: named values, flows along the graph, and regions."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from ...graph import Node
from ...rulebook.compiled import Case, Region
from ...rulebook.conditions import EVALUATION_ERRORS, Expression, failed_evaluation
from ...rulebook.values import Unknown
from .records import Facts, NodeFact, NodeFacts, Subject, TensorFact, TensorFacts

_DEEPEST_FLOW = 12


def by_cases(world: Facts, table: str, cases: list[Case], default: Expression | None = None) -> Callable[..., Any]:
    by_op: dict[str | None, list[Case]] = {}

    def value(facts: Subject, variables: dict[str, Any] | None = None) -> Any:
        local = variables or {}
        current = by_op.get(facts.key)
        if current is None:
            current = by_op[facts.key] = world.entries(table, cases, facts.key)
        try:  # once for all the cases: this is the hottest loop
            for case in current:
                when = case.scope.when
                if when is None:
                    return case.value.code(facts, local)
                if applies := when.code(facts, local):
                    return Unknown(applies.reason) if type(applies) is Unknown else case.value.code(facts, local)
            return default and default.code(facts, local)
        except EVALUATION_ERRORS as error:
            return failed_evaluation(error)

    return value


class Flows:
    def __init__(self, world: Facts) -> None:
        self.world, self._depth = world, 0

    def fact(self, name: str) -> TensorFact:
        world, start = self.world, self.world.knowledge.flow_starts[name]
        value = by_cases(world, f"flow {name}", world.knowledge.flows[name], start)
        sweeping, own_depth = False, 0

        def fact(tensor: TensorFacts) -> Any:
            nonlocal sweeping, own_depth
            producer = tensor.tensor.producer
            if producer is None:
                return start(world.model, tensor=tensor)
            self._depth += 1
            own_depth += 1
            try:
                # A flow that keeps needing its own earlier values works forwards, instead of recursing further back.
                if self._depth > _DEEPEST_FLOW and own_depth > 1 and not sweeping:
                    sweeping, read = True, len(world.trail)
                    for earlier in self._still_open(name, producer):
                        _ = earlier[name]
                    del world.trail[read:]
                    sweeping = False
                return value(world.visit(producer), {"tensor": tensor})
            finally:
                self._depth -= 1
                own_depth -= 1

        return fact

    def _still_open(self, name: str, node: Node) -> list[TensorFacts]:
        """The computed tensors that lead to the node, back to those whose value is known, in running order."""
        found: dict[TensorFacts, int] = {}
        pending = [node]
        while pending:
            for tensor in pending.pop().reads:
                facts = self.world.of_tensor(tensor) if tensor.producer and tensor.producer.reads else None
                if facts and tensor.producer and facts not in found and not facts.has_memo(name):
                    found[facts] = tensor.producer.index
                    pending.append(tensor.producer)
        return sorted(found, key=found.__getitem__)


def region_facts(name: str, region: Region) -> dict[str, NodeFact]:
    """The first member that is asked works the value out for all."""
    whole, askers = f"the {name} around here", dict[NodeFacts, NodeFacts]()

    def nodes_and_value(facts: NodeFacts) -> tuple[list[NodeFacts], Any]:
        members, pending = {facts}, [facts]
        while pending:
            for neighbour in _neighbours(pending.pop(), region):
                if neighbour not in members and region.member.holds(neighbour) is True:
                    members.add(neighbour)
                    pending.append(neighbour)
        askers.update(dict.fromkeys(members, facts))
        nodes = facts.world.visit_all(sorted((member.node for member in members), key=lambda node: node.index))
        return nodes, region.value(nodes[0], nodes=nodes)

    def fact(facts: NodeFacts) -> Any:
        return askers.get(facts, facts)[whole][1] if region.member.holds(facts) is True else None

    return {name: fact, whole: nodes_and_value}


def _neighbours(facts: NodeFacts, region: Region) -> Iterator[NodeFacts]:
    for tensor in filter(None, facts["inputs"]):
        if (producer := tensor["producer"]) and region.through.holds(producer, tensor=tensor) is True:
            yield producer
    for tensor in facts["outputs"]:
        if region.through.holds(facts, tensor=tensor) is True:
            yield from tensor["consumers"]
