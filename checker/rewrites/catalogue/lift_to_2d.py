"""Run a 1-D convolution or pool as a 2-D one of height 1.

An Unsqueeze goes before the op and a Squeeze after it. Constant weights are reshaped in place.

Costs those two nodes, and no arithmetic. Needs an input of rank 3.
"""

from __future__ import annotations

from typing import Any

from ...graph import Graph, Node
from ...graph.window import WINDOWED
from ..builders.filters import convolve, filter_shape, rearranged
from ..builders.windows import note_reordered_maximum, plain_window
from ..editing.patch import Patch
from ..editing.replacement import Decline, Replacement

OPS = (*sorted(WINDOWED), "QLinearConv")
PRECISION = "float"

_HEIGHT = {"kernel_shape": 1, "strides": 1, "dilations": 1, "output_shape": 1, "output_padding": 0}


def rewrite(node: Node, graph: Graph) -> Replacement:
    if len(plain_window(node).input) != 1:
        raise Decline("it is not 1-D")
    changes: dict[str, Any] = {
        name: [height, node.attributes[name][-1]] for name, height in _HEIGHT.items() if node.attributes.get(name)
    }
    if pads := node.attributes.get("pads"):
        changes["pads"] = [0, pads[0], 0, pads[1]]
    patch = Patch(graph, node)
    note_reordered_maximum(patch, node)
    x = patch.op("Unsqueeze", node.x, axes=[2])
    if len(node.operands) == 1:
        lifted = patch.like(node, x, **changes)
    else:
        lifted = convolve(patch, node, x, _lifted_weights(patch, node), *node.operands[2:], **changes)
    return patch.finish(patch.op("Squeeze", lifted, axes=[2]))


def _lifted_weights(patch: Patch, conv: Node) -> str:
    if not conv.operands[1].foldable:
        return patch.op("Unsqueeze", conv.operands[1], axes=[2])
    *channels, width = filter_shape(conv)
    return rearranged(patch, conv, (*channels, 1, width), lambda weights: weights)
