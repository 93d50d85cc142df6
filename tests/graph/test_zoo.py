"""On real static models, every tensor's shape and dtype is what onnxruntime produces."""

import runpy

import numpy as np
import onnx
import onnxruntime
import pytest

from tests.support import ROOT
from tvm_compat.graph import build_graph, is_static, load_model

CONFORMANCE = ROOT.parent / "shared" / "conformance"
MODELS = sorted(CONFORMANCE.glob("zoo/*.onnx"))


@pytest.mark.skipif(not MODELS, reason="the conformance models are not beside the checkout")
@pytest.mark.parametrize("path", MODELS, ids=[path.stem for path in MODELS])
def test_every_shape_is_that_of_onnxruntime(path, tmp_path):
    graph = build_graph(load_model(path, read_weights=False))
    if not all(is_static(tensor.shape) for tensor in graph.inputs):
        pytest.skip("its inputs are symbolic")
    filled = tmp_path / "filled.onnx"
    runpy.run_path(str(CONFORMANCE / "fill_weights.py"))["fill_weights"](path, filled)
    model = onnx.load(filled)
    filled.unlink()
    tensors = [tensor for node in graph.nodes for tensor in node.writes]
    model.graph.output.extend(onnx.ValueInfoProto(name=tensor.name) for tensor in tensors if not tensor.is_output)
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level, options.intra_op_num_threads = 3, 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    names = [tensor.name for tensor in tensors]
    results = session.run(names, {tensor.name: np.ones(tensor.shape, tensor.dtype) for tensor in graph.inputs})
    ours = {tensor.name: (tensor.dtype, tensor.shape) for tensor in tensors}
    assert ours == {name: (result.dtype.name, result.shape) for name, result in zip(names, results, strict=True)}
