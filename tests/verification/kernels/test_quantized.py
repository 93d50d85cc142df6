import numpy as np
import pytest

from tests.verification.support import assert_like_onnxruntime, assert_op, draw, model, normal, verdict

SEEDS = range(12)
ONE_STEP = 1


def scale(rng, shape=(), size=0.05):
    return np.asarray(rng.uniform(size / 2, size, shape), np.float32)


def codes(rng, shape, dtype, size=0.05):
    return draw(rng, shape, dtype), scale(rng, size=size), draw(rng, (), dtype)


def symmetric_weights(rng, shape, channels):
    """Seven bits: on some processors onnxruntime saturates sums of full-range products."""
    return rng.integers(-63, 64, shape, np.int8), scale(rng, channels, 0.01), np.zeros(channels, np.int8)


@pytest.mark.parametrize("opset", [10, 13, 17, 19, 21, 23])
@pytest.mark.parametrize("dtype", [np.int8, np.uint8])
def test_quantize_and_dequantize(opset, dtype):
    rng = np.random.default_rng(opset)
    ties = np.arange(-600, 600, dtype=np.float32).reshape(2, 3, -1) / 4
    assert_op("QuantizeLinear", ties, np.float32(0.5), dtype(3), opset=opset, atol=0)
    assert_op("QuantizeLinear", ties, np.float32(0.5), opset=opset, atol=0)
    assert_op("DequantizeLinear", *codes(rng, (2, 3), dtype), opset=opset, atol=0)
    if opset >= 13:
        assert_op("QuantizeLinear", ties, scale(rng, 2, 2), draw(rng, 2, dtype), opset=opset, axis=0, atol=0)
        assert_op("DequantizeLinear", draw(rng, (2, 3), dtype), scale(rng, 3), draw(rng, 3, dtype), opset=opset)
    if opset >= 21:
        blocks = scale(rng, (2, 3)), draw(rng, (2, 3), dtype)
        assert_op("QuantizeLinear", normal(2, 5), *blocks, opset=opset, block_size=2, atol=0)
        assert_op("DequantizeLinear", draw(rng, (2, 5), dtype), *blocks, opset=opset, block_size=2)


@pytest.mark.parametrize("seed", SEEDS)
def test_products(seed):
    rng, dtype = np.random.default_rng(seed), (np.uint8, np.int8)[seed % 2]
    x, output = codes(rng, (2, 4, 7, 6), dtype), codes(rng, (), dtype, 0.2)[1:]
    w, bias = symmetric_weights(rng, (6, 2, 3, 2), 6), rng.integers(-999, 999, 6, np.int32)
    geometry = {"group": 2, "pads": rng.integers(0, 3, 4).tolist(), "strides": rng.integers(1, 3, 2).tolist()}
    assert_op("QLinearConv", *x, *w, *output, bias, atol=ONE_STEP, **geometry)
    assert_op("QLinearMatMul", *x, *symmetric_weights(rng, (6, 5), 5), *output, atol=ONE_STEP)
    a, b = codes(rng, (3, 8), dtype), symmetric_weights(rng, (6, 8), 6)
    assert_op("com.microsoft.QGemm", *a, *b, bias, *output, transB=1, alpha=0.5, atol=ONE_STEP)
    assert_op("com.microsoft.QGemm", *a, *b, bias, transB=1)
    x, w = codes(rng, (2, 4, 7, 6), np.uint8), codes(rng, (6, 2, 3, 2), np.uint8)
    assert_op("ConvInteger", x[0], w[0], x[2], w[2], atol=0, **geometry)
    assert_op("MatMulInteger", x[0], draw(rng, (6, 3), np.uint8), x[2], draw(rng, 3, np.uint8), atol=0)
    assert_op("DynamicQuantizeLinear", draw(rng, (3, 5)), outputs=3, atol=0)
    assert_op("com.microsoft.DynamicQuantizeMatMul", draw(rng, (3, 6)), *symmetric_weights(rng, (6, 5), 5))


@pytest.mark.parametrize("seed", SEEDS)
def test_microsoft_qlinear_ops(seed):
    rng, dtype = np.random.default_rng(seed), (np.uint8, np.int8)[seed % 2]
    x, other, output = codes(rng, (2, 3, 6, 5), dtype), codes(rng, (3, 1, 5), dtype), codes(rng, (), dtype, 0.1)[1:]
    layout = {"channels_last": seed // 2 % 2}
    probability = np.float32(1 / 256), dtype(np.iinfo(dtype).min)
    for op, operands, attributes in [
        ("Add", (*x, *other, *output), {}),
        ("Mul", (*x, *other, *output), {}),
        ("Sigmoid", (*x, *probability), {}),
        ("LeakyRelu", (*x, *output), {"alpha": 0.2}),
        ("Concat", (*output, *x, *codes(rng, (2, 1, 6, 5), dtype)), {"axis": 1}),
        ("AveragePool", (*x, *output), {"kernel_shape": [2, 3], "pads": [1, 0, 0, 1], **layout}),
        ("GlobalAveragePool", (*x, *output), layout),
    ]:
        assert_op(f"com.microsoft.QLinear{op}", *operands, atol=ONE_STEP, **attributes)


@pytest.mark.parametrize("opset", [11, 13])
def test_qlinear_softmax(opset):
    softmax = f"""(uint8[2,3,4] x) => (y)
        <float s = {{0.02}}, uint8 z = {{9}}, float t = {{0.00390625}}, uint8 o = {{0}}>
        {{ y = com.microsoft.QLinearSoftmax<axis=1, opset={opset}>(x, s, z, t, o) }}"""
    assert_like_onnxruntime(model(softmax), {"x": draw(np.random.default_rng(0), (2, 3, 4), np.uint8)}, ONE_STEP)


def test_the_two_quantized_forms_agree_even_on_ties():
    rng = np.random.default_rng(0)
    weights = {
        "w": draw(rng, (8, 4, 3, 3), np.int8) // 16,
        "b": rng.integers(-99, 99, 8, np.int32),
        "s": np.float32(0.1),
        "ss": np.float32(0.1) * np.float32(0.1),
        "t": np.float32(0.2),
        "z": np.uint8(128),
        "wz": np.int8(0),
    }
    operator = """(uint8[1,4,24,24] x) => (uint8 y) {
        c = QLinearConv(x, s, z, w, s, wz, t, z, b)
        y = com.microsoft.QLinearAdd(c, t, z, c, s, z, t, z) }"""
    qdq = """(uint8[1,4,24,24] x) => (uint8 y) {
        xf = DequantizeLinear(x, s, z)  wf = DequantizeLinear(w, s, wz)  bf = DequantizeLinear(b, ss)
        cf = Conv(xf, wf, bf)  c = QuantizeLinear(cf, t, z)
        p = DequantizeLinear(c, t, z)  q = DequantizeLinear(c, s, z)  yf = Add(p, q)  y = QuantizeLinear(yf, t, z) }"""
    assert verdict(model(operator, **weights), model(qdq, **weights), precision="exact").result == "equivalent"
