"""Hold results against the ignores, the baseline and the limits."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Literal

from ..results import Finding, ModelResult, TargetResult
from .baseline import Baseline, Entry, open_findings
from .jobs import Run
from .policy import Ignore, Settings
from .results import Failure, Gate

Limit = Literal["fail-on", "min-offload", "max-partitions", "baseline"]
Breach = tuple[Limit, str, str | None]  # with the message and the rule


def decide(run: Run, models: Sequence[ModelResult], baseline: Baseline | None, update: bool) -> Gate:
    """Marks the findings that are accepted, and with `update` first accepts all of them."""
    stale = _apply_ignores(run, models)
    if baseline and update:
        baseline.update(models, run.whole_repo)
    failures = []
    for job, model in zip(run.jobs, models, strict=True):
        for result in model.targets:
            entry = baseline.entry_for(model.path, result) if baseline else None
            if entry:
                stale += _accept(result, entry)
            _mark_causes(result)
            for limit, message, rule in _breaches(result, job.settings, baseline is not None, entry):
                failures.append(
                    Failure(
                        path=model.path,
                        target=result.target,
                        version=result.version,
                        limit=limit,
                        message=message,
                        rule=rule,
                    )
                )
    if baseline:
        stale += [f"baseline: {entry} is no longer checked" for entry in baseline.orphans(models, run.whole_repo)]
    return Gate(passed=not failures and not any(model.error for model in models), failures=failures, stale=stale)


def _apply_ignores(run: Run, models: Sequence[ModelResult]) -> list[str]:
    unused = {id(ignore): ignore for job in run.jobs for ignore in job.settings.ignore}
    for job, model in zip(run.jobs, models, strict=True):
        for ignore in job.settings.ignore:
            for finding in (f for result in model.targets for f in result.findings if _covers(ignore, result, f)):
                finding.accepted = f"ignored: {ignore.reason}"
                unused.pop(id(ignore), None)
    return [f"ignore: {ignore.rule} matches no finding" for ignore in unused.values() if run.whole_repo]


def _covers(ignore: Ignore, result: TargetResult, finding: Finding) -> bool:
    if finding.rule != ignore.rule or (ignore.target or result.target).lower() != result.target:
        return False
    return any(name == ignore.node or fnmatchcase(name or "", ignore.node) for name in (finding.name, finding.output))


def _accept(result: TargetResult, entry: Entry) -> list[str]:
    """Accept as many findings of each kind as the entry has, and say where it is now too generous."""
    found, stale = open_findings(result), []
    for accepted in entry.findings:
        shapes, room = Counter(accepted.nodes), sum(accepted.nodes.values())
        familiar, others = [], []
        for shape, finding in found.get(accepted.kind, ()):
            (familiar if shapes[shape] > 0 else others).append(finding)  # type: ignore[var-annotated,unused-ignore]
            shapes[shape] -= 1
        for finding in (familiar + others)[:room]:
            finding.accepted = "baseline"
        if (now := len(familiar + others)) < room:
            stale.append(f"baseline: {entry} accepts {room} {accepted.op_type} under {accepted.rule}, and {now} remain")
    if result.offloaded_macs_percent > entry.offloaded_macs_percent:
        stale.append(f"baseline: {entry} accepts {entry.offloaded_macs_percent:g}% offload, and has more now")
    if result.partitions < entry.partitions:
        stale.append(f"baseline: {entry} accepts {entry.partitions} partitions, and has fewer now")
    return stale


def _mark_causes(result: TargetResult) -> None:
    reasons = defaultdict(list)
    for finding in result.findings:
        reasons[finding.rule, finding.effect].append(finding.accepted)
    for cause in result.causes:
        accepted = reasons[cause.rule, cause.effect]
        cause.accepted = accepted[0] if all(accepted) else None


def _breaches(result: TargetResult, settings: Settings, has_baseline: bool, entry: Entry | None) -> Iterator[Breach]:
    fail_on = settings.fail_on or "error"
    severities = (
        () if fail_on == "never" else ("error", "warning") if has_baseline or fail_on == "warning" else ("error",)
    )
    failing = defaultdict(list)
    for finding in result.findings:
        if finding.severity in severities and not finding.accepted:
            failing[finding.severity, finding.rule].append(finding)
    for (severity, rule), (first, *more) in sorted(failing.items()):
        place = f" at {first.op_type} {first.name or first.output}" if first.output else ""
        count = f" (and {len(more)} more)" if more else ""
        message = f"{'new ' if has_baseline else ''}{severity} {rule}{place}{count}: {first.message}"
        yield "baseline" if has_baseline else "fail-on", message, rule
    if not result.accelerator:
        return
    # What a baseline accepts is no failure, even where it lies outside a limit.
    offload, partitions = result.offloaded_macs_percent, result.partitions
    less_offload = entry is None or offload < entry.offloaded_macs_percent
    more_partitions = entry is None or partitions > entry.partitions
    if settings.min_offload is not None and offload < settings.min_offload and less_offload:
        gap = round(settings.min_offload - offload, 2)
        yield (
            "min-offload",
            f"offload is {offload:g}%, {gap:g} points below the minimum of {settings.min_offload:g}%",
            None,
        )
    if settings.max_partitions is not None and partitions > settings.max_partitions and more_partitions:
        excess = partitions - settings.max_partitions
        yield (
            "max-partitions",
            f"{partitions} partitions, {excess} more than the maximum of {settings.max_partitions}",
            None,
        )
    if entry and fail_on != "never" and less_offload:
        gap = round(entry.offloaded_macs_percent - offload, 2)
        yield (
            "baseline",
            f"offload fell by {gap:g} points, from {entry.offloaded_macs_percent:g}% to {offload:g}%",
            None,
        )
    if entry and fail_on != "never" and more_partitions:
        yield (
            "baseline",
            f"partitions rose by {partitions - entry.partitions}, from {entry.partitions} to {partitions}",
            None,
        )
