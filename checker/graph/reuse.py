"""Take a node over from an earlier graph, where inferring it again would give the same.

A planner builds a graph for every rewrite that it tries, so this is the hot path, and is written for speed.
"""

from __future__ import annotations

from collections.abc import Mapping
from operator import attrgetter

from msgspec.structs import replace

from .symbols import is_static
from .view import Node, Tensor

_STATE = attrgetter("shape", "dtype", "constant", "foldable", "feedable", "sparse")


def copied(tensor: Tensor, producer: Node | None) -> Tensor:
    return replace(tensor, consumers=[], producer=producer, is_output=False)


def reused(old: Node, visible: Mapping[str, Tensor], only_static: bool) -> Node | None:
    """The node on the tensors of the new graph. None if they differ, or if it has nodes of its own."""
    if old.bodies or old.function or old.captures or (only_static and not _is_static(old)):
        return None
    inputs: list[Tensor | None] = []
    for before in old.inputs:
        now = before and visible[before.name]
        if now and before and not _alike(before, now):
            return None
        inputs.append(now)
    node = replace(old)
    if old.twin or len(old.outputs) > 1 or len(inputs) > len(old.reads):
        node.connect(inputs, [tensor and copied(tensor, node) for tensor in old.outputs])
    else:  # the usual node, whose lists can be shared
        node.y = copied(old.y, node)
        node.outputs = node.writes = [node.y]  # type: ignore[assignment]
        node.inputs = node.reads = node.operands = inputs  # type: ignore[assignment]
    return node


def _alike(first: Tensor, second: Tensor) -> bool:
    """The shapes in a sequence follow from the nodes that built it, so two of them are never known to be alike."""
    if _STATE(first) != _STATE(second) or first.container or second.container:
        return False
    if (first.stored is None) != (second.stored is None) or (first.producer is None) != (second.producer is None):
        return False
    if first.value is None or second.value is None or first.value is second.value:
        return first.value is second.value
    if first.numbers is not None and second.numbers is not None:
        return first.numbers.tobytes() == second.numbers.tobytes()
    return bool(first.value.tolist() == second.value.tolist())


def _is_static(node: Node) -> bool:
    """Then no assumption went into it."""
    if node.kind == "Constant":
        return True
    return all(is_static(t.shape) and not t.declared and t.value is t.numbers for t in (*node.writes, *node.reads))
