"""Read an ONNX file, or say what the file is instead."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

import onnx
from google.protobuf.message import DecodeError

from ..errors import InputError
from .constants import ExternalData
from .model import Model

_OTHER_FORMATS = {
    rb"\Z": "the file is empty; export or download the model again",
    rb"version https://git-lfs": "this is a Git LFS pointer, not the model; run `git lfs pull`",
    rb"....TFL3": "this is a TFLite model; convert it to ONNX first, for example with tf2onnx",
    rb"....ORTM": "this is an onnxruntime .ort file; pass the ONNX model that it was made from",
    rb"....ET\d\d": "this is a compiled ExecuTorch program; pass the ONNX export of the module",
    rb"PK\x03\x04|\x80[\x02-\x05]": "this is a PyTorch checkpoint or another archive; export it with torch.onnx.export",
    rb"....\0\0\0\0\{": "this is a safetensors file, which has no graph; export the model with torch.onnx.export",
    rb"\x1f\x8b": "this is a gzip archive; unpack it first",
    rb"(?i:\s*<(!doctype|html))": "this is a web page, not the model; download the raw file",
}


def load_model(source: Path | onnx.ModelProto, *, read_weights: bool = True) -> Model:
    """With read_weights off, no large external tensor is ever read."""
    if isinstance(source, onnx.ModelProto):
        proto, folder = source, None
    else:
        proto, folder = _parse(source), source.absolute().parent
    if not proto.HasField("graph") or not proto.graph.output:
        raise InputError("not an ONNX model: it has no graph with outputs; export the model again")
    for tensor in stored_tensors(proto):
        if tensor.data_location == onnx.TensorProto.EXTERNAL:
            _refuse_escape(tensor)
    model = Model.of(proto, ExternalData(folder, read_weights))
    if not model.opsets:
        raise InputError("the model names no opset, so the file is probably truncated; export or download it again")
    if model.opsets.get("", 1) < 1:
        raise InputError(f"opset {model.opsets['']} does not exist; export the model again")
    return model


def stored_tensors(proto: onnx.ModelProto) -> Iterator[onnx.TensorProto]:
    """Every initializer and tensor attribute, those of subgraphs and functions included."""
    pending: list[onnx.GraphProto | onnx.FunctionProto] = [proto.graph, *proto.functions]
    while pending:
        graph = pending.pop()
        yield from getattr(graph, "initializer", ())
        for node in graph.node:
            for attribute in node.attribute:
                if attribute.type == onnx.AttributeProto.TENSOR:
                    yield attribute.t
                elif attribute.type == onnx.AttributeProto.GRAPH:
                    pending.append(attribute.g)


def _parse(path: Path) -> onnx.ModelProto:
    try:
        with path.open("rb") as file:
            head = file.read(64)
        for signature, cause in _OTHER_FORMATS.items():
            if re.match(signature, head, re.DOTALL):
                raise InputError(cause)
        return onnx.load(path, format="protobuf", load_external_data=False)
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}; check the path") from error
    except DecodeError as error:
        raise InputError("not an ONNX model, or a truncated or damaged one; export or download it again") from error


def _refuse_escape(tensor: onnx.TensorProto) -> None:
    for entry in tensor.external_data:
        if entry.key != "location":
            continue
        location = PureWindowsPath(str(entry.value))  # takes both kinds of separator
        if location.anchor or ".." in location.parts:
            raise InputError(
                f"the data of {tensor.name!r} is at {entry.value!r}, outside the model's folder; "
                "save the model again with its data beside it"
            )
