"""What becomes of each thing that a compiler can do, with a stand-in for TVM in a Python that lacks tvm-compat."""

import json
import shlex
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

import tvm_compat
from tests.confirm.asking import CELU, LONG, RELU, SAME_LOWER, confirmed, model, ops_of, rules, wrong_rule
from tests.support import report, run, unwrapped, write
from tvm_compat.graph.text import parse_model

WEIGHTED = "(float[1,64] x, float[64,64] W) => (y) { y = MatMul(x, W) }"


def test_agreement_names_the_compiler(stand_in):
    status, said = confirmed(model(), *stand_in(version="0.27.0.post1"))
    assert (status, said["status"], said["outcome"]) == (0, "agrees", "ok")
    assert (said["compiler"], said["detail"]) == ("apache-tvm 0.27.0.post1", None)
    assert stand_in.log.read_text().split()[1] == "1"  # onnxruntime's telemetry is off


def test_the_report_has_one_line_for_it(stand_in):
    assert "confirmed by apache-tvm 0.27.0" in run("check", model(), *stand_in()).stdout
    assert "no such converter" in unwrapped(run("check", model(), *stand_in(does="raise")).stdout)


def test_without_the_flag_nothing_is_asked(stand_in):
    assert report(model(), "-t", "relax")["models"][0]["targets"][0]["confirmation"] is None


@pytest.mark.parametrize(
    ("does", "words"),
    [
        ("raise", "import: ValueError: no such converter"),
        ("crash", "Check failed: rank == 4"),
        ("exit", "import: crash: the process ended with status 3"),
    ],
)
def test_a_failure_is_a_rejection_that_fails_the_gate(stand_in, does, words):
    status, said = confirmed(model(), *stand_in(does=does))
    assert (status, said["status"], said["outcome"]) == (1, "disagrees", "rejected")
    assert words in said["detail"]


def test_a_predicted_rejection_agrees_and_still_fails(stand_in):
    status, said = confirmed(model(CELU), *stand_in(does="raise"))
    assert (status, said["status"], said["outcome"]) == (1, "agrees", "rejected")


def test_wrong_values_are_a_miscompile(stand_in):
    status, said = confirmed(model(LONG), *stand_in(does="miscompile"))
    assert (status, said["status"], said["outcome"]) == (1, "disagrees", "miscompiled")
    assert "output 'y' differs" in said["detail"]
    assert "with 'x' at " in said["detail"]


def test_the_compiler_overrules_a_rule(stand_in):
    status, said = confirmed(model(), *stand_in(), *wrong_rule("relax", "Relu", "rejected"))
    assert (status, said["status"], said["detail"]) == (0, "disagrees", "outcome is ok, predicted rejected")


def test_only_the_users_inputs_clear_a_fault_that_some_inputs_show(stand_in):
    rule = "rules: [{id: relax/rare, ops: [Relu], then: miscompiled, some_inputs: %s, why: Because.}]"
    assert confirmed(model(), *stand_in(), *rules("relax", rule % "false"))[0] == 0
    status, said = confirmed("m.onnx", *stand_in(), *rules("relax", rule % "true"))
    assert (status, said["status"]) == (2, "not-run")
    assert "--inputs" in said["detail"]
    np.savez("real.npz", x=np.ones((2, 3), np.float32))
    status, said = confirmed("m.onnx", *stand_in(), "--rules", "rules", "--inputs", "real.npz")
    assert (status, said["status"]) == (0, "disagrees")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no signals")
def test_being_killed_says_nothing_of_the_model(stand_in):
    status, said = confirmed(model(), *stand_in(does="run out of memory"))
    assert (status, said["status"], said["outcome"]) == (2, "not-run", None)
    assert "memory" in said["detail"]


@pytest.mark.parametrize(
    ("version", "advice"), [("0.25.0.post1", "use -t relax@0.25"), ("0.99.0", "pip install"), ("main", "pip install")]
)
def test_another_version_is_no_agreement(stand_in, version, advice):
    status, said = confirmed(model(), *stand_in(version=version))
    assert (status, said["status"], said["compiler"]) == (2, "not-run", f"apache-tvm {version}")
    assert f"the prediction is for 0.27, but {version} is installed" in said["detail"]
    assert advice in said["detail"]


@pytest.mark.parametrize("lenient", [(), ("--fail-on", "never")])
def test_no_compiler_gives_the_install_command_for_that_python(repo, bare_python, lenient):
    result = run("check", model(), "-t", "relax", "--confirm", "--python", bare_python, *lenient)
    assert result.exit_code == 2
    command = shlex.split(result.stderr.partition("install it: ")[2])
    assert command == [str(bare_python), "-m", "pip", "install", "apache-tvm==0.27.*", "onnx"]


def test_a_build_without_llvm_is_no_compiler(stand_in):
    status, said = confirmed(model(), *stand_in(without_llvm=True))
    assert (status, said["status"]) == (2, "not-run")
    assert "built without LLVM" in said["detail"]


@pytest.mark.parametrize("python", ["absent", ".", "m.onnx"])
def test_what_is_no_python_is_named(repo, python):
    status, said = confirmed(model(), "-t", "relax", "--confirm", "--python", python)
    assert (status, said["status"]) == (2, "not-run")
    assert said["detail"].startswith(f"cannot run {python}: ")


def test_external_weights_are_handed_over_and_missed(stand_in):
    onnx.save(parse_model(WEIGHTED), "m.onnx", save_as_external_data=True, location="weights")
    assert confirmed("m.onnx", *stand_in())[1]["status"] == "agrees"
    Path("weights").unlink()
    status, said = confirmed("m.onnx", *stand_in())
    assert (status, said["status"]) == (2, "not-run")
    assert "needs the weights" in said["detail"]


def test_a_model_that_numpy_cannot_run_can_be_refused_but_not_passed(stand_in):
    unknown = model("(float[2,3] x) => (float[2,3] y) { y = com.microsoft.Unheard(x) }")
    assert confirmed(unknown, *stand_in(does="raise"))[1]["outcome"] == "rejected"
    status, said = confirmed(unknown, *stand_in())
    assert (status, said["status"], said["outcome"]) == (2, "not-run", None)
    assert "builds, but there is nothing to test its values against" in said["detail"]


def test_the_compiler_gets_the_model_as_it_is_stored(stand_in, tmp_path):
    stored = parse_model("(float[3] x, float[3] S) => (y) { t = Relu(x) y = Add(t, S) }")
    stored.graph.node.reverse()
    del stored.graph.initializer[:]
    values, places = numpy_helper.from_array(np.float32([2]), "S"), numpy_helper.from_array(np.int64([1]))
    stored.graph.sparse_initializer.append(helper.make_sparse_tensor(values, places, [3]))
    run("check", write("m.onnx", stored), *stand_in(copy=str(tmp_path / "seen.onnx")))
    assert onnx.load(tmp_path / "seen.onnx").graph == stored.graph


def test_the_compiler_gets_the_pins(stand_in, tmp_path):
    confirmed(model(LONG), "--dim", "N=5", *stand_in(copy=str(tmp_path / "seen.onnx")))
    assert onnx.load(tmp_path / "seen.onnx").graph.input[0].type.tensor_type.shape.dim[0].dim_value == 5


def statuses(*words):
    models = json.loads(run("check", "--format", "json", *words).stdout)["models"]
    return [entry["targets"][0]["confirmation"]["status"] for entry in models]


def test_one_process_serves_many_models(stand_in):
    assert statuses(model(RELU, "a.onnx"), model(LONG, "b.onnx"), *stand_in()) == ["agrees", "agrees"]
    assert len(stand_in.processes) == 1


def test_a_crash_does_not_touch_the_next_model(stand_in):
    models = model(LONG, "a.onnx"), model(RELU, "b.onnx")
    assert statuses(*models, *stand_in(does="crash", on="Tanh")) == ["disagrees", "agrees"]


def test_a_model_is_not_blamed_for_what_an_earlier_one_did(stand_in):
    assert statuses(model(RELU, "a.onnx"), model(LONG, "b.onnx"), *stand_in(does="wear out")) == ["agrees", "agrees"]


@pytest.mark.parametrize("does", ["raise", "miscompile"])
def test_the_reproducer_is_the_node_at_fault_and_shows_it_again(stand_in, does):
    flags = stand_in(does=does, on="Tanh")
    _, said = confirmed(model(LONG), *flags, "--reproducer", "small.onnx")
    assert (said["reproducer"], ops_of("small.onnx")) == ("small.onnx", ["Tanh"])
    onnx.checker.check_model("small.onnx", full_check=True)
    assert f"apache-tvm 0.27.0 disagree: outcome is {said['outcome']}" in onnx.load("small.onnx").doc_string
    assert confirmed("small.onnx", *flags)[1]["differences"] == said["differences"]


def test_agreement_writes_no_reproducer(stand_in):
    assert confirmed(model(), *stand_in(), "--reproducer", "small.onnx")[1]["reproducer"] is None
    assert not Path("small.onnx").exists()


def test_the_reproducer_never_replaces_the_model(stand_in):
    before = model(LONG).read_bytes()
    assert run("check", "m.onnx", *stand_in(does="raise"), "--reproducer", "m.onnx").exit_code == 2
    assert Path("m.onnx").read_bytes() == before


@pytest.mark.parametrize(
    ("settings", "status"),
    [({}, 0), ({"does": "raise"}, 1), ({"does": "miscompile"}, 1), ({"version": "0.26.0"}, 2)],
)
def test_fix_writes_only_what_the_compiler_took(stand_in, settings, status):
    assert run("fix", model(SAME_LOWER), "-o", "out.onnx", *stand_in(**settings)).exit_code == status
    assert Path("out.onnx").exists() == (status == 0)


def test_python_api(stand_in):
    stand_in(does="raise")
    result = tvm_compat.check(parse_model(RELU), "relax", confirm=True, python=stand_in.python)
    assert result.targets[0].confirmation.outcome == "rejected"


@pytest.mark.parametrize("key", ["python", "program", "confirm"])
def test_a_policy_cannot_name_code(stand_in, key):
    stand_in()
    write("tvm-compat.yaml", f"targets: [relax]\n{key}: {json.dumps(str(stand_in.python))}\n")
    assert run("check", model(), "--confirm").exit_code == 2
    assert not stand_in.processes


@pytest.mark.parametrize("runner", ["mine.py", "../mine", "serve"])
def test_a_rule_file_cannot_name_code(stand_in, runner):
    write("mine.py", "raise SystemExit")
    flags = rules("relax", f"confirm: {{runner: {runner}, package: mine, install: none}}")
    status, said = confirmed(model(), *stand_in(), *flags)
    assert (status, said["status"]) == (2, "not-run")
    assert f"names the runner {runner!r}; there are " in said["detail"]
