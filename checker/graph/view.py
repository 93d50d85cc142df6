"""The one graph type: a read-only view over a model's protos, with producers and consumers indexed."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import onnx
from msgspec import Struct, field

from .constants import Constant
from .model import Body, Model, standard_domain
from .origin import Trace, trace_of
from .signatures import Signature, attribute_value, signature
from .symbols import Shape
from .twins import TWINS, Twin


class Tensor(Struct, eq=False):
    name: str
    scope: str = ""  # tells it from a tensor of the same name in another body or function call
    consumers: list[Node] = []  # once per use; a use inside a subgraph counts for its If, Loop or Scan
    dtype: str | None = None
    shape: Shape | None = None
    value: np.ndarray | None = None  # small values only; an object array holds symbolic sizes
    container: onnx.TypeProto | None = None  # set for a sequence, map or optional
    stored: Constant | None = None  # an initializer, or the value of a Constant node
    constant: bool = False  # stored, or computed from stored tensors alone
    foldable: bool = False  # constant, or computed from constants and static shapes
    producer: Node | None = None
    sparse: bool = False  # an initializer that the file holds in sparse form
    feedable: bool = False  # an initializer that is only the default value of an input
    declared: bool = False  # its shape is the file's word, since inference found none
    is_input: bool = False
    is_output: bool = False

    def __repr__(self) -> str:
        return f"{self.name}: {self.dtype}{list(self.shape) if self.shape is not None else '[...]'}"

    @property
    def rank(self) -> int | None:
        return None if self.shape is None else len(self.shape)

    @property
    def numbers(self) -> np.ndarray | None:
        """The value, where it is small and free of symbolic sizes."""
        return None if self.value is None or self.value.dtype == object else self.value

    @property
    def sole_consumer(self) -> Node | None:
        """The only live user of the tensor; a graph output counts as a user."""
        users = [user for user in self.consumers if user.live]
        return users[0] if len(users) == 1 and not self.is_output else None


class Node(Struct, eq=False):
    proto: onnx.NodeProto
    id: str  # unique across subgraphs, where sibling branches may use one name, and the same after an edit elsewhere
    op_type: str
    domain: str
    opset: int
    signature: Signature
    twin: Twin | None
    kind: str  # the standard float op that has this node's geometry; "" for an op that we know nothing about
    inputs: list[Tensor | None]  # None where an optional one is left out
    outputs: list[Tensor | None]
    captures: list[Tensor]  # outer tensors that its bodies read
    reads: list[Tensor]
    writes: list[Tensor]
    operands: list[Tensor]  # without the scales and zero points of a quantized op
    y: Tensor
    index: int = -1  # position in Graph.all_nodes
    parent: Node | None = None  # the If, Loop or Scan that holds it
    branch: int = 0  # which of that node's bodies
    bodies: tuple[Subgraph, ...] = ()
    function: Subgraph | None = None  # the expanded body, for a call of a local function
    out_of_order: bool = False  # stored before a node that it reads from
    live: bool = False  # some graph output depends on it
    certain: bool = False  # it belongs to a Graph.certain
    edition: object = field(default_factory=object)  # shared with the nodes of later graphs that take it over
    known_attributes: dict[str, Any] | None = None
    known_trace: Trace | None = None

    @classmethod
    def of(
        cls,
        proto: onnx.NodeProto,
        model: Model,
        inputs: list[Tensor | None],
        outputs: list[Tensor | None],
        captures: list[Tensor],
        is_call: bool,
    ) -> Node:
        op_type, domain, y = proto.op_type, standard_domain(proto.domain), next(filter(None, outputs))
        opset, twin = model.opsets.get(domain, 1), None if is_call else TWINS.get(domain, {}).get(op_type)
        kind = twin.op_type if twin else "" if domain or is_call else op_type
        known = signature(op_type, domain, opset)
        node = cls(proto, y.name, op_type, domain, opset, known, twin, kind, inputs, outputs, captures, [], [], [], y)
        node.connect(inputs, outputs)
        return node

    def connect(self, inputs: list[Tensor | None], outputs: list[Tensor | None]) -> None:
        self.inputs, self.outputs = inputs, outputs
        self.operands = given = list(filter(None, inputs))
        self.reads, self.writes = given + self.captures, list(filter(None, outputs))
        self.y = self.writes[0]
        if self.twin:
            positions = self.twin.operands
            chosen = inputs[positions] if isinstance(positions, slice) else map(self.input, positions)
            self.operands = list(filter(None, chosen))

    def __repr__(self) -> str:
        return f"{self.op_type} {self.label!r}"

    @property
    def label(self) -> str:
        return self.proto.name or self.y.name

    @property
    def x(self) -> Tensor:
        return self.operands[0]

    @property
    def attributes(self) -> dict[str, Any]:
        """The attributes as written, without defaults."""
        if self.known_attributes is None:
            self.known_attributes = {attribute.name: attribute_value(attribute) for attribute in self.proto.attribute}
        return self.known_attributes

    @property
    def trace(self) -> Trace:
        """What the exporter recorded about where it came from."""
        if self.known_trace is None:
            self.known_trace = trace_of(self.proto)
        return self.known_trace

    def input(self, which: int | str) -> Tensor | None:
        """An input by its position, or by its name in the ONNX specification."""
        position = self.signature.inputs.get(which) if isinstance(which, str) else which
        return self.inputs[position] if position is not None and position < len(self.inputs) else None

    def has(self, name: str) -> bool:
        return name in self.attributes or self.input(name) is not None

    def argument(self, name: str, default: Any = None) -> Any:
        """An attribute or a small known input, whichever this opset uses. None for an input known only at run time."""
        if name in self.attributes:
            return self.attributes[name]
        if tensor := self.input(name):
            return None if tensor.value is None else tensor.value.tolist()
        return self.signature.defaults.get(name, default)


@dataclass(frozen=True, eq=False)
class Subgraph:
    nodes: list[Node]  # in an order in which they can run
    inputs: list[Tensor]
    outputs: list[Tensor]
    tensors: dict[str, Tensor]
    body: Body  # what it was built from

    @cached_property
    def by_proto(self) -> dict[int, Node]:
        """By the id() of the proto, which an edited model shares wherever it did not change."""
        return {id(node.proto): node for node in self.nodes}


@dataclass(frozen=True, eq=False)
class Graph(Subgraph):
    model: Model
    all_nodes: list[Node]  # those inside If, Loop and Scan too, each before the node that holds it
    assumes: bool = False  # some size or value is only the likely one
    earlier_certain: Graph | None = None  # `certain` of the graph that this one is an edit of

    @cached_property
    def certain(self) -> Graph:
        """The same nodes, with only those sizes and values that hold for every input. Rewrites go by this one.

        A compiler takes x[-4:] to have 4 rows, axes of one name to be equal, and an input's default to be a constant,
        and so does this graph. A caller is bound by none of that.
        """
        from .build import build_certain_graph  # which imports this module

        return build_certain_graph(self) if self.assumes else self

    @cached_property
    def scopes(self) -> list[Subgraph]:
        """The main graph, then every body of an If, Loop or Scan."""
        return [self, *(body for node in self.all_nodes for body in node.bodies)]

    @cached_property
    def names(self) -> frozenset[str]:
        """Every tensor name and node name in use, in any scope."""
        node_names = (node.proto.name for node in self.all_nodes)
        return frozenset().union(*(scope.tensors for scope in self.scopes), node_names)
