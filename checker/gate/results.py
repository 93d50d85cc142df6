"""What the gate decides, field for field as the JSON report has it."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from ..results import Outcome, Severity

Limit = Literal["fail-on", "min-offload", "max-partitions", "baseline", "verify"]


class Failure(Struct, kw_only=True):
    path: str
    target: str
    version: str
    options: dict[str, str] = {}
    limit: Limit
    message: str
    rule: str | None = None


class Gate(Struct, kw_only=True):
    passed: bool
    failures: list[Failure]
    stale: list[str]  # baseline entries, ignores and limits that no longer match anything


class Figures(Struct, kw_only=True):
    label: str
    outcome: Outcome
    offloaded_macs_percent: float
    partitions: int


class RuleChange(Struct, kw_only=True):
    rule: str
    severity: Severity
    before: int  # findings
    after: int
    message: str  # of one that came or went
    node: str | None


class Change(Struct, kw_only=True):
    """Between two models on one target, or between two versions of a target on one model."""

    subject: str  # what the two sides share
    accelerator: bool
    before: Figures
    after: Figures
    rules: list[RuleChange]
