"""Run the passes that the compiler runs before it looks at support."""

from __future__ import annotations

from collections.abc import Sequence

from ...graph import Node, Tensor, is_static
from ...graph.constants import DTYPE_CODES
from ...rulebook.compiled import Pass
from ...rulebook.functions import flat
from ...rulebook.values import Unknown
from ...rulebook.versions import in_range
from ..facts import NodeFacts, Options, TensorFacts, World
from ..lowered import Lowered
from .draft import Draft, Edit, Merge, Repeat
from .group import members_of

MOST_SWEEPS = 32
_TINY = 8  # elements


def normalize(lowered: Lowered, options: Options) -> Lowered:
    """Each sweep decides on the graph as it was before that sweep."""
    draft: Draft | None = None
    world = World(lowered, options)
    for entry in options.setup.target.knowledge.passes.values():
        for _ in range(MOST_SWEEPS if entry.spec.repeat else 1):
            edits = _edits(entry, world) if in_range(options.setup.version, entry.scope.versions) else []
            if not edits:
                break
            draft = draft or Draft(lowered.stored)
            lowered = draft.apply(entry.spec, edits)
            world = World(lowered, options)
    return lowered


def _edits(entry: Pass, world: World) -> list[Edit]:
    ops = entry.scope.ops
    nodes = world.graph.nodes if ops is None else [n for n in world.graph.nodes if world.key_of(n) in ops]
    chosen = [facts for facts in map(world.of_node, nodes) if entry.scope.holds(facts) is True]
    if entry.spec.do == "deduplicate":
        return _repeats([facts.node for facts in chosen if not facts.node.bodies], world.graph.nodes)
    if entry.spec.do:
        return [facts.node for facts in chosen if _allows(entry.spec.do, facts.node)]
    merges: list[Edit] = []
    replaced, involved = set[Node](), set[Node]()
    for merge in filter(None, (_merge(entry, facts) for facts in chosen)):
        own = {merge.lead, merge.members[-1]}  # the others may be shared, as one DequantizeLinear is by two ops
        if involved.isdisjoint(own) and replaced.isdisjoint(merge.members):
            merges.append(merge)
            replaced |= own
            involved.update(merge.members)
    return merges


def _repeats(nodes: list[Node], graph: Sequence[Node]) -> list[Edit]:
    """The nodes that compute what an earlier one of them does. Tiny constants count as the same by their value."""
    firsts: dict[object, Node] = {}
    same: dict[Tensor | None, object] = {}
    pairs: list[tuple[Node, Node]] = []
    for node in nodes:
        attributes = frozenset(attribute.SerializeToString() for attribute in node.proto.attribute)
        inputs = tuple(same.get(tensor) or _identity(tensor) for tensor in node.inputs)
        first = firsts.setdefault((node.domain, node.op_type, attributes, inputs, *map(bool, node.outputs)), node)
        if first is not node and not any(tensor.is_output for tensor in node.writes):
            pairs.append((node, first))
            same.update(zip(node.writes, map(_identity, first.writes), strict=True))
    order, kept = _depth_first(graph) if pairs else {}, dict[Node, Node]()
    for node, first in pairs:
        if not any(tensor.is_output for tensor in first.writes):
            kept[first] = min(kept.get(first, first), node, key=order.__getitem__)
    return [Repeat(node, first, kept.get(first) is node) for node, first in pairs]


def _depth_first(nodes: Sequence[Node]) -> dict[Node, int]:
    """Each node's place in a walk back from the unread nodes, which takes the later of two neighbours first."""
    order: dict[Node, int] = {}
    seen: set[Node] = set()
    pending = [(node, False) for node in nodes if not any(tensor.consumers for tensor in node.writes)]
    while pending:
        node, finished = pending.pop()
        if finished:
            order[node] = len(order)
        elif node not in seen:
            seen.add(node)
            sources = sorted({t.producer for t in node.reads if t.producer}, key=lambda source: source.index)
            pending += [(node, True), *((source, False) for source in sources)]
    return order


def _identity(tensor: Tensor | None) -> object:
    value = tensor.numbers if tensor and tensor.stored and not tensor.feedable else None
    return tensor if value is None or value.size > _TINY else (value.dtype, value.shape, value.tobytes())


def _allows(action: str, node: Node) -> bool:
    if node.bodies:
        return False
    if action == "fold":
        return all(tensor.dtype and is_static(tensor.shape) for tensor in node.writes)
    others_unused = not any(tensor.consumers or tensor.is_output for tensor in node.writes[1:])
    if action == "drop":
        return bool(node.operands) and others_unused
    return len(node.writes) == 1 and len(node.y.consumers) + node.y.is_output > 1


def _merge(entry: Pass, facts: NodeFacts) -> Merge | None:
    assert entry.merge
    members = members_of(entry.merge(facts), facts.node)
    if not members or any(node.bodies or node.function for node in members):
        return None
    inputs = flat([entry.inputs(facts)]) if entry.inputs else facts["inputs"]
    if not all(tensor is None or isinstance(tensor, TensorFacts) for tensor in inputs):
        return None
    tensors = [tensor and tensor.tensor for tensor in inputs]
    if any(tensor and tensor.producer and tensor.producer.index >= members[-1].index for tensor in tensors):
        return None
    attributes = {name: value(facts) for name, value in entry.attributes.items()}
    dtype = entry.dtype(facts) if entry.dtype else None
    plain = all(item is None or isinstance(item, int | float | str) for item in flat(list(attributes.values())))
    if not plain or isinstance(dtype, list | Unknown) or not (dtype is None or dtype in DTYPE_CODES):
        return None
    return Merge(facts.node, members, tensors, attributes, dtype)
