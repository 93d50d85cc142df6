"""One record of facts for each node and tensor, filled in on first use, with a trail of what each fact looked at."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeAlias

from msgspec import Struct

from ...graph import Node, Tensor
from ...rulebook import Setup
from ...rulebook.target import Entry
from ...rulebook.values import Record, is_portable
from ..lowered import Lowered

NodeFact = Callable[["NodeFacts"], Any]
TensorFact = Callable[["TensorFacts"], Any]
# Its marks mean the same in every edit of a graph. A node's id stands for the node and its own tensors, a tensor's id
# for who reads it, a memo's key for that fact, and a rule for its having fired.
Trail: TypeAlias = list[object]
EVERYTHING = object()
MODEL_ID = "\0"


class Memo(Struct, frozen=True, eq=False):
    """A fact that looked beyond its own node."""

    key: str
    owner: str  # the record's id
    name: str
    value: Any
    trail: Trail


def tensor_id(tensor: Tensor) -> str:
    return f"{tensor.scope}\0{tensor.name}"


class Facts:
    """The records of one graph on one target. The tables say how to work out each name."""

    node_table: Mapping[str, NodeFact]
    tensor_table: Mapping[str, TensorFact]
    model_table: Mapping[str, Callable[[Any], Any]]

    def __init__(self, lowered: Lowered, setup: Setup) -> None:
        self.lowered, self.graph, self.setup = lowered, lowered.graph, setup
        self.knowledge = setup.target.knowledge
        self.trail: Trail = []  # a stack: each fact that is being worked out owns the part above where it began
        self.memos: dict[str, Memo] = {}  # each after those that it read
        self.inherits = False  # some memos are those of an earlier graph
        self.by_shape: dict[object, Any] = {}  # a large graph has few distinct shapes
        self._nodes: dict[Node, NodeFacts] = {}
        self._tensors: dict[Tensor | None, TensorFacts] = {}

    @cached_property
    def model(self) -> ModelFacts:
        return ModelFacts(self)

    @cached_property
    def nodes(self) -> list[NodeFacts]:
        return list(map(self.of_node, self.graph.all_nodes))

    def key_of(self, node: Node) -> str:
        """The op as the target's rules name it."""
        if not (node.domain or node.function) or self.setup.target.settings.ignore_domains:
            return node.op_type
        return f"{node.domain or 'function'}.{node.op_type}"

    def of_node(self, node: Node) -> NodeFacts:
        facts = self._nodes.get(node)
        if facts is None:
            facts = self._nodes[node] = NodeFacts(node, self)
        return facts

    def of_tensor(self, tensor: Tensor | None) -> TensorFacts | None:
        facts = self._tensors.get(tensor)
        if facts is None and tensor:
            facts = self._tensors[tensor] = TensorFacts(tensor, self)
        return facts

    def visit(self, node: Node) -> NodeFacts:
        """The record of another node, on which the fact that is being worked out now depends."""
        self.trail.append(node.id)
        return self.of_node(node)

    def visit_all(self, nodes: Iterable[Node]) -> list[NodeFacts]:
        return list(map(self.visit, nodes))

    def entries(self, table: str, entries: Sequence[Entry], key: str | None) -> list[Entry]:
        """Those that concern this op, in this version."""
        return self.setup.target.select(table, entries, self.setup.version, key)


class Traced(Record):
    """Holds a fact of its own as a plain item. Any other is a memo, so that each use comes here and leaves a mark."""

    __slots__ = ("anchor", "far", "id", "table", "world")
    anchor: str  # the mark that stands for its own state
    far: dict[str, Memo]
    id: str
    table: Mapping[str, Callable[[Any], Any]]
    world: Facts

    def has_memo(self, name: str) -> bool:
        return f"{self.id}\1{name}" in self.world.memos

    def __missing__(self, name: str) -> Any:
        world = self.world
        trail = world.trail
        memo = self.far.get(name)
        if memo is None:
            memo = inherited = world.memos.get(f"{self.id}\1{name}") if world.inherits else None
            if memo is None or not is_portable(memo.value):
                start = len(trail)
                value = self.table[name](self)
                if len(trail) == start:
                    self[name] = value
                    return value
                trail.append(self.anchor)
                memo = Memo(f"{self.id}\1{name}", self.id, name, value, trail[start:])
                del trail[start:]
                world.memos[memo.key] = inherited or memo  # whose trail suits its place in the order
            self.far[name] = memo
        trail.append(memo.key)
        return memo.value


class Subject(Traced):
    """What a rule is evaluated on."""

    __slots__ = ("key",)
    key: str | None  # None for the whole model


class NodeFacts(Subject):
    __slots__ = ("node",)

    def __init__(self, node: Node, world: Facts) -> None:
        self.node, self.key, self.id, self.anchor = node, world.key_of(node), node.id, node.id
        self.world, self.table, self.far = world, world.node_table, {}


class TensorFacts(Traced):
    __slots__ = ("tensor",)

    def __init__(self, tensor: Tensor, world: Facts) -> None:
        self.tensor, self.id = tensor, tensor_id(tensor)
        self.anchor = tensor.producer.id if tensor.producer else self.id
        self.world, self.table, self.far = world, world.tensor_table, {}


class ModelFacts(Subject):
    """Also the scope of a rule about the whole model, where it answers to `model`."""

    __slots__ = ()

    def __init__(self, world: Facts) -> None:
        self.key, self.id, self.anchor = None, MODEL_ID, MODEL_ID
        self.world, self.table, self.far = world, world.model_table, {}

    def __missing__(self, name: str) -> Any:
        if name not in self.table:
            raise LookupError(f"the model as a whole has no {name}")
        return super().__missing__(name)
