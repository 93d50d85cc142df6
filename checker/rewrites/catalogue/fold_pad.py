"""Fold a Pad into the pads of the convolution or pool after it.

That is right only if the Pad fills in what the op itself would: 0 for a Conv, an AveragePool or an LpPool, the input's
zero point for a quantized Conv, and for a MaxPool a value that cannot win (the lowest of the type, or 0 after a Relu).

Costs nothing.

Needs constant, non-negative pads on the spatial axes alone, and a Pad with one user. A pool needs an input that cannot
be empty and pads below its kernel size, and an average must not have uncounted pads of its own.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...graph import Graph, Node, Tensor, is_static
from ...graph.window import POOLS
from ..builders.emptiness import require_not_empty
from ..builders.idioms import shape_of
from ..builders.movement import lowest
from ..builders.windows import Axis, axes_of, counts_pads, geometry, note_reordered_maximum, pads_fit
from ..editing.patch import Patch
from ..editing.replacement import Decline, Replacement
from ..editing.values import values_of

OPS = ("Pad",)
PRECISION = "float"

_QUANTIZED = ("QLinearConv", "ConvInteger")  # both have the zero point of x as input 2


def rewrite(node: Node, graph: Graph) -> Replacement:
    user = node.y.sole_consumer
    if not user or not user.kind or user.op_type not in {"Conv", *_QUANTIZED, *POOLS} or user.x is not node.y:
        raise Decline("its only user is not a convolution or a pool")
    if node.argument("mode") != "constant":
        raise Decline(f"its mode is {node.argument('mode')}")
    own = axes_of(user)
    pairs = zip(own, _spatial_pads(node, len(own) + 2), strict=True)
    axes = [replace(axis, begin=axis.begin + begin, end=axis.end + end) for axis, (begin, end) in pairs]
    value = _scalar(node.input("constant_value"), node.attributes.get("value", 0))
    relu = _rectifier(node.x, own) if user.op_type == "MaxPool" and lowest(node.x) < value <= 0 else None
    if not relu:
        _require_neutral(value, user, own)
    if user.kind in POOLS and not pads_fit(axes):
        raise Decline("the pool's pads would be as large as its kernel, which runtimes refuse")
    if user.kind in POOLS:
        require_not_empty(graph, shape_of(node.x)[2:], "what it pads")
    counting = {"count_include_pad": 1} if user.op_type == "AveragePool" else {}
    # The Relu is what makes the fold right, so it belongs to the region that gets verified.
    patch = Patch(graph, *filter(None, (relu, node, user)))
    note_reordered_maximum(patch, user)
    results = {relu.y: patch.like(relu, relu.x)} if relu else {}
    results[user.y] = patch.like(user, results.get(node.x, node.x), *user.inputs[1:], **geometry(axes), **counting)
    return patch.finish(results)


def _spatial_pads(pad: Node, rank: int) -> list[tuple[int, int]]:
    amounts, axes = pad.argument("pads"), pad.argument("axes", range(rank))
    if not is_static(amounts) or not is_static(axes):
        raise Decline("its pads are known only at run time")
    pads = [(0, 0)] * rank
    for position, axis in enumerate(axes):
        pads[axis] = amounts[position], amounts[len(axes) + position]
    if min(amounts, default=0) < 0:
        raise Decline("it crops")
    if any((*pads[0], *pads[1])):
        raise Decline("it pads the batch or the channels")
    return pads[2:]


def _scalar(tensor: Tensor | None, default: float = 0) -> float:
    return values_of(tensor).item(0) if tensor else default


def _rectifier(x: Tensor, axes: Sequence[Axis]) -> Node | None:
    """Without dilation, every window holds one of the Relu's values."""
    return x.producer if x.producer and x.producer.kind == "Relu" and all(a.dilation == 1 for a in axes) else None


def _require_neutral(value: float, user: Node, axes: Sequence[Axis]) -> None:
    if user.op_type == "MaxPool":
        if value != lowest(user.x):
            raise Decline(f"its value {value:g} could be the largest of a window")
        return
    zero = _scalar(user.input(2)) if user.op_type in _QUANTIZED else 0
    if value != zero:
        raise Decline(f"it fills in {value:g}, where the {user.op_type} pads with {zero:g}")
    if user.op_type == "AveragePool" and any(axis.overhang if counts_pads(user) else any(axis.pads) for axis in axes):
        raise Decline("the AveragePool has padding of its own that it does not count")
