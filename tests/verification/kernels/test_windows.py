import numpy as np
import pytest

from tests.verification.support import assert_op, draw, execute, model, normal
from tvm_compat.verification import Program

SEEDS = range(60)


def window(rng, pool):
    """Spatial sizes and attributes. SAME is drawn undilated and with no gaps, where onnxruntime follows the spec."""
    rank = rng.integers(1, 4)
    kernel, auto_pad = rng.integers(1, 5, rank), rng.choice(["NOTSET"] * 4 + ["VALID", "SAME_UPPER", "SAME_LOWER"])
    same = auto_pad.startswith("SAME")
    dilations = rng.integers(1, 2 if same else 3, rank)
    attributes = {
        "kernel_shape": kernel.tolist(),
        "strides": rng.integers(1, kernel + 1 if same else 4, rank).tolist(),
        "dilations": dilations.tolist(),
        "auto_pad": str(auto_pad),
    }
    if auto_pad == "NOTSET":
        attributes["pads"] = rng.integers(0, np.tile(kernel, 2)).tolist()
        attributes |= {"ceil_mode": int(rng.integers(2))} if pool else {}
    return ((kernel - 1) * dilations + rng.integers(1, 6, rank)).tolist(), attributes


@pytest.mark.parametrize("seed", SEEDS)
def test_conv(seed):
    rng = np.random.default_rng(seed)
    sizes, attributes = window(rng, pool=False)
    batch, group, inputs, outputs = rng.integers(1, 4, 4).tolist()
    w = draw(rng, (group * outputs, inputs, *attributes["kernel_shape"]))
    bias = draw(rng, len(w)) if seed % 2 else None
    assert_op("Conv", draw(rng, (batch, group * inputs, *sizes)), w, bias, group=group, **attributes)


def test_conv_larger_than_one_band_of_columns():
    assert_op("Conv", normal(2, 16, 101, 90), normal(4, 16, 3, 3), pads=[1, 0, 1, 2], atol=1e-4)


@pytest.mark.parametrize("seed", SEEDS)
def test_conv_transpose(seed):
    rng = np.random.default_rng(seed)
    sizes, attributes = window(rng, pool=False)
    sizes = [size + 3 for size in sizes]
    batch, group, inputs, outputs = rng.integers(1, 3, 4).tolist()
    if attributes["auto_pad"] == "NOTSET" and seed % 3:
        attributes["output_padding"] = rng.integers(0, attributes["strides"]).tolist()
    elif attributes["auto_pad"] == "NOTSET":
        del attributes["pads"]
        steps = zip(sizes, attributes["strides"], strict=True)
        attributes["output_shape"] = [(size - 1) * stride + 1 for size, stride in steps]
    x, w = draw(rng, (batch, group * inputs, *sizes)), draw(rng, (group * inputs, outputs, *attributes["kernel_shape"]))
    assert_op("ConvTranspose", x, w, draw(rng, group * outputs), group=group, **attributes)


@pytest.mark.parametrize("seed", SEEDS)
def test_pools(seed):
    rng = np.random.default_rng(seed)
    sizes, attributes = window(rng, pool=True)
    x, opset = draw(rng, (2, 2, *sizes)), (19, 22)[seed % 2]
    assert_op("MaxPool", x, opset=opset, outputs=2, storage_order=seed // 2 % 2, **attributes)
    assert_op("MaxPool", draw(rng, x.shape, (np.int8, np.uint8)[seed % 2]), opset=opset, **attributes)
    assert_op("AveragePool", x, opset=opset, count_include_pad=seed // 2 % 2, **attributes)
    assert_op("LpPool", x, opset=opset, p=1 + seed % 3, **attributes)


@pytest.mark.parametrize("op", ["GlobalMaxPool", "GlobalAveragePool", "GlobalLpPool"])
@pytest.mark.parametrize("sizes", [(5,), (20, 3), (2, 11, 4)])
def test_global_pools(op, sizes):
    assert_op(op, normal(2, 3, *sizes))


def test_same_padding_counts_the_dilated_kernel():
    pool = 'y = MaxPool<kernel_shape=[2], dilations=[2], auto_pad="SAME_UPPER">(x)'
    x = np.array([[[1, 5, 2, 3]]], np.float32)
    y = execute(Program(model(f"(float[1,1,4] x) => (y) {{ {pool} }}")), {"x": x})["y"]
    assert y.tolist() == [[[5, 2, 5, 2]]]


def test_max_unpool():
    assert_op("MaxUnpool", normal(1, 1, 2, 2), np.array([[[[5, 7], [13, 14]]]]), kernel_shape=[2, 2], strides=[2, 2])


@pytest.mark.parametrize(
    ("activation", "parameters"), [("Relu", {}), ("Clip", {"activation_params": [0.0, 1.0]}), ("Sigmoid", {})]
)
def test_fused_conv(activation, parameters):
    operands = normal(1, 2, 5, 5), normal(3, 2, 3, 3), normal(3), normal(1, 3, 3, 3)
    assert_op("com.microsoft.FusedConv", *operands, activation=activation, **parameters)
