"""Against TVM 0.27 itself."""

from pathlib import Path

import pytest

from tests.confirm.asking import CELU, LONG, SAME_LOWER, confirmed, model, ops_of, rules, wrong_rule
from tests.support import ROOT, report, run

POOL_AMONG_OTHERS = """(float[1,1,7] x) => (y) {
    a = Relu(x) b = MaxPool<kernel_shape=[3], strides=[2], auto_pad="SAME_LOWER">(a) c = Tanh(b) y = Neg(c) }"""
OPEN_POSITIONS = """(float[T] x) => (y) <int64 zero = {0}, int64 one = {1}> {
    s = Shape(x) t = Gather(s, zero) positions = Range(zero, t, one) p = Cast<to=1>(positions) y = Mul(x, p) }"""
BEST_BOXES = """(float[12] x) => (y) <float least = {0.5}, int64[1] k = {3}> {
    passed = Greater(x, least) at = NonZero(passed) rows = Transpose(at) scores = GatherND(x, rows)
    n = Shape(scores) both = Concat<axis=0>(k, n) m = ReduceMin(both) y, places = TopK(scores, m) }"""
NO_POOL_RULE = "disable: [relax/maxpool-same-lower]"


@pytest.mark.parametrize(("text", "outcome"), [(LONG, "ok"), (CELU, "rejected"), (SAME_LOWER, "miscompiled")])
def test_each_outcome_is_confirmed(real_tvm, text, outcome):
    status, said = confirmed(model(text), *real_tvm)
    assert (status, said["status"], said["outcome"]) == (int(outcome != "ok"), "agrees", outcome)
    assert said["compiler"].startswith("apache-tvm 0.27.")


def test_a_fault_that_only_unusual_values_show_is_not_cleared(real_tvm):
    status, said = confirmed(model("(float[6] x) => (y) { y = IsInf<detect_negative=0>(x) }"), *real_tvm)
    assert (status, said["status"], said["outcome"]) == (1, "agrees", "miscompiled")


def test_an_ignored_run_time_threshold_is_not_cleared(real_tvm):
    text = "(float[1,4,4] b, float[1,1,4] s, float iou) => (y) <int64 n = {2}> { y = NonMaxSuppression(b, s, n, iou) }"
    for seed in "012":
        status, said = confirmed(model(text), *real_tvm, "--seed", seed)
        assert (status, said["status"]) in [(1, "agrees"), (2, "not-run")]


def test_dims_that_are_named_by_a_formula_are_fed_to_fit(real_tvm):
    assert confirmed(model('(float[N,"N + 1"] x) => (y) { y = Relu(x) }'), *real_tvm)[1]["outcome"] == "ok"


@pytest.mark.parametrize("text", [OPEN_POSITIONS, BEST_BOXES], ids=["open positions", "best boxes"])
def test_open_sizes_are_fixed_and_confirmed(real_tvm, text):
    assert confirmed(model(text), *real_tvm)[1]["outcome"] == "rejected"
    assert run("fix", "m.onnx", "-o", "out.onnx", *real_tvm).exit_code == 0


def test_every_sample_is_confirmed(real_tvm):
    models = report(*(ROOT / "sample_models").glob("*.onnx"), *real_tvm)["models"]
    assert {entry["targets"][0]["confirmation"]["status"] for entry in models} == {"agrees"}


def test_outputs_of_every_kind(real_tvm):
    text = """(float[N,4] x, int64[2] i, bool[4] b) => (size, rows, picked, negated, half) <int64 zero = {0}> {
        size = Shape(x) rows = Gather(size, zero) picked = Gather<axis=1>(x, i)
        negated = Not(b) half = Cast<to=10>(x) }"""
    assert confirmed(model(text), *real_tvm)[1]["outcome"] == "ok"


def test_a_wrong_rule_is_overruled(real_tvm):
    flags = wrong_rule("relax", "Tanh", "rejected")
    assert run("check", model(LONG), "-t", "relax", *flags).exit_code == 1
    status, said = confirmed("m.onnx", *real_tvm, *flags, "--reproducer", "small.onnx")
    assert (status, said["status"], said["outcome"], ops_of("small.onnx")) == (0, "disagrees", "ok", ["Tanh"])


def test_a_missing_rule_is_made_up_for(real_tvm):
    flags = rules("relax", NO_POOL_RULE)
    assert run("check", model(POOL_AMONG_OTHERS), "-t", "relax", *flags).exit_code == 0
    status, said = confirmed("m.onnx", *real_tvm, *flags, "--reproducer", "small.onnx")
    assert (status, said["outcome"], ops_of("small.onnx")) == (1, "miscompiled", ["MaxPool"])


def test_fix_writes_only_what_tvm_computes_correctly(real_tvm):
    words = "fix", model(POOL_AMONG_OTHERS), "-o", "out.onnx", *real_tvm
    assert run(*words, *rules("relax", NO_POOL_RULE)).exit_code == 1
    assert not Path("out.onnx").exists()
    assert run(*words).exit_code == 0
    assert confirmed("out.onnx", *real_tvm)[1]["outcome"] == "ok"


def test_a_quantized_model_is_fixed_and_confirmed(real_tvm):
    assert run("fix", ROOT / "sample_models/tiny_cnn_int8.onnx", "-o", "out.onnx", *real_tvm).exit_code == 0


def test_an_older_prediction_is_not_confirmed_by_this_release(real_tvm):
    status, said = confirmed(model(), "-t", "relax@0.26", "--confirm")
    assert (status, said["status"]) == (2, "not-run")
    assert "use -t relax@0.27" in said["detail"]
