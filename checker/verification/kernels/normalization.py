"""Softmax and the normalization layers."""

import math
from collections.abc import Callable

import numpy as np

from .registry import MICROSOFT, Array, Op, along, kernel


def _over_axis(op: Op, x: Array, function: Callable[[Array, int], Array]) -> Array:
    if not x.size:
        return x
    if op.opset >= 13:
        return function(x, op.get("axis", -1))
    # Before opset 13 everything from the axis on counts as one dimension.
    return function(x.reshape(math.prod(x.shape[: op.get("axis", 1)]), -1), 1).reshape(x.shape)


def _sum(x: Array, axis: int) -> Array:
    return x.sum(axis, np.float64, keepdims=True).astype(x.dtype)


@kernel("Softmax")
def softmax(op: Op, x: Array) -> Array:
    def rows(x: Array, axis: int) -> Array:
        powers = np.exp(x - x.max(axis, keepdims=True))
        return powers / _sum(powers, axis)

    return _over_axis(op, x, rows)


@kernel("LogSoftmax")
def log_softmax(op: Op, x: Array) -> Array:
    def rows(x: Array, axis: int) -> Array:
        shifted = x - x.max(axis, keepdims=True)
        return shifted - np.log(np.exp(shifted).sum(axis, np.float64, keepdims=True)).astype(x.dtype)

    return _over_axis(op, x, rows)


@kernel("Hardmax")
def hardmax(op: Op, x: Array) -> Array:
    def rows(x: Array, axis: int) -> Array:
        return (along(np.arange(x.shape[axis]), axis, x.ndim) == x.argmax(axis, keepdims=True)).astype(x.dtype)

    return _over_axis(op, x, rows)


def _moments(x: Array, axes: tuple[int, ...]) -> tuple[Array, Array]:
    mean = x.mean(axes, np.float64, keepdims=True).astype(x.dtype)
    return mean, np.square(x - mean).mean(axes, np.float64, keepdims=True).astype(x.dtype)


def _standardized(op: Op, x: Array, mean: Array, variance: Array) -> Array:
    return (x - mean) / np.sqrt(variance + op.get("epsilon", 1e-5))


@kernel("BatchNormalization")
def batch_normalization(op: Op, x: Array, *parameters: Array) -> tuple[Array, ...]:
    scale, bias, mean, variance = (along(p, 1, x.ndim) if p.ndim == 1 else p for p in parameters)
    running: list[Array] = []
    if op.get("training_mode"):
        momentum, batch = op.get("momentum", 0.9), _moments(x, (0, *range(2, x.ndim)))
        for old, new in zip((mean, variance), batch, strict=True):
            running.append((old * momentum + new * (1 - momentum)).reshape(-1))
        mean, variance = batch
    return (_standardized(op, x, mean, variance) * scale + bias).astype(x.dtype, copy=False), *running


@kernel("InstanceNormalization", "GroupNormalization")
def group_normalization(op: Op, x: Array, scale: Array, bias: Array) -> Array:
    groups = x.reshape(len(x), op.get("num_groups", x.shape[1]), -1)
    y = _standardized(op, groups, *_moments(groups, (2,))).reshape(x.shape)
    # Opset 18 has a scale and a bias for each group, later ones for each channel.
    scale, bias = (along(np.repeat(p, x.shape[1] // len(p)), 1, x.ndim) for p in (scale, bias))
    return y * scale + bias


@kernel("LayerNormalization")
def layer_normalization(op: Op, x: Array, scale: Array, bias: Array | None = None) -> tuple[Array, ...]:
    mean, variance = _moments(x, tuple(range(x.ndim))[op.get("axis", -1) :])
    y = _standardized(op, x, mean, variance) * scale
    return y if bias is None else y + bias, mean, 1 / np.sqrt(variance + op.get("epsilon", 1e-5))


@kernel("SkipLayerNormalization", domain=MICROSOFT)
def skip_layer_normalization(
    op: Op, x: Array, skip: Array, scale: Array, shift: Array | None = None, bias: Array | None = None
) -> tuple[Array, ...]:
    total = x + skip if bias is None else x + skip + bias
    plain = Op(op.node, {"epsilon": op.get("epsilon", 1e-12)}, op.opset)
    return *layer_normalization(plain, total, scale, shift), total


@kernel("SimplifiedLayerNormalization")
def simplified_layer_normalization(op: Op, x: Array, scale: Array) -> Array:
    mean_square, _ = _moments(x * x, tuple(range(x.ndim))[op.get("axis", -1) :])
    return _standardized(op, x, np.zeros((), x.dtype), mean_square) * scale


@kernel("SkipSimplifiedLayerNormalization", domain=MICROSOFT)
def skip_simplified_normalization(
    op: Op, x: Array, skip: Array, scale: Array, bias: Array | None = None
) -> tuple[Array, ...]:
    if any(op.node.output[1:3]):
        raise NotImplementedError("the statistics as outputs")
    total = x + skip if bias is None else x + skip + bias
    plain = Op(op.node, {"epsilon": op.get("epsilon", 1e-12)}, op.opset)
    return simplified_layer_normalization(plain, total, scale), total, total, total


@kernel("LpNormalization")
def lp_normalization(op: Op, x: Array) -> Array:
    axis = op.get("axis", -1)
    norm = _sum(np.abs(x), axis) if op.get("p", 2) == 1 else np.sqrt(_sum(x * x, axis))
    return np.where(norm == 0, 0, x / norm)


@kernel("LRN")
def local_response_normalization(op: Op, x: Array) -> Array:
    size, channels = op.get("size"), x.shape[1]
    squares, total = x * x, np.zeros_like(x)
    for shift in range(max(-((size - 1) // 2), 1 - channels), min(size // 2 + 1, channels)):
        total[:, max(0, -shift) : channels - max(0, shift)] += squares[:, max(0, shift) : channels + min(0, shift)]
    return x / (op.get("bias", 1.0) + op.get("alpha", 1e-4) / size * total) ** op.get("beta", 0.75)
