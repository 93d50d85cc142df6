"""Expand one call of a local function."""

from __future__ import annotations

import onnx
import onnx.inliner
from onnx import helper

from .model import Body, Model


def expand_call(call: onnx.NodeProto, model: Model) -> Body:
    """The call's nodes, nested calls expanded too. They read the caller's tensors and write the call's outputs."""
    inputs, outputs = (
        [onnx.ValueInfoProto(name=name) for name in names if name] for names in (call.input, call.output)
    )
    opsets = [helper.make_opsetid(*opset) for opset in model.opsets.items()]
    graph = helper.make_graph([call], "call", inputs, outputs)
    alone = helper.make_model(graph, opset_imports=opsets, functions=model.functions)
    return Body(list(onnx.inliner.inline_local_functions(alone).graph.node), {}, [], outputs, [])


def expanded_sizes(model: Model) -> dict[tuple[str, str], float]:
    """How many nodes a call of each function stands for; infinite for one that calls itself."""
    calls = {(f.domain, f.name): _callees(f) for f in model.functions}
    sizes: dict[tuple[str, str], float] = {}
    while ready := [key for key in calls if key not in sizes and all(c in sizes or c not in calls for c in calls[key])]:
        sizes |= {key: sum(sizes.get(callee, 1) for callee in calls[key]) for key in ready}
    return {key: sizes.get(key, float("inf")) for key in calls}


def _callees(graph: onnx.FunctionProto | onnx.GraphProto) -> list[tuple[str, str]]:
    nested = (callee for node in graph.node for a in node.attribute if a.HasField("g") for callee in _callees(a.g))
    return [*((node.domain, node.op_type) for node in graph.node), *nested]
