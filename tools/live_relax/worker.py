"""Compile and run models with TVM. This is a script, so that an environment with only TVM and onnx can run it."""

import sys
from collections.abc import Mapping, Sequence
from multiprocessing.connection import Connection
from typing import Any

import onnx
import tvm
from tvm import relax
from tvm.relax.frontend.onnx import from_onnx


def run(model: onnx.ModelProto, feeds: Mapping[str, Any]) -> list[Any] | str:
    """The outputs, or the stage that raised and its error."""
    stage = "import"
    try:
        module = from_onnx(model)
        stage = "legalize"
        module = relax.transform.LegalizeOps()(relax.transform.DecomposeOpsForInference()(module))
        stage = "compile"
        executable = tvm.compile(module, "llvm")
        stage = "run"
        inputs = [tvm.runtime.tensor(feeds[value.name]) for value in model.graph.input]
        result = relax.VirtualMachine(executable, tvm.cpu())["main"](*inputs)
        return [_plain(output) for output in (result if len(model.graph.output) > 1 else [result])]
    except Exception as error:
        return f"{stage}: {type(error).__name__}: {' '.join(str(error).split())[:200]}"


def _plain(output: Any) -> Any:
    """A shape value comes back as a sequence of ints, and a scalar dim as a number."""
    if isinstance(output, tvm.runtime.Tensor):
        return output.numpy()
    return [_plain(part) for part in output] if isinstance(output, Sequence) else output


if __name__ == "__main__":
    parent = Connection(int(sys.argv[1]))
    parent.send(tvm.__version__)
    while True:
        serialized, feeds = parent.recv()
        parent.send(run(onnx.load_from_string(serialized), feeds))
