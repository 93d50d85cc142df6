"""A sliding window as one record per spatial axis, and the nodes that slide it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...graph import Dim, Node, Window, is_static, window_of
from ...graph.window import POOLS
from ..editing.patch import Patch, Value
from ..editing.replacement import FINITE_INPUTS, Decline
from .movement import lowest, padded, sliced

PIN_SIZES = "pin the sizes with --input-shape or --dim"
WHOLE_WINDOWS = "for inputs no smaller than the window of each convolution and pool"


@dataclass(frozen=True)
class Axis:
    """Always in floor mode, with explicit pads."""

    size: Dim
    kernel: int = 1
    stride: int = 1
    dilation: int = 1
    begin: int = 0
    end: int = 0
    overhang: int = 0  # the further end pad that stands for ceil_mode; no average ever counts it

    @property
    def extent(self) -> int:
        return (self.kernel - 1) * self.dilation + 1

    @property
    def room(self) -> Dim:
        return self.size + self.begin + self.end + self.overhang - self.extent

    @property
    def output(self) -> Dim:
        return self.room // self.stride + 1

    @property
    def pads(self) -> tuple[int, int]:
        return self.begin, self.end + self.overhang

    @property
    def idle(self) -> bool:
        return (self.kernel, self.stride, *self.pads) == (1, 1, 0, 0)

    def exact(self) -> Axis:
        """Without the pads and input rows that lie past the last window."""
        left_over = self.room % self.stride
        if not isinstance(left_over, int):
            raise Decline(f"the size {self.size} is symbolic and its stride is {self.stride}; {PIN_SIZES}")
        size = self.size - max(left_over - self.end, 0)
        if isinstance(size, int) and size < 1:
            raise Decline("its only window lies in the padding")
        return replace(self, size=size, end=max(self.end - left_over, 0))


def plain_window(node: Node) -> Window:
    window = window_of(node)
    if not window:
        raise Decline("the rank of its input or its weights is unknown")
    if node.attributes.get("channels_last"):
        raise Decline("its channels come last")
    if any(tensor.consumers or tensor.is_output for tensor in node.writes[1:]):
        raise Decline("its Indices output is used")
    return window


def axes_of(node: Node) -> list[Axis]:
    """Declines where runtimes disagree on what the node means, and where its pads depend on a symbolic size."""
    window = plain_window(node)
    if not is_static(window.kernel):
        raise Decline("the size of its kernel is not static")
    same, ceil_mode = node.attributes.get("auto_pad", "").startswith("SAME"), node.attributes.get("ceil_mode")
    if same and max(window.dilations) > 1:
        raise Decline("runtimes disagree on SAME padding with dilation")
    if ceil_mode and node.attributes.get("auto_pad") == "VALID":
        raise Decline("runtimes disagree on VALID padding with ceil_mode")
    if not is_static(window.pads_begin) or not is_static(window.pads_end):
        raise Decline(f"its SAME padding depends on a symbolic size, since the stride is not 1; {PIN_SIZES}")
    if 0 in window.output:
        raise Decline("its kernel is larger than its padded input")
    least = 0 if node.kind in POOLS else -1  # a Conv with one row to spare starts at row 0 in every runtime
    if same and any(isinstance(end, int) and end < least for end in window.exact_pads_end):
        raise Decline("runtimes disagree on SAME padding that comes out negative")
    fields = window.input, window.kernel, window.strides, window.dilations, window.pads_begin, window.pads_end
    axes = [Axis(*values) for values in zip(*fields, strict=True)]
    return list(map(_rounded_up, axes, window.exact_pads_end)) if ceil_mode and not same else axes


def _rounded_up(axis: Axis, exact_end: Dim) -> Axis:
    if not isinstance(exact_end, int):
        # This admits every window that ceil_mode does, and none that starts past the input.
        exact_end = min(axis.end + axis.stride, axis.extent) - 1
    return replace(axis, overhang=max(exact_end - axis.end, 0))


def counts_pads(node: Node) -> bool:
    return bool(node.attributes.get("count_include_pad"))


def cropped(patch: Patch, x: Value, before: Sequence[Axis], after: Sequence[Axis]) -> Value:
    """The leading rows of x that the new axes cover."""
    pairs = enumerate(zip(before, after, strict=True), 2)
    return sliced(patch, x, {index: slice(new.size) for index, (old, new) in pairs if new.size != old.size})


def geometry(axes: Sequence[Axis]) -> dict[str, Any]:
    """The attributes that say the same as the axes; None for those that must go."""
    dilations = [axis.dilation for axis in axes]
    return {
        "kernel_shape": [axis.kernel for axis in axes],
        "strides": [axis.stride for axis in axes],
        "dilations": dilations if max(dilations) > 1 else None,
        "pads": [axis.pads[side] for side in (0, 1) for axis in axes],
        **dict.fromkeys(("auto_pad", "ceil_mode", "storage_order")),
    }


def slide(patch: Patch, node: Node, x: Value, axes: Sequence[Axis]) -> str:
    """The node's op on x, with other geometry. A Pad takes over whatever padding a pool cannot express."""
    changes: dict[str, Any] = {}
    note_small_inputs(patch, node)
    if counts_pads(node) and (any(axis.overhang for axis in axes) or not pads_fit(axes)):
        x = padded(patch, x, node.x, [(axis.begin, axis.end) for axis in axes], 0)
        axes = [replace(axis, begin=0, end=0) for axis in axes]
        changes["count_include_pad"] = 0
    if node.kind in POOLS and not pads_fit(axes):
        if node.kind == "AveragePool":
            raise Decline("it would need a pad as large as its kernel, which runtimes refuse")
        note_reordered_maximum(patch, node)
        x = padded(patch, x, node.x, [axis.pads for axis in axes], lowest(node.x) if node.kind == "MaxPool" else 0)
        axes = [replace(axis, begin=0, end=0, overhang=0) for axis in axes]
    return patch.like(node, x, *node.inputs[1:], **geometry(axes), **changes)


def note_small_inputs(patch: Patch, node: Node) -> None:
    """The standard gives no result for less than one window, and what runtimes make of it hangs on the geometry."""
    if not is_static(plain_window(node).input):
        patch.caveats.append(WHOLE_WINDOWS)


def note_reordered_maximum(patch: Patch, node: Node) -> None:
    if node.kind == "MaxPool" and "float" in str(node.x.dtype):
        patch.caveats.append(FINITE_INPUTS)


def pads_fit(axes: Sequence[Axis]) -> bool:
    """Runtimes want a pool's pads to be smaller than its kernel, whatever the dilation."""
    return all(max(axis.pads) < axis.kernel for axis in axes)
