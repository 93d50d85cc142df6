"""Mark the findings that an ignore or the baseline accepts, and say where those accept more than there is."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from ..results import Finding, ModelResult, TargetResult
from .baseline import Entry, open_findings
from .jobs import Run
from .policy import Ignore


def apply_ignores(run: Run, models: Sequence[ModelResult]) -> list[str]:
    stale = []
    for layer in run.layers:
        covered = [model for job, model in zip(run.jobs, models, strict=True) if layer.covers(job.path)]
        for position, ignore in enumerate(layer.settings.ignore):
            findings = [f for model in covered for result in model.targets for f in _ignored(ignore, result)]
            for finding in findings:
                finding.accepted = f"ignored: {ignore.reason}"
            if layer.document and run.whole_repo and not findings and not any(model.error for model in covered):
                place = layer.document.place((*layer.keys, "ignore", position))
                stale.append(f"ignore: {ignore.rule} at {place} matches no finding")
    return stale


def _ignored(ignore: Ignore, result: TargetResult) -> Iterator[Finding]:
    if (ignore.target or result.target).strip().lower() != result.target:
        return
    for finding in result.findings:
        names = finding.name or "", finding.output or ""
        if finding.rule == ignore.rule and (ignore.node in names or any(fnmatchcase(n, ignore.node) for n in names)):
            yield finding


def apply_entry(entry: Entry, result: TargetResult) -> list[str]:
    """Accepts as many findings of each kind as the entry has, those with familiar shapes first."""
    found, stale = open_findings(result), []
    for accepted in entry.findings:
        shapes, room = Counter(accepted.nodes), sum(accepted.nodes.values())
        familiar: list[Finding] = []
        others: list[Finding] = []
        for shape, finding in found.get(accepted.kind, ()):
            (familiar if shapes[shape] > 0 else others).append(finding)
            shapes[shape] -= 1
        for finding in (familiar + others)[:room]:
            finding.accepted = "baseline"
        if (now := len(familiar) + len(others)) < room:
            where = f" at {room} {accepted.op_type}" if accepted.op_type else ""
            stale.append(f"accepts {accepted.rule}{where}, and has {now or 'none'} now")
    if result.offloaded_macs_percent > entry.offloaded_macs_percent:
        stale.append(f"accepts {entry.offloaded_macs_percent:g}% offload, and has {result.offloaded_macs_percent:g}%")
    # Partitions that went along with their offload are no gain.
    if result.partitions < entry.partitions and result.offloaded_macs_percent >= entry.offloaded_macs_percent:
        stale.append(f"accepts {entry.partitions} partitions, and has {result.partitions}")
    return [f"baseline: {entry} {remark}" for remark in stale]


def mark_causes(result: TargetResult) -> None:
    reasons = defaultdict(list)
    for finding in result.findings:
        reasons[finding.rule, finding.effect].append(finding.accepted)
    for cause in result.causes:
        accepted = reasons[cause.rule, cause.effect]
        cause.accepted = accepted[0] if all(accepted) else None
