"""The facts about where a node came from: the user's source, fix, and the target's passes and groups."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

from ...graph import Node
from ...graph.origin import Trace, call_arguments, trace_of
from ...rulebook.values import Unknown
from .records import Facts, NodeFact, NodeFacts


class Provenance:
    def __init__(self, world: Facts) -> None:
        self.world = world
        self.trace: Callable[[Node], Trace] = cache(lambda node: trace_of(node.proto))

    def table(self) -> dict[str, NodeFact]:
        lowered, visit = self.world.lowered, self.world.visit_all
        return {
            "passes": lambda f: list(lowered.history(f.node).passes),
            "unit": lambda f: visit(lowered.unit_of(f.node).nodes),
            "unit_name": lambda f: lowered.unit_of(f.node).name,
            "lead": lambda f: self.world.visit(lowered.unit_of(f.node).lead),
            "source_op": lambda f: self.trace(f.node).op,
            "source_name": self._name,
            "source_call": lambda f: self.trace(f.node).call,
            "source_code": lambda f: self.trace(f.node).code,
            "source_args": lambda f: self._arguments(f, 0),
            "source_kwargs": lambda f: self._arguments(f, 1),
            "source_class": lambda f: self.trace(f.node).module_class,
            "source_module": lambda f: self.trace(f.node).module,
            "source_nodes": lambda f: visit(self._by_op_call.get(f.node, ())),
            "scope_nodes": lambda f: visit(self._by_module_call.get(f.node, ())),
            "rewritten": lambda f: self.trace(f.node).rewrite,
        }

    def _arguments(self, facts: NodeFacts, kind: int) -> Any:
        call = self.trace(facts.node).call
        if arguments := call_arguments(call):
            return arguments[kind]
        return call and Unknown("the arguments that the exporter recorded cannot be read")

    def _name(self, facts: NodeFacts) -> str | None:
        op = self.trace(facts.node).op
        return op and op.split(".")[:2][-1]

    @cached_property
    def _by_op_call(self) -> dict[Node, list[Node]]:
        """A rewrite's new nodes come from one of these, which is then gone, so a trail need hold no more."""
        calls, found = defaultdict[object, list[Node]](list), {}
        for node in self.world.graph.all_nodes:
            if call := self.trace(node).call:
                found[node] = calls[node.parent, call]
                found[node].append(node)
        return found

    @cached_property
    def _by_module_call(self) -> dict[Node, list[Node]]:
        """The older exporter numbers a module's calls. With the newer one, a call ends at an op outside the module."""
        calls, found = dict[str, list[Node]](), {}
        for node in self.world.graph.all_nodes:
            trace = self.trace(node)
            if trace.op and not node.y.constant:
                calls = {
                    module: nodes for module, nodes in calls.items() if f"{trace.module}.".startswith(f"{module}.")
                }
            if trace.module:
                found[node] = calls.setdefault(trace.module, [])
                found[node].append(node)
        return found
