"""What is handed to the verifier."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx


@dataclass(frozen=True)
class Program:
    """A runnable model. It is never serialised, so its big initializers may be stubs without data."""

    model: onnx.ModelProto
    load: Callable[[str], np.ndarray] | None = None
    """Gives a top-level initializer by name; raises InputError if the weights file is missing."""
    base_dir: Path | None = None
    """The folder of the external data that `load` does not cover."""


@dataclass(frozen=True)
class Region:
    """The two sides of one replacement."""

    before: Sequence[onnx.NodeProto]
    after: Sequence[onnx.NodeProto]
    outputs: Mapping[str, str]
    """Each boundary tensor of `before`, and the tensor, initializer or region input that stands for it in `after`."""
