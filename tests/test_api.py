import gc
import inspect
import shutil
from pathlib import Path

import msgspec
import pytest

import tvm_compat
from tests.support import ROOT, RULES, chain, files, policy, report, save, write
from tvm_compat.catalog import load_rulebook
from tvm_compat.gate.config.policy import Settings
from tvm_compat.gate.config.run import plan_run
from tvm_compat.gate.decisions.decision import decide
from tvm_compat.graph.text import parse_model

# Released: these may grow at the end or by keyword, and never shrink.
SIGNATURES = {
    "check": "model targets * options input_shapes dims rules verify suggest graph skip_absent_pins progress",
    "fix": "model target output * options input_shapes dims rules rewrites inputs seed allow_unverified progress",
    "verify": "before after * input_shapes dims inputs seed progress",
}


@pytest.mark.parametrize("name", SIGNATURES)
def test_released_arguments_stay(name):
    positional, keywords = (part.split() for part in SIGNATURES[name].split("*"))
    parameters = list(inspect.signature(getattr(tvm_compat, name)).parameters)
    assert parameters[: len(positional)] == positional
    assert set(keywords) <= set(parameters)


def test_every_public_name_is_there():
    assert [getattr(tvm_compat, name).__name__ for name in tvm_compat.__all__] == tvm_compat.__all__


def test_a_proto_a_path_and_the_command_line_agree(repo):
    model = chain("conv dilated")
    path = write("m.onnx", model)
    from_proto, from_path, from_text = (tvm_compat.check(m, "npu", rules=[RULES]) for m in (model, path, "m.onnx"))
    assert from_proto.targets == from_path.targets == from_text.targets
    assert report("m.onnx", "--rules", RULES, "-t", "npu")["models"] == [msgspec.to_builtins(from_path)]


def test_a_proto_is_not_changed_by_pins():
    model = chain("conv", batch="N")
    before = model.SerializeToString()
    assert tvm_compat.check(model, "npu", rules=[RULES], dims={"N": 2}).targets[0].nodes[0].shape == "2x4x16x16"
    assert model.SerializeToString() == before


def test_without_a_target_all_are_checked():
    names = [result.target for result in tvm_compat.check(chain("conv")).targets]
    assert names == sorted(load_rulebook().targets)
    assert {"acl", "arm-cpu", "ethos-u55", "ethos-u85", "relax", "tosa"} <= set(names)


def test_bad_input_raises_one_kind_of_error(repo):
    with pytest.raises(tvm_compat.InputError, match=r"absent\.onnx: cannot read"):
        tvm_compat.verify("absent.onnx", chain("conv"))


def test_a_string_is_a_list_of_one(repo):
    shutil.copytree(RULES, "npu")
    model = chain("conv dilated sigmoid")
    (result,) = tvm_compat.check(model, "npu", rules="npu", options="mode=exact").targets
    assert result.options == {"mode": "exact"}
    fixed = tvm_compat.fix(model, "npu", rules=Path("npu"), rewrites="undilate-pool")
    assert [rewrite.id for rewrite in fixed.applied] == ["undilate-pool"]


def test_fix_hands_a_proto_back_and_writes_nothing(repo):
    model = chain("conv dilated", batch="N")
    before = model.SerializeToString()
    fixed = tvm_compat.fix(model, "npu", rules=RULES, input_shapes={"image": "1x4x16x16"})
    assert (fixed.output, model.SerializeToString(), list(files())) == (None, before, [Path(".git")])
    assert tvm_compat.verify(model, fixed.model, dims={"N": 1}).result == "equivalent"
    change = tvm_compat.diff(model, fixed.model, "npu", rules=RULES, dims="N=1")
    assert (change.after.offloaded_macs_percent, "host_nodes" in change.better) == (100, True)
    assert "model" not in msgspec.to_builtins(fixed)


def test_verify_takes_a_tolerance_and_says_how_far_each_output_is():
    text = "(float[64] x) => (y, same) <float k = {{{}}}> {{ t = Tanh(x) y = Add(t, k) same = Neg(x) }}"
    models = parse_model(text.format(1.0)), parse_model(text.format(1.01))
    y, same = tvm_compat.verify(*models).outputs
    assert (y.agrees, y.max_error, same.agrees) == (False, pytest.approx(0.01, rel=1e-3), True)
    assert 0.999 < y.cosine <= 1
    assert [tvm_compat.verify(*models, atol=atol).result for atol in (0.02, 0.005)] == ["equivalent", "different"]


def test_the_gate_decides_as_on_the_command_line(repo, capsys):
    save("models/m.onnx", "conv dilated")
    policy("min-offload: 100")
    result, document = tvm_compat.run_gate(), report()
    assert not result.passed
    assert msgspec.to_builtins(result) == document["gate"] | {"models": document["models"]}
    assert tvm_compat.run_gate("models", min_offload="50%").passed
    assert tvm_compat.run_gate(baseline="b.json", update_baseline=True).accepted
    assert tvm_compat.run_gate(Path("models/m.onnx"), baseline="b.json").passed
    assert capsys.readouterr() == ("", "")


def test_the_gate_takes_a_proto_and_never_passes_what_it_cannot_read(repo):
    (failure,) = tvm_compat.run_gate(chain("conv dilated"), "npu", rules=RULES, max_host_nodes=0).failures
    assert (failure.path, failure.limit) == ("<model>", "max-host-nodes")
    result = tvm_compat.run_gate("absent.onnx", "relax")
    assert not result.passed
    assert "cannot read" in result.models[0].error


def test_deciding_changes_no_finding(repo):
    save("models/m.onnx", "conv dilated softmax")
    policy("baseline: b.json\nignore: [{rule: npu/softmax, reason: never shipped}]")
    checked = [tvm_compat.check("models/m.onnx", "npu", rules=RULES)]
    before = msgspec.json.encode(checked)
    decision = decide(plan_run([], Settings(), update_baseline=True), checked)
    assert all(finding.accepted for finding in decision.models[0].targets[0].findings)
    assert msgspec.json.encode(checked) == before
    assert not Path("b.json").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"input_shapes": "1x4x16x16"}, "input_shapes takes NAME=VALUE"),
        ({"input_shapes": {"image": "1x-4"}}, "is not a shape"),
        ({"dims": {"N": 1.5}}, "whole number"),
        ({"min_offload": 0.9}, "ambiguous"),
        ({"max_sram": "much"}, "is not a size"),
        ({"max_partitions": -1}, "not negative"),
        ({"fail_on": "all"}, "error, warning or never"),
    ],
)
def test_a_wrong_argument_is_named(repo, arguments, cause):
    with pytest.raises(tvm_compat.InputError, match=cause):
        tvm_compat.run_gate(chain("conv", batch="N"), "relax", **arguments)


@pytest.mark.parametrize("thresholds", [(700, 10, 10), (0, 3, 4)])
def test_the_garbage_collector_is_left_as_it_was(tmp_path, thresholds):
    usual = gc.get_threshold()
    gc.set_threshold(*thresholds)
    try:
        tvm_compat.check(ROOT / "sample_models/tiny_cnn.onnx", "acl")
        with pytest.raises(tvm_compat.InputError):
            tvm_compat.fix(tmp_path / "absent.onnx", "acl")
        assert gc.get_threshold() == thresholds
    finally:
        gc.set_threshold(*usual)
