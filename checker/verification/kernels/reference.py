"""onnx.reference, one node at a time, for the ops that have no kernel here."""

from functools import lru_cache
from typing import Any

import onnx
from onnx import helper

from ..failures import CannotRun
from .registry import Kernel, Op


def reference_kernel(node: onnx.NodeProto, domain: str, opset: int) -> Kernel:
    # Positional names let every node with the same op and attributes share one evaluator.
    inputs = [f"in{index}" if name else "" for index, name in enumerate(node.input)]
    outputs = [f"out{index}" for index in range(len(node.output))]
    anonymous = onnx.NodeProto(
        op_type=node.op_type, domain=domain, input=inputs, output=outputs, attribute=node.attribute
    )
    try:
        evaluator = _evaluator(anonymous.SerializeToString(), opset)
    except Exception as error:  # it has no one exception for an op that it lacks
        raise CannotRun(f"no kernel for {domain + '.' if domain else ''}{node.op_type} at opset {opset}") from error

    def run(op: Op, *operands: Any) -> tuple[Any, ...]:
        return tuple(evaluator.run(None, {name: x for name, x in zip(inputs, operands, strict=True) if name}))

    return run


@lru_cache(maxsize=1024)
def _evaluator(serialised: bytes, opset: int) -> Any:
    from onnx.reference import ReferenceEvaluator  # slow to import, and most CNNs never need it

    node = onnx.NodeProto.FromString(serialised)
    outputs = [helper.make_empty_tensor_value_info(name) for name in node.output]
    graph = helper.make_graph([node], "node", [], outputs)
    return ReferenceEvaluator(graph, opsets={"": onnx.defs.onnx_opset_version(), node.domain: opset})
