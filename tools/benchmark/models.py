"""The models that the benchmark measures, with seeded random weights."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

CHANNELS = 4  # of the long graphs, whose size is in their nodes


class Network:
    def __init__(self, input_shape: list[int]) -> None:
        self.input_shape = input_shape
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[TensorProto] = []
        self.generator = np.random.default_rng(0)

    def op(self, op_type: str, *inputs: str, **attributes: Any) -> str:
        name = f"{op_type}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(op_type, inputs, [name], name, **attributes))
        return name

    def weight(self, *shape: int) -> str:
        values = self.generator.standard_normal(shape, np.float32) * np.float32(np.prod(shape[1:]) ** -0.5)
        self.weights.append(numpy_helper.from_array(values, f"weight_{len(self.weights)}"))
        return self.weights[-1].name

    def conv(self, x: str, channels_in: int, channels: int, kernel: int, stride: int = 1) -> str:
        weights = self.weight(channels, channels_in, kernel, kernel), self.weight(channels)
        return self.op("Conv", x, *weights, kernel_shape=[kernel] * 2, strides=[stride] * 2, pads=[kernel // 2] * 4)

    def model(self, output: str, shape: list[int]) -> onnx.ModelProto:
        ends = [
            [helper.make_tensor_value_info(n, TensorProto.FLOAT, s)]
            for n, s in (("x", self.input_shape), (output, shape))
        ]
        graph = helper.make_graph(self.nodes, "benchmark", ends[0], ends[1], self.weights)
        return helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid("", 17)])


def resnet(depth: int) -> onnx.ModelProto:
    """ResNet-18 or ResNet-50 with BatchNorm folded, as PyTorch exports them."""
    net = Network([1, 3, 224, 224])
    x = net.op("MaxPool", net.op("Relu", net.conv("x", 3, 64, 7, 2)), kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    channels = 64
    for stage, blocks in enumerate((2, 2, 2, 2) if depth == 18 else (3, 4, 6, 3)):
        width = 64 << stage
        for block in range(blocks):
            stride = 2 if stage and not block else 1
            layers = (
                [(width, 3, stride), (width, 3, 1)]
                if depth == 18
                else [(width, 1, 1), (width, 3, stride), (4 * width, 1, 1)]
            )
            y, made = x, channels
            for position, (out, kernel, step) in enumerate(layers):
                y, made = net.conv(net.op("Relu", y) if position else y, made, out, kernel, step), out
            shortcut = x if stride == 1 and made == channels else net.conv(x, channels, made, 1, stride)
            x, channels = net.op("Relu", net.op("Add", y, shortcut)), made
    features = net.op("Flatten", net.op("GlobalAveragePool", x))
    return net.model(net.op("Gemm", features, net.weight(1000, channels), net.weight(1000), transB=1), [1, 1000])


def long_graph(nodes: int, wide: bool) -> onnx.ModelProto:
    """Blocks in a row or side by side. Each has an op that stays on the host and a pool that `fix` rewrites."""
    shape = [1, CHANNELS, 4, 4]
    net = Network(shape)
    weights, total = net.weight(CHANNELS, CHANNELS, 1, 1), "x"
    while len(net.nodes) < nodes:
        y = net.op("Conv", "x" if wide else total, weights)
        y = net.op("MaxPool", y, kernel_shape=[2, 2], pads=[1, 1, 0, 0], strides=[1, 1])
        y = net.op("MaxPool", net.op("Mod", y, "x", fmod=1), kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
        y = net.op("Concat", y, y, axis=2)
        total = net.op("Add", net.op("Tanh", net.op("Concat", y, y, axis=3)), total if wide else "x")
    return net.model(total, shape)


def save_huge(path: Path, gigabytes: int) -> None:
    """A chain of MatMuls whose weights are a sparse file beside it."""
    side = 8192
    net, x, size = Network([1, side]), "x", side * side * 4
    for position in range(gigabytes * 2**30 // size):
        tensor = TensorProto(name=f"weight_{position}", data_type=TensorProto.FLOAT, dims=[side, side])
        tensor.data_location = TensorProto.EXTERNAL
        for key, value in (("location", "huge.data"), ("offset", position * size), ("length", size)):
            tensor.external_data.add(key=key, value=str(value))
        net.weights.append(tensor)
        x = net.op("MatMul", x, tensor.name)
    path.write_bytes(net.model(x, [1, side]).SerializeToString())
    with path.with_name("huge.data").open("wb") as data:
        data.truncate(gigabytes * 2**30)
