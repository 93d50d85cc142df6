"""What would change with another option, a later version, or an edit at the model's source."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial

from msgspec import Struct, field

from ..graph import Node
from ..results import Alternative, Figures
from ..rulebook import Rule, Setup
from .assessment import Assessment
from .facts.hits import Hit
from .ranking import is_better

_OBJECTIONS = ("rejected", "miscompiled", "fallback")


class Outlook(Struct, frozen=True):
    alternatives: Sequence[Alternative] = ()
    supported_since: Mapping[Hit, str] = field(default_factory=dict)
    after_edit: Mapping[Rule, Figures] = field(default_factory=dict)


def outlook(assessment: Assessment, suggest: bool) -> Outlook:
    """Later versions are always tried; `suggest` adds the options and the edits."""
    if all(hit.effect == "note" for hit in assessment.hits):
        return Outlook()
    since, newest = _later_versions(assessment)
    others = [Assessment(assessment.graph, other) for other in _other_options(assessment) if suggest] + newest
    better = [_alternative(assessment, other) for other in others if is_better(other.counts, assessment.counts)]
    edits_source = suggest and assessment.setup.target.settings.reads == "pytorch"
    rules = dict.fromkeys(hit.rule for hit in assessment.hits if edits_source and hit.effect in _OBJECTIONS)
    _ = assessment.memory  # so that each edit takes over the facts behind it
    edited = {rule: Assessment(assessment.graph, assessment.setup, assessment, {rule}).figures for rule in rules}
    return Outlook(better, since, edited)


def _alternative(ours: Assessment, other: Assessment) -> Alternative:
    places = zip(ours.graph.all_nodes, ours.placements, other.placements, strict=True)
    gained = Counter(node.op_type for node, before, after in places if after == "offload" != before)
    options = {name: value for name, value in other.setup.options.items() if value != ours.setup.options[name]}
    return Alternative(
        version=other.setup.version, options=options, standing=other.figures, offloads=dict(gained.most_common())
    )


def _other_options(assessment: Assessment) -> Iterator[Setup]:
    setup = assessment.setup
    for name, option in setup.target.settings.options.items():
        if name in assessment.options and option.suggest and not option.many:
            for value in option.values:
                if value != setup.options[name]:
                    yield Setup(setup.target, setup.version, {**setup.options, name: value})


def _later_versions(assessment: Assessment) -> tuple[dict[Hit, str], list[Assessment]]:
    """The first version from which each objection is gone, and the assessment on the last of those versions."""
    setup = assessment.setup
    later = setup.target.versions[setup.target.versions.index(setup.version) + 1 :]

    @cache
    def at(version: str) -> tuple[Assessment, dict[Node | None, list[Hit]]]:
        other = Assessment(assessment.graph, Setup(setup.target, version, setup.options))
        by_node: dict[Node | None, list[Hit]] = {}
        for hit in other.hits:
            by_node.setdefault(other.stored_node(hit), []).append(hit)
        return other, by_node

    def is_gone(hit: Hit, version: str) -> bool:
        remaining = at(version)[1].get(assessment.stored_node(hit), ())
        return not any(h.rule is hit.rule or h.effect in (hit.effect, "unknown") or h.is_error for h in remaining)

    since = {
        hit: later[bisect_left(later, True, key=partial(is_gone, hit))]
        for hit in assessment.hits
        if later and hit.effect in _OBJECTIONS and is_gone(hit, later[-1])
    }
    return since, [at(max(since.values(), key=later.index))[0]] if since else []
