"""Stored tensors as arrays, read when they are first needed."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnx
from onnx import external_data_helper, numpy_helper

from ..errors import InputError
from .failures import CannotRun, first_line
from .memory import reserve

_CACHE_BYTES = 512 * 2**20


def to_array(tensor: onnx.TensorProto | onnx.SparseTensorProto, base_dir: Path | None) -> np.ndarray:
    if isinstance(tensor, onnx.SparseTensorProto):
        values, indices = to_array(tensor.values, base_dir), to_array(tensor.indices, base_dir)
        reserve(tensor.dims, values.dtype)
        dense = np.zeros(tuple(tensor.dims), values.dtype)
        dense.flat[indices if indices.ndim == 1 else np.ravel_multi_index(tuple(indices.T), dense.shape)] = values
        return dense
    if external_data_helper.uses_external_data(tensor):
        if base_dir is None:
            raise CannotRun(f"missing weights: {tensor.name!r} is stored in another file")
        stub, tensor = tensor, onnx.TensorProto()
        tensor.CopyFrom(stub)  # onnx loads the data into the proto, which belongs to the caller
    try:
        return numpy_helper.to_array(tensor, str(base_dir or ""))
    except (OSError, ValueError, TypeError, KeyError, onnx.checker.ValidationError) as error:
        raise CannotRun(f"missing weights: cannot read {tensor.name!r}: {first_line(error)}") from error


class Weights:
    """The initializers of one graph. Past the cache size they are read again for each use, so any model fits."""

    def __init__(
        self, graph: onnx.GraphProto, base_dir: Path | None, load: Callable[[str], np.ndarray] | None = None
    ) -> None:
        self.stored: dict[str, onnx.TensorProto | onnx.SparseTensorProto] = {t.name: t for t in graph.initializer}
        self.stored.update((tensor.values.name, tensor) for tensor in graph.sparse_initializer)
        self._base_dir = base_dir
        self._load = load
        self._cache: dict[str, np.ndarray] = {}
        self._cached_bytes = 0

    def __contains__(self, name: str) -> bool:
        return name in self.stored

    def __getitem__(self, name: str) -> np.ndarray:
        if name in self._cache:
            return self._cache[name]
        value = self._read(name).view()
        value.flags.writeable = False
        if self._cached_bytes + value.nbytes <= _CACHE_BYTES:
            self._cache[name] = value
            self._cached_bytes += value.nbytes
        return value

    def _read(self, name: str) -> np.ndarray:
        if name not in self.stored:
            raise CannotRun(f"nothing produces the tensor {name!r}")
        tensor = self.stored[name]
        if self._load is None or isinstance(tensor, onnx.SparseTensorProto):
            return to_array(tensor, self._base_dir)
        try:
            return np.asarray(self._load(name))
        except InputError as error:
            raise CannotRun(f"missing weights: {first_line(error)}") from error
