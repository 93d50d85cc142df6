"""Pool a batch as one image with more channels.

A pool treats every channel alike, so [N, C, H, W] is reshaped to [1, N * C, H, W] and back.

Costs two Reshapes, and no arithmetic. The batch or the channels may be symbolic, but not both.
"""

from __future__ import annotations

from ...graph import Graph, Node
from ...graph.window import GLOBAL_POOLS, POOLS
from ..movement import reshaped
from ..patch import Patch
from ..replacement import Decline, Replacement
from ..windows import plain_window

OPS = tuple(sorted(POOLS | GLOBAL_POOLS))
PRECISION = "float"


def rewrite(node: Node, graph: Graph) -> Replacement:
    window = plain_window(node)
    assert node.x.shape
    batch, channels = node.x.shape[:2]
    if batch == 1:
        raise Decline("its batch is already 1")
    patch = Patch(graph, node)
    pooled = patch.like(node, reshaped(patch, node.x, node.x.shape, (1, batch * channels, *window.input)))
    return patch.finish(
        reshaped(patch, pooled, (1, batch * channels, *window.output), (batch, channels, *window.output))
    )
