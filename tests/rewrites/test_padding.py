import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tests.rewrites.harness import op_types, refusal, rewritten
from tests.rewrites.layers import POOLS, Layer, call, dims, layers, seeded, windows
from tvm_compat.graph import build_graph, load_model
from tvm_compat.graph.text import parse_model

SLIDING = (*POOLS, "Conv", "QLinearConv")


def pool(attributes, op="MaxPool", shape="1,2,8,8"):
    return f"(float[{shape}] x) => (y) {{ y = {op}<{attributes}>(x) }}"


def window_in(layer):
    return windows(build_graph(load_model(parse_model(layer.text, layer.opset))))[0]


def expressible(layer):
    """An average cannot leave more overhang uncounted than its kernel has rows."""
    window = window_in(layer)
    return layer.op != "AveragePool" or all(map(int.__lt__, window.exact_pads_end, window.kernel))


@seeded(80)
@given(layers(SLIDING, strides=(1, 2, 3, 4)))
def test_exact_window_leaves_no_remainder_and_no_negative_pad(layer):
    assume(any(window_in(layer).remainders) and expressible(layer))
    (window,) = windows(rewritten("exact-window", layer.text, opset=layer.opset))
    assert not any(window.remainders)
    assert min(window.pads_begin + window.pads_end) >= 0


@pytest.mark.parametrize(
    ("attributes", "size", "ops", "pads"),
    [
        ("kernel_shape=[3], strides=[2], pads=[1,1]", 8, ["MaxPool"], [1, 0]),
        ("kernel_shape=[2], strides=[2]", 9, ["Slice", "MaxPool"], [0, 0]),
        ("kernel_shape=[3], strides=[4], pads=[1,1]", 8, ["Slice", "MaxPool"], [1, 0]),
        ("kernel_shape=[2], strides=[2], ceil_mode=1", 9, ["MaxPool"], [0, 1]),
        ("kernel_shape=[2], strides=[3], ceil_mode=1", 9, ["Slice", "MaxPool"], [0, 0]),
    ],
)
def test_exact_window_slices_only_what_the_pad_cannot_absorb(attributes, size, ops, pads):
    graph = rewritten("exact-window", pool(attributes, shape=f"1,2,{size}"))
    assert (op_types(graph), graph.nodes[-1].attributes["pads"]) == (ops, pads)


def test_an_average_counts_its_pads_but_not_the_overhang():
    model = pool("kernel_shape=[3], strides=[2], pads=[1,1], ceil_mode=1, count_include_pad=1", "AveragePool", "1,2,8")
    graph = rewritten("exact-window", model)
    assert op_types(graph) == ["Pad", "AveragePool"]
    assert (graph.nodes[1].attributes["pads"], graph.nodes[1].attributes["count_include_pad"]) == ([0, 1], 0)


def test_exact_window_accepts_a_symbolic_axis_of_stride_one():
    model = pool("kernel_shape=[3,3], strides=[2,1]", shape="N,2,8,W")
    assert op_types(rewritten("exact-window", model)) == ["Slice", "MaxPool"]


@seeded(60)
@given(layers(SLIDING, paddings=("ceil", "VALID", "SAME_UPPER", "SAME_LOWER")))
def test_explicit_pads_leaves_no_auto_pad_and_no_ceil_mode(layer):
    assume({"auto_pad", "ceil_mode"} & layer.attributes.keys() and expressible(layer))
    graph = rewritten("explicit-pads", layer.text, opset=layer.opset)
    assert not {"auto_pad", "ceil_mode"} & graph.nodes[-1].attributes.keys()


@pytest.mark.parametrize("size", [6, 7, 8])
@pytest.mark.parametrize(
    "attributes",
    [
        'kernel_shape=[2,4], strides=[2,1], auto_pad="SAME_LOWER"',
        "kernel_shape=[3,3], strides=[2,3], pads=[1,1,1,1], ceil_mode=1",
        "kernel_shape=[2,2], strides=[2,3], ceil_mode=1",
    ],
)
def test_explicit_pads_hold_for_every_size_of_a_symbolic_axis(attributes, size):
    graph = rewritten("explicit-pads", pool(attributes, shape="1,2,7,W"), opset=22, symbolic_size=size)
    assert op_types(graph) == ["MaxPool"]


@pytest.mark.parametrize("auto_pad", ["SAME_UPPER", "SAME_LOWER"])
def test_one_spare_row_under_same_padding_means_no_pad(auto_pad):
    conv = Layer("Conv", 20, [1, 2, 8, 8], {"strides": [2, 2], "auto_pad": f'"{auto_pad}"'}, [2, 2, 1, 3])
    graph = rewritten("explicit-pads", conv.text)
    assert graph.nodes[0].attributes["pads"][::2] == [0, 0]


@pytest.mark.parametrize("opset", [8, 12, 22])
@pytest.mark.parametrize("outputs", ["y, i", "y"])
def test_unused_indices_go_with_their_storage_order(outputs, opset):
    model = f"(float[1,2,6,6] x) => (y) {{ {outputs} = MaxPool<kernel_shape=[2,2], storage_order=1>(x) }}"
    (node,) = rewritten("drop-unused-indices", model, opset=opset).nodes
    assert (len(node.outputs), node.attributes) == (1, {"kernel_shape": [2, 2]})


@seeded(10)
@given(layers(["MaxPool"], opsets=st.just(22)))
def test_dropping_indices_keeps_the_values(layer):
    (node,) = rewritten("drop-unused-indices", layer.text.replace("{ y =", "{ y, i ="), opset=22).nodes
    assert len(node.outputs) == 1


def behind_a_pad(layer: Layer, pads, value):
    amounts = dims([0, 0, *pads[: len(pads) // 2], 0, 0, *pads[len(pads) // 2 :]])
    dtype = "uint8" if layer.op == "QLinearConv" else layer.dtype
    if layer.opset < 11:
        pad = f"p = Pad<pads={amounts}, value={float(value)}>(x)"
    else:
        pad = f"""pads = Constant<value=int64[{len(pads) + 4}] {{{amounts[1:-1]}}}>()
                  value = Constant<value={dtype} {{{value}}}>()
                  p = Pad(x, pads, value)"""
    return layer.text.replace(">(x", ">(p").replace("{ y =", f"{{ {pad} y =")


@seeded(40)
@given(layers(SLIDING, kernels=(3, 4), paddings=("none", "VALID", "explicit", "SAME_UPPER")), st.data())
def test_fold_pad_leaves_one_node(layer, data):
    assume(layer.op not in POOLS or not any(window_in(layer).pads_begin + window_in(layer).pads_end))
    assume(layer.opset >= 11 or layer.op not in ("QLinearConv", "MaxPool"))
    pads = [data.draw(st.integers(0, 2)) for _ in layer.shape[2:] * 2]
    lowest = {"float": "-inf", "int8": -128, "uint8": 0}[layer.dtype]
    value = {"QLinearConv": 121, "MaxPool": lowest}.get(layer.op, 0)
    assert op_types(rewritten("fold-pad", behind_a_pad(layer, pads, value), opset=layer.opset)) == [layer.op]


def test_a_pad_folded_into_a_max_pool_holds_for_finite_inputs():
    layer = Layer("MaxPool", 11, [1, 1, 3, 3], {"kernel_shape": [3, 3]})
    model = behind_a_pad(layer, [0, 1, 1, 0], "-inf")
    assert op_types(rewritten("fold-pad", model, opset=11)) == ["MaxPool"]


def padded(user, pads="0,0,1,1,0,0,1,1", attributes=None, before="Neg", outputs="y"):
    return f"""(float[1,2,6,6] x, float[2,2,3,3] W) => ({outputs}) <int64[8] pads = {{{pads}}}>
        {{ t = {before}(x)  p = {call("Pad", attributes or {}, "t, pads")}  y = {user} }}"""


def test_zeros_fold_into_a_max_pool_after_a_relu():
    model = padded("MaxPool<kernel_shape=[3,3]>(p)", before="Relu", outputs="y, n").replace(
        "p = Pad", "n = Neg(t) p = Pad"
    )
    assert sorted(op_types(rewritten("fold-pad", model))) == ["MaxPool", "Neg", "Relu"]


def test_fold_pad_reads_the_axes_input():
    model = """(float[1,2,6,6] x, float[2,2,3,3] W) => (y) <int64[4] pads = {1,0,2,3}, int64[2] axes = {-1,2}>
        { p = Pad(x, pads, , axes)  y = Conv(p, W) }"""
    assert rewritten("fold-pad", model).nodes[0].attributes["pads"] == [0, 1, 3, 2]


QUANTIZED = Layer("QLinearConv", 20, [1, 2, 6], {"kernel_shape": [3]}, [2, 2, 3])
WITH_INDICES = "(float[1,2,7] x) => (y, i) { y, i = MaxPool<kernel_shape=[2], strides=[2]>(x) }"


@pytest.mark.parametrize(
    ("rewrite", "model", "reason"),
    [
        ("exact-window", pool("kernel_shape=[2,2], strides=[2,2]"), "already divides exactly"),
        ("exact-window", pool("kernel_shape=[2,2], strides=[2,2]", shape="1,2,H,8"), "H is symbolic"),
        ("exact-window", WITH_INDICES, "Indices output is used"),
        ("explicit-pads", pool("kernel_shape=[2,2], pads=[1,1,0,0]"), "already explicit"),
        ("explicit-pads", pool('kernel_shape=[3,3], auto_pad="VALID", ceil_mode=1'), "VALID padding with ceil_mode"),
        ("explicit-pads", pool('kernel_shape=[3,3], auto_pad="SAME_UPPER", dilations=[2,2]'), "with dilation"),
        ("explicit-pads", pool('kernel_shape=[1,1], auto_pad="SAME_UPPER", strides=[4,4]'), "comes out negative"),
        (
            "explicit-pads",
            pool('kernel_shape=[3,3], auto_pad="SAME_UPPER", strides=[2,2]', shape="1,2,8,W"),
            "depends on a symbolic size",
        ),
        (
            "explicit-pads",
            pool("kernel_shape=[2], dilations=[3], strides=[3], ceil_mode=1", "AveragePool", "1,2,8"),
            "as large as its kernel",
        ),
        ("drop-unused-indices", WITH_INDICES, "Indices output is used"),
        ("drop-unused-indices", pool("kernel_shape=[2,2]"), "no Indices output"),
        ("fold-pad", padded("MaxPool<kernel_shape=[3,3]>(p)"), "could be the largest"),
        ("fold-pad", behind_a_pad(QUANTIZED, [1, 1], 0), "fills in 0, where the QLinearConv pads with 121"),
        ("fold-pad", padded("AveragePool<kernel_shape=[3,3], pads=[1,1,1,1]>(p)"), "does not count"),
        ("fold-pad", padded("AveragePool<kernel_shape=[1,1]>(p)"), "as large as its kernel"),
        ("fold-pad", padded("Conv(p, W)", attributes={"mode": '"reflect"'}), "mode is reflect"),
        ("fold-pad", padded("Conv(p, W)", pads="0,0,-1,0,0,0,0,0"), "crops"),
        ("fold-pad", padded("Conv(p, W)", pads="1,0,0,0,0,0,0,0"), "batch or the channels"),
        ("fold-pad", padded("Conv(p, W)", outputs="y, p"), "only user"),
    ],
)
def test_refusals(rewrite, model, reason):
    assert reason in refusal(rewrite, model)
