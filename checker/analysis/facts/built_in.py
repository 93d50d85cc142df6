"""The values of the built-in names of the condition language."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from ...errors import InputError
from ...graph import Sym, Tensor, Window, is_static, window_of
from ...graph.pins import declared_dims
from ...graph.symbols import names, product
from ...graph.window import WINDOWED
from ...rulebook.values import Unknown
from .records import EVERYTHING, ModelFacts, NodeFact, NodeFacts, TensorFact, TensorFacts

_WINDOW = "the window"  # shared by the facts of its geometry; no condition can spell it


def _plain(value: Any) -> Any:
    """Graph values as conditions see them: lists, numbers, text and unknowns."""
    if isinstance(value, list | tuple):
        return [item if type(item) is int else _plain(item) for item in value]
    if isinstance(value, Sym):
        return Unknown(why_symbolic(value), value)
    return value if value is None or isinstance(value, int | float | str) else type(value).__name__


def why_symbolic(size: Sym) -> str:
    dims = sorted(names(size))
    if not dims:
        return "a size is known only at run time"
    by_name = "" if any(dim.endswith("]") for dim in dims) else f" or --dim {dims[0]}=SIZE"
    return f"{' and '.join(dims[:3])} {'is' if len(dims) == 1 else 'are'} symbolic; pin with --input-shape{by_name}"


def _unknown(what: str, tensor: Tensor) -> Unknown:
    hint = "; give it with --input-shape" if tensor.is_input and what == "shape" else ""
    return Unknown(f"the {what} of {tensor.name} is not known before the model runs{hint}")


class NodeTable(dict[str, NodeFact]):
    """Any other name is that of an attribute or an input."""

    def __missing__(self, name: str) -> NodeFact:
        kind, _, key = name.partition(":") if ":" in name else ("attr", "", name)
        fact = self[name] = partial({"attr": _argument, "has": _has, "input": _input}[kind], key)
        return fact


def _has(name: str, facts: NodeFacts) -> bool:
    return facts.node.has(name)


def _input(name: str, facts: NodeFacts) -> TensorFacts | None:
    return facts.world.of_tensor(facts.node.input(name))


def _argument(name: str, facts: NodeFacts) -> Any:
    node, tensor = facts.node, _input(name, facts)
    return tensor["value"] if tensor and name not in node.attributes else _plain(node.argument(name))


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
        window = facts[_WINDOW]
        if isinstance(window, Window):
            return _plain(read(window))
        return _argument(written, facts) if written and (window is None or facts.node.has(written)) else window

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
    """A large graph has few distinct shapes."""

    def fact(facts: TensorFacts) -> Any:
        shape, known = facts.tensor.shape, facts.world.shared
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


def _consumers(facts: TensorFacts) -> list[NodeFacts]:
    facts.world.trail.append(facts.id)
    return facts.world.visit_all(node for node in facts.tensor.consumers if node.live)


def _sole_consumer(facts: TensorFacts) -> NodeFacts | None:
    facts.world.trail.append(facts.id)
    user = facts.tensor.sole_consumer
    return facts.world.visit(user) if user else None


def _initializers(facts: ModelFacts) -> list[TensorFacts | None]:
    world = facts.world
    world.trail.append(EVERYTHING)
    return [world.of_tensor(world.graph.tensors[name]) for name in world.graph.model.body.constants]


def _all_nodes(facts: ModelFacts) -> list[NodeFacts]:
    facts.world.trail.append(EVERYTHING)
    return facts.world.nodes


NODE_TABLE: dict[str, NodeFact] = {
    _WINDOW: _window,
    "node": lambda f: f,
    "name": lambda f: f.node.label,
    "op": lambda f: f.node.op_type,
    "kind": lambda f: f.node.kind,
    "domain": lambda f: f.node.domain,
    "opset": lambda f: f.node.opset,
    "is_function": lambda f: f.node.function is not None,
    "inputs": lambda f: list(map(f.world.of_tensor, f.node.inputs)),
    "operands": lambda f: list(map(f.world.of_tensor, f.node.operands)),
    "outputs": lambda f: list(map(f.world.of_tensor, f.node.writes)),
    "x": _operand(0),
    "w": _operand(1),
    "bias": _operand(2),
    "y": lambda f: f.world.of_tensor(f.node.y),
    "live": lambda f: f.node.live,
    "parent": lambda f: f.node.parent and f.world.visit(f.node.parent),
    "body_nodes": lambda f: f.world.visit_all(node for body in f.node.bodies for node in body.nodes),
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
    "branch": lambda f: f.node.branch,
    "out_of_order": lambda f: f.node.out_of_order,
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
    "producer": lambda f: f.tensor.producer and f.world.visit(f.tensor.producer),
    "consumers": _consumers,
    "sole_consumer": _sole_consumer,
    "used": lambda f: f.tensor.is_output or bool(f["consumers"]),
    "annotated": lambda f: f.world.graph.model.body.annotated.get(f.tensor.name, False),
    "rank_annotated": lambda f: f.tensor.name in f.world.graph.model.body.annotated,
    "sparse": lambda f: f.tensor.sparse,
    "feedable": lambda f: f.tensor.feedable,
}

MODEL_TABLE: dict[str, Callable[[ModelFacts], Any]] = {
    "name": lambda f: f.world.graph.model.header.graph.name,
    "opset": lambda f: f.world.graph.model.opsets.get("", 0),
    "inputs": lambda f: list(map(f.world.of_tensor, f.world.graph.inputs)),
    "outputs": lambda f: list(map(f.world.of_tensor, f.world.graph.outputs)),
    "initializers": _initializers,
    "nodes": _all_nodes,
    "static": lambda f: all(is_static(t.shape) or t.container is not None for t in f.world.graph.inputs),
}
