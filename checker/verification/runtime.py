"""Gives each node its kernel: a local function's body, one of ours, or else the one in onnx.reference."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx

from .dataflow import Step, subgraphs
from .failures import CannotRun
from .kernels import KERNELS, Op, reference_kernel, widening_halves
from .memory import predicted_size, require
from .plan import Bound, Plan
from .program import Program
from .weights import Weights, to_array

_MAX_NESTING = 64
_MAX_CALLED_NODES = 200_000
_RANDOM = frozenset(
    {"Bernoulli", "Multinomial", "RandomNormal", "RandomNormalLike", "RandomUniform", "RandomUniformLike"}
)


def is_quantized(program: Program) -> bool:
    bodies = [program.model.graph.node, *(function.node for function in program.model.functions)]
    op_types = {node.op_type for nodes in bodies for node in nodes}
    return any("Quantize" in op_type or op_type.startswith(("QLinear", "QGemm")) for op_type in op_types)


def plan_of(program: Program, *, wide: bool) -> Plan:
    model = program.model
    functions = {(function.domain, function.name, function.overload): function for function in model.functions}
    runtime = _Runtime(_versions(model.opset_import), functions, program.base_dir, wide)
    return runtime.plan(model.graph, Weights(model.graph, program.base_dir, program.load))


def _domain(name: str) -> str:
    return "" if name == "ai.onnx" else name


def _versions(imports: Sequence[onnx.OperatorSetIdProto]) -> dict[str, int]:
    return {_domain(entry.domain): entry.version for entry in imports}


@dataclass(frozen=True)
class _Runtime:
    opsets: dict[str, int]
    functions: dict[tuple[str, str, str], onnx.FunctionProto]
    base_dir: Path | None
    wide: bool
    depth: int = 0
    called_nodes: Iterator[int] = field(default_factory=count)
    """Counts the nodes of function bodies over all calls, which nesting can multiply without bound."""
    bound: dict[int, tuple[onnx.NodeProto, Bound]] = field(default_factory=dict)

    def plan(self, graph: onnx.GraphProto, weights: Weights) -> Plan:
        return Plan([Step.of(node) for node in graph.node], [value.name for value in graph.output], self.bind, weights)

    def bind(self, step: Step) -> Bound:
        # Regions run the same nodes again. Holding the node keeps its id from being reused.
        if id(step.node) not in self.bound:
            function = self.functions.get((step.node.domain, step.op_type, step.node.overload))
            self.bound[id(step.node)] = step.node, self._call(step, function) if function else self._kernel(step)
        return self.bound[id(step.node)][1]

    def _nested(self, opsets: dict[str, int]) -> "_Runtime":
        if self.depth >= _MAX_NESTING:
            raise CannotRun(f"functions and subgraphs nest deeper than the limit of {_MAX_NESTING}")
        return replace(self, opsets=self.opsets | opsets, depth=self.depth + 1, bound={})

    def _kernel(self, step: Step) -> Bound:
        node, domain = step.node, _domain(step.node.domain)
        if step.op_type in _RANDOM and not domain:
            raise CannotRun(f"{step} is random")
        opset = self.opsets.get(domain, 1)
        kernel = KERNELS.get((domain, step.op_type))
        attributes = {a.name: self._attribute(a, step) for a in node.attribute} if kernel else {}
        op = Op(node, attributes, opset, self.wide)
        kernel = widening_halves(step.op_type, kernel or reference_kernel(node, domain, opset))

        def run(operands: list[Any], in_use: int) -> Sequence[Any]:
            require(in_use + predicted_size(node, opset, operands))
            results = kernel(op, *operands)
            results = results if isinstance(results, tuple) else (results,)
            return [np.asarray(value) if isinstance(value, np.generic) else value for value in results]

        return run

    def _attribute(self, attribute: onnx.AttributeProto, step: Step) -> Any:
        value = onnx.helper.get_attribute_value(attribute)
        if isinstance(value, onnx.TensorProto | onnx.SparseTensorProto):
            return to_array(value, self.base_dir)
        if isinstance(value, onnx.GraphProto):
            plan = self._nested({}).plan(value, Weights(value, self.base_dir))
            return _Body(plan, [formal.name for formal in value.input], step.captured)
        return value.decode(errors="replace") if isinstance(value, bytes) else value

    def _call(self, step: Step, function: onnx.FunctionProto) -> Bound:
        if any(next(self.called_nodes) >= _MAX_CALLED_NODES for _ in function.node):
            raise CannotRun(f"local functions expand to more than the limit of {_MAX_CALLED_NODES:,} nodes")
        arguments = {attribute.name: attribute for attribute in (*function.attribute_proto, *step.node.attribute)}
        graph = onnx.GraphProto(node=function.node, output=[onnx.ValueInfoProto(name=name) for name in function.output])
        _substitute(graph, arguments)
        body = self._nested(_versions(function.opset_import)).plan(graph, Weights(graph, self.base_dir))

        def run(operands: list[Any], in_use: int) -> Sequence[Any]:
            values = body.run(dict.fromkeys(function.input) | dict(zip(function.input, operands, strict=False)))
            return [values[name] for name in body.outputs]

        return run


@dataclass(frozen=True)
class _Body:
    """A subgraph as the control-flow kernels call it."""

    plan: Plan
    inputs: list[str]
    captured: tuple[str, ...]

    def __call__(self, arguments: Sequence[Any], captured: Sequence[Any]) -> list[Any]:
        outer = {name: v for name, v in zip(self.captured, captured, strict=True) if name not in self.plan.weights}
        values = self.plan.run(outer | dict(zip(self.inputs, arguments, strict=False)))
        return [values[name] for name in self.plan.outputs]


def _substitute(graph: onnx.GraphProto, arguments: Mapping[str, onnx.AttributeProto]) -> None:
    """Replaces references to a function's attributes with the caller's values."""
    for node in graph.node:
        for nested in subgraphs(node):
            _substitute(nested, arguments)
        for attribute in [attribute for attribute in node.attribute if attribute.ref_attr_name]:
            if attribute.ref_attr_name in arguments:
                name = attribute.name
                attribute.CopyFrom(arguments[attribute.ref_attr_name])
                attribute.name = name
            else:
                node.attribute.remove(attribute)
