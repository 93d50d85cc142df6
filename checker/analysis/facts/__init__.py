"""The values of the names that conditions use."""

from .records import NodeFacts, Options, TensorFacts
from .world import World

__all__ = ["NodeFacts", "Options", "TensorFacts", "World"]
