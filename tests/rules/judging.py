"""Short ways to ask what a target makes of a model."""

import tvm_compat
from tvm_compat.graph.text import DEFAULT_OPSET, parse_model


def judge(text, target, opset=DEFAULT_OPSET, dims=None, **options):
    return tvm_compat.check(parse_model(text, opset), target, options=options, dims=dims, suggest=False).targets[0]


def placements(result):
    return {node.output: node.placement for node in result.nodes}


def rules_of(result, severity):
    return [finding.rule for finding in result.findings if finding.severity == severity]
