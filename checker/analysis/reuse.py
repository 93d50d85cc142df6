"""Tell which facts of an earlier graph still hold, so that only what a rewrite touched is judged again."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from operator import attrgetter

from ..graph import Graph, Node, Tensor
from ..rulebook.values import identical, is_portable
from .facts.records import EVERYTHING, MODEL_ID, Facts, Traced, tensor_id
from .lowered import Lowered

_TENSOR_STATE = attrgetter(
    "name", "dtype", "shape", "container", "constant", "foldable", "is_input", "is_output", "sparse", "feedable"
)


def carry_over(earlier: Facts, world: Facts, touched: Iterable[object] = ()) -> set[object] | None:
    """Hands on the memos that still hold, and returns the marks of all that has changed, `touched` included.

    A memo that read a changed thing is worked out again. If it has its old value, the change goes no further.
    None if the graphs have too little in common.
    """
    changed = set() if earlier.lowered is world.lowered else _differences(earlier.lowered, world.lowered)
    if changed is None:
        return None
    changed.update(touched, [EVERYTHING])
    owners, memos, untouched = _Owners(world, changed), world.memos, changed.isdisjoint
    world.inherits = True
    for key, memo in earlier.memos.copy().items():  # which grows if the new world asks it for settled fallbacks
        if untouched(memo.trail):
            memos.setdefault(key, memo)
        elif not (
            is_portable(memo.value) and (facts := owners.find(memo.owner)) and identical(facts[memo.name], memo.value)
        ):
            changed.add(key)
    world.trail.clear()
    return changed


class _Owners:
    """The records that are worth asking again. All that read a changed node's facts is out of date anyway."""

    def __init__(self, world: Facts, changed: set[object]) -> None:
        self._world = world
        self._nodes = {node.id: node for node in world.graph.all_nodes if node.id not in changed}
        self._tensors = {tensor_id(tensor): tensor for scope in world.graph.scopes for tensor in scope.tensors.values()}

    def find(self, owner: str) -> Traced | None:
        if node := self._nodes.get(owner):
            return self._world.of_node(node)
        return self._world.model if owner == MODEL_ID else self._world.of_tensor(self._tensors.get(owner))


def _differences(before: Lowered, after: Lowered) -> set[object] | None:
    """The marks of the nodes that are new, gone or changed, and of the tensors that they read."""
    comparison = _Comparison(before, after)
    if not comparison.same_model(before.graph, after.graph):
        return None
    olds = {node.id: node for node in before.graph.all_nodes}
    different: list[Node] = []
    last = -1
    for node in after.graph.all_nodes:
        old = olds.get(node.id)
        if old and old.index > last and comparison.same_node(old, node):  # the order decides which match comes first
            last = olds.pop(node.id).index
        else:
            different.append(node)
    different += olds.values()
    return {node.id for node in different} | {tensor_id(tensor) for node in different for tensor in node.reads}


class _Comparison:
    def __init__(self, before: Lowered, after: Lowered) -> None:
        self._before, self._after = before, after
        self._as_stored = before.graph is before.stored and after.graph is after.stored
        self._is_lowered = not self._as_stored or before.grouped or after.grouped
        self._tensors: dict[Tensor | None, Tensor | None] = {None: None}  # the last that each was found the same as

    def same_model(self, old: Graph, new: Graph) -> bool:
        if old.model.opsets != new.model.opsets or list(old.model.body.inputs) != list(new.model.body.inputs):
            return False
        return self._same_tensors(old.inputs, new.inputs) and self._same_tensors(old.outputs, new.outputs)

    def same_node(self, old: Node, new: Node) -> bool:
        if old.live != new.live or old.out_of_order != new.out_of_order:
            return False
        if self._is_lowered and _lowering(self._before, old) != _lowering(self._after, new):
            return False
        return (self._as_stored and old.edition is new.edition and not new.parent) or (
            (old.proto is new.proto or old.proto == new.proto)
            and old.kind == new.kind
            and self._same_tensors(old.inputs, new.inputs)
            and self._same_tensors(old.outputs, new.outputs)
        )

    def _same_tensors(self, olds: Sequence[Tensor | None], news: Sequence[Tensor | None]) -> bool:
        if len(olds) != len(news):
            return False
        for old, new in zip(olds, news, strict=True):
            if self._tensors.get(old, old) is not new:
                if not (old and new and _same_tensor(old, new)):
                    return False
                self._tensors[old] = new
        return True


def _same_tensor(old: Tensor, new: Tensor) -> bool:
    if _TENSOR_STATE(old) != _TENSOR_STATE(new):
        return False
    if (old.stored is None, old.producer is None) != (new.stored is None, new.producer is None):
        return False
    if old.value is None or new.value is None or old.value is new.value:
        return old.value is new.value
    return old.value.tolist() == new.value.tolist()


def _lowering(lowered: Lowered, node: Node) -> object:
    history, unit = lowered.histories.get(node), lowered.grouped.get(node)
    return history.passes if history else (), unit and (unit.name, unit.lead.id, [member.id for member in unit.nodes])
