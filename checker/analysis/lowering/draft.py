"""A copy of a graph that passes rewire. It reads no weights and infers nothing: the tensors keep their types."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple, NoReturn, TypeVar

import onnx
from onnx import helper

from ...errors import InputError
from ...graph import Constant, Graph, Node, Tensor
from ...graph.view import Subgraph
from ...rulebook import schema
from ..lowered import History, Lowered

Scope = TypeVar("Scope", bound=Subgraph)


class Merge(NamedTuple):
    """One node in place of several. It has the lead's name and attributes, and the last member's outputs."""

    lead: Node
    members: Sequence[Node]
    inputs: list[Tensor | None]
    attributes: Mapping[str, Any]  # None removes one
    dtype: str | None


class Repeat(NamedTuple):
    node: Node
    first: Node
    stays: bool  # it is this one that the compiler keeps, so the first now stands for it


Edit = Node | Merge | Repeat


class Draft:
    def __init__(self, stored: Graph) -> None:
        self._stored = stored
        self._copies: dict[Any, Any] = {node: copy(node) for node in stored.all_nodes}
        self._copies |= {tensor: copy(tensor) for scope in stored.scopes for tensor in scope.tensors.values()}
        self._histories = {self._copies[node]: History((node,)) for node in stored.all_nodes}
        for part in self._copies.values():
            if isinstance(part, Tensor):
                part.producer, part.consumers = self._own(part.producer), list(map(self._own, part.consumers))
            else:
                part.parent, part.captures = self._own(part.parent), list(map(self._own, part.captures))
                part.bodies = tuple(map(self._copy_scope, part.bodies))
                part.connect(list(map(self._own, part.inputs)), list(map(self._own, part.outputs)))
        self._graph = self._copy_scope(stored)
        self._replaced: dict[Node, list[Node]] = {}

    def apply(self, entry: schema.Pass, edits: Sequence[Edit]) -> Lowered:
        """The edits may speak of the stored graph, or of the last one that this gave, which is of no use afterwards."""
        self._replaced = {}
        for edit in edits:
            if isinstance(edit, Merge):
                self._merge(entry, edit)
            elif isinstance(edit, Repeat):
                self._bypass(self._own(edit.node), self._own(edit.first).writes)
                if edit.stays:
                    self._histories[self._own(edit.first)] = self._histories[self._own(edit.node)]
            elif entry.do == "duplicate":
                self._duplicate(entry.name, self._own(edit))
            elif entry.do == "drop":
                self._bypass(self._own(edit), [self._own(edit).x])
            else:
                self._fold(self._own(edit))
        nodes = [new for node in self._graph.nodes for new in self._replaced.get(node, (node,))]
        all_nodes = [inner for node in nodes for inner in _with_bodies(node)]
        for index, node in reversed(list(enumerate(all_nodes))):
            used = any(tensor.is_output or any(user.live for user in tensor.consumers) for tensor in node.writes)
            node.index, node.live = index, used and (node.parent is None or node.parent.live)
        self._graph = replace(self._graph, nodes=nodes, all_nodes=all_nodes)
        return Lowered(self._stored, self._graph, self._histories)

    def _own(self, part: Any) -> Any:
        return self._copies.get(part, part)

    def _copy_scope(self, scope: Scope) -> Scope:
        nodes, inputs, outputs = (list(map(self._own, parts)) for parts in (scope.nodes, scope.inputs, scope.outputs))
        tensors = {name: self._own(tensor) for name, tensor in scope.tensors.items()}
        return replace(scope, nodes=nodes, inputs=inputs, outputs=outputs, tensors=tensors)

    def _remove(self, node: Node, *replacements: Node) -> None:
        self._replaced[node] = list(replacements)
        for tensor in node.reads:
            tensor.consumers.remove(node)

    def _add(self, node: Node, history: History) -> Node:
        self._histories[node] = history
        for tensor in node.reads:
            tensor.consumers.append(node)
        for tensor in node.writes:
            tensor.producer = node
        return node

    def _fold(self, node: Node) -> None:
        self._remove(node)
        for tensor in node.writes:
            tensor.producer, tensor.constant, tensor.foldable = None, True, True
            tensor.stored = tensor.stored or Constant(tensor.dtype, tensor.shape, _not_computed)  # type: ignore[arg-type]

    def _bypass(self, node: Node, instead: Sequence[Tensor]) -> None:
        self._remove(node)
        for old, new in zip(node.writes, instead, strict=False):
            for user in dict.fromkeys(old.consumers):
                _redirect(user, old, new)
            new.consumers += old.consumers
            if old.is_output:
                new.is_output = True
                self._graph.outputs[:] = [new if tensor is old else tensor for tensor in self._graph.outputs]

    def _duplicate(self, name: str, node: Node) -> None:
        """The node keeps the first of its users, or else the graph's output."""
        users = list(node.y.consumers)
        kept = 0 if node.y.is_output else 1
        node.y.consumers, self._replaced[node] = users[:kept], [node]
        stored, passes = self._histories[node]
        for number, user in enumerate(users[kept:], 2):
            twin, tensor = copy(node), copy(node.y)
            tensor.name, tensor.is_output, tensor.consumers = f"{tensor.name}#{number}", False, [user]
            twin.id = f"{node.id}#{number}"
            twin.connect(node.inputs, [tensor])
            self._graph.tensors[tensor.name] = tensor
            self._replaced[node].append(self._add(twin, History(stored, (*passes, name))))
            _redirect(user, node.y, tensor, only_once=True)

    def _merge(self, entry: schema.Pass, merge: Merge) -> None:
        lead, members = self._own(merge.lead), list(map(self._own, merge.members))
        inputs, last = list(map(self._own, merge.inputs)), members[-1]
        node = Node.of(
            _proto(entry, lead, merge, inputs, last.outputs), self._graph.model, inputs, last.outputs, [], False
        )
        node.out_of_order = any(member.out_of_order for member in members)
        for tensor in [tensor for tensor in node.writes if tensor.dtype == node.y.dtype]:
            tensor.dtype = merge.dtype or tensor.dtype
        self._remove(last, node)
        self._add(node, History(()))
        gone = [last]
        for member in reversed(members[:-1]):
            if member not in self._replaced and not any(t.consumers or t.is_output for t in member.writes):
                self._remove(member)
                gone.append(member)
        histories = [self._histories[member] for member in (lead, *(() if entry.fold_others else reversed(gone)))]
        stored = dict.fromkeys(origin for history in histories for origin in history.stored)
        passes = dict.fromkeys(name for history in histories for name in history.passes)
        self._histories[node] = History(tuple(stored), (*passes, entry.name))


def _proto(
    entry: schema.Pass, lead: Node, merge: Merge, inputs: list[Tensor | None], outputs: list[Tensor | None]
) -> onnx.NodeProto:
    domain, _, op_type = entry.becomes.rpartition(".") if entry.becomes else (lead.domain, "", lead.op_type)
    kept = [] if entry.becomes else [a for a in lead.proto.attribute if a.name not in merge.attributes]
    added = [helper.make_attribute(name, value) for name, value in merge.attributes.items() if value not in (None, [])]
    return onnx.NodeProto(
        name=lead.proto.name,
        op_type=op_type,
        domain=domain,
        input=[tensor.name if tensor else "" for tensor in inputs],
        output=[tensor.name if tensor else "" for tensor in outputs],
        attribute=kept + added,
        metadata_props=lead.proto.metadata_props,
    )


def _with_bodies(node: Node) -> Iterator[Node]:
    for body in node.bodies:
        for inner in body.nodes:
            yield from _with_bodies(inner)
    yield node


def _redirect(user: Node, old: Tensor, new: Tensor, only_once: bool = False) -> None:
    if only_once and old in user.inputs:
        at = len(user.inputs) - 1 - user.inputs[::-1].index(old)
        user.connect([*user.inputs[:at], new, *user.inputs[at + 1 :]], user.outputs)
        return
    for node in _with_bodies(user):
        node.captures = [new if tensor is old else tensor for tensor in node.captures]
        node.connect([new if tensor is old else tensor for tensor in node.inputs], node.outputs)


def _not_computed() -> NoReturn:
    raise InputError("a constant that the compiler folds is not computed here")
