"""Checks that two models take and give the same tensors, and finds input shapes that fit both."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import onnx

from ..errors import InputError
from .failures import CannotRun
from .sizes import Dimensions, Shapes


class Interface:
    def __init__(
        self,
        before: onnx.GraphProto,
        after: onnx.GraphProto,
        shapes: Mapping[str, Sequence[int]],
        given: Mapping[str, np.ndarray],
    ) -> None:
        sides = _fed_inputs(before), _fed_inputs(after)
        outputs = [{value.name: value.type for value in graph.output} for graph in (before, after)]
        _require_same("input", *sides)
        _require_same("output", *outputs)
        self._types = sides[0]
        for name in (*shapes, *given):
            if name not in self._types:
                raise InputError(f"the model has no input {name!r}; its inputs are {_listed(self._types)}")
        for name, value in given.items():
            if value.dtype != self.dtype(name):
                raise InputError(f"input {name!r} must be {self.dtype(name)}, but the array given is {value.dtype}")

        self._dimensions = Dimensions()
        for model, types in zip(("the first model", "the second model"), sides, strict=True):
            for name, kind in types.items():
                if kind.tensor_type.HasField("shape"):
                    self._dimensions.declare(name, [_dimension(dim) for dim in kind.tensor_type.shape.dim], model)
        for name, shape in shapes.items():
            self._dimensions.declare(name, list(shape), "the pinned shape")
        for name, value in given.items():
            self._dimensions.declare(name, list(value.shape), "the array given")
        self._weight_sizes = [size for tensor in before.initializer for size in tensor.dims]

    def dtype(self, name: str) -> np.dtype:
        if self._types[name].tensor_type.elem_type not in onnx.helper.get_all_tensor_dtypes():
            raise CannotRun(f"input {name!r} is not a tensor of a known type")
        return onnx.helper.tensor_dtype_to_np_dtype(self._types[name].tensor_type.elem_type)

    def candidate_shapes(self) -> Iterator[Shapes]:
        for name in self._types:
            self.dtype(name)
            if name not in self._dimensions.ranks:
                raise CannotRun(f"input {name!r} has no declared shape: give its shape or its values")
        return self._dimensions.candidates(self._weight_sizes)

    def symbolic(self) -> list[str]:
        """The inputs whose size is free."""
        return self._dimensions.free_inputs()


def _fed_inputs(graph: onnx.GraphProto) -> dict[str, onnx.TypeProto]:
    stored = {tensor.name for tensor in graph.initializer} | {t.values.name for t in graph.sparse_initializer}
    return {value.name: value.type for value in graph.input if value.name not in stored}


def _dimension(dim: Any) -> int | str | None:
    if dim.HasField("dim_value") and dim.dim_value >= 0:
        return dim.dim_value
    return None if dim.dim_param in ("", "?", "-1", "None") else dim.dim_param


def _listed(names: Mapping[str, Any]) -> str:
    return ", ".join(map(repr, names)) or "none"


def _require_same(kind: str, first: Mapping[str, onnx.TypeProto], second: Mapping[str, onnx.TypeProto]) -> None:
    if first.keys() != second.keys():
        raise InputError(f"the models have different {kind}s: {_listed(first)} against {_listed(second)}")
    for name in first:
        codes = [types[name].tensor_type.elem_type for types in (first, second)]
        if all(codes) and codes[0] != codes[1]:
            known = {code: label.lower() for label, code in onnx.TensorProto.DataType.items()}
            one, other = (known.get(code, code) for code in codes)
            raise InputError(f"{kind} {name!r} is {one} in the first model and {other} in the second")
