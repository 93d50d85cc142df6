"""The values of the built-in names of the condition language."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..errors import InputError
from ..graph import Graph, Node, Sym, Tensor, Window, is_static, window_of
from ..graph.pins import declared_dims
from ..graph.symbols import names, product
from ..graph.window import WINDOWED
from ..rulebook.values import Record, Unknown

NodeFact = Callable[["NodeFacts"], Any]
TensorFact = Callable[["TensorFacts"], Any]


class Facts:
    """One record per node and tensor of a graph. The tables say how to work out each name."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.node_table: dict[str, NodeFact] = dict(NODE_TABLE)
        self.tensor_table: dict[str, TensorFact] = dict(TENSOR_TABLE)
        self.nodes = [NodeFacts(node, self) for node in graph.all_nodes]
        self.model = ModelFacts(self)
        self.model_names = {"model"}  # the node facts that also make sense without a node
        self.by_shape: dict[object, Any] = {}  # a large graph has few distinct shapes
        self._tensors: dict[Tensor | None, TensorFacts] = {}

    def of_node(self, node: Node | None) -> NodeFacts | None:
        return self.nodes[node.index] if node else None

    def of_tensor(self, tensor: Tensor | None) -> TensorFacts | None:
        facts = self._tensors.get(tensor)
        if facts is None and tensor:
            facts = self._tensors[tensor] = TensorFacts(tensor, self)
        return facts


class Subject(Record):
    """What a rule is evaluated on."""

    __slots__ = ("key", "world")
    key: str | None  # the op as the target's rules name it; None for the whole model
    world: Facts


class NodeFacts(Subject):
    __slots__ = ("node",)

    def __init__(self, node: Node, world: Facts) -> None:
        self.node, self.world = node, world

    def __missing__(self, name: str) -> Any:
        fact = self.world.node_table.get(name)
        value = self[name] = fact(self) if fact else _lookup(self, name)
        return value

    def tensors(self, tensors: list[Tensor] | list[Tensor | None]) -> list[TensorFacts | None]:
        return list(map(self.world.of_tensor, tensors))


class TensorFacts(Record):
    __slots__ = ("tensor", "world")

    def __init__(self, tensor: Tensor, world: Facts) -> None:
        self.tensor, self.world = tensor, world

    def __missing__(self, name: str) -> Any:
        value = self[name] = self.world.tensor_table[name](self)
        return value


class ModelFacts(Subject):
    """Also the scope of a rule about the whole model, where it answers to `model`."""

    __slots__ = ()

    def __init__(self, world: Facts) -> None:
        self.key, self.world = None, world

    def __missing__(self, name: str) -> Any:
        if name in MODEL_TABLE:
            self[name] = MODEL_TABLE[name](self.world)
        elif name in self.world.model_names:
            self[name] = self.world.node_table[name](self)  # type: ignore[arg-type]
        else:
            raise LookupError(f"the model as a whole has no {name}")
        return self[name]


def _plain(value: Any) -> Any:
    """Graph values as conditions see them: lists, numbers, text and unknowns."""
    if isinstance(value, list | tuple):
        return [item if type(item) is int else _plain(item) for item in value]
    if isinstance(value, Sym):
        return Unknown(_why_symbolic(value), value)
    return value if value is None or isinstance(value, int | float | str) else type(value).__name__


def _why_symbolic(size: Sym) -> str:
    dims = sorted(names(size))
    if not dims:
        return "a size is known only at run time"
    by_name = "" if any(dim.endswith("]") for dim in dims) else f" or --dim {dims[0]}=SIZE"
    return f"{' and '.join(dims[:3])} {'is' if len(dims) == 1 else 'are'} symbolic; pin with --input-shape{by_name}"


def _unknown(what: str, tensor: Tensor) -> Unknown:
    hint = "; give it with --input-shape" if tensor.is_input and what == "shape" else ""
    return Unknown(f"the {what} of {tensor.name} is not known before the model runs{hint}")


def _lookup(facts: NodeFacts, name: str) -> Any:
    kind, _, key = name.partition(":") if ":" in name else ("attr", "", name)
    node = facts.node
    if kind == "has":
        return node.has(key)
    tensor = facts.world.of_tensor(node.input(key))
    if kind == "input":
        return tensor
    return tensor["value"] if tensor and key not in node.attributes else _plain(node.argument(key))


def _window(facts: NodeFacts) -> Window | Unknown | None:
    if facts.node.kind not in WINDOWED:
        return None
    if not facts.node.y.shape:
        return _unknown("shape", facts.node.y)
    try:
        return window_of(facts.node) or _unknown("shape", facts.node.x)
    except InputError as error:  # in a branch, which need not fit inputs that it never gets
        return Unknown(str(error))


def _geometry(read: Callable[[Window], Any], written: str | None = None) -> NodeFact:
    def fact(facts: NodeFacts) -> Any:
        window = facts["#window"]
        if isinstance(window, Window):
            return _plain(read(window))
        return _lookup(facts, written) if written and (window is None or facts.node.has(written)) else window

    return fact


def _operand(position: int) -> NodeFact:
    return lambda f: f.world.of_tensor(f.node.operands[position]) if position < len(f.node.operands) else None


def _channels(operand: str) -> NodeFact:
    def fact(facts: NodeFacts) -> Any:
        shape = facts[operand] and facts[operand]["shape"]
        if isinstance(shape, list):
            return shape[-1 if facts.node.attributes.get("channels_last") else 1] if len(shape) > 1 else None
        return shape

    return fact


def _shaped(read: Callable[[Any], Any]) -> TensorFact:
    def fact(facts: TensorFacts) -> Any:
        shape, known = facts.tensor.shape, facts.world.by_shape
        if shape is None:
            return _unknown("shape", facts.tensor)
        if (value := known.get((read, shape))) is None:
            value = known[read, shape] = _plain(read(shape))
        return value

    return fact


def _dtype(facts: TensorFacts) -> Any:
    tensor = facts.tensor
    if tensor.container is not None:
        return str(tensor.container.WhichOneof("value")).removesuffix("_type")
    return tensor.dtype or _unknown("type", tensor)


def _declared(facts: TensorFacts) -> Any:
    inputs = facts.world.graph.model.body.inputs if facts.tensor.is_input else ()
    return next((declared_dims(value) for value in inputs if value.name == facts.tensor.name), None)


NODE_TABLE: dict[str, NodeFact] = {
    "#window": _window,
    "node": lambda f: f,
    "name": lambda f: f.node.label,
    "op": lambda f: f.node.op_type,
    "kind": lambda f: f.node.kind,
    "domain": lambda f: f.node.domain,
    "opset": lambda f: f.node.opset,
    "is_function": lambda f: f.node.function is not None,
    "inputs": lambda f: f.tensors(f.node.inputs),
    "operands": lambda f: f.tensors(f.node.operands),
    "outputs": lambda f: f.tensors(f.node.writes),
    "x": _operand(0),
    "w": _operand(1),
    "bias": _operand(2),
    "y": lambda f: f.world.of_tensor(f.node.y),
    "live": lambda f: f.node.live,
    "parent": lambda f: f.world.of_node(f.node.parent),
    "body_nodes": lambda f: [f.world.of_node(node) for body in f.node.bodies for node in body.nodes],
    "spatial_rank": _geometry(lambda window: len(window.kernel)),
    "input_size": _geometry(lambda window: window.input),
    "output_size": _geometry(lambda window: window.output),
    "kernel_shape": _geometry(lambda window: window.kernel, "kernel_shape"),
    "kernel_extent": _geometry(lambda window: window.extent),
    "strides": _geometry(lambda window: window.strides, "strides"),
    "dilations": _geometry(lambda window: window.dilations, "dilations"),
    "pads": _geometry(lambda window: window.pads_begin + window.pads_end, "pads"),
    "pads_begin": _geometry(lambda window: window.pads_begin),
    "pads_end": _geometry(lambda window: window.pads_end),
    "remainders": _geometry(lambda window: window.remainders),
    "exact_pads_end": _geometry(lambda window: window.exact_pads_end),
    "auto_pad": lambda f: f.node.attributes.get("auto_pad") or "NOTSET",
    "group": lambda f: f.node.argument("group", 1),
    "in_channels": _channels("x"),
    "out_channels": _channels("y"),
    "model": lambda f: f.world.model,
}

TENSOR_TABLE: dict[str, TensorFact] = {
    "name": lambda f: f.tensor.name,
    "dtype": _dtype,
    "shape": _shaped(list),
    "rank": _shaped(len),
    "size": _shaped(product),
    "static": lambda f: is_static(f.tensor.shape),
    "value": lambda f: _unknown("value", f.tensor) if f.tensor.value is None else _plain(f.tensor.value.tolist()),
    "stored": lambda f: f.tensor.stored is not None,
    "constant": lambda f: f.tensor.constant,
    "foldable": lambda f: f.tensor.foldable,
    "declared_dims": _declared,
    "is_input": lambda f: f.tensor.is_input,
    "is_output": lambda f: f.tensor.is_output,
    "position": lambda f: f.tensor.producer and f.tensor.producer.outputs.index(f.tensor),
    "producer": lambda f: f.world.of_node(f.tensor.producer),
    "consumers": lambda f: [f.world.of_node(node) for node in f.tensor.consumers if node.live],
    "sole_consumer": lambda f: f["consumers"][0] if len(f["consumers"]) == 1 and not f.tensor.is_output else None,
    "used": lambda f: bool(f["consumers"]) or f.tensor.is_output,
}

MODEL_TABLE: dict[str, Callable[[Facts], Any]] = {
    "name": lambda world: world.graph.model.header.graph.name,
    "opset": lambda world: world.graph.model.opsets.get("", 0),
    "inputs": lambda world: list(map(world.of_tensor, world.graph.inputs)),
    "outputs": lambda world: list(map(world.of_tensor, world.graph.outputs)),
    "initializers": lambda world: [world.of_tensor(world.graph.tensors[n]) for n in world.graph.model.body.constants],
    "nodes": lambda world: list(world.nodes),
    "static": lambda world: all(is_static(t.shape) or t.container is not None for t in world.graph.inputs),
}
