"""Max, average and Lp pooling in any rank."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..memory import reserve
from .registry import Array, Op, along, kernel
from .window import Axis, declared_axes, padded, sliding_axes, trailing, windows


def _axes(op: Op, x: Array) -> list[Axis]:
    return sliding_axes(op, x.shape[2:], op.get("kernel_shape", x.shape[2:]))


def _pool(combine: np.ufunc, x: Array, axes: Sequence[Axis], fill: Any) -> Array:
    """Reduces one axis at a time, which costs the sum of the kernel sizes and not their product."""
    y = padded(x, axes, fill)
    for index, axis in enumerate(axes, 2):
        leading = [slice(None)] * index
        if axis.kernel > max(8, axis.out):
            view = sliding_window_view(y, axis.extent, index)[(*leading, slice(None, None, axis.stride))]
            y = combine.reduce(view[..., :: axis.dilation], -1)
            continue
        source, y = y, y[(*leading, axis.tap(0))].copy()
        for offset in range(1, axis.kernel):
            combine(y, source[(*leading, axis.tap(offset))], out=y)
    return y


def _positions(axis: Axis) -> Array:
    """The input position of each tap of each window, shaped [output, kernel]."""
    return np.add.outer(np.arange(axis.out) * axis.stride, np.arange(axis.kernel) * axis.dilation) - axis.begin


@kernel("MaxPool", "GlobalMaxPool")
def max_pool(op: Op, x: Array) -> Array | tuple[Array, Array]:
    axes = _axes(op, x)
    y = _pool(np.maximum, x, axes, -np.inf if x.dtype.kind == "f" else np.iinfo(x.dtype).min)
    return (y, _indices(op, x, y, axes)) if op.wants(1) else y


def _indices(op: Op, x: Array, y: Array, axes: Sequence[Axis]) -> Array:
    reserve(x.shape, np.dtype(np.int64))
    plane = np.arange(math.prod(x.shape[2:])).reshape(x.shape[2:], order="F" if op.get("storage_order") else "C")
    flat = np.add.outer(np.arange(math.prod(x.shape[:2])).reshape(x.shape[:2]) * plane.size, plane)
    values, places = windows(x, axes, 0), windows(flat, axes, -1)
    found = np.full(y.shape, -1, np.int64)
    for offsets in np.ndindex(values.shape[x.ndim :]):
        first = (found < 0) & (values[trailing(offsets)] == y)
        np.copyto(found, places[trailing(offsets)], where=first)
    return found


@kernel("AveragePool", "GlobalAveragePool")
def average_pool(op: Op, x: Array) -> Array:
    axes = _axes(op, x)
    total = _pool(np.add, x.astype(np.float64), axes, 0)
    count = np.ones([1] * x.ndim)
    for index, axis in enumerate(axes, 2):
        # What ceil_mode adds past the declared padding is never counted.
        low, high = (-axis.begin, axis.size + axis.end) if op.get("count_include_pad") else (0, axis.size)
        positions = _positions(axis)
        count = count * along(((positions >= low) & (positions < high)).sum(1), index, x.ndim)
    return (total / np.maximum(count, 1)).astype(x.dtype)


@kernel("LpPool", "GlobalLpPool")
def lp_pool(op: Op, x: Array) -> Array:
    p = op.get("p", 2)
    return (_pool(np.add, np.abs(x, dtype=np.float64) ** p, _axes(op, x), 0) ** (1 / p)).astype(x.dtype)


@kernel("MaxUnpool")
def max_unpool(op: Op, x: Array, indices: Array, output_shape: Array | None = None) -> Array:
    axes = declared_axes(op, x.shape[2:], op.get("kernel_shape"))
    sizes = [axis._replace(out=axis.size).reach - axis.begin - axis.end for axis in axes]
    shape = [*x.shape[:2], *sizes] if output_shape is None else output_shape.tolist()
    reserve(shape, x.dtype)
    y = np.zeros(shape, x.dtype)
    y.reshape(-1)[indices.reshape(-1)] = x.reshape(-1)
    return y
