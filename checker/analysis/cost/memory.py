"""The bytes of weights and activations on any target, and of SRAM and flash where the rules model them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from ...graph import Node, Sym, Tensor
from ...graph.constants import DTYPE_CODES
from ...results import Memory, Peak
from ...rulebook.values import Unknown, show
from ..facts import World
from ..facts.built_in import why_symbolic
from ..judge import Verdict
from ..origins import origin_of
from ..partitions import Part
from .boundaries import boundary, passes_on
from .lifetimes import Lifetimes
from .sizes import describe_tensor, size_in_bytes


class _Open(Exception):
    """A size cannot be worked out. The message says why."""


class _Profile(NamedTuple):
    schedule: Sequence[Node]
    lifetimes: Lifetimes
    in_use: list[int]


def memory_of(world: World, verdicts: Sequence[Verdict], parts: Sequence[Part]) -> Memory:
    model = _MemoryModel(world, verdicts)
    memory = Memory(modelled="sram" in world.knowledge.memory)
    try:
        memory.weight_bytes = model.weight_bytes()
        profiles = [model.activations()]
        memory.peak_activation_bytes = max(profiles[0].in_use, default=0)
        if memory.modelled:
            for verdict in verdicts:
                if verdict.placement == "unknown":
                    raise _Open(f"where {verdict.node.op_type} {verdict.node.label} runs is unknown")
            profiles = list(map(model.sram, parts))
            memory.flash_bytes = sum(model.amount("flash", node) for part in parts for node in part.steps)
            memory.sram_bytes = max((used for profile in profiles for used in profile.in_use), default=0)
    except _Open as reason:
        memory.open_because = str(reason)
        return memory
    memory.live_bytes = [0] * len(world.lowered.stored.all_nodes)
    for profile in profiles:
        for node, used in zip(profile.schedule, profile.in_use, strict=True):
            for stored in world.lowered.history(node).stored:
                memory.live_bytes[stored.index] = max(used, memory.live_bytes[stored.index])
    if any(memory.live_bytes):
        memory.peak = model.peak(max(profiles, key=lambda profile: max(profile.in_use, default=0)))
    return memory


class _MemoryModel:
    def __init__(self, world: World, verdicts: Sequence[Verdict]) -> None:
        self._world, self._verdicts = world, verdicts
        self._keys = world.rules.memory
        self._types: dict[Tensor, str | None] = {}
        self._running = [node for node in world.graph.all_nodes if node.live and not node.y.foldable]
        self._sources: dict[Tensor, Tensor] = {}  # of each view
        for node in self._running:
            data = next((tensor for tensor in node.reads if not tensor.foldable), None)
            if data and (passes_on(verdicts[node.index]) or self._ask("view", node) is True):
                self._sources[node.y] = self._sources.get(data, data)

    def _ask(self, key: str, node: Node, **variables: Any) -> Any:
        return self._keys[key](self._world.of_node(node), variables) if key in self._keys else None

    def amount(self, key: str, node: Node, **variables: Any) -> int:
        value = self._ask(key, node, **variables) or 0
        if isinstance(value, Unknown):
            raise _Open(value.reason)
        if not isinstance(value, int | float) or not abs(value) < math.inf or (value < 0 and key != "buffer"):
            raise _Open(f"the rules give {show(value)} for `memory.{key}` at {node.label}, which is no number of bytes")
        return math.ceil(value)

    def _size(self, tensor: Tensor, node: Node) -> int:
        if tensor not in self._types:
            dtype = self._ask("stored_as", node, tensor=self._world.of_tensor(tensor))
            self._types[tensor] = dtype if isinstance(dtype, str) and dtype in DTYPE_CODES else tensor.dtype
        size = size_in_bytes(tensor, self._types[tensor])
        if size is None:
            symbolic = next((dim for dim in tensor.shape or () if isinstance(dim, Sym)), None)
            raise _Open(why_symbolic(symbolic) if symbolic else f"the size of {tensor.name} is known only at run time")
        return size

    def weight_bytes(self) -> int:
        """A constant that the compiler works out counts in its final form, and any other by what it is made from."""
        sizes: dict[Tensor, int] = {}
        pending, seen = self._running[::-1], set(self._running)
        while pending:
            node = pending.pop()
            for tensor in self._constants(node):
                producer = None if tensor.stored else tensor.producer
                if not producer or not self._verdicts[producer.index].steps:
                    sizes[tensor] = sizes.get(tensor) or self._size(tensor, node)
                elif producer not in seen:
                    seen.add(producer)
                    pending.append(producer)
        return sum(sizes.values())

    def _constants(self, node: Node) -> list[Tensor]:
        constants = [tensor for tensor in node.inputs if tensor and tensor.foldable]
        return [t for t in constants if self._ask("argument", node, tensor=self._world.of_tensor(t)) is not True]

    def activations(self) -> _Profile:
        lifetimes = Lifetimes(self._running, self._world.graph.outputs, self._size, lambda t: self._sources.get(t, t))
        return _Profile(self._running, lifetimes, lifetimes.in_use())

    def sram(self, part: Part) -> _Profile:
        entering, leaving = boundary(part, self._verdicts)
        schedule = [n for n, steps in part.steps.items() if not n.y.foldable and not all(s.aside for s in steps)]

        def source(tensor: Tensor) -> Tensor:
            while tensor in self._sources and tensor.producer and tensor not in entering:
                tensor = next(read for read in tensor.producer.reads if not read.foldable)
            return tensor

        at_border = set(map(source, (*entering, *leaving)))

        def room(key: str, tensor: Tensor, node: Node) -> int:
            facts, size = self._world.of_tensor(tensor), self._size(tensor, node)
            return self.amount(key, node, tensor=facts, bytes=size, at_border=tensor in at_border)

        def in_place(node: Node) -> bool:
            return self._ask("in_place", node) is True

        lifetimes = Lifetimes(schedule, leaving, lambda tensor, node: room("sram", tensor, node), source, in_place)
        in_use = lifetimes.in_use()
        working = [step for step, node in enumerate(schedule) if node.y not in self._sources]
        for step, following in zip(working, [*working[1:], None], strict=False):
            in_use[step] += self.amount("buffer", schedule[step])
            in_use[step] += self.amount("prefetch", schedule[following]) if following else 0
        for step, tensors in ((0, entering), (len(schedule) - 1, leaving)) if schedule else ():
            sizes = [room("border_copy", tensor, schedule[step]) for tensor in tensors]
            there = sum(self._size(tensor, schedule[step]) for tensor in tensors)
            in_use[step] = max(in_use[step], there + max(sizes, default=0))
        most = self.amount("most_sram", schedule[0]) if schedule else 0
        return _Profile(schedule, lifetimes, [max(min(used, most or used), 0) for used in in_use])

    def peak(self, profile: _Profile) -> Peak:
        step = profile.in_use.index(max(profile.in_use))
        node = profile.schedule[step]
        stored = self._world.lowered.history(node).stored[0]
        written = (
            next(
                (t for t in buffer.tensors[:0:-1] if not t.producer or t.producer.index <= node.index),
                buffer.tensors[0],
            )
            for buffer in profile.lifetimes.alive(step)
        )
        tensors = [describe_tensor(tensor, self._types[tensor]) for tensor in written]
        return Peak(index=stored.index, node=stored.label, origin=origin_of(stored), tensors=tensors)
