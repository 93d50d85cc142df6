"""Expand the calls of a model's local functions."""

from __future__ import annotations

from graphlib import CycleError, TopologicalSorter

import onnx
import onnx.inliner
from onnx import helper

from ..errors import InputError
from .model import Body, Model, standard_domain, subgraphs

MAX_CALL_DEPTH = 64  # onnx's inliner recurses on the C stack

Key = tuple[str, str, str]  # domain, name and overload


def key_of(call: onnx.NodeProto) -> Key:
    return call.domain, call.op_type, call.overload


class Functions:
    def __init__(self, model: Model) -> None:
        self.protos = {(f.domain, f.name, f.overload): f for f in model.functions}
        # A function may use domains that the model itself does not import.
        imported = {standard_domain(o.domain): o.version for f in model.functions for o in f.opset_import}
        self.opsets = {**imported, **model.opsets}
        nodes = {key: _nodes(function) for key, function in self.protos.items()}
        self._callees = {key: self.protos.keys() & set(inner) for key, inner in nodes.items()}
        self._sizes: dict[Key, float] = {}
        depths: dict[Key, int] = {}
        try:
            for key in TopologicalSorter(self._callees).static_order():
                self._sizes[key] = sum(self._sizes.get(inner, 1.0) for inner in nodes[key])
                depths[key] = 1 + max((depths[callee] for callee in self._callees[key]), default=0)
        except CycleError as error:
            raise InputError(f"the function {error.args[1][0][1]!r} calls itself; export the model again") from error
        if max(depths.values(), default=0) > MAX_CALL_DEPTH:
            raise InputError(
                f"function calls nest more than {MAX_CALL_DEPTH} deep, which is the limit; export without functions"
            )

    def size(self, call: onnx.NodeProto) -> float:
        """How many nodes the call stands for."""
        return self._sizes[key_of(call)]

    def expand(self, call: onnx.NodeProto) -> Body:
        """The call's nodes, nested calls expanded too. They read the caller's tensors and write the call's outputs."""
        needed, pending = {key_of(call)}, [key_of(call)]
        while pending:
            found = self._callees[pending.pop()] - needed
            needed |= found
            pending += found
        inputs, outputs = (
            [onnx.ValueInfoProto(name=name) for name in names if name] for names in (call.input, call.output)
        )
        alone = helper.make_model(
            helper.make_graph([call], "call", inputs, outputs),
            opset_imports=[helper.make_opsetid(*opset) for opset in self.opsets.items()],
            functions=[self.protos[key] for key in sorted(needed, key=str)],
        )
        return Body(list(onnx.inliner.inline_local_functions(alone).graph.node), {}, [], outputs, [])


def _nodes(graph: onnx.FunctionProto | onnx.GraphProto) -> list[Key]:
    nested = (key for node in graph.node for body in subgraphs(node) for key in _nodes(body))
    return [*map(key_of, graph.node), *nested]
