"""QuantizeLinear, DequantizeLinear and the ops that give exact integer sums."""

import numpy as np
from onnx import TensorProto, helper

from .convolution import conv
from .reference import reference_kernel
from .registry import MICROSOFT, Array, Op, along, kernel


def _spread(parameter: Array, x: Array, axis: int, block: int) -> Array:
    """A per-tensor, per-axis or per-block parameter, shaped to broadcast over `x`."""
    if parameter.size == 1:
        return parameter.reshape(())
    if block:
        return parameter.take(np.arange(x.shape[axis]) // block, axis)
    return along(parameter, axis, x.ndim) if parameter.ndim == 1 else parameter


def quantized(x: Array, scale: Array, zero: Array, axis: int = 1, block: int = 0) -> Array:
    scaled = x.astype(np.float32, copy=False) / _spread(scale, x, axis, block).astype(np.float32)
    limits = np.iinfo(zero.dtype)
    shifted = np.rint(scaled) + _spread(zero, x, axis, block)
    return np.fmin(np.fmax(shifted, limits.min), limits.max).astype(zero.dtype)


def dequantized(x: Array, scale: Array, zero: Array | None, axis: int = 1, block: int = 0) -> Array:
    centred = x.astype(np.float32)
    if zero is not None:
        centred = centred - _spread(zero, x, axis, block).astype(np.float32)
    return np.asarray(centred * _spread(scale, x, axis, block).astype(np.float32))


@kernel("QuantizeLinear")
@kernel("QuantizeLinear", domain=MICROSOFT)
def quantize_linear(op: Op, x: Array, scale: Array, zero: Array | None = None) -> Array:
    point = zero
    if point is None:
        point = np.zeros((), helper.tensor_dtype_to_np_dtype(op.get("output_dtype") or TensorProto.UINT8))
    if point.dtype.kind not in "iu":  # 4-bit integers and 8-bit floats
        operands = (x, scale, zero)[: len(op.node.input)]
        return reference_kernel(op.node, "", max(op.opset, 21))(op, *operands)
    return quantized(x, scale, point, op.get("axis", 1), op.get("block_size", 0))


@kernel("DequantizeLinear")
@kernel("DequantizeLinear", domain=MICROSOFT)
def dequantize_linear(op: Op, x: Array, scale: Array, zero: Array | None = None) -> Array:
    dtype = helper.tensor_dtype_to_np_dtype(op.get("output_dtype")) if op.get("output_dtype") else scale.dtype
    return dequantized(x, scale, zero, op.get("axis", 1), op.get("block_size", 0)).astype(dtype, copy=False)


@kernel("DynamicQuantizeLinear")
def dynamic_quantize_linear(op: Op, x: Array) -> tuple[Array, Array, Array]:
    low, high = x.min(initial=0), x.max(initial=0)
    scale = np.asarray((high - low) / 255 if high != low else 1, np.float32)
    zero = np.asarray(np.rint(np.clip(-low / scale, 0, 255))).astype(np.uint8)
    return quantized(x, scale, zero), scale, zero


def _centred(x: Array, zero: Array | None, axis: int) -> Array:
    """Float64 holds these sums exactly, and has the BLAS that integers lack."""
    return x.astype(np.float64) - (0 if zero is None else _spread(zero, x, axis, 0))


@kernel("ConvInteger")
def conv_integer(op: Op, x: Array, w: Array, x_zero: Array | None = None, w_zero: Array | None = None) -> Array:
    return conv(op, _centred(x, x_zero, 1), _centred(w, w_zero, 0)).astype(np.int32)


@kernel("MatMulInteger")
def matmul_integer(op: Op, a: Array, b: Array, a_zero: Array | None = None, b_zero: Array | None = None) -> Array:
    return (_centred(a, a_zero, -2) @ _centred(b, b_zero, -1)).astype(np.int32)


@kernel("MatMulIntegerToFloat", domain=MICROSOFT)
def matmul_integer_to_float(
    op: Op,
    a: Array,
    b: Array,
    a_scale: Array,
    b_scale: Array,
    a_zero: Array | None = None,
    b_zero: Array | None = None,
    bias: Array | None = None,
) -> Array:
    y = matmul_integer(op, a, b, a_zero, b_zero).astype(np.float32) * (a_scale * b_scale)
    return y if bias is None else y + bias


@kernel("DynamicQuantizeMatMul", domain=MICROSOFT)
def dynamic_quantize_matmul(
    op: Op, a: Array, b: Array, b_scale: Array, b_zero: Array | None = None, bias: Array | None = None
) -> Array:
    codes, a_scale, a_zero = dynamic_quantize_linear(op, a)
    return matmul_integer_to_float(op, codes, b, a_scale, b_scale, a_zero, b_zero, bias)
