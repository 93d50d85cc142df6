"""Arithmetic, comparisons and casts."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from onnx import helper

from .reference import reference_kernel
from .registry import KERNELS, Array, Kernel, Op, kernel


def _divide(a: Array, b: Array) -> Array:
    return a / b if a.dtype.kind not in "iu" else (a - np.fmod(a, b)) // b  # integers round towards zero


def _unary(function: Callable[[Array], Any]) -> Kernel:
    return lambda op, x: function(x)


def _folding(function: Callable[[Array, Array], Any]) -> Kernel:
    def run(op: Op, *operands: Array) -> Array:
        if any(x.dtype != operands[0].dtype for x in operands):
            raise TypeError(f"the operands are {' and '.join(str(x.dtype) for x in operands)}")
        if "axis" in op.attributes:
            raise NotImplementedError("broadcasting along an axis, as before opset 7")
        return reduce(function, operands)

    return run


_UNARY: dict[str, Callable[[Array], Any]] = {
    "Abs": np.abs,
    "Ceil": np.ceil,
    "Cos": np.cos,
    "Exp": np.exp,
    "Floor": np.floor,
    "Log": np.log,
    "Neg": np.negative,
    "Not": np.logical_not,
    "Reciprocal": np.reciprocal,
    "Round": np.rint,
    "Sin": np.sin,
    "Sqrt": np.sqrt,
    "Tanh": np.tanh,
}
_FOLDING: dict[str, Callable[[Array, Array], Any]] = {
    "Add": np.add,
    "Div": _divide,
    "Equal": np.equal,
    "Greater": np.greater,
    "GreaterOrEqual": np.greater_equal,
    "Less": np.less,
    "LessOrEqual": np.less_equal,
    "Max": np.maximum,
    "Min": np.minimum,
    "Mul": np.multiply,
    "Sub": np.subtract,
    "Sum": np.add,
}
KERNELS.update({("", name): _unary(function) for name, function in _UNARY.items()})
KERNELS.update({("", name): _folding(function) for name, function in _FOLDING.items()})


@kernel("Mean")
def mean(op: Op, *operands: Array) -> Array:
    return reduce(np.add, operands) / len(operands)


@kernel("Pow")
def power(op: Op, x: Array, exponent: Array) -> Array:
    if x.dtype.kind in "iu" and exponent.dtype.kind in "iu" and (exponent >= 0).all():
        return np.power(x, exponent.astype(x.dtype))
    dtype = np.float32 if x.dtype == exponent.dtype == np.float32 else np.float64
    return np.power(x.astype(dtype, copy=False), exponent.astype(dtype, copy=False)).astype(x.dtype, copy=False)


@kernel("Where")
def where(op: Op, condition: Array, a: Array, b: Array) -> Array:
    return np.where(condition, a, b)


@kernel("Clip")
def clip(op: Op, x: Array, low: Any = None, high: Any = None) -> Array:
    for bound, tighten in ((op.get("min", low), np.maximum), (op.get("max", high), np.minimum)):
        if bound is not None:
            x = tighten(x, np.asarray(bound).astype(x.dtype).reshape(()))
    return x


@kernel("Cast")
def cast(op: Op, x: Array) -> Array:
    dtype = helper.tensor_dtype_to_np_dtype(op.get("to"))
    if all(issubclass(side.type, np.number | np.bool_) for side in (x.dtype, dtype)):
        return x.astype(dtype, copy=False)
    return reference_kernel(op.node, "", op.opset)(op, x)  # strings, and the narrow types that saturate
