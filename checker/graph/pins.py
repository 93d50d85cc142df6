"""Give symbolic input dims the sizes that the user chose."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral

import onnx

from ..errors import InputError
from .model import Model


def declared_dims(value: onnx.ValueInfoProto) -> list[int | str] | None:
    """Each dim as the file has it: a number (perhaps -1), a name, or "" for neither."""
    if not value.type.tensor_type.HasField("shape"):
        return None
    dims = value.type.tensor_type.shape.dim
    return [dim.dim_value if dim.HasField("dim_value") else str(dim.dim_param) for dim in dims]


def run_time_inputs(model: Model) -> dict[str, onnx.ValueInfoProto]:
    return {value.name: value for value in model.body.inputs if value.name not in model.body.constants}


def dim_names(model: Model) -> set[str]:
    dims = (dim for value in run_time_inputs(model).values() for dim in declared_dims(value) or ())
    return {dim for dim in dims if is_named(dim) and isinstance(dim, str)}


def is_named(dim: int | str) -> bool:
    return isinstance(dim, str) and dim not in ("", "?")


def pin(model: Model, shapes: Mapping[str, Sequence[int]], dims: Mapping[str, int]) -> Model:
    if not shapes and not dims:
        return model
    inputs, names = run_time_inputs(model), dim_names(model)
    for name in dims.keys() - names:
        raise InputError(f"--dim names no symbolic dim: {name!r}; the model has {', '.join(sorted(names)) or 'none'}")
    for size in (*dims.values(), *(size for shape in shapes.values() for size in shape)):
        if not isinstance(size, Integral) or not 0 <= int(size) < 2**63:
            raise InputError(f"a pinned size must be a whole number that is not negative, got {size!r}")
    sizes = dict(dims)
    for name, shape in shapes.items():
        if name not in inputs:
            raise InputError(f"--input-shape names no input: {name!r}; the model has {', '.join(inputs) or 'none'}")
        _bind(inputs[name], shape, sizes)

    def pinned(values: Sequence[onnx.ValueInfoProto]) -> list[onnx.ValueInfoProto]:
        return [_with_sizes(value, shapes.get(value.name), sizes) for value in values]

    body = model.body
    outputs, value_info = (list(map(without_negative_dims, pinned(part))) for part in (body.outputs, body.value_info))
    return replace(model, body=replace(body, inputs=pinned(body.inputs), outputs=outputs, value_info=value_info))


def without_negative_dims(value: onnx.ValueInfoProto) -> onnx.ValueInfoProto:
    """Some exporters write -1 for "any size", which onnx's checker takes literally once it can infer the size."""
    if all(dim.dim_value >= 0 for dim in value.type.tensor_type.shape.dim):
        return value
    copy = onnx.ValueInfoProto.FromString(value.SerializeToString())
    for dim in copy.type.tensor_type.shape.dim:
        if dim.dim_value < 0:
            dim.ClearField("dim_value")
    return copy


def _bind(value: onnx.ValueInfoProto, shape: Sequence[int], sizes: dict[str, int]) -> None:
    if value.type.WhichOneof("value") not in ("tensor_type", None):
        raise InputError(f"--input-shape names {value.name!r}, which is not a tensor; leave it out")
    declared = declared_dims(value)
    if declared is None:
        return
    wanted = [sizes.setdefault(str(d), size) if is_named(d) else d for d, size in zip(declared, shape, strict=False)]
    clash = any(isinstance(d, int) and 0 <= d != size for d, size in zip(wanted, shape, strict=False))
    if clash or len(declared) != len(shape):
        shown = "x".join(f"{d}={sizes[str(d)]}" if str(d) in sizes else str(d) or "?" for d in declared)
        raise InputError(
            f"--input-shape {value.name}={'x'.join(map(str, shape))} contradicts the model's {shown or 'scalar'}; "
            "only symbolic dims can be pinned, each to one size"
        )


def _with_sizes(
    value: onnx.ValueInfoProto, shape: Sequence[int] | None, sizes: Mapping[str, int]
) -> onnx.ValueInfoProto:
    copy = onnx.ValueInfoProto()
    copy.CopyFrom(value)
    if shape is not None:
        dims = [onnx.TensorShapeProto.Dimension(dim_value=size) for size in shape]
        copy.type.tensor_type.shape.CopyFrom(onnx.TensorShapeProto(dim=dims))
    for dim in copy.type.tensor_type.shape.dim:
        if dim.dim_param in sizes:
            dim.dim_value = sizes[dim.dim_param]
    return copy
