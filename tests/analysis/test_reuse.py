"""Judging again only what a rewrite touched gives what judging everything gives."""

import random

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


def assessed(tmp_path, rules, text):
    header = "target: toy\npartitioning: {strategy: merged}\nsupport: [{ops: [Relu, Max, Neg, Abs, Add]}]\n"
    (tmp_path / "target.yaml").write_text(header + rules)
    return Assessment(build_graph(load_model(parse_model(text))), load_rulebook([tmp_path]).target("toy").configure())


def test_a_long_flow_of_tensors_is_worked_out_again(tmp_path):
    rules = """
flows: {root: {start: tensor, cases: [{value: x.root}]}}
rules: [{id: toy/root, ops: [Relu, Max], require: x.root.name == 't0', otherwise: rejected, why: Because.}]
"""
    links = " ".join(f"t{i + 1} = Abs(t{i})" for i in range(1000))
    before = assessed(tmp_path, rules, f"(float[4] t0) => (y) {{ {links} y = Relu(t1000) }}")
    assert (before.outcome, Attempt.of(before, "relu-to-max", None, Budget()).after.outcome) == ("ok", "ok")


def test_a_region_that_splits_gives_each_part_its_own_value(tmp_path):
    rules = """
regions: {with_neg: {member: op != 'Max', value: any(n.op == 'Neg' for n in nodes)}}
rules: [{id: toy/region, when: with_neg, then: fallback, why: Because.}]
"""
    before = assessed(tmp_path, rules, "(float[4] x) => (y) { a = Neg(x) b = Relu(a) c = Abs(b) y = Abs(c) }")
    after = Attempt.of(before, "relu-to-max", None, Budget()).after
    assert (before.placements, after.placements) == (["fallback"] * 4, ["fallback"] + ["offload"] * 3)


TANGLED = """
flows:
  maxes: {start: 0, cases: [{value: "min(3, (op == 'Max') + max([t.maxes for t in operands]))"}]}
  near_max: {cases: [{value: "op == 'Max' or (op == 'Neg' and x.near_max)"}]}
  last_add: {cases: [{ops: [Add], value: node}, {value: x.last_add}]}
define:
  feeds_max: any(user.op == 'Max' for user in y.consumers)
  ops_around: "[x.producer.op, y.sole_consumer.op]"
regions: {plain: {member: "op not in ['Max', 'Add']", value: len(nodes)}}
patterns: {max_abs: {match: "a = Max(x) y = Abs(a)"}}
rules:
  - {id: toy/a, ops: [Abs], when: x.maxes == 2 or max_abs, then: fallback, why: Because.}
  - {id: toy/b, ops: [Neg], when: x.last_add.feeds_max or plain == 2, then: fallback, why: Because.}
  - {id: toy/c, ops: [Add], when: x.near_max or not x.producer.offloaded, then: fallback, why: Because.}
  - {id: toy/d, ops: [Relu], when: x.producer, require: "'Max' not in x.producer.ops_around",
     otherwise: risk, why: Because.}
  - {id: toy/e, scope: partition, when: len(nodes) == 1, then: fallback, why: Because.}
"""


@pytest.mark.parametrize("seed", range(30))
def test_many_edits_in_a_row_on_a_random_graph(tmp_path, seed):
    choose, lines = random.Random(seed), []
    for at in range(30):
        op = choose.choice(["Relu", "Relu", "Neg", "Abs", "Add"])
        reads = [f"t{at}", f"t{choose.randint(0, at)}"][: 1 + (op == "Add")]
        lines.append(f"t{at + 1} = {op}({', '.join(reads)})")
    current = assessed(tmp_path, TANGLED, f"(float[4] t0) => (t30) {{ {' '.join(lines)} }}")
    relus = [node.id for node in current.graph.nodes if node.op_type == "Relu"]
    for place in choose.sample(relus, len(relus)):
        current = Attempt.of(current, "relu-to-max", {place: {}}, Budget()).after
        afresh = Assessment(current.graph, current.setup)
        assert [(v.placement, [h.rule for h in v.hits]) for v in current.verdicts] == [
            (v.placement, [h.rule for h in v.hits]) for v in afresh.verdicts
        ]
    assert_same_as_afresh(current)
