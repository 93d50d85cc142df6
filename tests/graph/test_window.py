"""Window geometry and MACs."""

from random import Random

import numpy as np
import onnxruntime
import pytest

from tests.graph.models import graph_of
from tvm_compat.graph import macs, window_of
from tvm_compat.graph.text import parse_model


@pytest.mark.parametrize(
    ("size", "attributes", "output", "pads", "remainder", "exact_end"),
    [
        (8, "strides=[2]", 3, (0, 0), 1, -1),
        (8, "strides=[2], pads=[1,1]", 4, (1, 1), 1, 0),
        (8, "strides=[2], ceil_mode=1", 4, (0, 0), 1, 1),
        (8, 'strides=[2], auto_pad="SAME_UPPER"', 4, (0, 1), 0, 1),
        (8, 'strides=[2], auto_pad="SAME_LOWER"', 4, (1, 0), 0, 0),
        (9, "dilations=[2]", 5, (0, 0), 0, 0),
        (5, "strides=[3], pads=[1,1], ceil_mode=1", 2, (1, 1), 1, 0),  # a third window would start in the padding
    ],
)
def test_a_pool_of_three(size, attributes, output, pads, remainder, exact_end):
    window = window_of(
        graph_of(f"(float[1,1,{size}] x) => (y) {{ y = MaxPool<kernel_shape=[3], {attributes}>(x) }}").nodes[0]
    )
    assert (window.output, window.pads_begin + window.pads_end) == ((output,), pads)
    assert (window.remainders, window.exact_pads_end) == ((remainder,), (exact_end,))


@pytest.mark.parametrize("op", ["MaxPool", "AveragePool", "Conv", "ConvTranspose"])
def test_output_shapes_are_those_of_onnxruntime(op):
    random = Random(op)
    for _ in range(60):
        rank = random.randint(1, 3)
        size, kernel, strides, dilations = (
            [random.randint(*bounds) for _ in range(rank)] for bounds in ((7, 11), (1, 3), (1, 3), (1, 2))
        )
        attributes = {"kernel_shape": kernel, "strides": strides}
        if random.random() < 0.3 and all(k >= s for k, s in zip(kernel, strides, strict=True)):
            attributes["auto_pad"] = random.choice(['"SAME_UPPER"', '"SAME_LOWER"', '"VALID"'])
        else:
            attributes |= {"pads": [random.randrange(k) for k in kernel * 2], "dilations": dilations}
            if op == "ConvTranspose":
                attributes["output_padding"] = list(map(random.randrange, strides))
            elif op != "Conv":
                attributes["ceil_mode"] = random.randrange(2)
        written = ", ".join(f"{name}={value}" for name, value in attributes.items())
        call = f"{op}<{written}>({'x, W' if 'Conv' in op else 'x'})"
        model = parse_model(f"(float{[1, 2, *size]} x, float{[2, 2, *kernel]} W) => (y) {{ y = {call} }}")
        options = onnxruntime.SessionOptions()
        options.log_severity_level, options.intra_op_num_threads = 3, 1
        session = onnxruntime.InferenceSession(model.SerializeToString(), options)
        (result,) = session.run(None, {"x": np.zeros([1, 2, *size], np.float32)})
        assert graph_of(model).outputs[0].shape == result.shape, call


@pytest.mark.parametrize(
    ("inputs", "node", "expected"),
    [
        ("float[1,4,8,8] x, float[6,4,3,3] W", "Conv(x, W)", 6 * 6 * 6 * 4 * 9),
        ("float[1,4,8,8] x, float[4,1,3,3] W", "Conv<group=4, strides=[2,2]>(x, W)", 4 * 3 * 3 * 9),
        ("float[1,4,8,8] x, float[4,6,2,2] W", "ConvTranspose<strides=[2,2]>(x, W)", 4 * 8 * 8 * 6 * 4),
        ("uint8[1,4,8,8] x, uint8[6,4,3,3] W", "ConvInteger(x, W)", 6 * 6 * 6 * 4 * 9),
        ("float[3,2] x, float[3,5] W", "Gemm<transA=1>(x, W)", 2 * 3 * 5),
        ("float[7,2,3] x, float[3,5] W", "MatMul(x, W)", 7 * 2 * 3 * 5),
        ("float[7,2,3] x, float[3,5] W", 'Einsum<equation="...ij,jk->...ik">(x, W)', 7 * 2 * 3 * 5),
        ("float[9,1,3] x, float[1,8,3] W, float[1,8,2] R", "LSTM<hidden_size=2>(x, W, R)", 9 * 8 * (3 + 2)),
        ("float[1,4,8,8] x", "MaxPool<kernel_shape=[2,2], strides=[2,2]>(x)", 256),
        ("float[1,4,8,8] x", "GlobalAveragePool(x)", 256),
        ("float[1,4,8,8] x", "Relu(x)", 0),
        ("float[N,3] x, float[3,5] W", "MatMul(x, W)", "15*N"),
    ],
)
def test_macs(inputs, node, expected):
    assert str(macs(graph_of(f"({inputs}) => (y) {{ y = {node} }}").nodes[0])) == str(expected)
