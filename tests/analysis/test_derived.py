import pytest

SUPPORT = "support: [{ops: [Relu, Tanh, Sigmoid, Add]}]\n"


def flagged(result):
    return [finding.output for finding in result.findings]


def rule(condition):
    return f"\nrules: [{{id: toy/flag, when: '{condition}', then: note}}]"


FLOW = "flows: {warm: {start: false, cases: [{ops: [Tanh], value: true}, {ops: [Relu], value: x.warm}]}}"


def test_a_flow_passes_through_the_ops_that_carry_it(judged):
    model = "(float[4] x) => (y) { a = Relu(x) b = Tanh(a) c = Relu(b) d = Sigmoid(c) y = Relu(d) }"
    assert flagged(judged(SUPPORT + FLOW + rule("y.warm"), model)) == ["b", "c"]


def test_a_flow_has_no_recursion_limit(judged):
    links = " ".join(f"t{i + 1} = Relu(t{i})" for i in range(3000))
    model = f"(float[4] x) => (y) {{ t0 = Tanh(x) {links} y = Sigmoid(t3000) }}"
    result = judged(SUPPORT + FLOW + rule('op == "Sigmoid" and x.warm'), model)
    assert (flagged(result), result.outcome) == (["y"], "ok")


@pytest.mark.parametrize(("shared", "members"), [("false", []), ("true", ["a", "b"])])
def test_a_chain_breaks_at_a_second_user_unless_it_is_shared(judged, shared, members):
    chain = f"chains: {{pair: [{{ops: [Tanh], shared: {shared}}}, {{ops: [Relu]}}]}}"
    model = "(float[4] x) => (y) { a = Tanh(x) b = Relu(a) y = Add(a, b) }"
    assert flagged(judged(SUPPORT + chain + rule("pair"), model)) == members


def test_a_region_has_one_value_for_its_connected_members(judged):
    region = """regions:
  first: {member: op == 'Relu', through: true, value: any(n.x.is_input for n in nodes)}"""
    model = "(float[4] x) => (y) { a = Relu(x) b = Relu(a) c = Tanh(b) y = Relu(c) }"
    assert flagged(judged(SUPPORT + region + rule("first"), model)) == ["a", "b"]


def test_a_definition_that_needs_itself_is_unknown(judged):
    rules = "define: {loop: loop}\nrules: [{id: toy/loop, require: loop, otherwise: rejected}]"
    result = judged(SUPPORT + rules, "(float[4] x) => (y) { y = Relu(x) }")
    assert result.outcome == "unknown"
    assert "depends on itself" in result.findings[0].message


def test_the_default_kernel_is_the_candidate_with_the_highest_priority(judged):
    kernels = """kernels:
  - {name: plain, priority: 1}
  - {name: wide, when: x.size >= 8, priority: 5}
  - {name: barred, priority: 9, unless: [toy/flag]}"""
    result = judged(SUPPORT + kernels + rule("true"), "(float[8] x) => (y) { y = Relu(x) }")
    chosen = result.nodes[0].implementations
    assert (chosen.candidates, chosen.default) == (["plain", "wide"], "wide")
