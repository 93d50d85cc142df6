"""A model with one set of inputs, and what onnxruntime makes of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import helper

Array = np.ndarray[Any, Any]
_TOLERANCES = {"float16": (1e-2, 1e-2), "float32": (1e-4, 2e-5), "float64": (1e-4, 2e-5)}  # relative, absolute


@dataclass(frozen=True)
class Case:
    model: onnx.ModelProto
    feeds: Mapping[str, Array]

    def reference(self) -> list[Any] | None:
        """The outputs; None if onnxruntime refuses the model."""
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.log_severity_level = 4
        options.intra_op_num_threads = 1
        try:
            return onnxruntime.InferenceSession(self.model.SerializeToString(), options).run(None, dict(self.feeds))
        except Exception:  # onnxruntime's errors share no narrower base
            return None

    def __str__(self) -> str:
        fed = (
            f"{name} of shape {list(value.shape)}" if value.dtype.kind == "f" else f"{name} = {value.tolist()}"
            for name, value in self.feeds.items()
        )
        return f"{onnx.printer.to_text(self.model)}\n# fed {', '.join(fed) or 'nothing'}"


def assemble(
    nodes: Sequence[onnx.NodeProto],
    inputs: Sequence[onnx.ValueInfoProto],
    initializers: Sequence[onnx.TensorProto],
    outputs: Sequence[str],
    opset: int,
    values: Mapping[str, Array],
) -> Case:
    """The part of a graph that these outputs need."""
    needed, kept = set(outputs), []
    for node in reversed(nodes):
        if needed.intersection(node.output):
            kept.append(node)
            needed.update(node.input)
    inputs = [value for value in inputs if value.name in needed]
    initializers = [tensor for tensor in initializers if tensor.name in needed]
    results = [helper.make_empty_tensor_value_info(name) for name in outputs]
    graph = helper.make_graph(kept[::-1], "case", inputs, results, initializers)
    model = helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid("", opset)])
    return Case(model, {value.name: values[value.name] for value in inputs})


def difference(actual: Sequence[Any], expected: Sequence[Array]) -> str | None:
    """How the first wrong output is wrong."""
    for position, (output, wanted) in enumerate(zip(actual, expected, strict=True)):
        got = output if isinstance(output, np.ndarray) else np.array(output).astype(wanted.dtype)
        relative, absolute = _TOLERANCES.get(wanted.dtype.name, (0, 0))
        if got.shape != wanted.shape:
            return f"output {position} has shape {list(got.shape)}, expected {list(wanted.shape)}"
        if got.dtype != wanted.dtype:
            return f"output {position} is {got.dtype}, expected {wanted.dtype}"
        same = np.isclose(got, wanted, relative, absolute, equal_nan=True) if relative else got == wanted
        if not np.all(same):
            return f"output {position} differs in {np.sum(~same)} of {wanted.size} values"
    return None
