"""Ops that make, reshape, cut and join tensors, in the forms of every opset."""

import math
from typing import Any

import numpy as np

from ..failures import CannotRun
from ..memory import reserve
from .registry import Array, Op, kernel

_CONSTANT_TYPES = {"float": np.float32, "int": np.int64, "string": object}


@kernel("Constant")
def constant(op: Op) -> Array:
    ((name, value),) = op.attributes.items()
    return np.asarray(value, _CONSTANT_TYPES.get(name.removeprefix("value_").removesuffix("s")))


@kernel("ConstantOfShape")
def constant_of_shape(op: Op, shape: Array) -> Array:
    return np.full(shape.tolist(), op.get("value", np.float32(0)).reshape(()))


@kernel("Identity")
def identity(op: Op, x: Any) -> Any:
    return x


@kernel("Dropout")
def dropout(op: Op, x: Array, ratio: Array | None = None, training: Array | None = None) -> tuple[Array, Array]:
    if training and (ratio is None or ratio):
        raise CannotRun(f"Dropout at {op.node.output[0]!r} is random in training mode")
    return x, np.broadcast_to(np.ones((), bool if op.opset >= 10 else x.dtype), x.shape)


@kernel("Shape")
def shape_of(op: Op, x: Array) -> Array:
    return np.array(x.shape[op.get("start") : op.get("end")], np.int64)


@kernel("Reshape")
def reshape(op: Op, x: Array, shape: Array | None = None) -> Array:
    sizes = op.ints("shape", shape) or []
    if min(sizes, default=0) < -1:
        raise ValueError(f"{sizes} is not a shape")
    return x.reshape([x.shape[i] if size == 0 and not op.get("allowzero") else size for i, size in enumerate(sizes)])


@kernel("Flatten")
def flatten(op: Op, x: Array) -> Array:
    axis = op.get("axis", 1)
    return x.reshape(math.prod(x.shape[:axis]), math.prod(x.shape[axis:]))


@kernel("Squeeze")
def squeeze(op: Op, x: Array, axes: Array | None = None) -> Array:
    return x.squeeze(tuple(op.ints("axes", axes) or ()) or None)


@kernel("Unsqueeze")
def unsqueeze(op: Op, x: Array, axes: Array | None = None) -> Array:
    return np.expand_dims(x, op.ints("axes", axes) or ())


@kernel("Transpose")
def transpose(op: Op, x: Array) -> Array:
    return x.transpose(op.get("perm"))


@kernel("Expand")
def expand(op: Op, x: Array, shape: Array) -> Array:
    return np.broadcast_to(x, np.broadcast_shapes(x.shape, tuple(shape.reshape(-1).tolist())))


@kernel("Concat")
def concat(op: Op, *parts: Array) -> Array:
    return np.concatenate(parts, op.get("axis", 1), casting="no")


@kernel("Split")
def split(op: Op, x: Array, lengths: Array | None = None) -> tuple[Array, ...]:
    axis, count = op.get("axis", 0), len(op.node.output)
    size = x.shape[axis]
    each = -(-size // count)
    sizes = op.ints("split", lengths) or [each] * (count - 1) + [size - each * (count - 1)]
    uneven = op.opset < 18 and size % count and not op.ints("split", lengths)
    if sum(sizes) != size or min(sizes) < 0 or uneven:
        raise ValueError(f"cannot split {size} into {sizes}")
    return tuple(np.split(x, np.cumsum(sizes[:-1], dtype=np.intp), axis))


@kernel("Slice")
def slice_(
    op: Op,
    x: Array,
    starts: Array | None = None,
    ends: Array | None = None,
    axes: Array | None = None,
    steps: Array | None = None,
) -> Array:
    first, last = op.ints("starts", starts) or [], op.ints("ends", ends) or []
    index = [slice(None)] * x.ndim
    chosen, strides = op.ints("axes", axes) or range(len(first)), op.ints("steps", steps) or [1] * len(first)
    for axis, start, end, step in zip(chosen, first, last, strides, strict=True):
        # Going backwards, ONNX clamps a start before the first element to it, where Python gives nothing.
        index[axis] = slice(max(start, -x.shape[axis]), end, step)
    return x[tuple(index)]


@kernel("Pad")
def pad(op: Op, x: Array, pads: Array | None = None, value: Array | None = None, axes: Array | None = None) -> Array:
    amounts = op.ints("pads", pads) or []
    chosen = op.ints("axes", axes) or range(x.ndim)
    widths, kept = [(0, 0)] * x.ndim, [slice(None)] * x.ndim
    for axis, begin, end in zip(chosen, amounts[: len(chosen)], amounts[len(chosen) :], strict=True):
        widths[axis] = (max(begin, 0), max(end, 0))
        kept[axis] = slice(max(-begin, 0), end if end < 0 else None)
    reserve((size + sum(width) for size, width in zip(x.shape, widths, strict=True)), x.dtype)
    if (mode := op.get("mode", "constant")) != "constant":
        return np.pad(x[tuple(kept)], widths, mode)
    fill = op.get("value", 0) if value is None or not value.size else value.reshape(())
    return np.pad(x, widths, constant_values=fill)[tuple(kept)] if x.ndim else x
