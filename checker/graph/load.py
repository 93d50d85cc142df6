"""Read an ONNX file, or say what the file is instead."""

from __future__ import annotations

import re
import stat
from collections.abc import Iterator
from mmap import ACCESS_COPY, mmap
from pathlib import Path

import onnx
from google.protobuf.message import DecodeError

from ..errors import InputError
from .external import LFS_POINTER, ExternalData
from .model import Model, require_text, standard_domain
from .signatures import OLDEST_OPSET

MAX_FILE_BYTES = 2**31  # protobuf's own limit
_TENSOR, _SPARSE, _GRAPH = onnx.AttributeProto.TENSOR, onnx.AttributeProto.SPARSE_TENSOR, onnx.AttributeProto.GRAPH

_OTHER_FORMATS = {
    rb"\Z": "the file is empty; export or download the model again",
    LFS_POINTER: "this is a Git LFS pointer, not the model; run `git lfs pull`",
    rb"....TFL3": "this is a TFLite model; convert it to ONNX first, for example with tf2onnx",
    rb"....ORTM": "this is an onnxruntime .ort file; pass the ONNX model that it was made from",
    rb"....ET\d\d": "this is a compiled ExecuTorch program; pass the ONNX export of the module",
    rb"PK\x03\x04|\x80[\x02-\x05]": "this is a PyTorch checkpoint or another archive; export it with torch.onnx.export",
    rb"....\0\0\0\0\{": "this is a safetensors file, which has no graph; export the model with torch.onnx.export",
    rb"\x89HDF": "this is an HDF5 (Keras) file; convert it to ONNX first, for example with tf2onnx",
    rb"GGUF": "this is a GGUF file, which has no graph; pass the ONNX export of the model",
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
    external = ExternalData(folder, read_weights)
    for tensor in stored_tensors(proto):
        require_text(tensor.name)
        for entry in tensor.external_data:
            require_text(entry.value)
        if tensor.data_location == onnx.TensorProto.EXTERNAL:
            external.require_sound(tensor)
    model = Model.of(proto, external)
    if not model.opsets:
        raise InputError("the model names no opset, so the file is probably truncated; export or download it again")
    opset = model.opsets.get("", 0)
    if opset < OLDEST_OPSET and any(not standard_domain(node.domain) for node in model.body.nodes):
        if opset < 1:
            raise InputError("the model has standard ops but imports no opset for them; export the model again")
        raise InputError(
            f"opset {opset} is older than {OLDEST_OPSET}, the oldest that the rules know; "
            "export the model again, or upgrade it with onnx.version_converter"
        )
    return model


def stored_tensors(proto: onnx.ModelProto) -> Iterator[onnx.TensorProto]:
    """Every initializer and tensor attribute, those of subgraphs and functions included."""
    pending: list[onnx.GraphProto | onnx.FunctionProto] = [proto.graph, *proto.functions]
    while pending:
        graph = pending.pop()
        yield from getattr(graph, "initializer", ())
        sparse = list(getattr(graph, "sparse_initializer", ()))
        for node in graph.node:
            for attribute in node.attribute:
                if (kind := attribute.type) == _TENSOR:
                    yield attribute.t
                elif kind == _GRAPH:
                    pending.append(attribute.g)
                elif kind == _SPARSE:
                    sparse.append(attribute.sparse_tensor)
        yield from (part for tensor in sparse for part in (tensor.values, tensor.indices))


def _parse(path: Path) -> onnx.ModelProto:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError("this is not a regular file; pass the path of a .onnx file")
        with path.open("rb") as file:
            head = file.read(64)
        for signature, cause in _OTHER_FORMATS.items():
            if re.match(signature, head, re.DOTALL):
                raise InputError(cause)
        if status.st_size >= MAX_FILE_BYTES:
            raise InputError("no ONNX file can be 2 GiB or more; pass the .onnx file, saved with external data")
        with path.open("rb") as file:  # mapped, since reading would copy the weights once more before protobuf does
            content = memoryview(mmap(file.fileno(), 0, access=ACCESS_COPY))
        return onnx.ModelProto.FromString(content)  # type: ignore[arg-type]
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}; check the path") from error
    except DecodeError as error:
        raise InputError("not an ONNX model, or a truncated or damaged one; export or download it again") from error
