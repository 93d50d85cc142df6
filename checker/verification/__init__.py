"""Runs two models in numpy and says whether they compute the same thing."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ..results import Precision, Verification

if TYPE_CHECKING:
    from .comparison import compare
    from .feeds import read_inputs
    from .program import Program, Region
    from .runtime import execute

__all__ = ["Precision", "Program", "Region", "Verification", "compare", "execute", "read_inputs"]

_HOMES = {
    "compare": "comparison",
    "read_inputs": "feeds",
    "Program": "program",
    "Region": "program",
    "execute": "runtime",
}


def __getattr__(name: str) -> Any:
    # Reports need only Verification, and must not pay for importing onnx.
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
