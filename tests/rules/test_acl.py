"""How the acl rules act together. Placements are written as letters, in the order of the nodes."""

import pytest

from tests.rules.judging import judge, rules_of

LETTERS = {"offload": "O", "partial": "p", "fallback": "h", "folded": "-", "unsupported": "X", "unknown": "?"}
FLOAT = """(float[1,4,8,8] x, float[4,4,1,1] W, float[4,2,1,1] Grouped, float[4] B, float[1,4,8,8] Full) => (y)
    <int64[8] p = {0,0,1,1,0,0,1,1}, int64[4] same = {1,4,8,8}, float low = {0}, float high = {6}, float two = {2}>
    { %s }"""
QUANTIZED = """(uint8[1,4,8,8] x, uint8[4,4,1,1] W, int32[4] B, float S, uint8 Z, float[4] Scales, uint8[4] Zeros)
    => (y) <int32 none = {0}> { %s }"""
POOL = "MaxPool<kernel_shape=[2,2]>"
DEQUANTIZE = "a = DequantizeLinear(x, S, Z) w = DequantizeLinear(W, S, Z)"


def summary(text, target="acl", **options):
    result = judge(text, target, **options)
    return "".join(LETTERS[node.placement] for node in result.nodes), result.partitions


@pytest.mark.parametrize(
    ("nodes", "expected"),
    [
        ("c = Conv(x, W) y = Relu(c)", ("OO", 1)),
        ("c = Conv(x, W, B) y = Relu(c)", ("Oh", 2)),
        ("c = Conv(x, W) y = Clip(c, low, high)", ("Oh", 1)),
        ("c = Conv(x, W) i = Identity(c) y = Relu(i)", ("Ohh", 1)),
        ("c = Conv(x, W) r = Relu(c) y = Add(c, r)", ("OhO", 2)),
        ("c = Conv<group=2>(x, Grouped) y = Relu(c)", ("hh", 0)),
        ("y = Conv<group=2>(x, Grouped, B)", ("p", 1)),
        ("c = Conv(x, W) d = Pad(c, p) y = Conv(d, W)", ("OOO", 2)),
        ("d = Pad(x, p) y = Conv(d, W)", ("hO", 1)),
        ('y = Conv<auto_pad="SAME_UPPER">(x, W)', ("p", 1)),
        ('c = Conv(x, W) y = Conv<auto_pad="SAME_UPPER">(c, W)', ("OO", 2)),
        ("c = Conv(x, W) s = Pow(c, two) a = AveragePool<kernel_shape=[2,2]>(s) y = Sqrt(a)", ("OOOO", 2)),
        ("c = Conv(x, W) s = Pow(c, high) a = AveragePool<kernel_shape=[2,2]>(s) y = Sqrt(a)", ("OhOh", 2)),
    ],
)
def test_fusion(nodes, expected):
    assert summary(FLOAT % nodes) == expected


@pytest.mark.parametrize(
    ("layout", "expected"), [("nchw", ("hhhO", 1)), ("nhwc", ("hOOO", 3)), ("nhwc-all", ("OOOO", 4))]
)
def test_the_layout_option(layout, expected):
    assert summary(FLOAT % f"a = {POOL}(x) c = Conv(a, W) m = {POOL}(c) y = Add(m, m)", layout=layout) == expected


@pytest.mark.parametrize(
    ("between", "pool"),
    [
        ("Sigmoid(c)", "O"),
        ("Add(c, x)", "O"),
        ("Add(x, c)", "h"),
        ("Add(Full, c)", "h"),
        ("Mul(two, c)", "O"),
        ("Concat<axis=1>(c, c)", "O"),
        ("Concat<axis=1>(c, x)", "h"),
        ("Reshape(c, same)", "h"),
        ("Softmax(c)", "h"),
    ],
)
def test_which_ops_carry_nhwc_from_a_conv_to_a_pool(between, pool):
    assert summary(FLOAT % f"c = Conv(x, W) b = {between} y = {POOL}(b)")[0][-1] == pool


@pytest.mark.parametrize("op", ["MaxPool", "AveragePool"])
@pytest.mark.parametrize(("dilations", "pool"), [([1, 1], "O"), ([1, 2], "h"), ([2, 1], "h"), ([3, 3], "h")])
def test_any_dilation_keeps_a_pool_on_the_host(op, dilations, pool):
    assert summary(FLOAT % f"y = {op}<kernel_shape=[2,2], dilations={dilations}>(x)", layout="nhwc-all")[0] == pool


@pytest.mark.parametrize("op", [POOL, "GlobalMaxPool"])
@pytest.mark.parametrize(("dtype", "on_10_and_11"), [("int8", "hO"), ("uint8", "OO"), ("float16", "hh")])
def test_max_pools_take_int8_from_0_11(op, dtype, on_10_and_11):
    text = f"({dtype}[1,4,8,8] x) => (y) {{ y = {op}(x) }}"
    assert "".join(summary(text, f"acl@{v}", layout="nhwc-all")[0] for v in ("0.10", "0.11")) == on_10_and_11


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(float[2,4] x, float[4,3] W, float[3] B) => (y) { y = Gemm(x, W, B) }", ("O", 2)),
        ("(float[2,4] x, float[4,3] W) => (y) { y = Gemm<alpha=2.0>(x, W) }", ("p", 1)),
        ("(float[2,2,4] x, float[4,3] W) => (y) { y = MatMul(x, W) }", ("O", 3)),
        ("(float[2,2,4] x, float[2,4,3] W) => (y) { y = MatMul(x, W) }", ("p", 1)),
        ("(float[4] x) => (y) { y = Sum(x, x, x, x) }", ("O", 3)),
        ("(float[4] x) => (y) { y = HardSwish(x) }", ("p", 1)),
        ("(float[4] x) => (y) { y = com.microsoft.FastGelu(x) }", ("p", 2)),
        ("(float[4] x, float[4] B) => (y) { y = com.microsoft.FastGelu(x, B) }", ("p", 3)),
        ("(float[2,4] x, float[4] S) => (y) { y = LayerNormalization(x, S, S) }", ("p", 2)),
        ("(float[4] x) => (y) { d = Dropout(x) y = Add(d, d) }", ("-O", 1)),
    ],
)
def test_each_offloaded_relay_op_is_a_partition(text, expected):
    assert summary(text) == expected


@pytest.mark.parametrize(
    ("nodes", "qdq", "expected"),
    [
        ("y = QLinearConv(x, S, Z, W, S, Z, S, Z)", "keep", ("O", 1)),
        ("y = QLinearConv(x, S, Z, W, S, Z, S, Z, B)", "keep", ("h", 0)),
        ("y = QLinearConv(x, S, Z, W, Scales, Zeros, S, Z)", "keep", ("h", 0)),
        ("y = com.microsoft.QLinearAdd(x, S, Z, x, S, Z, S, Z)", "keep", ("p", 1)),
        ("y = com.microsoft.QLinearAdd(x, S, Z, x, S, Z, S, Z)", "fuse", ("O", 1)),
        (f"{DEQUANTIZE} c = Conv(a, w) y = QuantizeLinear(c, S, Z)", "keep", ("h-Oh", 1)),
        (f"{DEQUANTIZE} c = Conv(a, w) y = QuantizeLinear(c, S, Z)", "fuse", ("--OO", 1)),
        (f"{DEQUANTIZE} c = Conv(a, w) r = Relu(c) y = QuantizeLinear(r, S, Z)", "fuse", ("--hhh", 0)),
        (f"a = DequantizeLinear(x, S, Z) m = {POOL}(a) y = QuantizeLinear(m, S, Z)", "fuse", ("-O-", 1)),
    ],
)
def test_quantized_forms(nodes, qdq, expected):
    assert summary(QUANTIZED % nodes, qdq=qdq, layout="nhwc-all") == expected


@pytest.mark.parametrize(
    ("text", "outcome", "rule", "last_node"),
    [
        ("(float[N,4] x) => (y) { y = Add(x, x) }", "rejected", "relay/symbolic-shape", "O"),
        (QUANTIZED % f"{DEQUANTIZE} y = Conv(a, w)", "rejected", "acl/conv-weights-not-constant", "O"),
        (FLOAT % "y = ConvTranspose<group=2>(x, Grouped)", "rejected", "relay/conv-transpose-groups", "h"),
        (FLOAT % f"y, i = {POOL}(x)", "rejected", "relay/maxpool-indices", "X"),
        (FLOAT % "y = Clip(x, low)", "miscompiled", "relay/clip-one-bound", "-"),
        (
            FLOAT % "c = Conv(x, W) d = Pad(c, p) y = Conv<pads=[1,1,1,1]>(d, W)",
            "miscompiled",
            "acl/fused-pad-lost",
            "O",
        ),
    ],
)
def test_only_a_failure_at_import_takes_a_node_out_of_its_place(text, outcome, rule, last_node):
    result = judge(text, "acl")
    assert (result.outcome, rules_of(result, "error"), summary(text)[0][-1]) == (outcome, [rule], last_node)


def test_pinning_a_symbolic_batch_lets_the_model_build():
    text = "(float[N,4,8,8] x, float[4,4,1,1] W) => (y) { y = Conv(x, W) }"
    assert (judge(text, "acl").outcome, summary(text)) == ("rejected", ("h", 0))
    assert (judge(text, "acl", dims={"N": 1}).outcome, summary(text, dims={"N": 1})) == ("ok", ("O", 1))
