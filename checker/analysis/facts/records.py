"""One record of facts for each node and tensor, filled in on first use, with a trail of what each fact looked at."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property
from typing import Any, TypeAlias

from msgspec import Struct

from ...graph import Node, Tensor
from ...rulebook import Rule, Setup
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


class Options(Record):
    """Holds only the options that some rule has read, which are the only ones that can change the result."""

    __slots__ = ("setup",)

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    def __missing__(self, name: str) -> Any:
        text = self.setup.options[name]
        value = self[name] = text.split(",") if self.setup.target.settings.options[name].many else text
        return value


class Tables(Struct, frozen=True):
    """How to work out each name. They serve every graph, so what they must remember goes into its `Facts`."""

    node: Mapping[str, NodeFact]
    tensor: Mapping[str, TensorFact]
    model: Mapping[str, Callable[[Any], Any]]


class Facts:
    """The records of one graph on one target."""

    def __init__(self, lowered: Lowered, options: Options, tables: Tables, waived: Collection[Rule]) -> None:
        self.lowered, self.graph, self.options, self.setup = lowered, lowered.graph, options, options.setup
        self.knowledge, self.tables, self.waived = options.setup.target.knowledge, tables, waived
        self.trail: Trail = []  # a stack: each fact that is being worked out owns the part above where it began
        self.memos: dict[str, Memo] = {}  # each after those that it read
        self.inherits = False  # some memos are those of an earlier graph
        self.flows: list[str] = []  # those that are being worked out
        self.sweeping: set[str] = set()
        self.shared: dict[object, Any] = {}  # results that serve many records, under keys of the facts' own choice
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


class Traced(Record):
    """Holds a fact of its own as a plain item. Any other is a memo, so that each use comes here and leaves a mark."""

    __slots__ = ("anchor", "far", "id", "table", "world")
    anchor: str  # the mark that stands for its own state
    far: dict[str, Memo]
    id: str
    table: Mapping[str, Callable[[Any], Any]]
    world: Facts

    def remembers(self, name: str) -> bool:
        memo = self.world.memos.get(f"{self.id}\1{name}")
        return name in self.far or (memo is not None and is_portable(memo.value))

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
        self.world, self.table, self.far = world, world.tables.node, {}


class TensorFacts(Traced):
    __slots__ = ("tensor",)

    def __init__(self, tensor: Tensor, world: Facts) -> None:
        self.tensor, self.id = tensor, tensor_id(tensor)
        self.anchor = tensor.producer.id if tensor.producer else self.id
        self.world, self.table, self.far = world, world.tables.tensor, {}


class ModelFacts(Subject):
    """Also the scope of a rule about the whole model, where it answers to `model`."""

    __slots__ = ()

    def __init__(self, world: Facts) -> None:
        self.key, self.id, self.anchor = None, MODEL_ID, MODEL_ID
        self.world, self.table, self.far = world, world.tables.model, {}

    def __missing__(self, name: str) -> Any:
        if name not in self.table:
            raise LookupError(f"the model as a whole has no {name}")
        return super().__missing__(name)
