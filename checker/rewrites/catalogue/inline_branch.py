"""Replace an If whose condition is constant by the branch that it takes.

Exporters leave such tests on shapes behind, and a compiler must convert both branches, even the one that never runs.

Needs a condition that follows from constants and static shapes, and a branch without further control flow.
"""

from __future__ import annotations

import numpy as np

from ...graph import Graph, Node
from ...graph.model import Body
from ..idioms import known
from ..inlining import inline
from ..patch import Patch
from ..replacement import Replacement

OPS = ("If",)
PRECISION = "exact"


def rewrite(node: Node, graph: Graph) -> Replacement:
    branch = "then_branch" if np.all(known(node, "cond")) else "else_branch"
    patch = Patch(graph, node)
    results = inline(patch, Body.of(node.attributes[branch], graph.model.external), ())
    return patch.finish({tensor: result for tensor, result in zip(node.outputs, results, strict=True) if tensor})
