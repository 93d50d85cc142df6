"""A rule that applies to a node, a partition or the model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from ...graph import Node
from ...results import Effect
from ...rulebook import Rule
from ...rulebook.compiled import Step
from ...rulebook.values import Truth, Unknown
from .records import NodeFacts, Subject

NO_VARIABLES: dict[str, Any] = {}


class Hit(Struct, frozen=True, eq=False):
    rule: Rule
    facts: Subject
    steps: Sequence[Step]
    undecided: Unknown | None  # set if the rule may apply, and that cannot be settled
    decides_placement: bool
    variables: Mapping[str, Any]

    @property
    def node(self) -> Node | None:
        """In the lowered graph."""
        return self.facts.node if isinstance(self.facts, NodeFacts) else None

    @property
    def effect(self) -> Effect:
        return "unknown" if self.undecided else self.rule.effect

    @property
    def is_error(self) -> bool:
        return self.effect in ("rejected", "miscompiled")

    @property
    def doubts_outcome(self) -> bool:
        """A doubt about where a node runs is no doubt about whether the model compiles."""
        return self.effect == "unknown" and self.rule.effect != "fallback"


def hit_of(
    rule: Rule, fires: Truth, facts: Subject, steps: Sequence[Step], variables: dict[str, Any] = NO_VARIABLES
) -> Hit | None:
    if not fires or (fires is not True and rule.effect in ("risk", "note")):
        return None
    undecided = fires if isinstance(fires, Unknown) else None
    return Hit(rule, facts, steps, undecided, rule.keep_placement.holds(facts) is not True, variables)
