"""What another option or a later version of the same target would change."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ..results import Alternative, Standing, TargetResult
from ..rulebook import Setup
from ..rulebook.versions import in_range
from .assessment import Assessment


def merit(standing: Standing) -> tuple[float, ...]:
    """Larger is better: fewer errors, fewer unknowns, more MACs offloaded, fewer partitions, fewer host nodes."""
    return (
        -standing.errors,
        -standing.unknowns,
        standing.offloaded_macs_percent,
        -standing.partitions,
        -standing.host_nodes,
    )


def add_alternatives(result: TargetResult, assessment: Assessment, try_options: bool) -> None:
    if all(cause.severity == "info" for cause in result.causes):
        return
    setup, ours = assessment.setup, assessment.standing()
    others = [Assessment(assessment.graph, other) for other in _other_options(assessment) if try_options]
    others += _note_later_versions(result, assessment)
    for other in others:
        theirs = other.standing()
        gained = Counter(
            after.node.op_type
            for before, after in zip(assessment.verdicts, other.verdicts, strict=True)
            if after.placement == "offload" != before.placement
        )
        better = (-theirs.errors, theirs.offloaded_macs_percent, theirs.offloaded_nodes)
        if better > (-ours.errors, ours.offloaded_macs_percent, ours.offloaded_nodes):
            options = {name: value for name, value in other.setup.options.items() if value != setup.options[name]}
            offloads = dict(gained.most_common())
            result.alternatives.append(
                Alternative(version=other.setup.version, options=options, standing=theirs, offloads=offloads)
            )


def _other_options(assessment: Assessment) -> Iterator[Setup]:
    setup = assessment.setup
    for name, option in setup.target.settings.options.items():
        if name in assessment.judge.options and not option.many:
            for value in option.values:
                if value != setup.options[name]:
                    yield Setup(setup.target, setup.version, {**setup.options, name: value})


def _note_later_versions(result: TargetResult, assessment: Assessment) -> list[Assessment]:
    """Add "supported since" where a rule ends and nothing as bad takes its place. Gives the last such version."""
    setup = assessment.setup
    later = setup.target.versions[setup.target.versions.index(setup.version) + 1 :]
    tried: dict[str, Assessment] = {}
    since: dict[str, str] = {}
    for hit, finding in zip(assessment.hits, result.findings, strict=True):
        version = next((version for version in later if not in_range(version, hit.rule.scope.versions)), None)
        if version is None or finding.severity == "info" or hit.undecided:
            continue
        if version not in tried:
            tried[version] = Assessment(assessment.graph, Setup(setup.target, version, setup.options))
        other = tried[version]
        remaining = other.verdicts[hit.node.index].hits if hit.node else [h for h in other.hits if not h.node]
        if not any(h.effect in (hit.effect, "rejected", "miscompiled") for h in remaining):
            finding.message += f"; supported since {version}"
            since[hit.rule.id] = version
    for cause in result.causes:
        cause.supported_since = since.get(cause.rule)
    return [tried[version] for version in later if version in since.values()][-1:]
