"""The facts that rule files work out from others: named values, flows along the graph, and regions."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from ...graph import Node
from ...rulebook.compiled import Case, Region
from ...rulebook.conditions import EVALUATION_ERRORS, Expression, failed_evaluation
from ...rulebook.target import ByOp
from ...rulebook.values import Unknown
from .records import Facts, NodeFact, NodeFacts, Subject, TensorFact, TensorFacts

_DEEPEST_FLOW = 12


def by_cases(cases: list[Case], version: str, default: Expression | None = None) -> Callable[..., Any]:
    by_op = ByOp(cases, version)

    def value(facts: Subject, variables: dict[str, Any] | None = None) -> Any:
        local = variables or {}
        try:  # once for all the cases: this is the hottest loop
            for case in by_op[facts.key]:
                when = case.scope.when
                if when is None:
                    return case.value.code(facts, local)
                if applies := when.code(facts, local):
                    return Unknown(applies.reason) if type(applies) is Unknown else case.value.code(facts, local)
            return default and default.code(facts, local)
        except EVALUATION_ERRORS as error:
            return failed_evaluation(error)

    return value


def flow_fact(name: str, cases: list[Case], start: Expression, version: str) -> TensorFact:
    value = by_cases(cases, version, start)

    def fact(tensor: TensorFacts) -> Any:
        world, producer = tensor.world, tensor.tensor.producer
        if producer is None:
            return start(world.model, tensor=tensor)
        if len(world.flows) >= _DEEPEST_FLOW and name in world.flows and name not in world.sweeping:
            _sweep(world, name, producer)
        world.flows.append(name)
        try:
            return value(world.visit(producer), {"tensor": tensor})
        finally:
            world.flows.pop()

    return fact


def _sweep(world: Facts, name: str, node: Node) -> None:
    """A flow that keeps needing its own earlier values works forwards, instead of recursing further back."""
    still_open: dict[TensorFacts, int] = {}
    pending, read = [node], len(world.trail)
    while pending:
        for tensor in pending.pop().reads:
            facts = world.of_tensor(tensor) if tensor.producer and tensor.producer.reads else None
            if facts and tensor.producer and facts not in still_open and not facts.remembers(name):
                still_open[facts] = tensor.producer.index
                pending.append(tensor.producer)
    world.sweeping.add(name)
    try:
        for facts in sorted(still_open, key=still_open.__getitem__):
            _ = facts[name]
    finally:
        world.sweeping.remove(name)
        del world.trail[read:]


def region_facts(name: str, region: Region) -> dict[str, NodeFact]:
    """The first member that is asked works the value out for all."""
    whole = f"the {name} around here"

    def nodes_and_value(facts: NodeFacts) -> tuple[list[NodeFacts], Any]:
        members, pending = {facts}, [facts]
        while pending:
            for neighbour in _neighbours(pending.pop(), region):
                if neighbour not in members and region.member.holds(neighbour) is True:
                    members.add(neighbour)
                    pending.append(neighbour)
        facts.world.shared.update({(whole, member): facts for member in members})
        nodes = facts.world.visit_all(sorted((member.node for member in members), key=lambda node: node.index))
        return nodes, region.value(nodes[0], nodes=nodes)

    def fact(facts: NodeFacts) -> Any:
        is_member = region.member.holds(facts) is True
        return facts.world.shared.get((whole, facts), facts)[whole][1] if is_member else None

    return {name: fact, whole: nodes_and_value}


def _neighbours(facts: NodeFacts, region: Region) -> Iterator[NodeFacts]:
    for tensor in filter(None, facts["inputs"]):
        if (producer := tensor["producer"]) and region.through.holds(producer, tensor=tensor) is True:
            yield producer
    for tensor in facts["outputs"]:
        if region.through.holds(facts, tensor=tensor) is True:
            yield from tensor["consumers"]
