"""Matrix products."""

import numpy as np

from .registry import MICROSOFT, Array, Op, kernel


def _product(op: Op, a: Array, b: Array) -> Array:
    if a.dtype != b.dtype:
        raise TypeError(f"the operands are {a.dtype} and {b.dtype}")
    dtype = op.accumulator(a.dtype)
    return np.asarray(a.astype(dtype, copy=False) @ b.astype(dtype, copy=False))


@kernel("MatMul")
def matmul(op: Op, a: Array, b: Array) -> Array:
    return _product(op, a, b).astype(a.dtype, copy=False)


@kernel("FusedMatMul", domain=MICROSOFT)
def fused_matmul(op: Op, a: Array, b: Array) -> Array:
    if op.get("transBatchA") or op.get("transBatchB"):
        raise NotImplementedError("transposed batch axes")
    a, b = (x.mT if op.get(flag) and x.ndim > 1 else x for x, flag in ((a, "transA"), (b, "transB")))
    return (_product(op, a, b) * op.get("alpha", 1)).astype(a.dtype, copy=False)


@kernel("Gemm")
def gemm(op: Op, a: Array, b: Array, c: Array | None = None) -> Array:
    if a.ndim != 2 or b.ndim != 2:
        raise NotImplementedError("operands that are not matrices")
    y = _product(op, a.T if op.get("transA") else a, b.T if op.get("transB") else b) * op.get("alpha", 1)
    if c is not None and op.get("beta", 1):
        y = y + np.broadcast_to(c, y.shape) * op.get("beta", 1)
    return y.astype(a.dtype, copy=False)
