"""Lower each node to steps, and find the rules that object to it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..graph import Graph, Node
from ..results import Effect, Implementations
from ..rulebook import Rule, Setup
from ..rulebook.compiled import Step
from ..rulebook.compiler import WHOLE_OP
from ..rulebook.values import Record, Truth, Unknown, all_of, negate
from .derived import TargetFacts
from .facts import NodeFacts

_WHOLE = [Step(WHOLE_OP)]
_NO_VARIABLES: dict[str, Any] = {}


@dataclass(eq=False, slots=True)
class Hit:
    """A rule that applies, or that may apply and cannot be settled."""

    rule: Rule
    facts: Record
    steps: Sequence[Step]
    undecided: Unknown | None
    variables: dict[str, Any] = field(default_factory=dict)

    @property
    def node(self) -> Node | None:
        return self.facts.node if isinstance(self.facts, NodeFacts) else None

    @property
    def effect(self) -> Effect:
        return "unknown" if self.undecided else self.rule.effect

    @property
    def decides_placement(self) -> bool:
        return self.rule.keep_placement.holds(self.facts) is not True

    @property
    def message(self) -> str:
        text = self.rule.message(self.facts, steps=[step.name for step in self.steps], **self.variables)
        return f"cannot tell, because {self.undecided.reason} ({text})" if self.undecided else text


@dataclass(slots=True)
class Lowering:
    listed: bool | Unknown
    steps: list[Step]


class Judge(TargetFacts):
    def __init__(self, graph: Graph, setup: Setup) -> None:
        super().__init__(graph, setup)
        rules = setup.target.knowledge.rules.values()
        self._placing = [rule for rule in rules if rule.spec.scope == "node" and rule.effect == "fallback"]
        self._others = [rule for rule in rules if rule.spec.scope == "node" and rule.effect != "fallback"]
        self.node_table |= {
            "#lowering": self._lower,
            "#fallbacks": lambda f: self._hits("placing", self._placing, f) if f["#lowering"].steps else [],
            "#kernels": self._kernels,
            "listed": lambda f: f["#lowering"].listed,
            "folded": lambda f: not f["#lowering"].steps,
            "lowered": lambda f: [step.name for step in f["#lowering"].steps],
            "offloaded": self._offloaded,
            "kernels": lambda f: (
                f["#kernels"].candidates if isinstance(f["#kernels"], Implementations) else f["#kernels"]
            ),
            "default_kernel": lambda f: getattr(f["#kernels"], "default", f["#kernels"]),
        }

    def node_hits(self, facts: NodeFacts) -> list[Hit]:
        hits = self._hits("others", self._others, facts)
        if any(hit.effect == "rejected" and hit.decides_placement for hit in hits):
            return [hit for hit in hits if hit.effect in ("rejected", "miscompiled")]  # the rest is moot
        return facts["#fallbacks"] + hits if self.setup.target.accelerator else hits

    def wider_hits(self, scope: str, facts: Record, **variables: Any) -> list[Hit]:
        """For a rule about a partition or the whole model."""
        rules = [rule for rule in self.setup.target.knowledge.rules.values() if rule.spec.scope == scope]
        current = self.entries(scope, rules, self.model)
        hits = (_hit(rule, facts, (), rule.fires(facts, variables), variables) for rule in current)
        return [hit for hit in hits if hit]

    def _hits(self, table: str, rules: list[Rule], facts: NodeFacts) -> list[Hit]:
        hits, all_steps = [], facts["#lowering"].steps
        for rule in self.entries(table, rules, facts):
            steps = all_steps
            if rule.spec.steps is not None and not (steps := [step for step in steps if step.name in rule.spec.steps]):
                continue
            if (fires := rule.fires(facts, _NO_VARIABLES)) and (hit := _hit(rule, facts, steps, fires, _NO_VARIABLES)):
                hits.append(hit)
        if len(hits) < 2:
            return hits
        settled = {step for hit in hits if hit.effect == "fallback" for step in hit.steps}
        return [hit for hit in hits if not (hit.undecided and settled and settled.issuperset(hit.steps))]

    def _lower(self, facts: NodeFacts) -> Lowering:
        for entry in self.entries("support", self.setup.target.knowledge.support, facts):
            applies = entry.scope.holds(facts)
            if applies is False:
                continue
            present = [step.when is None or step.when.holds(facts) for step in entry.steps]
            doubt = next((answer for answer in (applies, *present) if isinstance(answer, Unknown)), None)
            if doubt:
                return Lowering(doubt, _WHOLE)
            return Lowering(True, [step for step, answer in zip(entry.steps, present, strict=True) if answer])
        return Lowering(False, _WHOLE)

    def _offloaded(self, facts: NodeFacts) -> list[str] | Unknown:
        hits = facts["#fallbacks"]
        on_host = {step for hit in hits if not hit.undecided for step in hit.steps}
        doubts = (hit.undecided for hit in hits if hit.undecided and not on_host.issuperset(hit.steps))
        names = [step.name for step in facts["#lowering"].steps if step not in on_host]
        if names and facts["listed"] is not True:
            return Unknown(f"the fate of {facts.node.label} is unknown")
        return next(doubts, names)

    def _kernels(self, facts: NodeFacts) -> Implementations | Unknown | None:
        priorities = {}
        for kernel in self.entries("kernels", self.setup.target.knowledge.kernels, facts):
            barred = (self.setup.target.knowledge.rules[rule].fires(facts, _NO_VARIABLES) for rule in kernel.unless)
            applies = all_of((kernel.scope.holds(facts), *map(negate, barred)))
            priority = applies and kernel.priority(facts)
            for answer in (applies, priority):
                if isinstance(answer, Unknown):
                    return answer
            if applies:
                priorities[kernel.name] = priority if isinstance(priority, int | float) else 0
        if not priorities:
            return None
        return Implementations(candidates=list(priorities), default=max(priorities, key=priorities.__getitem__))


def _hit(rule: Rule, facts: Record, steps: Sequence[Step], fires: Truth, variables: dict[str, Any]) -> Hit | None:
    if fires is False or (fires is not True and rule.effect in ("risk", "note")):
        return None
    return Hit(rule, facts, steps, fires if isinstance(fires, Unknown) else None, variables)
