"""Small models for the verifier's tests, and onnxruntime as the second opinion."""

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from tvm_compat.verification import Program, Region, compare
from tvm_compat.verification.runtime import is_quantized, plan_of

onnxruntime.set_default_logger_severity(4)


def model(text, opset=19, functions="", **weights):
    header = f'<ir_version: 10, opset_import: ["": {opset}, "com.microsoft": 1, "local": 1]>'
    parsed = onnx.parser.parse_model(f"{header} graph {text} {functions}")
    parsed.graph.initializer.extend(numpy_helper.from_array(np.asarray(v), name) for name, v in weights.items())
    return parsed


def verdict(before, after, **options):
    return compare(Program(before), Program(after), **options)


def region(before, after, old, new, outputs=None):
    """The nodes that produce the tensors named in `old` and in `new`; the last of `old` is the boundary."""
    sides = [[n for n in m.graph.node if n.output[0] in names.split()] for m, names in ((before, old), (after, new))]
    return Region(*sides, outputs or {old.split()[-1]: old.split()[-1]})


def normal(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape, np.float32)


def draw(rng, shape, dtype=np.float32):
    if np.issubdtype(dtype, np.integer):
        return np.asarray(rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True))
    return np.asarray(rng.standard_normal(shape)).astype(dtype)


def onnxruntime_outputs(proto, feeds):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(proto.SerializeToString(), options).run(None, feeds)


def assert_like_onnxruntime(proto, feeds, atol=2e-5):
    ours = execute(Program(proto), feeds).values()
    for actual, expected in zip(ours, onnxruntime_outputs(proto, feeds), strict=True):
        np.testing.assert_allclose(actual, expected, rtol=2e-5, atol=atol, strict=True, err_msg=str(proto.graph.node))


def assert_op(op, *operands, opset=19, outputs=1, atol=2e-5, **attributes):
    """One node agrees with onnxruntime. Its first operand is fed, and the others are weights."""
    domain, _, op_type = op.rpartition(".")
    names = [f"x{index}" if operand is not None else "" for index, operand in enumerate(operands)]
    results = [f"y{index}" for index in range(outputs)]
    x = np.asarray(operands[0])
    proto = model("() => () {}", opset, **{n: v for n, v in zip(names[1:], operands[1:], strict=True) if n})
    proto.graph.node.append(helper.make_node(op_type, names, results, domain=domain, **attributes))
    proto.graph.input.append(helper.make_tensor_value_info("x0", helper.np_dtype_to_tensor_dtype(x.dtype), x.shape))
    proto.graph.output.extend(map(helper.make_empty_tensor_value_info, results))
    assert_like_onnxruntime(proto, {"x0": x}, atol)


def execute(program, feeds):
    plan = plan_of(program, wide=is_quantized(program))
    values = plan.run(feeds)
    return {name: values[name] for name in plan.outputs}
