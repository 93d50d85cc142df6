"""Judging again only what a rewrite touched gives what judging everything gives."""

import pytest

from tests.support import ROOT
from tvm_compat.analysis import Assessment, describe, judge
from tvm_compat.analysis.authoring.examples import rule_examples
from tvm_compat.catalog import load_rulebook
from tvm_compat.graph import build_graph, load_model
from tvm_compat.graph.text import parse_model
from tvm_compat.results.model import Budget
from tvm_compat.rewrites.planning.attempt import Attempt, wanted


def assert_same_as_afresh(assessment, depth=2):
    for rewrite, places in wanted(assessment).items():
        tried = Attempt.of(assessment, rewrite, places, Budget())
        if tried.edits:
            assert describe(tried.after) == describe(Assessment(tried.after.graph, assessment.setup)), rewrite
            if depth > 1:
                assert_same_as_afresh(tried.after, depth - 1)
    for rule in {hit.rule for hit in assessment.hits}:
        graph, setup = assessment.graph, assessment.setup
        assert describe(Assessment(graph, setup, assessment, {rule})) == describe(
            Assessment(graph, setup, None, {rule})
        )


@pytest.mark.parametrize("target", load_rulebook().targets)
def test_on_the_samples_and_the_rules_examples(target):
    rulebook = load_rulebook()
    for path in (ROOT / "sample_models").glob("*.onnx"):
        assert_same_as_afresh(Assessment(build_graph(load_model(path)), rulebook.target(target).configure()))
    for example in rule_examples(rulebook, [target]):
        if example.should_fire and example.rule.rewrites:
            assert_same_as_afresh(Assessment(build_graph(load_model(example.model())), example.setup(rulebook)))


FAR = {
    "producer": "x.producer.x.producer.op == 'Max'",
    "users": "any(user.op == 'Max' for user in model.inputs[0].consumers)",
    "flow": "x.after_max",
    "definition": "x.producer.behind_max",
    "pattern": "max_neg_abs",
    "chain": "chained",
    "region": "with_max",
    "model": "any(n.op == 'Max' for n in model.nodes)",
    "placement": "x.producer.x.producer.offloaded",
}


def toy(tmp_path, condition):
    (tmp_path / "target.yaml").write_text(f"""
target: toy
partitioning: {{strategy: merged}}
support: [{{ops: [Relu, Max, Neg, Abs]}}]
define: {{behind_max: x.producer.op == 'Max'}}
flows:
  after_max: {{cases: [{{value: op == 'Max' or x.after_max}}]}}
  after_neg: {{cases: [{{value: op == 'Neg' or x.after_neg}}]}}
patterns: {{max_neg_abs: {{match: "a = Max(x) b = Neg(a) y = Abs(b)"}}}}
chains: {{chained: [{{ops: [Max]}}, {{ops: [Neg]}}, {{ops: [Abs]}}]}}
regions: {{with_max: {{member: true, value: any(n.op == 'Max' for n in nodes)}}}}
rules:
  - {{id: toy/relu, ops: [Relu], then: fallback, rewrite: relu-to-max, why: Because.}}
  - {{id: toy/far, ops: [Abs], when: "{condition}", then: fallback, why: Because.}}
""")
    return load_rulebook([tmp_path]).target("toy").configure()


def rewritten(text, setup):
    before = Assessment(build_graph(load_model(parse_model(text))), setup)
    return before, Attempt.of(before, "relu-to-max", None, Budget())


@pytest.mark.parametrize("condition", FAR.values(), ids=FAR)
def test_a_change_reaches_a_node_that_looked_that_far(tmp_path, condition):
    before, tried = rewritten("(float[4] x) => (y) { a = Relu(x) b = Neg(a) y = Abs(b) }", toy(tmp_path, condition))
    assert (before.placements[-1], tried.after.placements[-1]) == ("offload", "fallback")


def test_a_change_stops_where_a_flow_has_its_old_value(tmp_path, monkeypatch):
    links = " ".join(f"t{i + 1} = {'Abs' if i else 'Relu'}(t{i})" for i in range(50))
    _, tried = rewritten(f"(float[4] t0) => (t50) {{ {links} }}", toy(tmp_path, "x.after_neg"))
    judged, original = [], judge._judge
    monkeypatch.setattr(judge, "_judge", lambda *given: judged.append(given[1].node.id) or original(*given))
    assert (set(tried.after.placements), judged) == ({"offload"}, ["t1"])


def test_a_value_that_an_earlier_rewrite_changed_is_not_handed_on(tmp_path):
    (tmp_path / "target.yaml").write_text("""
target: toy
support: [{ops: [Relu, Max, Neg, Abs]}]
flows:
  maker: {cases: [{value: op}]}
  made: {cases: [{value: x.producer.op == 'Max' or x.maker != none}]}
rules:
  - {id: toy/made, ops: [Abs], require: x.made, otherwise: rejected, why: Because.}
  - {id: toy/max, ops: [Max], when: x.producer.op == 'Abs', require: x.producer.x.producer.x.maker == 'Max',
     otherwise: rejected, why: Because.}
""")
    model = parse_model("(float[4] x) => (y) { a = Relu(x) b = Neg(a) c = Abs(b) y = Relu(c) }")
    current = Assessment(build_graph(load_model(model)), load_rulebook([tmp_path]).target("toy").configure())
    for place in "ay":
        current = Attempt.of(current, "relu-to-max", {place: {}}, Budget()).after
    assert current.outcome == "ok"


def test_the_rest_is_not_judged_again(tmp_path, monkeypatch):
    links = " ".join(f"t{i + 1} = {'Abs' if i else 'Relu'}(t{i})" for i in range(50))
    _, tried = rewritten(f"(float[4] t0) => (t50) {{ {links} }}", toy(tmp_path, FAR["producer"]))
    judged, original = [], judge._judge
    monkeypatch.setattr(judge, "_judge", lambda *given: judged.append(given[1].node.id) or original(*given))
    assert tried.after.placements.count("fallback") == 1
    assert judged == ["t1", "t3"]
