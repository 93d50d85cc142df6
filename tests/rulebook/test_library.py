"""Versions, options, extension, and the folders that --rules adds."""

import pytest

from tests.rulebook.writing import POOL, TOY, fired, folder, judged
from tests.support import refusal, run, write
from tvm_compat.catalog import load_rulebook
from tvm_compat.errors import InputError

CONV = "(float[1,32,8,8] x, float[33,32,1,1] W) => (y) { y = Conv(x, W) }"
RULE = "- {id: %s, ops: [MaxPool], then: %s, why: Because.}"


@pytest.mark.parametrize(
    ("spec", "version"), [("acl", "0.19"), ("ACL@0.10", "0.10"), ("acl@0.8.0", "0.8"), ("relax@0.27.0.post1", "0.27")]
)
def test_a_version_as_people_type_it(spec, version):
    assert load_rulebook().setups([spec], {})[0].version == version


def test_ranges_compare_versions_as_numbers(tmp_path):
    rules = folder(tmp_path / "acl", a='- {id: acl/t, versions: ">=0.9,<0.11", then: note, why: Because.}')
    versions = ["0.8", "0.9", "0.10", "0.11"]
    assert [version for version in versions if "acl/t" in fired(POOL, f"acl@{version}", rules)] == ["0.9", "0.10"]


@pytest.mark.parametrize(
    ("spec", "options", "cause"),
    [
        ("acll", {}, "did you mean 'acl'"),
        ("acl@0.20", {}, "rules for 0.7 to 0.19, not for 0.20; .*Relay"),
        ("acl@latest", {}, "not a version number"),
        ("acl", {"layuot": "nchw"}, "did you mean 'layout'"),
        ("acl", {"layout": "chw"}, "takes nhwc, nhwc-all, nchw"),
    ],
)
def test_a_choice_that_does_not_exist(spec, options, cause):
    with pytest.raises(InputError, match=cause):
        load_rulebook().setups([spec], options)


def test_an_option_reaches_conditions_and_only_the_targets_that_have_it():
    assert fired(CONV, "toy-npu", TOY) == ["toy-npu/weight-buffer"]
    assert fired(CONV, "toy-npu", TOY, memory="LARGE") == []
    setups = load_rulebook([TOY]).setups(["toy-npu", "relax"], {"memory": "large"})
    assert [setup.options for setup in setups] == [{"memory": "large"}, {}]


def test_an_extending_target_inherits_overrides_and_disables(tmp_path):
    header = """
        target: toy-2
        extends: toy-npu
        disable: [toy-npu/pool-dilation]
        define: {buffer_size: 2000}
        """
    rules = TOY, folder(tmp_path, target=header)
    assert load_rulebook(rules).target("toy-2").versions == ["1.0", "2.0"]
    assert (fired(POOL, "toy-2@1.0", *rules), fired(CONV, "toy-2", *rules)) == ([], [])
    assert fired(CONV.replace("[33", "[99"), "toy-2", *rules) == ["toy-npu/weight-buffer"]
    assert fired(POOL, "toy-npu@1.0", *rules) == ["toy-npu/pool-dilation"]


def test_a_folder_with_a_target_s_name_adds_and_replaces_rules(tmp_path):
    folder(tmp_path / "acl", a=RULE % ("acl/pool-dilation", "note"), b=RULE % ("acme/pools", "risk"))
    for rules in (tmp_path, tmp_path / "acl"):
        result = judged(POOL, "acl", rules, layout="nhwc-all")
        assert [(f.rule, f.effect) for f in result.findings] == [("acl/pool-dilation", "note"), ("acme/pools", "risk")]
        assert result.nodes[0].placement == "offload"
    assert judged(POOL, "acl", layout="nhwc-all").nodes[0].placement == "fallback"


@pytest.mark.parametrize(("extends", "expected"), [("", "general/no-rule"), ("extends: acl", "acl/pool-dilation")])
def test_a_target_file_replaces_a_target_unless_it_extends_it(tmp_path, extends, expected):
    assert fired(POOL, "acl", folder(tmp_path, target=f"target: acl\n{extends}"))[0] == expected


def test_an_edited_file_is_read_again(tmp_path):
    for name in ("acl/one", "acl/another"):
        assert name in fired(POOL, "acl", folder(tmp_path / "acl", a=RULE % (name, "note")))


def test_flows_chains_regions_and_kernels(tmp_path):
    header = """
        target: t
        support: [{ops: [Relu, Neg, Abs]}]
        flows:
          steps_in: {start: 0, cases: [{value: x.steps_in + 1}]}
        chains:
          pair: [{ops: [Relu]}, {ops: [Neg]}]
        regions:
          run: {member: op != 'Relu', value: len(nodes)}
        kernels:
          - {name: plain, priority: 1}
          - {name: fast, ops: [Neg], priority: 2}
        rules:
          - {id: t/facts, then: note, message: "{y.steps_in} {pair} {run} {default_kernel}", why: Because.}
        """
    result = judged("(float[2] x) => (y) { a = Relu(x) b = Neg(a) y = Abs(b) }", "t", folder(tmp_path, target=header))
    assert [finding.message for finding in result.findings] == [
        "1 [a, b] none plain",
        "2 [a, b] 2 fast",
        "3 [] 2 plain",
    ]


def test_a_symbolic_size_gives_unknown_and_names_the_flag():
    result = judged(POOL.replace("9,9", "9,W"), "toy-npu", TOY)
    (finding,) = result.findings
    assert (result.outcome, finding.rule, finding.effect) == ("unknown", "toy-npu/line-width", "unknown")
    assert "--dim W=SIZE" in finding.message


GOOD = """\
rules:
  - id: acl/mine
    ops: [MaxPool]
    versions: ">=0.8"
    require: group == 1
    otherwise: fallback
    why: Because.
"""


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("acl/mine", "mine", 2, "id: "),
        ("ops:", "op:", 3, "unknown key 'op'; did you mean 'ops'?"),
        ("[MaxPool]", "MaxPool", 3, "ops: Expected `array"),
        ("[MaxPool]", "[$pool]", 3, "no set is called 'pool'"),
        ('">=0.8"', "0.20", 4, "put it in quotes"),
        ('">=0.8"', '"0.8"', 4, "not a version range"),
        ("group ==", "grup ==", 5, "unknown name 'grup'; did you mean 'group'?"),
        ("== 1", "= 1", 5, "cannot parse"),
        ("group == 1", "on", 5, "reads 'on' as a boolean"),
        ("group == 1", "[1] == pads", 5, "not valid YAML"),
        (
            "fallback",
            "falback",
            6,
            "expected one of fallback, miscompiled, note, rejected, risk, unknown, got 'falback'",
        ),
        ("    otherwise: fallback\n", "", 2, "either `require` with `otherwise`"),
        ("    why: Because.\n", "", 2, "`why`"),
        ("    why", "\twhy", 7, "indent with spaces, not tabs"),
        ("ops: ", "ops:\xa0", 4, "replace the no-break spaces"),
        ("Because.", "Because.\n    require: true", 8, "'require' is repeated"),
        ("Because.", "Because.\n    message: got {grup}", 8, "unknown name 'grup'"),
        ("Because.", "Because.\n    rewrite: undilate", 8, "did you mean 'undilate-pool'?"),
        ("Because.", "Because.\n    steps: [nothing]", 2, "no op lowers to the step 'nothing'"),
        ("Because.", "Because.\n  - {id: acl/mine, then: note, why: Again.}", 8, "already in use"),
        ("Because.", "Because.\ndefine:\n  group: 1", 9, "'group' is already in use"),
        ("Because.", "Because.\ndefine:\n  a: 1\n  b:\n    - {valu: 1}", 11, "unknown key 'valu'"),
        ("Because.", "Because.\nkernels: [{name: k, unless: [acl/min]}]", 8, "unknown rule 'acl/min'"),
        ("Because.", "Because.\ndefine:\n  reshaping: 1", 9, "'reshaping' is already in use (sets)"),
        ("Because.", "Because.\n    scope: model", 3, "a rule about a model takes no `ops`"),
        ("Because.", "Because.\nformat: 2", 8, "upgrade tvm-compat"),
    ],
)
def test_a_broken_file_gets_its_name_line_and_cause(tmp_path, old, new, line, cause):
    path = write(tmp_path / "acl" / "mine.yaml", GOOD.replace(old, new))
    complaint = refusal("targets", "--rules", tmp_path)
    assert complaint.startswith(f"{path}:{line}: ")
    assert cause in complaint


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("extends: acll", "did you mean 'acl'?"),
        ("extends: t", "not a target to add to"),
        ("versions: [1.0]", "target.yaml:2: versions: expected text"),
        ("versions: [new]", "target.yaml:2: 'new' is not a version number"),
        ("disable: [acl/pool-dilation]", "target.yaml:2: no extended target has the rule"),
        ("options: {a: {values: [x]}, b: {values: []}}", "target.yaml:2: values: "),
    ],
)
def test_a_broken_target(tmp_path, text, cause):
    assert cause in refusal("targets", "--rules", folder(tmp_path, target=f"target: t\n{text}"))


def test_a_target_without_a_title_has_none(tmp_path):
    assert load_rulebook([folder(tmp_path, target="target: t")]).target("t").settings.title == ""


def test_targets_that_extend_each_other(tmp_path):
    folder(tmp_path / "a", target="{target: a, extends: b}")
    folder(tmp_path / "b", target="{target: b, extends: a}")
    assert "leads back to this target" in refusal("targets", "--rules", tmp_path)


def test_a_folder_that_holds_no_target(tmp_path):
    assert "no such rule folder" in refusal("targets", "--rules", tmp_path / "absent")
    assert "no rule files here" in refusal("targets", "--rules", tmp_path)
    assert "needs a target.yaml" in refusal("targets", "--rules", folder(tmp_path / "new", a=GOOD))


@pytest.mark.parametrize(
    ("encoding", "newline", "suffix"),
    [("utf-8-sig", "\n", ".yaml"), ("utf-8", "\r\n", ".yml"), ("utf-16", "\r\n", ".YAML"), ("utf-8", " \n\n", ".yaml")],
)
def test_files_as_people_save_them(tmp_path, encoding, newline, suffix):
    copy = tmp_path / "mes règles (2)"
    for path in TOY.glob("*.yaml"):
        write(copy / (path.stem + suffix), f"# é\n{path.read_text()}".replace("\n", newline).encode(encoding))
    write(copy / "._windows.yaml", b"\0\5\x16\7")  # what macOS leaves on a shared drive
    assert judged(POOL, "toy-npu@1.0", copy) == judged(POOL, "toy-npu@1.0", TOY)
    for name in ("toy-npu/softmax", "undilate-pool"):
        assert run("explain", name, "--rules", copy).output == run("explain", name, "--rules", TOY).output
