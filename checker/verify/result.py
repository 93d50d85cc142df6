"""What a comparison found. Reports serialise it as it is, so it imports neither onnx nor numpy."""

from typing import Literal

import msgspec

Precision = Literal["exact", "float", "step"]
"""How far a rewrite may move a result: not at all, by float rounding, or by one quantization step."""


class Verification(msgspec.Struct):
    result: Literal["equivalent", "different", "unverified"]
    reason: str = ""
    """One line: which tensor diverges first and by how much, or why nothing could be shown."""
    tensor: str | None = None
    max_error: float = 0.0
    """The largest finite absolute error seen."""
    runs: int = 0
    regions: int = 0
    notes: list[str] = []
