"""What a target's rules say about each op, as far as that can be told without a model."""

from __future__ import annotations

from dataclasses import dataclass

from .compiled import Rule, Support
from .target import Setup
from .versions import in_range


@dataclass(frozen=True)
class Row:
    op: str
    status: str
    rules: list[Rule]


@dataclass(frozen=True)
class SupportTable:
    rows: list[Row]
    general: list[Rule]  # those that name no op and no step


def support_table(setup: Setup) -> SupportTable:
    knowledge = setup.target.knowledge
    rules = [rule for rule in knowledge.rules.values() if in_range(setup.version, rule.scope.versions)]
    support = [entry for entry in knowledge.support if in_range(setup.version, entry.scope.versions)]
    ops = {op for entry in support for op in entry.scope.ops or ()}
    ops |= {op for rule in rules if _always(rule) for op in rule.scope.ops or ()}
    rows = []
    for op in sorted(ops):
        entries = [entry for entry in support if entry.scope.ops and op in entry.scope.ops]
        steps = {step.name for entry in entries for step in entry.steps}
        own = [rule for rule in rules if _concerns(rule, op, steps)]
        rows.append(Row(op, _status(entries, steps, own, setup.target.accelerator), own))
    return SupportTable(rows, [rule for rule in rules if rule.scope.ops is None and rule.spec.steps is None])


def _always(rule: Rule) -> bool:
    return rule.require is None and rule.scope.when is None and rule.effect != "note"


def _concerns(rule: Rule, op: str, steps: set[str]) -> bool:
    if rule.spec.steps is not None and steps.isdisjoint(rule.spec.steps):
        return False
    return op in rule.scope.ops if rule.scope.ops is not None else rule.spec.steps is not None


def _status(entries: list[Support], steps: set[str], rules: list[Rule], accelerator: bool) -> str:
    certain = [rule for rule in rules if _always(rule)]
    for effect in ("rejected", "miscompiled", "unknown"):
        if any(rule.effect == effect and rule.spec.steps is None for rule in certain):
            return effect
    if entries and not steps:
        return "folded"
    on_host = {step for rule in certain if rule.effect == "fallback" for step in rule.spec.steps or steps}
    if steps <= on_host:
        return "host"
    limited = any(rule.effect not in ("risk", "note") for rule in rules) or all(entry.scope.when for entry in entries)
    return ("offload" if accelerator else "supported") + (", with limits" if limited else "")
