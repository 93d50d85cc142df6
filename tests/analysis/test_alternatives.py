import pytest

RULES = """
options:
  mode: {values: [exact, fast], help: fast offloads Sigmoid}
  colour: {values: [red, blue], help: changes nothing}
partitioning: {strategy: merged}
support: [{ops: [Tanh, Sigmoid, Erf]}]
rules:
  - {id: toy/tanh, ops: [Tanh], versions: "<3", then: fallback}
  - {id: toy/sigmoid, ops: [Sigmoid], require: options.mode == 'fast', otherwise: fallback}
  - {id: toy/erf, ops: [Erf], versions: "<2", then: fallback}
  - {id: toy/new-erf, ops: [Erf], versions: ">=2", then: miscompiled}
"""


def model(op):
    return f"(float[4] x) => (y) {{ y = {op}(x) }}"


@pytest.mark.parametrize("version", ["1", "2"])
def test_the_first_version_without_the_objection_is_named(judged, version):
    result = judged(RULES, model("Tanh"), version)
    assert result.findings[0].message.endswith("supported since 3")
    assert [(other.version, other.offloads) for other in result.alternatives] == [("3", {"Tanh": 1})]


def test_a_version_that_trades_a_fallback_for_a_wrong_result_is_no_support(judged):
    result = judged(RULES, model("Erf"), "1")
    assert (result.causes[0].supported_since, result.alternatives) == (None, [])


def test_only_the_option_that_helps_is_offered(judged):
    (other,) = judged(RULES, model("Sigmoid")).alternatives
    assert (other.options, other.offloads) == ({"mode": "fast"}, {"Sigmoid": 1})
