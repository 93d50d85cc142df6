"""Quantized and com.microsoft ops, each described by the float op that has its geometry."""

from __future__ import annotations

from typing import NamedTuple


class Twin(NamedTuple):
    op_type: str
    operands: tuple[int, ...] | slice = (0,)  # positions of the inputs that the float op would take
    dtype_input: int = 0  # the input whose dtype the result has
    dtype: str | None = None  # the result's dtype where that input is absent


_NEVER = 99

STANDARD_TWINS = {
    "QLinearConv": Twin("Conv", (0, 3, 8)),
    "ConvInteger": Twin("Conv", (0, 1)),
    "QLinearMatMul": Twin("MatMul", (0, 3)),
    "MatMulInteger": Twin("MatMul", (0, 1)),
}

MICROSOFT_TWINS = {
    "QLinearAdd": Twin("Add", (0, 3)),
    "QLinearMul": Twin("Mul", (0, 3)),
    "QLinearWhere": Twin("Where", (0, 1, 4), dtype_input=1),
    "QLinearConcat": Twin("Concat", slice(2, None, 3), dtype_input=1),
    "QLinearAveragePool": Twin("AveragePool"),
    "QLinearGlobalAveragePool": Twin("GlobalAveragePool"),
    "QLinearReduceMean": Twin("ReduceMean"),
    "QLinearConv": Twin("Conv", (0, 3, 8), dtype_input=7),
    "QGemm": Twin("Gemm", (0, 3, 6), dtype_input=8, dtype="float32"),
    "FusedConv": Twin("Conv", (0, 1, 2)),
    "FusedGemm": Twin("Gemm", (0, 1, 2)),
    "DynamicQuantizeMatMul": Twin("MatMul", (0, 1)),
    "MatMulIntegerToFloat": Twin("MatMul", (0, 1), dtype_input=2),
    "MatMulInteger16": Twin("MatMul", (0, 1), dtype_input=_NEVER, dtype="int32"),
    "QuantizeLinear": Twin("Identity", dtype_input=2, dtype="uint8"),
    "DequantizeLinear": Twin("Identity", dtype_input=1),
    **dict.fromkeys(("QLinearSigmoid", "QLinearLeakyRelu", "QLinearSoftmax"), Twin("Identity")),
    **dict.fromkeys(("Gelu", "FastGelu", "BiasGelu", "QuickGelu", "RotaryEmbedding"), Twin("Identity")),
    **dict.fromkeys(("SkipLayerNormalization", "SkipSimplifiedLayerNormalization"), Twin("Identity")),
}

TWINS = {"": STANDARD_TWINS, "com.microsoft": MICROSOFT_TWINS}
