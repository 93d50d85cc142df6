"""Hold results against the ignores, the baseline and the limits."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..results import Finding, ModelResult, TargetResult
from .acceptance import apply_entry, apply_ignores, mark_causes
from .baseline import Baseline, Entry, open_findings
from .jobs import Limits, Run
from .results import Failure, Gate, Limit

_LOOKALIKES_NAMED = 3


class _Breach(NamedTuple):
    limit: Limit
    message: str
    rule: str | None = None


def decide(run: Run, models: Sequence[ModelResult], baseline: Baseline | None, update: bool) -> Gate:
    """Marks the findings that are accepted, and with `update` first accepts all of them."""
    stale = apply_ignores(run, models)
    if baseline and update:
        baseline.update(models, run.whole_repo)
    failures = []
    for job, model in zip(run.jobs, models, strict=True):
        for result in model.targets:
            entry = baseline.entry_for(model.path, result) if baseline else None
            stale += apply_entry(entry, result) if entry else []
            mark_causes(result)
            breaches = [
                *_findings(result, job.limits, has_baseline=baseline is not None),
                *_offload(result, job.limits, entry),
                *_partitions(result, job.limits, entry),
                *_verifications(result),
            ]
            failures += [
                Failure(path=model.path, target=result.target, version=result.version, options=result.options, **fields)
                for fields in map(_Breach._asdict, breaches)
            ]
    if baseline:
        stale += [f"baseline: {entry} is no longer checked" for entry in baseline.orphans(models, run.whole_repo)]
    passed = not failures and not any(model.error for model in models)
    return Gate(passed=passed, failures=failures, stale=stale + _idle_limits(run, models))


def _findings(result: TargetResult, limits: Limits, has_baseline: bool) -> Iterator[_Breach]:
    if limits.fail_on == "never":
        return
    severities = ("error", "warning") if has_baseline or limits.fail_on == "warning" else ("error",)
    failing = defaultdict(list)
    for finding in result.findings:
        if finding.severity in severities and not finding.accepted:
            failing[finding.severity, finding.rule].append(finding)
    for (severity, rule), (first, *more) in sorted(failing.items()):
        place = f" at {first.op_type} {first.name or first.output}" if first.output else ""
        place += f" (and {len(more)} more)" if more else ""
        if has_baseline:
            yield _Breach("baseline", f"new {severity} {rule}{place}: {first.message}{_doubt(first, result)}", rule)
        else:
            yield _Breach("fail-on", f"{severity} {rule}{place}: {first.message}", rule)


def _doubt(new: Finding, result: TargetResult) -> str:
    """A baseline holds no names, so among nodes of one shape it cannot tell which is the new one."""
    kind = open_findings(result)[new.rule, new.effect, new.op_type or ""]
    own_shape = next(shape for shape, finding in kind if finding is new)
    alike = [f.name or f.output or "" for shape, f in kind if shape == own_shape and f.accepted]
    names = ", ".join(alike[:_LOOKALIKES_NAMED]) + (" or another" if len(alike) > _LOOKALIKES_NAMED else "")
    return f"; the new node may instead be {names}, of the same shape" if alike else ""


def _offload(result: TargetResult, limits: Limits, entry: Entry | None) -> Iterator[_Breach]:
    """What a baseline accepts is no failure, even where it lies outside a limit."""
    now, least = result.offloaded_macs_percent, limits.min_offload
    if not result.accelerator or (entry and now >= entry.offloaded_macs_percent):
        return
    if least is not None and now < least:
        yield _Breach("min-offload", f"offload is {now:g}%, {_points(least - now)} below the minimum of {least:g}%")
    if entry and limits.fail_on != "never":
        before = entry.offloaded_macs_percent
        yield _Breach("baseline", f"offload fell by {_points(before - now)}, from {before:g}% to {now:g}%")


def _points(gap: float) -> str:
    return "1 point" if round(gap, 3) == 1 else f"{gap:.4g} points"


def _partitions(result: TargetResult, limits: Limits, entry: Entry | None) -> Iterator[_Breach]:
    now, most = result.partitions, limits.max_partitions
    if entry and now <= entry.partitions:
        return
    if most is not None and now > most:
        yield _Breach("max-partitions", f"the partition count is {now}, {now - most} above the maximum of {most}")
    # From no partition at all, the count rises only because something offloads.
    if entry and entry.partitions and limits.fail_on != "never":
        message = f"partitions rose by {now - entry.partitions}, from {entry.partitions} to {now}"
        # What a rewrite or a further layer costs where each offloaded op is a partition of its own.
        if result.outcome == "ok" and result.offloaded_macs_percent >= entry.offloaded_macs_percent:
            message += ", with no offload lost; if that is the price of a fix or a new layer, run --update-baseline"
        yield _Breach("baseline", message)


def _verifications(result: TargetResult) -> Iterator[_Breach]:
    for rewrite in result.rewrites:
        if rewrite.verification and rewrite.verification.result != "equivalent":
            verdict = "changes the results" if rewrite.verification.result == "different" else "could not be verified"
            yield _Breach("verify", f"{rewrite.id} {verdict}: {rewrite.verification.reason}")


def _idle_limits(run: Run, models: Sequence[ModelResult]) -> list[str]:
    """A limit that cannot fail must not pass in silence."""
    results = [result for model in models for result in model.targets]
    if not results or any(result.accelerator for result in results):
        return []
    limits = {"min-offload" for job in run.jobs if job.limits.min_offload is not None}
    limits |= {"max-partitions" for job in run.jobs if job.limits.max_partitions is not None}
    return [f"limit: {name} has no effect, because no checked target has an accelerator" for name in sorted(limits)]
