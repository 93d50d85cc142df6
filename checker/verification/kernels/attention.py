"""The com.microsoft Attention op, as encoders use it."""

import numpy as np

from ..memory import reserve
from .linear import matmul
from .normalization import softmax
from .registry import MICROSOFT, Array, Op, kernel


@kernel("Attention", domain=MICROSOFT)
def attention(
    op: Op, x: Array, weights: Array, bias: Array | None = None, mask: Array | None = None, *more: Array | None
) -> Array:
    plain_mask = mask is None or mask.shape == x.shape[:2]
    if not plain_mask or op.get("do_rotary") or any(operand is not None for operand in more):
        raise NotImplementedError("past state, rotary embedding, attention bias, or a mask that is not per token")
    batch, length, heads = *x.shape[:2], op.get("num_heads")
    reserve((batch, heads, length, length), x.dtype)
    projected = matmul(op, x, weights) + (0 if bias is None else bias)
    ends = np.cumsum(op.get("qkv_hidden_sizes", [projected.shape[-1] // 3] * 3)[:2])
    q, k, v = (part.reshape(batch, length, heads, -1).swapaxes(1, 2) for part in np.split(projected, ends, -1))
    scores = matmul(op, q, k.swapaxes(2, 3)) * (op.get("scale") or q.shape[-1] ** -0.5)
    if mask is not None:
        scores = np.where(mask[:, None, None] > 0, scores, scores + op.get("mask_filter_value", -10000.0))
    if op.get("unidirectional"):
        scores = np.where(np.tri(length, dtype=bool), scores, -np.inf)
    return matmul(op, softmax(Op(op.node, {}, opset=13), scores), v).swapaxes(1, 2).reshape(batch, length, -1)
