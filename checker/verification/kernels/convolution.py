"""Conv and ConvTranspose in any rank, as matrix products."""

import math

import numpy as np

from ..memory import reserve
from .registry import Array, Op, along, kernel
from .window import Axis, declared_axes, sliding_axes, trailing, windows

_COLUMN_ELEMENTS = 2**18


@kernel("Conv")
def conv(op: Op, x: Array, w: Array, bias: Array | None = None) -> Array:
    groups, rank, dtype = op.get("group", 1), x.ndim - 2, op.accumulator(x.dtype)
    if x.shape[1] != w.shape[1] * groups or x.dtype != w.dtype:
        raise ValueError(f"{w.dtype} weights {list(w.shape)} do not fit {x.dtype} input {list(x.shape)}")
    if tuple(op.get("kernel_shape") or w.shape[2:]) != w.shape[2:]:
        raise ValueError(f"kernel_shape does not match weights {list(w.shape)}")
    axes = sliding_axes(op, x.shape[2:], w.shape[2:])
    shape = (len(x), len(w), *(axis.out for axis in axes))
    reserve(shape, dtype)
    patches = windows(x.astype(dtype, copy=False), axes, 0)
    patches = patches.transpose(0, 1, *range(2 + rank, 2 + 2 * rank), *range(2, 2 + rank))
    filters = np.ascontiguousarray(w, dtype).reshape(groups, len(w) // groups, -1)
    depth, row = filters.shape[2], math.prod(shape[3:])
    y = np.empty((len(x), groups, len(w) // groups, axes[0].out * row), dtype)
    # Unfolding a band of rows at a time bounds the memory and keeps the columns in cache.
    band = max(1, _COLUMN_ELEMENTS // (groups * depth * row))
    reserve((groups, depth, row), dtype)
    for image, result in zip(patches, y, strict=True):
        for top in range(0, axes[0].out, band):
            columns = np.ascontiguousarray(image[(*[slice(None)] * (1 + rank), slice(top, top + band))])
            np.matmul(filters, columns.reshape(groups, depth, -1), out=result[..., top * row : (top + band) * row])
    return _biased(y.reshape(shape), bias).astype(x.dtype, copy=False)


def _biased(y: Array, bias: Array | None) -> Array:
    if bias is not None:
        if bias.shape != y.shape[1:2]:
            raise ValueError(f"bias {list(bias.shape)} does not fit {y.shape[1]} channels")
        y += along(bias, 1, y.ndim)
    return y


@kernel("ConvTranspose")
def conv_transpose(op: Op, x: Array, w: Array, bias: Array | None = None) -> Array:
    groups, dtype = op.get("group", 1), op.accumulator(x.dtype)
    # Seen from its output this is a convolution, whose windows are the input's positions.
    axes = [axis._replace(out=axis.size) for axis in declared_axes(op, x.shape[2:], w.shape[2:])]
    crops = [_crop(op, axis, index - len(axes)) for index, axis in enumerate(axes)]
    channels = w.shape[1] * groups
    shape = (len(x), channels, *(max(axis.reach, crop.stop) for axis, crop in zip(axes, crops, strict=True)))
    reserve(shape, dtype)
    y = np.zeros(shape, dtype)
    columns = x.astype(dtype, copy=False).reshape(len(x), groups, len(w) // groups, math.prod(x.shape[2:]))
    for offsets in np.ndindex(w.shape[2:]):
        filters = w[trailing(offsets)].astype(dtype).reshape(groups, -1, w.shape[1]).swapaxes(1, 2)
        taps = [axis.tap(offset) for axis, offset in zip(axes, offsets, strict=True)]
        y[trailing(taps)] += (filters @ columns).reshape(len(x), channels, *x.shape[2:])
    return _biased(y[trailing(crops)], bias).astype(x.dtype)


def _crop(op: Op, axis: Axis, from_end: int) -> slice:
    """The part of the full transposed convolution that is output."""
    full = axis.reach + (op.get("output_padding")[from_end] if op.get("output_padding") else 0)
    if op.get("output_shape"):
        size = op.get("output_shape")[from_end]
    elif op.get("auto_pad") in ("SAME_UPPER", "SAME_LOWER"):
        size = min(full, axis.size * axis.stride)
    elif full > axis.begin + axis.end:
        return slice(axis.begin, full - axis.end)
    else:
        raise ValueError("the pads leave no output")
    total = max(0, full - size)
    begin = total // 2 if op.get("auto_pad") == "SAME_UPPER" else total - total // 2
    return slice(begin, begin + size)
