"""Constant tensors whose data is read, or computed, only when someone needs it."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from ..errors import InputError

SMALL = 64  # elements: shapes, axes and scales fit, weights do not

DTYPE_NAMES = {
    code: "string" if code == TensorProto.STRING else helper.tensor_dtype_to_np_dtype(code).name
    for code in helper.get_all_tensor_dtypes()
}
DTYPE_CODES = {name: code for code, name in DTYPE_NAMES.items()}


def numpy_dtype(name: str) -> np.dtype:
    return helper.tensor_dtype_to_np_dtype(DTYPE_CODES[name])


@dataclass(frozen=True)
class ExternalData:
    """Where a model's external tensors live, and whether the large ones may be read."""

    folder: Path | None = None
    read_weights: bool = True


@dataclass(frozen=True, eq=False)
class Constant:
    dtype: str
    shape: tuple[int, ...]
    load: Callable[[], np.ndarray]  # raises InputError when the data is out of reach
    proto: TensorProto | None = None

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @classmethod
    def of(cls, array: np.ndarray) -> Constant:
        return cls(DTYPE_NAMES[helper.np_dtype_to_tensor_dtype(array.dtype)], array.shape, lambda: array)

    @classmethod
    def stored(cls, proto: TensorProto, external: ExternalData) -> Constant:
        if proto.data_type not in DTYPE_NAMES or min(proto.dims, default=0) < 0:
            raise InputError(f"tensor {proto.name!r} has no valid type and shape; export the model again")
        return cls(DTYPE_NAMES[proto.data_type], tuple(proto.dims), lambda: _read(proto, external), proto)

    @classmethod
    def sparse(cls, proto: onnx.SparseTensorProto, external: ExternalData) -> Constant:
        values = cls.stored(proto.values, external)

        def densify() -> np.ndarray:
            dense = np.zeros(proto.dims, numpy_dtype(values.dtype))
            indices = _read(proto.indices, external)
            dense[np.unravel_index(indices, dense.shape) if indices.ndim == 1 else tuple(indices.T)] = values.load()
            return dense

        return cls(values.dtype, tuple(proto.dims), densify)

    @classmethod
    def of_node(cls, node: onnx.NodeProto, external: ExternalData) -> Constant:
        """The value of a Constant node, whichever attribute holds it."""
        if len(node.attribute) != 1:
            raise InputError("a Constant needs exactly one attribute")
        attribute = node.attribute[0]
        if attribute.name == "value":
            return cls.stored(attribute.t, external)
        if attribute.name == "sparse_value":
            return cls.sparse(attribute.sparse_tensor, external)
        dtype = {"value_float": np.float32, "value_int": np.int64}.get(attribute.name.removesuffix("s"), object)
        return cls.of(np.array(helper.get_attribute_value(attribute), dtype))

    def small_value(self) -> np.ndarray | None:
        if self.size > SMALL:
            return None
        try:
            return self.load()
        except InputError:
            if self.proto is not None and self.proto.data_location != TensorProto.EXTERNAL:
                raise
            return None

    def to_proto(self, name: str) -> TensorProto:
        """The tensor with its data in place."""
        if self.proto is not None and self.proto.data_location != TensorProto.EXTERNAL and self.proto.name == name:
            return self.proto
        return numpy_helper.from_array(self.load(), name)

    def to_stub(self, name: str) -> TensorProto:
        """The tensor's name and type, marked as stored elsewhere."""
        stub = TensorProto(name=name, data_type=DTYPE_CODES[self.dtype], dims=self.shape)
        stub.data_location = TensorProto.EXTERNAL
        return stub


def _read(proto: TensorProto, external: ExternalData) -> np.ndarray:
    if proto.data_location == TensorProto.EXTERNAL:
        if external.folder is None:
            raise InputError(f"the data of {proto.name!r} is external: pass the model's path, or load its data first")
        if not external.read_weights and math.prod(proto.dims) > SMALL:
            raise InputError(f"the values of {proto.name!r} are in an external file, which only fix and verify read")
        original, proto = proto, TensorProto()
        proto.CopyFrom(original)  # to_array would otherwise keep the data in the model
    try:
        return numpy_helper.to_array(proto, str(external.folder or ""))
    except (OSError, ValueError, TypeError, onnx.checker.ValidationError) as error:
        raise InputError(f"cannot read the weights of {proto.name!r}: {str(error).splitlines()[0]}") from error
