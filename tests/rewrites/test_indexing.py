import random

import numpy as np
import pytest

from tests.rewrites.harness import op_types, refusal, rewritten


def ints(**lists):
    return "<" + ", ".join(f"int64[{len(v)}] {name} = {{{','.join(map(str, v))}}}" for name, v in lists.items()) + ">"


def sliced(shape, start, end, step):
    return f"(float[{shape}] x) => (y) {ints(s=[start], e=[end], a=[1], t=[step])} {{ y = Slice(x, s, e, a, t) }}"


@pytest.mark.parametrize("seed", range(16))
def test_slice_bounds_come_within_the_axis(seed):
    pick = random.Random(seed).choice
    model = sliced("N,6", pick([-9, -4, -1, 8]), pick([-(2**63) + 1, -7, -2, 0, 3, 99]), pick([1, 2, -1, -2]))
    (node,) = rewritten("modern-slice", model, unverified="empty").nodes
    assert 0 <= node.argument("starts")[0] <= 6
    assert -7 <= node.argument("ends")[0] <= 6


def test_a_backward_slice_of_a_symbolic_axis():
    (node,) = rewritten("modern-slice", sliced("2,L", -1, -(2**63) + 1, -1)).nodes
    assert node.argument("ends") == [-(2**31) + 1]


def test_slice_attributes_become_inputs():
    graph = rewritten("modern-slice", "(float[4,5] x) => (y) { y = Slice<starts=[1], ends=[3], axes=[1]>(x) }", opset=9)
    assert not graph.tensors["y"].producer.attributes


@pytest.mark.parametrize("bounds", ["start=1", "end=-1", "start=-3, end=9", "start=2, end=3"])
def test_slice_shape(bounds):
    graph = rewritten("slice-shape", f"(float[N,3,4,5] x) => (y) {{ y = Shape<{bounds}>(x) }}")
    assert op_types(graph) == ["Shape", "Slice"]


@pytest.mark.parametrize("indices", [[0], [-1], [2, 0]])
def test_scalar_gather(indices):
    graph = rewritten("scalar-gather", f"(float[N,3,L] x) => (y) {ints(i=indices)} {{ s = Shape(x) y = Gather(s, i) }}")
    assert [node.y.shape for node in graph.nodes if node.op_type == "Gather"] == [()] * len(indices)


@pytest.mark.parametrize("mode", ["wrap", "reflect", "edge", "constant"])
@pytest.mark.parametrize("pads", [[0, -1, 0, 2], [1, 2, -2, -1], [-1, 0, 0, 0]])
def test_crop_before_pad(mode, pads):
    graph = rewritten("crop-before-pad", f'(float[5,6] x) => (y) {ints(p=pads)} {{ y = Pad<mode="{mode}">(x, p) }}')
    assert op_types(graph) == ["Slice", "Pad"][: 1 + (max(pads) > 0)]


def test_crop_before_pad_with_attributes():
    model = "(float[4,6] x) => (y) { y = Pad<pads=[1,-1,0,2], value=3.0>(x) }"
    assert op_types(rewritten("crop-before-pad", model, opset=7)) == ["Slice", "Pad"]


@pytest.mark.parametrize(("axes", "full"), [([2, 0], [2, 0, 1, 4, 0, 3]), ([-2, -1], [0, 1, 2, 0, 3, 4])])
def test_full_length_pads(axes, full):
    model = f"(float[2,3,4] x, float V) => (y) {ints(p=[1, 2, 3, 4], a=axes)} {{ y = Pad(x, p, V, a) }}"
    assert rewritten("full-length-pads", model).nodes[0].argument("pads") == full


@pytest.mark.parametrize("seed", range(6))
def test_scatter_nd(seed):
    generator = np.random.default_rng(seed)
    axis, shape = seed % 3, generator.integers(1, 4, 3)
    shape[axis] = 1
    sizes, reduction = ",".join(map(str, shape)), ["none", "add", "mul"][seed // 2]
    model = f"""(float[3,4,3] x, int32[{sizes}] i, float[{sizes}] u) => (y)
        {{ y = ScatterElements<axis={axis - 3}, reduction="{reduction}">(x, i, u) }}"""
    graph = rewritten("scatter-nd", model, feeds={"i": generator.integers(-3, 3, shape, np.int32)})
    assert op_types(graph)[-1] == "ScatterND"


@pytest.mark.parametrize("constant", [False, True])
@pytest.mark.parametrize(
    "node",
    ["Gather<axis=1>(x, i)", "GatherElements(x, i)", "GatherND(x, i)", "ScatterND(x, i, u)", "OneHot(i, depth, V)"],
)
def test_wrap_indices(node, constant):
    values = [-1, 1, -5 if "OneHot" in node else -3, -2]
    stored = f", int64[2,2] i = {{{','.join(map(str, values))}}}" if constant else ""
    model = f"""(float[3,4] x, float[2] u, float[2] V{"" if constant else ", int64[2,2] i"}) => (y)
        <int64 depth = {{4}}{stored}> {{ y = {node} }}"""
    graph = rewritten("wrap-indices", model, feeds={} if constant else {"i": np.int64(values).reshape(2, 2)})
    assert ("Where" in op_types(graph)) != constant


@pytest.mark.parametrize(("size", "lengths"), [(4, [3, 1]), (6, [3, 3]), (2, [2])])
def test_list_split_lengths(size, lengths):
    model = f"(float[N,{size}] x) => (y) <int64 n = {{3}}> {{ y = SplitToSequence<axis=-1>(x, n) }}"
    assert rewritten("list-split-lengths", model).nodes[0].argument("split") == lengths


@pytest.mark.parametrize(
    ("nodes", "position"),
    [("s = SequenceConstruct(x, x)", 1), ("t = SplitToSequence(x) s = SequenceErase(t)", 2)],
)
def test_positive_sequence_position(nodes, position):
    model = f"(float[4,2] x, float[1,2] z) => (y) <int64 p = {{-1}}> {{ {nodes} y = SequenceInsert(s, z, p) }}"
    assert rewritten("positive-sequence-position", model).nodes[-1].argument("position") == position


@pytest.mark.parametrize("dtype", ["float", "int64", "bool", "uint8"])
@pytest.mark.parametrize("target", [[1, 4], [2, 1, 3], [5]])
def test_expand_by_mul(dtype, target):
    graph = rewritten("expand-by-mul", f"({dtype}[N,1] x) => (y) {ints(s=target)} {{ y = Expand(x, s) }}", opset=13)
    assert op_types(graph) == ["And" if dtype == "bool" else "Mul"]


def test_squeeze_by_gather():
    model = f"(float[N,3,1] x) => (y) {ints(a=[0, -1])} {{ y = Squeeze(x, a) }}"
    assert op_types(rewritten("squeeze-by-gather", model, symbolic_size=1)) == ["Gather", "Gather"]


@pytest.mark.parametrize("pads", [[0, 1, 0, 0, 2, 3], [0, 0, 2, 0, 0, 0]])
def test_pad_by_where(pads):
    graph = rewritten("pad-by-where", f"(float[N,3,4] x, float v) => (y) {ints(p=pads)} {{ y = Pad(x, p, v) }}")
    assert op_types(graph) == ["Pad", "Where"]


def unpooled(size):
    return f"""(float[1,1,4] x) => (float[1,1,{size}] y) {ints(s=[1, 1, size])}
        {{ p, i = MaxPool<kernel_shape=[2], strides=[2]>(x) y = MaxUnpool<kernel_shape=[2], strides=[2]>(p, i, s) }}"""


def test_drop_output_shape():
    assert not rewritten("drop-output-shape", unpooled(4)).nodes[-1].has("output_shape")


@pytest.mark.parametrize("time", [0, 1])
def test_reverse_by_gather(time):
    model = f"""(float[4,4,2] x) => (y) {ints(n=[1, 4, 2, 3])}
        {{ y = ReverseSequence<time_axis={time}, batch_axis={1 - time}>(x, n) }}"""
    assert op_types(rewritten("reverse-by-gather", model, opset=10))[-1] == "GatherElements"


@pytest.mark.parametrize(
    ("rewrite", "model", "reason"),
    [
        ("squeeze-by-gather", f"(float[1,N] x) => (y) {ints(a=[0])} {{ y = Squeeze(x, a) }}", "no symbolic axis"),
        ("pad-by-where", f"(float[N] x, float v) => (y) {ints(p=[1, 1])} {{ y = Pad(x, p, v) }}", "symbolic axis"),
        ("drop-output-shape", unpooled(5), "not known to be the default, [1, 1, 4]"),
        ("reverse-by-gather", "(float[4,N] x, int64[N] n) => (y) { y = ReverseSequence(x, n) }", "symbolic"),
        ("modern-slice", sliced("2,6", 1, 3, 1), "plain already"),
        ("modern-slice", sliced("2,6", 4, 2**63 - 1, -1), "different ways"),
        ("modern-slice", "(float[4] x, int64[1] s) => (y) { y = Slice(x, s, s) }", "run time"),
        ("slice-shape", "(float[4] x) => (y) { y = Shape(x) }", "neither start nor end"),
        ("scalar-gather", f"(float[4] x) => (y) {ints(i=[0])} {{ y = Gather(x, i) }}", "not read a shape"),
        ("crop-before-pad", f"(float[4] x) => (y) {ints(p=[1, 1])} {{ y = Pad(x, p) }}", "crops nothing"),
        ("crop-before-pad", f"(float[4] x) => (y) {ints(p=[-5, 3])} {{ y = Pad(x, p) }}", "crops all of axis 0"),
        ("crop-before-pad", f"(float[N] x) => (y) {ints(p=[-5, 3])} {{ y = Pad(x, p) }}", "reach into the padding"),
        ("full-length-pads", f"(float[4] x) => (y) {ints(p=[1, 1])} {{ y = Pad(x, p) }}", "no axes input"),
        ("scatter-nd", "(float[N] x, int64[N] i) => (y) { y = ScatterElements(x, i, x) }", "symbolic"),
        ("wrap-indices", f"(float[4] x) => (y) {ints(i=[0, 3])} {{ y = Gather(x, i) }}", "none of its indices"),
        ("wrap-indices", "(float[N] x, int64[2] i) => (y) { y = Gather(x, i) }", "symbolic"),
        (
            "list-split-lengths",
            f"(float[4] x) => (y) {ints(n=[3, 1])} {{ y = SplitToSequence(x, n) }}",
            "single length",
        ),
        ("expand-by-mul", "(float[1] x, float[N] z) => (y) { s = Shape(z) y = Expand(x, s) }", "symbolic size"),
        ("squeeze-axes-input", "(float[1,4] x) => (y) { y = Squeeze(x) }", "no axes attribute"),
        (
            "positive-sequence-position",
            "(seq(float[2]) s) => (y) <int64 p = {-1}> { y = SequenceAt(s, p) }",
            "length of s is known only at run time",
        ),
    ],
)
def test_declines(rewrite, model, reason):
    assert reason in refusal(rewrite, model)
