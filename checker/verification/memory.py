"""The memory limit, checked before anything large is allocated."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from .failures import TooLarge

MEMORY_LIMIT = 4 * 2**30
"""Bytes of inputs and intermediate tensors alive at one time. Weights are read when needed and do not count."""

_SIZED_BY_VALUES = frozenset(
    {"AffineGrid", "BlackmanWindow", "CenterCropPad", "Col2Im", "ConstantOfShape", "DFT", "Expand", "HammingWindow"}
    | {"HannWindow", "MaxUnpool", "OneHot", "Range", "RoiAlign", "Tile"}
)
_LARGEST_SHAPE_OPERAND = 64
_WIDEST_ELEMENT = 8


def require(size: int) -> None:
    if size > MEMORY_LIMIT:
        raise TooLarge(f"needs {size / 2**30:,.1f} GiB of memory, over the limit of {MEMORY_LIMIT / 2**30:g} GiB")


def reserve(shape: Iterable[int], dtype: np.dtype) -> None:
    require(math.prod(map(int, shape)) * dtype.itemsize)


def size_of(value: Any) -> int:
    return sum(map(size_of, value)) if isinstance(value, list) else getattr(value, "nbytes", 0)


def predicted_size(node: onnx.NodeProto, opset: int, operands: Sequence[Any]) -> int:
    """The bytes that a node will produce if they could be many, otherwise 0."""
    # Most ops give at most the outer product of their operands, which spares small ones the shape inference.
    bound = math.prod(float(operand.size or 1) for operand in operands if isinstance(operand, np.ndarray))
    if bound * _WIDEST_ELEMENT < MEMORY_LIMIT and node.op_type not in _SIZED_BY_VALUES:
        return 0
    arrays = {name: value for name, value in zip(node.input, operands, strict=False) if isinstance(value, np.ndarray)}
    types = {
        name: helper.make_tensor_type_proto(helper.np_dtype_to_tensor_dtype(value.dtype), value.shape)
        for name, value in arrays.items()
    }
    data = {
        name: numpy_helper.from_array(value) for name, value in arrays.items() if value.size <= _LARGEST_SHAPE_OPERAND
    }
    try:
        schema = onnx.defs.get_schema(node.op_type, opset, node.domain)
        inferred = onnx.shape_inference.infer_node_outputs(schema, node, types, data)
    except (onnx.defs.SchemaError, onnx.shape_inference.InferenceError, onnx.checker.ValidationError, KeyError):
        return max(map(size_of, operands), default=0)  # the kernel will say what is wrong, if anything is
    return sum(
        math.prod(dim.dim_value for dim in tensor.shape.dim)
        * helper.tensor_dtype_to_np_dtype(tensor.elem_type).itemsize
        for tensor in (result.tensor_type for result in inferred.values())
        if tensor.elem_type
    )
