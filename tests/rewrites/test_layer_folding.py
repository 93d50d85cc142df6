import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.rewrites.harness import op_types, refusal, rewritten
from tests.rewrites.layers import OPSETS, Layer, dims, layers, seeded

FLOAT_CONVS = layers(("Conv", "ConvTranspose"))
STATISTICS = "float[{0}] G, float[{0}] H, float[{0}] M, float[{0}] V"
FACTORS = st.sampled_from([0.0, -0.5, 1.0, 3.0])


def followed_by(text, inputs, node):
    return text.replace(") =>", f", {inputs}) =>").replace("{ y =", "{ t =").removesuffix("}") + f"y = {node} }}"


def channels_of(layer):
    return layer.weights[1] * layer.attributes["group"] if layer.op == "ConvTranspose" else layer.weights[0]


def gemm(alpha=1.0, beta=1.0, transposed=0, bias="3", names="W, C"):
    weights, addend = names.split(", ")
    return f"""(float[2,4] x, float[{"3,4" if transposed else "4,3"}] {weights}, float[{bias}] {addend}) => (y)
        {{ y = Gemm<alpha={alpha}, beta={beta}, transB={transposed}>(x, {names}) }}"""


GEMMS = st.builds(gemm, FACTORS.filter(bool), FACTORS, st.integers(0, 1), st.sampled_from(["3", "1", "2,1", "2,3"]))


@seeded(25)
@given(FLOAT_CONVS)
def test_fold_batchnorm_leaves_the_conv(layer):
    model = followed_by(layer.text, STATISTICS.format(channels_of(layer)), "BatchNormalization<epsilon=0.1>(t,G,H,M,V)")
    assert op_types(rewritten("fold-batchnorm", model, opset=layer.opset)) == [layer.op]


@seeded(20)
@given(FLOAT_CONVS, st.booleans(), st.sampled_from(["Mul(t, S)", "Mul(S, t)"]))
def test_fold_mul_leaves_the_conv(layer, per_channel, node):
    shape = [channels_of(layer)] + [1] * len(layer.shape[2:]) if per_channel else [1]
    model = followed_by(layer.text, f"float{dims(shape)} S", node)
    assert op_types(rewritten("fold-mul", model, opset=layer.opset)) == [layer.op]


@seeded(12)
@given(GEMMS, OPSETS)
def test_a_gemm_absorbs_a_batchnorm_and_a_mul(model, opset):
    normalized = followed_by(model, STATISTICS.format(3), "BatchNormalization(t, G, H, M, V)")
    assert op_types(rewritten("fold-batchnorm", normalized, opset=opset)) == ["Gemm"]
    assert op_types(rewritten("fold-mul", followed_by(model, "float[3] S", "Mul(t, S)"), opset=opset)) == ["Gemm"]


@seeded(15)
@given(GEMMS.filter(lambda model: "alpha=1.0, beta=1.0" not in model), OPSETS)
def test_fold_gemm_scale_leaves_factors_of_one(model, opset):
    (node,) = rewritten("fold-gemm-scale", model, opset=opset).nodes
    assert (node.argument("alpha"), node.argument("beta")) == (1, 1)


def test_a_run_time_operand_keeps_its_factor():
    (node,) = rewritten("fold-gemm-scale", gemm(2.0, 3.0, names="W, c")).nodes
    assert (node.argument("alpha"), node.argument("beta")) == (1, 3)


def with_zero_bias(text, dtype, count):
    zeros = f"B = Constant<value={dtype}[{count}] {{{','.join('0' * count)}}}>()"
    return text.replace(f", {dtype}[{count}] B", "").replace("{ y =", f"{{ {zeros} y =")


@seeded(15)
@given(layers(("Conv", "ConvTranspose", "QLinearConv")).filter(lambda layer: layer.bias))
@example(Layer("Gemm", 9, [2, 4], {"beta": 2.0}, [4, 3], 3))
def test_drop_zero_bias_leaves_data_and_weights(layer):
    model = with_zero_bias(layer.text, "int32" if layer.op == "QLinearConv" else "float", layer.bias)
    (node,) = rewritten("drop-zero-bias", model, opset=max(layer.opset, 9)).nodes
    assert len(node.operands) == 2


def test_a_qgemm_loses_its_zero_bias():
    model = """(uint8[2,4] x, uint8[4,3] W) => (y)
        <float s = {0.02}, uint8 z = {100}, int32[3] b = {0,0,0}>
        { y = com.microsoft.QGemm<alpha=0.5>(x, s, z, W, s, z, b, s, z) }"""
    (node,) = rewritten("drop-zero-bias", model).nodes
    assert (node.domain, node.input(6), len(node.inputs)) == ("com.microsoft", None, 9)


CONV = "(float[1,2,4,4] x, float[4,2,1,1] W) => (y) { y = Conv(x, W) }"
DEQUANTIZED = f"""(float[1,2,4,4] x, int8[4,2,1,1] Q, float S, {STATISTICS.format(4)}) => (y)
    {{ w = DequantizeLinear(Q, S)  t = Conv(x, w)  y = BatchNormalization(t, G, H, M, V) }}"""
NORMALIZED = followed_by(CONV, STATISTICS.format(4), "BatchNormalization(t, G, H, M, V)")


@pytest.mark.parametrize(
    ("rewrite", "model", "reason"),
    [
        ("fold-batchnorm", DEQUANTIZED, "quantized"),
        ("fold-batchnorm", NORMALIZED.replace("=> (y)", "=> (y, t)"), "t is also used elsewhere"),
        ("fold-batchnorm", NORMALIZED.replace("V", "v"), "v is known only at run time"),
        (
            "fold-batchnorm",
            NORMALIZED.replace("y = Batch", "u = Relu(t) y = Batch").replace("(t, G", "(u, G"),
            "follow",
        ),
        (
            "fold-batchnorm",
            NORMALIZED.replace("y = BatchNormalization", "y, a, b = BatchNormalization<training_mode=1>"),
            "training",
        ),
        ("fold-mul", followed_by(CONV, "float[4] S", "Mul(t, S)"), "not one value per output channel"),
        ("fold-mul", followed_by(CONV, "float[1,1,1,1,1] S", "Mul(t, S)"), "not one value per output channel"),
        ("fold-mul", followed_by(CONV, "float s", "Mul(t, s)"), "neither operand is a constant"),
        ("fold-gemm-scale", gemm(), "scales nothing"),
        ("fold-gemm-scale", gemm(2.0, names="w, C"), "not a plain float constant"),
        ("drop-zero-bias", CONV, "no bias"),
        ("drop-zero-bias", gemm(), "not all zeros"),
        ("drop-zero-bias", gemm(names="W, c"), "c is known only at run time"),
    ],
)
def test_refusals(rewrite, model, reason):
    assert reason in refusal(rewrite, model)
