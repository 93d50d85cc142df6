"""Models from text, valid or not, and processes that cannot take the machine down."""

import os
import resource
import subprocess
import sys

import onnx
import onnx.parser

from tests.support import ROOT
from tvm_compat.graph import build_graph, load_model
from tvm_compat.graph.text import parse_model


def unchecked(text, opset=20):
    """Unlike parse_model, takes a graph that is not valid. Functions may follow the graph."""
    header = f'<ir_version: 10, opset_import: ["": {opset}, "com.microsoft": 1, "local": 1]>'
    return onnx.parser.parse_model(f"{header} model {text}")


def function(name, body, signature="(a) => (b)"):
    return f'<domain: "local", opset_import: ["": 20, "local": 1]> {name} {signature} {{ {body} }} '


def graph_of(model, opset=20):
    return build_graph(load_model(parse_model(model, opset) if isinstance(model, str) else model))


def sizes(tensor):
    return None if tensor.shape is None else [size if isinstance(size, int) else str(size) for size in tensor.shape]


def save_external(model, path, location="weights.bin", threshold=1024):
    path.parent.mkdir(exist_ok=True)
    onnx.save(model, path, save_as_external_data=True, location=location, size_threshold=threshold)
    return path


def capped(*arguments, seconds=20, gibibytes=1.5):
    """Run Python. The system ends it past this much CPU time, and gives it no more than this much address space."""

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (int(gibibytes * 2**30),) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    threads = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}  # each thread reserves address space
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=os.environ | threads | {"COLUMNS": "400"},
        cwd=ROOT,
        preexec_fn=limit,
        capture_output=True,
        text=True,
        check=False,
    )
