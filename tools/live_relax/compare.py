"""What the rules predict for a case, and what TVM does with it."""

from __future__ import annotations

from dataclasses import dataclass

import tvm_compat
from tvm_compat.errors import InputError

from .case import Case, difference
from .compiler import Compiler
from .shrink import shrink


@dataclass(frozen=True)
class Answer:
    outcome: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.outcome} ({self.detail})" if self.detail else self.outcome


def predict(case: Case, compiler: Compiler) -> Answer:
    try:
        result = tvm_compat.check(case.model, compiler.target, suggest=False).targets[0]
    except InputError as error:
        return Answer("invalid", str(error))
    findings = (f"{finding.rule}: {finding.message}" for finding in result.findings if finding.severity != "info")
    return Answer(result.outcome, "; ".join(findings))


def observe(case: Case, compiler: Compiler) -> Answer:
    """A crash or a hang counts as a rejection: there is no result."""
    expected = case.reference()
    if expected is None:
        return Answer("invalid", "onnxruntime refuses it")
    actual = compiler.run(case)
    if isinstance(actual, str):
        return Answer("rejected", actual)
    wrong = difference(actual, expected)
    return Answer("miscompiled", wrong) if wrong else Answer("ok")


def smallest(case: Case, compiler: Compiler, predicted: Answer, observed: Answer) -> Case:
    """The same disagreement in as few nodes as can be found."""
    return shrink(
        case,
        lambda smaller: (
            predict(smaller, compiler).outcome == predicted.outcome
            and observe(smaller, compiler).outcome == observed.outcome
        ),
    )
