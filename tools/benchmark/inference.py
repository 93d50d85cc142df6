"""Print the seconds that numpy and onnxruntime take to run a model once. The caller limits BLAS to one thread."""

from __future__ import annotations

import sys
import timeit

import numpy as np
import onnx
import onnxruntime

from tvm_compat.verification import Program
from tvm_compat.verification.runtime import plan_of

if __name__ == "__main__":
    feeds = {"x": np.random.default_rng(0).standard_normal((1, 3, 224, 224), np.float32)}
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Both read the weights once, as a verification does for all of its runs.
    session = onnxruntime.InferenceSession(sys.argv[1], options)
    plan = plan_of(Program(onnx.load(sys.argv[1])), wide=False)
    runs = [lambda: plan.run(feeds), lambda: session.run(None, feeds)]
    rounds = [[timeit.timeit(run, number=1) for run in runs] for _ in range(30)]
    print(*map(min, zip(*rounds, strict=True)))
