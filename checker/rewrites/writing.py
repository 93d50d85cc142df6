"""Save a rewritten model."""

from __future__ import annotations

import onnx

from ..graph import Graph
from .proof import in_running_order


def to_proto(graph: Graph) -> onnx.ModelProto:
    proto = in_running_order(graph).skeleton()
    for tensor in proto.graph.initializer:
        tensor.CopyFrom(graph.model.body.constants[tensor.name].to_proto(tensor.name))
    return proto
