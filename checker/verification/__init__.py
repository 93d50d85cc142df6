"""Runs two models in numpy and says whether they compute the same thing. Knows no rewrite."""

from .comparison import compare
from .feeds import read_inputs
from .program import Program, Region

__all__ = ["Program", "Region", "compare", "read_inputs"]
