"""Build the typed view of a model in one pass over its nodes."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import repeat
from typing import NamedTuple

import onnx

from ..errors import InputError
from .constants import Constant
from .control_flow import CONTROL_FLOW, body_names, type_of
from .functions import Functions, key_of
from .inference import RankError, output_types, propagate_constants, set_stored, set_type
from .model import Body, Model
from .onnx_inference import Inferred, declaration, declared_type
from .order import REEXPORT, Wiring, in_running_order, wiring_of
from .pins import declared_dims, is_named
from .reuse import copied, reused
from .signatures import NEWEST_OPSET
from .symbols import Sym, is_static, symbol
from .validity import require_well_formed
from .view import Graph, Node, Subgraph, Tensor

MAX_NODES = 500_000
MAX_NESTING = 16
_TYPICAL_SIZE = 256  # for estimates; a symbolic first dim is a batch and counts as 1
# What onnx raises for an invalid node, and what arithmetic on its attributes raises before onnx has seen it.
_INVALID_NODE = (
    *(InputError, onnx.shape_inference.InferenceError, onnx.checker.ValidationError),
    *(ArithmeticError, LookupError, RuntimeError, TypeError, ValueError),
)


class _FatalError(InputError):
    """Already explained, and never excused by a branch that may not run."""


def build_graph(model: Model) -> Graph:
    return _Builder(model).graph()


def rebuild_graph(model: Model, earlier: Graph) -> Graph:
    """For an edit of the earlier graph. A node with the same proto and input types is not inferred again."""
    if model.opsets != earlier.model.opsets or list(model.functions) != list(earlier.model.functions):
        return build_graph(model)
    graph = _Builder(model, earlier).graph()
    return replace(graph, earlier_certain=earlier.certain) if earlier.assumes else graph


def build_certain_graph(graph: Graph) -> Graph:
    earlier = graph.earlier_certain
    return _Builder(graph.model, earlier or graph, certain=True, only_static=not earlier).graph()


def _collect(graph: Subgraph, parent: Node | None, branch: int, into: list[Node]) -> None:
    for node in graph.nodes:
        if parent:
            node.parent, node.branch, node.id = parent, branch, f"{parent.id}/{branch}/{node.y.name}"
        for position, body in enumerate(node.bodies) if node.bodies else ():
            _collect(body, node, position, into)
        node.index = len(into)
        into.append(node)


class _Place(NamedTuple):
    """Where a body is: `scope` is different for each, and `earlier` is what an earlier graph has there."""

    scope: str = ""
    depth: int = 0
    earlier: Subgraph | None = None

    def inside(self, node: Node, part: str, earlier: Subgraph | None) -> _Place:
        return _Place(f"{self.scope}{node.y.name}/{part}/", self.depth + 1, earlier)


class _Builder:
    def __init__(
        self, model: Model, earlier: Graph | None = None, certain: bool = False, only_static: bool = False
    ) -> None:
        self.functions = Functions(model)
        self.stored = model
        self.model = replace(model, opsets=self.functions.opsets)
        self.earlier, self.certain = earlier, certain
        self.only_static = only_static  # the earlier graph made assumptions, and this one must not take them over
        self.assumes = bool(model.defaults or (earlier and earlier.assumes))
        self.named_dims: dict[str, Sym] = {}
        self.carried: dict[str, list[Inferred]] = {}
        self.node_count = 0

    def graph(self) -> Graph:
        top = self.subgraph(self.model.body, {}, (), _Place(earlier=self.earlier))
        all_nodes: list[Node] = []
        _collect(top, None, 0, all_nodes)
        _mark_live(all_nodes)
        assumes = self.assumes and not self.certain
        return Graph(top.nodes, top.inputs, top.outputs, top.tensors, top.body, self.stored, all_nodes, assumes)

    def subgraph(
        self, body: Body, outer: Mapping[str, Tensor], input_types: Sequence[Inferred], place: _Place
    ) -> Subgraph:
        if place.depth > MAX_NESTING:
            raise _FatalError(f"subgraphs nest more than {MAX_NESTING} deep, which is the limit; flatten the model")
        self._require_room(len(body.nodes))
        self.node_count += len(body.nodes)
        tensors = self._constants(body, place)
        inputs = [
            self._input(value, input_types[i : i + 1], place)
            for i, value in enumerate(body.inputs)
            if value.name not in tensors
        ]
        tensors |= {tensor.name: tensor for tensor in inputs}
        visible = ChainMap(tensors, outer) if outer else tensors  # type: ignore[arg-type]
        known = place.earlier.by_proto if place.earlier else {}
        declared = cache(lambda: {value.name: value for value in (*body.value_info, *body.outputs)})
        nodes = []
        for proto, out_of_order, wiring in _ordered(body, tensors, outer, place.earlier):
            old = known.get(id(proto))
            node = reused(old, visible, self.only_static) if old else None
            if node is None:
                node = self._node(wiring or wiring_of(proto), visible, place, old)
                for tensor in node.writes:
                    if not is_static(tensor.shape) or tensor.dtype is None:
                        self.assumes = True
                        self._trust_declaration(tensor, declared().get(tensor.name))
            node.out_of_order, node.certain = out_of_order, self.certain
            for tensor in node.reads:
                if not outer or tensor.name in tensors:
                    tensor.consumers.append(node)
            for tensor in node.writes:
                tensors[tensor.name] = tensor
            nodes.append(node)
        for value in body.outputs:
            if value.name not in visible:
                raise _FatalError(f"nothing produces the graph output {value.name!r}; {REEXPORT}")
            if value.name in tensors:
                tensors[value.name].is_output = True
        return Subgraph(nodes, inputs, [visible[value.name] for value in body.outputs], tensors, body)

    def _constants(self, body: Body, place: _Place) -> dict[str, Tensor]:
        defaults = set() if place.depth else set(self.model.defaults)
        earlier = place.earlier.tensors if place.earlier else {}
        tensors = {}
        for name, constant in body.constants.items():
            if self.certain and name in defaults:
                continue
            old = earlier.get(name)
            if old and old.stored is constant:
                tensor = tensors[name] = copied(old, None)
            else:
                tensor = tensors[name] = Tensor(name, place.scope)
                set_stored(tensor, constant)
            tensor.sparse, tensor.feedable = name in body.sparse, name in defaults
        return tensors

    def _trust_declaration(self, tensor: Tensor, value: onnx.ValueInfoProto | None) -> None:
        """Use the file's own annotation for what inference could not tell. It may be stale, so it comes last."""
        if value and (tensor.shape is None or tensor.dtype is None):
            declared, producer = declared_type(value.type), tensor.producer
            if self.certain and declared.shape and producer and not producer.domain:  # often the sizes of one trace
                declared = declared._replace(shape=[None] * len(declared.shape))
            tensor.declared = tensor.shape is None
            set_type(tensor, declared)

    def _require_room(self, nodes: float) -> None:
        if self.node_count + nodes > MAX_NODES:
            raise _FatalError(
                f"the model has more than {MAX_NODES:,} nodes with its functions and loops expanded, "
                "which is the limit; check it in parts"
            )

    def _input(self, value: onnx.ValueInfoProto, given: Sequence[Inferred], place: _Place) -> Tensor:
        tensor = Tensor(value.name, place.scope)
        tensor.is_input = True
        for inferred in given:
            set_type(tensor, inferred)
        inferred = declared_type(value.type)
        if place.depth and self.certain:  # no runtime holds a body to the shapes that it declares
            inferred = inferred._replace(shape=None)
        elif inferred.shape:
            sizes = list(inferred.shape)
            for axis, dim in enumerate(declared_dims(value) or ()):
                if sizes[axis] is None:
                    sizes[axis] = self._dim(dim, f"{value.name}[{axis}]", _TYPICAL_SIZE if axis else 1)
            inferred = inferred._replace(shape=sizes)
        self.assumes |= not is_static(tensor.shape) if place.depth else not is_static(inferred.shape)
        set_type(tensor, inferred)
        return tensor

    def _dim(self, written: int | str, position: str, typical: int) -> Sym:
        """Exporters put one name on unrelated axes, and runtimes let them differ."""
        name = str(written) if is_named(written) else position
        text = position if self.certain and name in self.named_dims else name
        return self.named_dims.setdefault(text, symbol(text, typical, [name]))

    def _node(self, wiring: Wiring, visible: Mapping[str, Tensor], place: _Place, old: Node | None) -> Node:
        inputs = [visible[name] if name else None for name in wiring.inputs]
        outputs = [Tensor(name, place.scope) if name else None for name in wiring.outputs]
        is_call = bool(self.functions.protos) and key_of(wiring.proto) in self.functions.protos
        captures = [visible[name] for name in wiring.captures]
        node = Node.of(wiring.proto, self.model, inputs, outputs, captures, is_call)
        node.certain, node.known_attributes = self.certain, old.known_attributes if old else None
        for tensor in node.writes:
            tensor.producer = node
        try:
            self._infer(node, is_call, visible, place, old)
        except _FatalError:
            raise
        except _INVALID_NODE as error:
            self._excuse(node, error, place.depth)
        return node

    def _excuse(self, node: Node, error: Exception, depth: int) -> None:
        """A branch that is never taken may not fit its inputs, and a newer opset may mean more than we know."""
        too_new = self.model.opsets.get("", 0) > NEWEST_OPSET
        try:
            require_well_formed(node)
        except InputError as fault:
            if not too_new:
                raise _FatalError(f"{node!r} is not valid: {fault}; {REEXPORT}") from error
            node.kind = ""
        if isinstance(error, RankError):
            raise _FatalError(error) from error
        if depth == 0 and not too_new:
            raise _FatalError(
                f"{node!r} is not valid: {_cause(error)}; check the input shapes, or {REEXPORT}"
            ) from error

    def _infer(self, node: Node, is_call: bool, visible: Mapping[str, Tensor], place: _Place, old: Node | None) -> None:
        if is_call:
            self._require_room(self.functions.size(node.proto))
            earlier, inputs = old.function if old else None, map(declaration, dict.fromkeys(node.operands))
            body = earlier.body if earlier else self.functions.expand(node.proto, list(inputs))
            node.function = self.subgraph(body, visible, (), place.inside(node, "call", earlier))
            types = list(map(type_of, node.function.outputs))
        elif node.kind == "Constant":
            set_stored(node.y, Constant.of_node(node.proto, self.model.external))
            return
        elif node.kind in CONTROL_FLOW:
            require_well_formed(node)
            types = CONTROL_FLOW[node.kind](node, _Bodies(self, node, visible, place, old))
        else:
            types = output_types(node)
        for tensor, inferred in zip(node.writes if node.function else node.outputs, types, strict=False):
            if tensor:
                set_type(tensor, inferred)
        propagate_constants(node)


class _Bodies:
    """Builds those of one If, Loop or Scan."""

    def __init__(
        self, builder: _Builder, node: Node, visible: Mapping[str, Tensor], place: _Place, old: Node | None
    ) -> None:
        self.builder, self.node, self.visible, self.place = builder, node, visible, place
        self.earlier = dict(zip(body_names(node), old.bodies if old else (), strict=False))
        self.carried = builder.carried.setdefault(place.scope + node.y.name, [])

    def __call__(self, attribute: str, input_types: Sequence[Inferred]) -> Subgraph:
        earlier = self.earlier.get(attribute)
        body = earlier.body if earlier else Body.of(self.node.attributes[attribute], self.builder.model.external)
        return self.builder.subgraph(body, self.visible, input_types, self.place.inside(self.node, attribute, earlier))


def _ordered(
    body: Body, own: Mapping[str, Tensor], outer: Mapping[str, Tensor], earlier: Subgraph | None
) -> Iterable[tuple[onnx.NodeProto, bool, Wiring | None]]:
    """Each node with whether it is stored out of order, and its wiring if that had to be read."""
    if body.running_order is body.nodes:
        return zip(body.nodes, repeat(False), repeat(None))
    if earlier and earlier.body is body and not outer:
        return [(node.proto, node.out_of_order, None) for node in earlier.nodes]
    try:
        return [(wiring.proto, wiring.out_of_order, wiring) for wiring in in_running_order(body.nodes, own, outer)]
    except InputError as error:
        raise _FatalError(error) from error


def _mark_live(nodes: Sequence[Node]) -> None:
    for node in reversed(nodes):
        live = False
        if node.parent is None or node.parent.live:
            for tensor in node.writes:
                live = live or tensor.is_output
                for user in tensor.consumers:
                    live = live or user.live
        node.live = live


def _cause(error: Exception) -> str:
    first_paragraph = " ".join(str(error).split("\n\n")[0].split())
    return re.sub(r"^\[\w+Error\] ?", "", first_paragraph).rstrip(".")[:300]
