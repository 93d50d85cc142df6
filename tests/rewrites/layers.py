"""Random convolutions and pools in ONNX text syntax."""

from dataclasses import dataclass

from hypothesis import HealthCheck, assume, settings
from hypothesis import strategies as st

from tvm_compat.graph import window_of

OPSETS = st.sampled_from([7, 9, 10, 11, 13, 18, 22])
POOLS = ("MaxPool", "AveragePool", "LpPool")
_SINCE = {  # the opsets that brought ceil_mode and dilations
    "MaxPool": (10, 10),
    "AveragePool": (10, 19),
    "LpPool": (18, 18),
}


def seeded(examples):
    return settings(
        max_examples=examples, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
    )


def dims(sizes):
    return f"[{','.join(map(str, sizes))}]"


def call(op, attributes, inputs):
    written = ", ".join(f"{name}={value}".replace("'", '"') for name, value in attributes.items())
    return f"{op}<{written}>({inputs})" if written else f"{op}({inputs})"


def windows(graph):
    return [window for node in graph.nodes if (window := window_of(node))]


@dataclass
class Layer:
    op: str
    opset: int
    shape: list
    attributes: dict
    weights: list | None = None
    bias: int = 0
    dtype: str = "float"
    per_channel: bool = False

    @property
    def text(self):
        if self.op == "QLinearConv":
            return self._quantized()
        inputs = f"{self.dtype}{dims(self.shape)} x"
        inputs += f", float{dims(self.weights)} W" if self.weights else ""
        inputs += f", float[{self.bias}] B" if self.bias else ""
        operands = "x" + ", W" * bool(self.weights) + ", B" * bool(self.bias)
        return f"({inputs}) => (y) {{ y = {call(self.op, self.attributes, operands)} }}"

    def _quantized(self):
        count = self.weights[0] if self.per_channel else 1
        size = f"[{count}]" if self.per_channel else ""
        scales = ",".join(str(0.01 + 0.001 * channel) for channel in range(count))
        bias = f", int32[{self.bias}] B" if self.bias else ""
        operands = "x, xs, xz, W, ws, wz, ys, yz" + ", B" * bool(self.bias)
        return f"""(uint8{dims(self.shape)} x, uint8{dims(self.weights)} W{bias}) => (y)
            <float xs = {{0.02}}, uint8 xz = {{121}}, float{size} ws = {{{scales}}},
             uint8{size} wz = {{{",".join(["47"] * count)}}}, float ys = {{0.05}}, uint8 yz = {{130}}>
            {{ y = {call(self.op, self.attributes, operands)} }}"""


@st.composite
def layers(
    draw,
    ops,
    *,
    ranks=(1, 2, 3),
    batches=(1, 2, "N"),
    kernels=(1, 2, 3, 4),
    strides=(1, 2, 3),
    dilations=(1, 1, 2, 3),
    paddings=("explicit", "explicit", "ceil", "ceil", "none", "VALID", "SAME_UPPER", "SAME_LOWER"),
    groups=(1, 2),
    channels=((1, 1), (2, 1), (1, 2), (2, 3)),
    opsets=OPSETS,
):
    """Only layers on whose meaning runtimes agree. `channels` are the inputs and outputs of one group."""
    op, opset, rank = draw(st.sampled_from(ops)), draw(opsets), draw(st.sampled_from(ranks))
    padding = draw(st.sampled_from(paddings))

    def each(choices):
        return [draw(st.sampled_from(choices)) for _ in range(rank)]

    kernel, stride = each(kernels), each(strides)
    dilation = [1] * rank if padding.startswith("SAME") else each(dilations)
    attributes = {"kernel_shape": kernel, "strides": stride}
    if max(dilation) > 1:
        attributes["dilations"] = dilation
        opset = max(opset, _SINCE.get(op, (7, 7))[1])
    if padding.startswith("SAME"):
        assume(all(side >= step for side, step in zip(kernel, stride, strict=True)))
    if padding.isupper():
        attributes["auto_pad"] = f'"{padding}"'
    elif padding != "none":
        attributes["pads"] = [draw(st.integers(0, side - 1)) for side in kernel * 2]
    if padding == "ceil" and op in POOLS:
        attributes["ceil_mode"] = 1
        opset = max(opset, _SINCE[op][0])
    sizes = [
        (k - 1) * d + 1 + draw(st.integers(0, 2 * s + 1)) for k, d, s in zip(kernel, dilation, stride, strict=True)
    ]
    layer = Layer(op, opset, [draw(st.sampled_from(batches)), draw(st.integers(1, 3)), *sizes], attributes)
    if op == "AveragePool":
        attributes["count_include_pad"] = draw(st.integers(0, 1))
    elif op == "MaxPool":
        layer.dtype = draw(st.sampled_from(["float", "int8", "uint8"])) if opset >= 12 else "float"
    elif op == "LpPool":
        attributes["p"] = draw(st.integers(1, 3))
    else:
        attributes["group"] = group = draw(st.sampled_from(groups))
        inputs, outputs = draw(st.sampled_from(channels))
        layer.shape[1] = group * inputs
        layer.weights = [group * inputs, outputs] if op == "ConvTranspose" else [group * outputs, inputs]
        layer.weights += kernel
        layer.bias = group * outputs * draw(st.integers(0, 1))
        if op == "QLinearConv":
            layer.opset, layer.per_channel = max(opset, 10), draw(st.booleans())
        if op == "ConvTranspose" and not padding.isupper():
            attributes["output_padding"] = [draw(st.integers(0, step - 1)) for step in stride]
    return layer
