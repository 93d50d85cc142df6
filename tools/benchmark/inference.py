"""Print the seconds that numpy and onnxruntime take to run a model once. The caller limits BLAS to one thread."""

from __future__ import annotations

import sys
import timeit

import numpy as np
import onnx
import onnxruntime

from tvm_compat.verification import Program, execute

if __name__ == "__main__":
    feeds = {"x": np.random.default_rng(0).standard_normal((1, 3, 224, 224), np.float32)}
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session, program = onnxruntime.InferenceSession(sys.argv[1], options), Program(onnx.load(sys.argv[1]))
    for run in (lambda: execute(program, feeds), lambda: session.run(None, feeds)):
        print(min(timeit.repeat(run, number=1, repeat=10)))
