"""Which tensors a node reads, the order to run nodes in, and what depends on the inputs' values."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import onnx

from .failures import CannotRun

_READS_ONLY_THE_SHAPE = frozenset({"Shape", "Size", "EyeLike"})
_SHAPED_BY_DATA = frozenset(
    {"Compress", "ConstantOfShape", "If", "Loop", "NonMaxSuppression", "NonZero", "Range", "Unique"}
)
_SHAPED_BY_ARGUMENTS = frozenset({"Expand", "OneHot", "Pad", "Reshape", "Resize", "Slice", "Split", "Tile", "TopK"})


class Step(NamedTuple):
    """A node with its names unpacked, since protobuf fields are slow to read."""

    node: onnx.NodeProto
    op_type: str
    inputs: tuple[str, ...]
    captured: tuple[str, ...]
    """Tensors of the enclosing graphs that the node's subgraphs read."""
    outputs: tuple[str, ...]

    @classmethod
    def of(cls, node: onnx.NodeProto) -> "Step":
        captured = dict.fromkeys(name for graph in subgraphs(node) for name in _outer_names(graph))
        return cls(node, node.op_type, tuple(node.input), tuple(captured), tuple(node.output))

    @property
    def reads(self) -> list[str]:
        return [name for name in self.inputs + self.captured if name]

    def __str__(self) -> str:
        return f"{self.op_type} at {next(filter(None, self.outputs), self.node.name)!r}"


def subgraphs(node: onnx.NodeProto) -> Iterator[onnx.GraphProto]:
    return (attribute.g for attribute in node.attribute if attribute.type == onnx.AttributeProto.GRAPH)


def _outer_names(graph: onnx.GraphProto) -> list[str]:
    local = {value.name for value in graph.input} | {tensor.name for tensor in graph.initializer}
    local.update(tensor.values.name for tensor in graph.sparse_initializer)
    steps = [Step.of(node) for node in graph.node]
    return [name for name in free_names(steps, [value.name for value in graph.output]) if name not in local]


def free_names(steps: Sequence[Step], outputs: Iterable[str]) -> list[str]:
    """The tensors that must be supplied to get `outputs` from `steps`."""
    produced = {name for step in steps for name in step.outputs}
    wanted = dict.fromkeys([*(name for step in steps for name in step.reads), *outputs])
    return [name for name in wanted if name not in produced]


def schedule(steps: Sequence[Step], outputs: Iterable[str]) -> list[Step]:
    """The steps that `outputs` need, producers first, and otherwise in the order given."""
    producer = {name: index for index, step in enumerate(steps) for name in step.outputs if name}
    parents = [[producer[name] for name in step.reads if name in producer] for step in steps]
    needed: set[int] = set()
    stack = [producer[name] for name in outputs if name in producer]
    while stack:
        if (index := stack.pop()) not in needed:
            needed.add(index)
            stack.extend(parents[index])

    done: dict[int, Step] = {}
    waiting: set[int] = set()
    stack = sorted(needed, reverse=True)
    while stack:
        index = stack[-1]
        if not (missing := [parent for parent in parents[index] if parent not in done]):
            done.setdefault(stack.pop(), steps[index])
        elif index in waiting:
            raise CannotRun(f"the graph has a cycle through {steps[index]}")
        else:
            waiting.add(index)
            stack.extend(missing)
    return list(done.values())


def value_dependent(steps: Iterable[Step], inputs: Iterable[str]) -> set[str]:
    """The tensors that can change when the inputs change their values but keep their shapes."""
    dependent = set(inputs)
    for step in steps:
        reads = step.reads[:1] if step.op_type == "CastLike" else step.reads
        if step.op_type not in _READS_ONLY_THE_SHAPE and not dependent.isdisjoint(reads):
            dependent.update(filter(None, step.outputs[:1] if step.op_type == "Dropout" else step.outputs))
    return dependent


def values_set_shapes(steps: Iterable[Step], dependent: set[str]) -> bool:
    """Whether the inputs' values can decide how many elements some tensor has."""
    return any(
        not dependent.isdisjoint(step.reads if step.op_type in _SHAPED_BY_DATA else step.inputs[1:])
        for step in steps
        if step.op_type in _SHAPED_BY_DATA or step.op_type in _SHAPED_BY_ARGUMENTS
    )
