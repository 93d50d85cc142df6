"""The QLinear ops, each as dequantize, float op, quantize.

That is how they are specified, and sharing the kernels makes the two forms of a model agree bit for bit.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from ..memory import reserve
from .convolution import conv
from .linear import gemm, matmul
from .quantization import dequantized, quantized
from .registry import KERNELS, MICROSOFT, Array, Op, kernel


def _requantized(y: Array, like: Array, scale: Array, zero: Array | None = None, axis: int = 1) -> Array:
    return quantized(y, scale, np.zeros((), like.dtype) if zero is None else zero, axis)


def _filled(operands: tuple[Any, ...], count: int) -> tuple[Any, ...]:
    return operands + (None,) * (count - len(operands))


def _float_kernel(op: Op) -> Any:
    return KERNELS["", op.node.op_type.removeprefix("QLinear")]


@kernel("QLinearConv")
@kernel("QLinearConv", domain=MICROSOFT)
def qlinear_conv(op: Op, *operands: Any) -> Array:
    x, x_scale, x_zero, w, w_scale, w_zero, y_scale, y_zero, bias = _filled(operands, 9)
    bias = None if bias is None else dequantized(bias, x_scale * w_scale, None, 0)
    y = conv(op, _channels_first(op, dequantized(x, x_scale, x_zero)), dequantized(w, w_scale, w_zero, 0), bias)
    return _channels_restored(op, quantized(y, y_scale, y_zero))


@kernel("QLinearMatMul")
def qlinear_matmul(op: Op, *operands: Any) -> Array:
    a, a_scale, a_zero, b, b_scale, b_zero, y_scale, y_zero = operands
    y = matmul(op, dequantized(a, a_scale, a_zero, -2), dequantized(b, b_scale, b_zero, -1))
    return quantized(y, y_scale, y_zero, -2)


@kernel("QGemm", domain=MICROSOFT)
def qgemm(op: Op, *operands: Any) -> Array:
    a, a_scale, a_zero, b, b_scale, b_zero, c, y_scale, y_zero = _filled(operands, 9)
    # The bias joins the integer sum, so alpha scales it too.
    c = None if c is None else dequantized(c, a_scale * b_scale * op.get("alpha", 1), None, -1)
    y = gemm(op, dequantized(a, a_scale, a_zero), dequantized(b, b_scale, b_zero, 0 if op.get("transB") else 1), c)
    return y if y_scale is None else _requantized(y, a, y_scale, y_zero)


@kernel("QLinearAdd", "QLinearMul", domain=MICROSOFT)
def qlinear_binary(op: Op, *operands: Any) -> Array:
    reserve(np.broadcast_shapes(operands[0].shape, operands[3].shape), np.dtype(np.float32))
    y = _float_kernel(op)(op, dequantized(*operands[:3]), dequantized(*operands[3:6]))
    return _requantized(y, operands[0], *operands[6:])


@kernel("QLinearSigmoid", "QLinearLeakyRelu", "QLinearAveragePool", "QLinearGlobalAveragePool", domain=MICROSOFT)
@kernel("QLinearReduceMean", domain=MICROSOFT)
def qlinear_unary(op: Op, x: Array, x_scale: Array, x_zero: Array | None, *output: Any) -> Array:
    y = _float_kernel(op)(op, _channels_first(op, dequantized(x, x_scale, x_zero)))
    return _channels_restored(op, _requantized(y, x, *output))


@kernel("QLinearSoftmax", domain=MICROSOFT)
def qlinear_softmax(op: Op, *operands: Any) -> Array:
    return qlinear_unary(replace(op, attributes={"axis": op.get("axis", -1)}, opset=op.get("opset", 13)), *operands)


@kernel("QLinearConcat", domain=MICROSOFT)
def qlinear_concat(op: Op, y_scale: Array, y_zero: Array, *operands: Any) -> Array:
    parts = [dequantized(*operands[index : index + 3]) for index in range(0, len(operands), 3)]
    return quantized(np.concatenate(parts, op.get("axis")), y_scale, y_zero)


@kernel("QLinearWhere", domain=MICROSOFT)
def qlinear_where(op: Op, condition: Array, *operands: Any) -> Array:
    y = _float_kernel(op)(op, condition, dequantized(*operands[:3]), dequantized(*operands[3:6]))
    return _requantized(y, operands[0], *operands[6:])


def _channels_first(op: Op, x: Array) -> Array:
    return np.moveaxis(x, -1, 1) if op.get("channels_last") else x


def _channels_restored(op: Op, y: Array) -> Array:
    return np.moveaxis(y, 1, -1) if op.get("channels_last") else y
