"""Faults that a node has whatever its inputs turn out to be. onnx looks for them only where it infers types."""

from __future__ import annotations

from functools import cache

import onnx

from ..errors import InputError
from .signatures import NEWEST_OPSET, TWIN_OPSET, signature
from .view import Node
from .window import WINDOWED, require_window_attributes


class _Form:
    """What a schema demands, read once: each access to onnx's own object builds a copy."""

    def __init__(self, schema: onnx.defs.OpSchema) -> None:
        option = onnx.defs.OpSchema.FormalParameterOption
        self.inputs = range(schema.min_input, schema.max_input + 1)
        self.required_inputs = {
            i: formal.name for i, formal in enumerate(schema.inputs) if formal.option == option.Single
        }
        self.variadic = bool(schema.inputs) and schema.inputs[0].option == option.Variadic
        self.types = {name: int(a.type) for name, a in schema.attributes.items()}  # type: ignore[call-overload]
        self.required = [name for name, attribute in schema.attributes.items() if attribute.required]


@cache
def _form(op_type: str, opset: int) -> _Form | None:
    """Optimizers put ops into opsets that are too old for them; those have the form of their first version."""
    opsets = range(min(opset, NEWEST_OPSET), NEWEST_OPSET + 1)
    schema = next(filter(None, (signature(op_type, "", version).schema for version in opsets)), None)
    return _Form(schema) if schema else None


def require_well_formed(node: Node) -> None:
    """Passes over attributes that the specification lacks, which compilers ignore."""
    foreign = bool(node.domain)
    form = node.kind and (_form(node.kind, TWIN_OPSET) if foreign else _form(node.op_type, node.opset))
    if not form:
        return
    inputs = node.operands if foreign else node.inputs
    if len(inputs) not in form.inputs:
        raise InputError(f"it cannot take {len(inputs)} input{'s' * (len(inputs) != 1)}")
    if None in inputs:
        for position, name in form.required_inputs.items():
            if not inputs[position]:
                raise InputError(f"its input {name} is missing")
        if form.variadic:
            raise InputError("one of its inputs is missing")
    for attribute in node.proto.attribute:
        wanted = form.types.get(attribute.name, attribute.type)
        if attribute.type != wanted or attribute.ref_attr_name:
            raise InputError(f"{attribute.name} must be given as {onnx.AttributeProto.AttributeType.Name(wanted)}")
    for name in form.required:
        if name not in node.attributes:
            raise InputError(f"it has no {name}")
    if node.kind in WINDOWED:
        require_window_attributes(node)
