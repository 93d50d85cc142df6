"""The facts about where a node came from: the user's source, fix, and the target's passes and groups."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from ...graph import Graph, Node
from ...graph.origin import call_arguments
from ...rulebook.values import Unknown
from .records import NodeFact, NodeFacts

Calls = dict[Node, list[Node]]


def _arguments(facts: NodeFacts, kind: int) -> Any:
    call = facts.node.trace.call
    if arguments := call_arguments(call):
        return arguments[kind]
    return call and Unknown("the arguments that the exporter recorded cannot be read")


def _name(facts: NodeFacts) -> str | None:
    op = facts.node.trace.op
    return op and op.split(".")[:2][-1]


def _by_op_call(graph: Graph) -> Calls:
    """A rewrite's new nodes come from one of these, which is then gone, so a trail need hold no more."""
    calls, found = defaultdict[object, list[Node]](list), {}
    for node in graph.all_nodes:
        if call := node.trace.call:
            found[node] = calls[node.parent, call]
            found[node].append(node)
    return found


def _by_module_call(graph: Graph) -> Calls:
    """The older exporter numbers a module's calls. With the newer one, a call ends at an op outside the module."""
    calls, found = dict[str, list[Node]](), {}
    for node in graph.all_nodes:
        trace = node.trace
        if trace.op and not node.y.constant:
            calls = {module: nodes for module, nodes in calls.items() if f"{trace.module}.".startswith(f"{module}.")}
        if trace.module:
            found[node] = calls.setdefault(trace.module, [])
            found[node].append(node)
    return found


def _of_same_call(calls: Callable[[Graph], Calls]) -> NodeFact:
    def fact(facts: NodeFacts) -> list[NodeFacts]:
        world = facts.world
        if calls not in world.shared:
            world.shared[calls] = calls(world.graph)
        return world.visit_all(world.shared[calls].get(facts.node, ()))

    return fact


def _unit(facts: NodeFacts) -> list[NodeFacts]:
    unit = facts.world.lowered.grouped.get(facts.node)
    return facts.world.visit_all(unit.nodes) if unit else [facts]


def _lead(facts: NodeFacts) -> NodeFacts:
    unit = facts.world.lowered.grouped.get(facts.node)
    return facts.world.visit(unit.lead) if unit else facts


PROVENANCE_TABLE: dict[str, NodeFact] = {
    "passes": lambda f: list(f.world.lowered.history(f.node).passes),
    "unit": _unit,
    "unit_name": lambda f: f.world.lowered.unit_of(f.node).name,
    "lead": _lead,
    "source_op": lambda f: f.node.trace.op,
    "source_name": _name,
    "source_call": lambda f: f.node.trace.call,
    "source_code": lambda f: f.node.trace.code,
    "source_args": lambda f: _arguments(f, 0),
    "source_kwargs": lambda f: _arguments(f, 1),
    "source_class": lambda f: f.node.trace.module_class,
    "source_module": lambda f: f.node.trace.module,
    "source_nodes": _of_same_call(_by_op_call),
    "scope_nodes": _of_same_call(_by_module_call),
    "rewritten": lambda f: f.node.trace.rewrite,
}
