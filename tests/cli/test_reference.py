import subprocess
import sys

import pytest

from tests.support import RULES, refusal, run, unwrapped, write


def test_targets_says_how_each_version_is_known():
    listing = unwrapped(run("targets").stdout)
    for expected in ("acl 0.7 to 0.19", "compared with the real compiler: 0.19", "read from source", "-O layout="):
        assert expected in listing


@pytest.mark.parametrize(("version", "row"), [("1", "Tanh host npu/tanh"), ("2", "Tanh offload any other op unknown")])
def test_the_support_table_follows_the_version(version, row):
    table = unwrapped(run("targets", f"NPU@{version}", "--rules", RULES).stdout)
    assert row in table
    assert "MaxPool offload, with limits npu/dilation" in table


def test_explain_a_rule_and_its_rewrite():
    rule = unwrapped(run("explain", "npu/dilation", "--rules", RULES).stdout)
    assert "condition needs dilations" in rule
    assert "rewrite undilate-pool" in rule
    assert "npu/dilation" in run("explain", "undilate-pool", "--rules", RULES).stdout


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["explain", "acl/pool-dilations"], "did you mean 'acl/pool-dilation'"),
        (["targets", "ethos-u5"], "did you mean 'ethos-u"),
        (["targets", "acl@0.20"], "acl has rules for 0.7 to 0.19, not for 0.20; TVM"),
    ],
)
def test_a_wrong_name_gets_a_hint(words, cause):
    assert cause in refusal(*words)


def test_rules_test_fails_on_an_example_that_does_not_hold(tmp_path):
    assert run("rules", "test", RULES).exit_code == 0
    text = (RULES / "target.yaml").read_text().replace("dilations == [1, 1]", "dilations[0] < 3")
    result = run("rules", "test", write(tmp_path / "target.yaml", text).parent)
    assert result.exit_code == 1
    assert "npu/dilation fail example 1: the rule does not fire" in result.stdout


@pytest.mark.parametrize("words", ["--help", "check --help", "targets acl", "explain exact-window"])
def test_looking_things_up_does_not_import_onnx(words):
    command = [sys.executable, "-X", "importtime", "-m", "tvm_compat", *words.split()]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "click" in imported
    assert not imported & {"onnx", "numpy"}


@pytest.mark.parametrize(
    ("target", "op", "status"),
    [
        ("acl", "Abs", "host"),
        ("acl", "HardSwish", "partly on the host"),
        ("acl", "Conv", "offload, with limits"),
        ("relax", "Erf", "supported"),
        ("relax@0.25", "Dropout", "rejected"),
        ("ethos-u55", "ArgMax", "host"),
    ],
)
def test_the_support_table_claims_no_more_than_the_rules(target, op, status):
    assert [op, status] in [line.split(maxsplit=1) for line in run("targets", target).stdout.splitlines()]
