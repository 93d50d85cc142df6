import sys
from contextlib import closing

import numpy as np
import onnx
import pytest
from click.testing import CliRunner

from tools.live_relax import __main__ as command
from tools.live_relax.case import Case, difference
from tools.live_relax.compare import observe
from tools.live_relax.compiler import Compiler
from tools.live_relax.generate import generate
from tools.live_relax.shrink import shrink
from tvm_compat import InputError
from tvm_compat.graph.text import parse_model

# Stands in for TVM: right on everything, except that it dies on Sin, hangs on Cos and refuses Tanh.
# Neg comes out right, but spoils every later result.
FAKE_WORKER = """
import os, sys, time
from multiprocessing.connection import Connection

parent = Connection(int(sys.argv[1]))
parent.send("0.27.0")
spoiled = False
while True:
    model, feeds = parent.recv()
    if b"Sin" in model:
        os._exit(11)
    if b"Cos" in model:
        time.sleep(600)
    parent.send("import: no Tanh" if b"Tanh" in model else [abs(feeds["x"]) + spoiled])
    spoiled |= b"Neg" in model
"""


def case_of(nodes, shape="3"):
    model = parse_model(f"(float[{shape}] x) => (y) {{ {nodes} }}")
    return Case(model, {"x": np.array([-1, 2, 3], np.float32)})


def ops_of(case):
    return [node.op_type for node in case.model.graph.node]


@pytest.fixture
def worker(tmp_path):
    path = tmp_path / "worker.py"
    path.write_text(FAKE_WORKER)
    return path


@pytest.fixture(scope="module")
def cases():
    return [generate(7, index) for index in range(60)]


def test_a_graph_depends_on_its_seed_and_index_alone(cases):
    assert str(generate(7, 5)) == str(cases[5])
    assert str(generate(8, 5)) != str(cases[5])


def test_every_graph_runs_in_onnxruntime_and_has_several_nodes(cases):
    assert all(case.reference() is not None for case in cases)
    assert min(len(ops_of(case)) for case in cases) >= 2


def test_graphs_vary_in_ops_opsets_types_and_dims(cases):
    inputs = [value.type.tensor_type for case in cases for value in case.model.graph.input]
    assert len({op for case in cases for op in ops_of(case)}) > 50
    assert len({case.model.opset_import[0].version for case in cases}) > 8
    assert len({tensor.elem_type for tensor in inputs}) > 3
    assert any(dim.dim_param for tensor in inputs for dim in tensor.shape.dim)


def test_a_printed_case_parses_as_onnx_text(cases):
    for case in cases[:10]:
        assert [node.op_type for node in onnx.parser.parse_model(str(case)).graph.node] == ops_of(case)


def test_shrinking_leaves_the_one_node_that_matters():
    case = case_of("a = Neg(x) b = Relu(a) c = Add(b, x) y = Abs(c)", shape="N")
    small = shrink(case, lambda smaller: "Relu" in ops_of(smaller))
    assert ops_of(small) == ["Relu"]
    assert small.model.graph.input[0].type.tensor_type.shape.dim[0].dim_value == 3
    assert small.reference()[0].tolist() == [1, 0, 0]


def test_shrinking_keeps_nodes_that_matter_together():
    case = case_of("a = Neg(x) b = Relu(a) c = Add(b, x) y = Abs(c)")
    assert ops_of(shrink(case, lambda smaller: {"Neg", "Add"} <= set(ops_of(smaller)))) == ["Neg", "Relu", "Add"]


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        (np.float32([1, 2.00001]), None),
        ([1, 2], None),
        (np.float32([1, 2.1]), "output 0 differs in 1 of 2 values"),
        (np.float32([1, np.nan]), "output 0 differs in 1 of 2 values"),
        (np.float64([1, 2]), "output 0 is float64, expected float32"),
        (np.float32([[1, 2]]), "output 0 has shape [1, 2], expected [2]"),
    ],
)
def test_difference(actual, expected):
    assert difference([actual], [np.float32([1, 2])]) == expected


def test_outcomes_and_a_crash_that_does_not_end_the_run(worker):
    with closing(Compiler(sys.executable, 60, worker)) as compiler:
        seen = [str(observe(case_of(f"y = {op}(x)"), compiler)) for op in ("Sin", "Abs", "Relu", "Tanh")]
    assert seen == [
        "rejected (crash: the worker ended with status 11)",
        "ok",
        "miscompiled (output 0 differs in 1 of 3 values)",
        "rejected (import: no Tanh)",
    ]


def test_a_worker_that_hangs_is_replaced(worker):
    with closing(Compiler(sys.executable, 0.05, worker)) as compiler:
        assert compiler.run(case_of("y = Cos(x)")) == "hang: no answer in 0.05 s"
        assert compiler.run(case_of("y = Cos(x)")).startswith("hang")
        compiler.timeout = 60
        assert observe(case_of("y = Abs(x)"), compiler).outcome == "ok"


def test_a_python_without_tvm_is_named(worker):
    worker.write_text("raise ImportError")
    with pytest.raises(InputError, match="cannot import tvm"):
        Compiler(sys.executable, 60, worker)


@pytest.fixture
def run_on(worker, monkeypatch):
    def run(*graphs):
        monkeypatch.setattr(command, "generate", lambda seed, index: case_of(graphs[index]))
        monkeypatch.setattr(command, "Compiler", lambda python, timeout: Compiler(python, timeout, worker))
        return CliRunner().invoke(command.main, ["--count", str(len(graphs))])

    return run


def test_a_graph_is_not_blamed_for_memory_that_an_earlier_one_spoiled(run_on):
    result = run_on("a = Neg(x) y = Abs(a)", "y = Abs(x)")
    assert (result.exit_code, "2 of 2 outcomes agree" in result.output) == (0, True)


def test_the_command_prints_a_disagreement_shrunk_and_fails(run_on):
    result = run_on("y = Abs(x)", "a = Tanh(x) y = Abs(a)")
    assert result.exit_code == 1
    assert "# graph 1\n# TVM: rejected (import: no Tanh)\n# predicted: ok" in result.output
    assert "Abs" not in result.output
    assert "1 of 2 outcomes agree" in result.output
    assert result.output.endswith("not even a warning: 1\n")
