"""Shapes that onnx's own inference does not give."""

import pytest

from tvm_compat.graph import build_graph, load_model
from tvm_compat.graph.text import parse_model

CONSTANTS = "<int64 zero = {0}, int64 three = {3}, int64 last = {-1}, int64[2] parts = {1, 3}>"


def shape_of(inputs, nodes):
    shape = build_graph(load_model(parse_model(f"({inputs}) => (y) {CONSTANTS} {{ {nodes} }}"))).outputs[0].shape
    return [size if isinstance(size, int) else str(size) for size in shape]


@pytest.mark.parametrize(
    ("nodes", "expected"),
    [
        ("s = SplitToSequence(x, three) y = SequenceAt(s, zero)", [3, "N"]),
        ("s = SplitToSequence(x, three) y = SequenceAt(s, last)", [1, "N"]),
        ("s = SplitToSequence(x, parts) y = SequenceAt(s, last)", [3, "N"]),
        ("s = SplitToSequence<keepdims=0>(x) y = ConcatFromSequence<axis=-1, new_axis=1>(s)", ["N", 4]),
        ("s = SplitToSequence(x, three) t = SequenceErase(s) y = ConcatFromSequence<axis=0>(t)", [3, "N"]),
        ("s = SplitToSequence(x, three) t = SequenceInsert(s, x, last) y = SequenceAt(t, last)", [1, "N"]),
        ("s = SplitToSequence(x, three) t = SequenceInsert(s, x) y = SequenceAt(t, last)", [4, "N"]),
        ("s = SequenceConstruct(x, x) y = ConcatFromSequence<axis=1>(s)", [4, "2*N"]),
    ],
)
def test_the_tensors_of_a_sequence_keep_their_own_shapes(nodes, expected):
    assert shape_of("float[4,N] x", nodes) == expected


def test_a_run_time_position_leaves_the_size_open():
    assert shape_of("float[4,2] x, int64 i", "s = SplitToSequence(x, three) y = SequenceAt(s, i)") == ["y[0]", 2]


@pytest.mark.parametrize(("op", "rank"), [("Unsqueeze", 5), ("Squeeze", 1), ("Reshape", 2)])
def test_a_run_time_argument_still_gives_the_rank(op, rank):
    assert len(shape_of("float[1,4,1] x, int64[2] a", f"y = {op}(x, a)")) == rank
