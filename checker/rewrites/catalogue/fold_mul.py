"""Fold a constant Mul into the weights and bias of the Conv before it.

Conv(x, W, b) * s equals Conv(x, W * s, b * s) when s has one value, or one per output channel.

Needs constant weights and bias, and a Conv whose only user is the Mul.
"""

from __future__ import annotations

from ...graph import Graph, Node, is_static
from ..patch import Patch
from ..replacement import Decline, Replacement

OPS = ("Mul",)
PRECISION = "float"


def rewrite(node: Node, graph: Graph) -> Replacement:
    data, factor = sorted(node.operands, key=lambda tensor: tensor.foldable)
    conv = data.producer
    if not conv or conv.op_type != "Conv" or not conv.kind:
        raise Decline("it does not follow a Conv")
    weights, *bias = conv.operands[1:]
    if not is_static(weights.shape) or not is_static(factor.shape) or not weights.dtype:
        raise Decline("the shape of the weights or the factor is not static")
    rank = len(weights.shape)
    sizes = (1,) * (rank - len(factor.shape)) + factor.shape
    if len(sizes) != rank or sizes[1] not in (1, weights.shape[0]) or any(size != 1 for size in (sizes[0], *sizes[2:])):
        raise Decline("the factor is not one value per output channel")
    patch = Patch(graph, conv, node)
    scaled = patch.computed(weights.shape, weights.dtype, lambda w, s: (w.T * s.ravel()).T, weights, factor)
    shifted = [patch.computed(weights.shape[:1], weights.dtype, lambda b, s: b * s.ravel(), b, factor) for b in bias]
    return patch.finish(patch.like(conv, conv.x, scaled, *shifted))
