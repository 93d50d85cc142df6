"""Activation functions, with the com.microsoft fusions of them."""

import math
from dataclasses import replace

import numpy as np

from .convolution import conv
from .linear import gemm
from .registry import KERNELS, MICROSOFT, Array, Op, kernel

_ERF_GRID = 512
_ERF_SATURATES = 6
_ERF_TABLE = np.array([math.erf(index / _ERF_GRID) for index in range(_ERF_SATURATES * _ERF_GRID + 1)])
_ERF_SLOPES = 2 / math.sqrt(math.pi) * np.exp(-np.square(np.arange(len(_ERF_TABLE)) / _ERF_GRID))


def _erf(x: Array) -> Array:
    """Numpy has no erf: this is its Taylor series about the nearest point of a table, good to about 1e-12."""
    size = np.minimum(np.abs(x, dtype=np.float64), _ERF_SATURATES)
    index = np.rint(np.nan_to_num(size) * _ERF_GRID).astype(np.intp)
    centre = index / _ERF_GRID
    h = size - centre
    series = h * (1 + h * (h * (2 * centre * centre - 1) / 3 - centre))
    return np.copysign(_ERF_TABLE[index] + _ERF_SLOPES[index] * series, x)


@kernel("Erf")
def erf(op: Op, x: Array) -> Array:
    return _erf(x).astype(x.dtype)


@kernel("Relu")
def relu(op: Op, x: Array) -> Array:
    return np.maximum(x, x.dtype.type(0))


@kernel("LeakyRelu")
def leaky_relu(op: Op, x: Array) -> Array:
    return np.where(x < 0, x * op.get("alpha", 0.01), x)


@kernel("PRelu")
def prelu(op: Op, x: Array, slope: Array) -> Array:
    return np.where(x < 0, x * slope, x)


@kernel("Sigmoid")
def sigmoid(op: Op, x: Array) -> Array:
    return 1 / (1 + np.exp(-x))


@kernel("Softplus")
def softplus(op: Op, x: Array) -> Array:
    return np.logaddexp(x, x.dtype.type(0))


@kernel("HardSigmoid")
def hard_sigmoid(op: Op, x: Array) -> Array:
    return np.clip(x * op.get("alpha", 0.2) + op.get("beta", 0.5), 0, 1)


@kernel("HardSwish")
def hard_swish(op: Op, x: Array) -> Array:
    return x * np.clip(x * (1 / 6) + 0.5, 0, 1)


@kernel("Swish")
def swish(op: Op, x: Array) -> Array:
    return x * sigmoid(op, x * op.get("alpha", 1.0))


@kernel("QuickGelu", domain=MICROSOFT)
def quick_gelu(op: Op, x: Array) -> Array:
    return x * sigmoid(op, x * op.get("alpha", 1.702))


@kernel("FastGelu", domain=MICROSOFT)
def fast_gelu(op: Op, x: Array, bias: Array | None = None) -> Array:
    x = x if bias is None else x + bias
    return 0.5 * x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x)))


@kernel("Gelu")
@kernel("Gelu", "BiasGelu", domain=MICROSOFT)
def gelu(op: Op, x: Array, bias: Array | None = None) -> Array:
    if op.get("approximate") == "tanh":
        return fast_gelu(op, x)
    x = x if bias is None else x + bias
    return 0.5 * x * (1 + erf(op, x / math.sqrt(2)))


@kernel("FusedConv", domain=MICROSOFT)
def fused_conv(op: Op, x: Array, w: Array, bias: Array | None = None, addend: Array | None = None) -> Array:
    y = conv(op, x, w, bias)
    names = ("min", "max") if op.get("activation") == "Clip" else ("alpha", "beta")
    parameters = dict(zip(names, op.get("activation_params", ()), strict=False))
    return _activated(op, y if addend is None else y + addend, parameters)


@kernel("FusedGemm", domain=MICROSOFT)
def fused_gemm(op: Op, *operands: Array) -> Array:
    parameters = {name.removeprefix("activation_"): value for name, value in op.attributes.items() if "_" in name}
    return _activated(op, gemm(op, *operands), parameters)


def _activated(op: Op, y: Array, parameters: dict[str, float]) -> Array:
    if not (activation := op.get("activation")):
        return y
    if ("", activation) not in KERNELS:
        raise NotImplementedError(f"the activation {activation}")
    return KERNELS["", activation](replace(op, attributes=parameters), y)
