"""The shape of each tensor in a sequence. onnx's own inference keeps one merged shape, and no length."""

from __future__ import annotations

from .symbols import Shape
from .view import Node, Tensor

_EDITS = ("SequenceInsert", "SequenceErase", "Identity")
_LONGEST = 100_000


def element_shapes(sequence: Tensor) -> list[Shape | None] | None:
    """None where the length or the order is known only at run time."""
    edits, source = [], sequence.producer
    while source and source.kind in _EDITS:
        edits.append(source)
        source = source.x.producer
    shapes = _initial(source) if source else None
    for edit in reversed(edits):
        if shapes is None or not isinstance(position := edit.argument("position", len(shapes)), int):
            return None
        if edit.kind == "SequenceInsert":
            shapes.insert(position, edit.operands[1].shape)
        elif edit.kind == "SequenceErase":
            del shapes[position if edit.has("position") else -1]
    return shapes


def _initial(node: Node) -> list[Shape | None] | None:
    if node.kind in ("SequenceConstruct", "SequenceEmpty"):
        return [tensor.shape for tensor in node.operands]
    if node.kind != "SplitToSequence" or node.x.shape is None:
        return None
    shape, axis = node.x.shape, node.argument("axis") % len(node.x.shape)
    size, lengths = shape[axis], node.argument("split", 1)
    if isinstance(lengths, int) and isinstance(size, int) and size <= _LONGEST:
        lengths = [min(lengths, size - start) for start in range(0, size, lengths)]
    if not isinstance(lengths, list):
        return None
    keeps_axis = node.has("split") or node.argument("keepdims")
    return [(*shape[:axis], *([length] if keeps_axis else []), *shape[axis + 1 :]) for length in lengths]
