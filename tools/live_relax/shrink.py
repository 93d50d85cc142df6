"""Cut a case down while it keeps showing the same thing."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np
import onnx
from onnx import helper

from .case import Array, Case, assemble


def shrink(case: Case, still_shows: Callable[[Case], bool]) -> Case:
    """Each step has fewer nodes, outputs or symbolic dims, so this ends."""
    while smaller := next(filter(still_shows, _smaller(case)), None):
        case = smaller
    return case


def _smaller(case: Case) -> Iterator[Case]:
    graph, opset = case.model.graph, case.model.opset_import[0].version
    outputs = [value.name for value in graph.output]
    names = [name for node in graph.node for name in node.output]

    def ending_at(results: list[str]) -> Case:
        return assemble(graph.node, graph.input, graph.initializer, results, opset, case.feeds)

    computed = zip(names, ending_at(names).reference() or (), strict=False)
    values = {name: value for name, value in computed if isinstance(value, np.ndarray)}
    for name in values:
        shorter = ending_at([name])
        if len(outputs) > 1 or len(shorter.model.graph.node) < len(graph.node):
            yield shorter
    for node in reversed(graph.node):
        if set(node.output).isdisjoint(outputs) and values.keys() >= set(node.output):
            rest = [other for other in graph.node if other != node]
            inputs = [*graph.input, *(_static(name, values[name]) for name in node.output)]
            yield assemble(rest, inputs, graph.initializer, outputs, opset, {**case.feeds, **values})
    static = [_static(value.name, case.feeds[value.name]) for value in graph.input]
    if static != list(graph.input):
        yield assemble(graph.node, static, graph.initializer, outputs, opset, case.feeds)


def _static(name: str, value: Array) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(value.dtype), value.shape)
