"""Where in the user's source a node came from."""

from __future__ import annotations

from ..graph import Node
from ..results import Origin


def origin_of(node: Node) -> Origin | None:
    trace = node.trace
    known = trace.op or trace.module or trace.file
    return Origin(op=trace.op, module=trace.module, file=trace.file, line=trace.line) if known else None
