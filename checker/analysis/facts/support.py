"""The steps that each node lowers to, which of them the accelerator takes, and its kernels."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import Any, NamedTuple

from ...results import Implementations
from ...rulebook import Rule
from ...rulebook.compiled import Knowledge, Step
from ...rulebook.compiler import WHOLE_OP
from ...rulebook.target import ByOp
from ...rulebook.values import Unknown, all_of, negate
from .hits import NO_VARIABLES, Hit, hit_of
from .records import NodeFact, NodeFacts

_WHOLE = [Step(WHOLE_OP)]
FALLBACKS = "the fallbacks"


class Entry(NamedTuple):
    """What the `support` table says about a node."""

    listed: bool | Unknown
    steps: list[Step]


class Offload(NamedTuple):
    steps: list[Step]  # those that nothing sends to the host
    doubt: Unknown | None


class _RuleList:
    """Each rule that concerns an op, with those of the op's steps that it is about."""

    def __init__(self, rules: Iterable[Rule], version: str) -> None:
        self._by_op = ByOp(rules, version)
        self._by_form: dict[tuple[object, ...], list[tuple[Rule, list[Step]]]] = {}

    def hits(self, facts: NodeFacts, all_steps: list[Step]) -> list[Hit]:
        rules = self._by_form.get(form := (facts.key, *all_steps))
        if rules is None:
            rules = self._by_form[form] = self._concerning(facts.key, all_steps)
        hits = []
        for rule, steps in rules:
            fires = rule.fires(facts, NO_VARIABLES)
            if fires and rule not in facts.world.waived and (hit := hit_of(rule, fires, facts, steps)):
                hits.append(hit)
                facts.world.trail.append(rule)
        return hits

    def _concerning(self, op: str | None, steps: list[Step]) -> list[tuple[Rule, list[Step]]]:
        named = ((rule, rule.spec.steps) for rule in self._by_op[op])
        pairs = ((rule, steps if names is None else [s for s in steps if s.name in names]) for rule, names in named)
        return [(rule, own) for rule, own in pairs if own or rule.spec.steps is None]


class Support:
    # Facts that no condition can spell.
    entry: Callable[[NodeFacts], Entry] = itemgetter("the entry")
    fallbacks: Callable[[NodeFacts], list[Hit]] = itemgetter(FALLBACKS)
    offload: Callable[[NodeFacts], Offload] = itemgetter("the offload")
    kernels: Callable[[NodeFacts], Implementations | Unknown | None] = itemgetter("the kernels")

    def __init__(self, knowledge: Knowledge, version: str) -> None:
        rules = [rule for rule in knowledge.rules.values() if rule.spec.scope == "node"]
        self._placing = _RuleList((rule for rule in rules if rule.effect == "fallback"), version)
        self._others = _RuleList((rule for rule in rules if rule.effect != "fallback"), version)
        self._entries, self._candidates = ByOp(knowledge.support, version), ByOp(knowledge.kernels, version)

    def table(self) -> dict[str, NodeFact]:
        def kernel_fact(field: str) -> NodeFact:
            return lambda f: getattr(k, field) if isinstance(k := self.kernels(f), Implementations) else k

        return {
            "the entry": self._entry,
            FALLBACKS: self._fallbacks,
            "the offload": self._offload,
            "the kernels": self._kernels,
            "listed": lambda f: self.entry(f).listed,
            "folded": lambda f: not self.entry(f).steps,
            "lowered": lambda f: [step.name for step in self.entry(f).steps],
            "offloaded": lambda f: self.offload(f).doubt or [step.name for step in self.offload(f).steps],
            "kernels": kernel_fact("candidates"),
            "default_kernel": kernel_fact("default"),
        }

    def other_hits(self, facts: NodeFacts) -> list[Hit]:
        """Those of the rules that send nothing to the host."""
        return self._others.hits(facts, self.entry(facts).steps)

    def _fallbacks(self, facts: NodeFacts) -> list[Hit]:
        steps = self.entry(facts).steps
        hits = self._placing.hits(facts, steps) if steps else []
        if not any(hit.undecided for hit in hits):
            return hits
        settled = {step for hit in hits if not hit.undecided for step in hit.steps}
        return [hit for hit in hits if not (hit.undecided and settled.issuperset(hit.steps))]

    def _entry(self, facts: NodeFacts) -> Entry:
        for entry in self._entries[facts.key]:
            applies = entry.scope.holds(facts)
            if applies is False:
                continue
            if applies is True and not any(step.when for step in entry.steps):
                return Entry(True, entry.steps)
            present = [step.when is None or step.when.holds(facts) for step in entry.steps]
            doubt = next((answer for answer in (applies, *present) if isinstance(answer, Unknown)), None)
            if doubt:
                return Entry(doubt, _WHOLE)
            return Entry(True, [step for step, answer in zip(entry.steps, present, strict=True) if answer])
        return Entry(False, _WHOLE)

    def _offload(self, facts: NodeFacts) -> Offload:
        """A node that is wholly on the host takes its unit along."""
        own = self._own_offload(facts)
        unit = facts.world.lowered.grouped.get(facts.node)
        if not unit or not own.steps:
            return own
        members = [
            self._own_offload(member) for member in facts.world.visit_all(unit.nodes) if self.entry(member).steps
        ]
        if not all(member.steps for member in members):
            return Offload([], None)
        return Offload(own.steps, next((member.doubt for member in members if member.doubt), None))

    def _own_offload(self, facts: NodeFacts) -> Offload:
        entry, hits = self.entry(facts), [hit for hit in self.fallbacks(facts) if hit.decides_placement]
        on_host = {step for hit in hits if not hit.undecided for step in hit.steps}
        steps = [step for step in entry.steps if step not in on_host]
        if steps and entry.listed is not True:
            return Offload(steps, Unknown(f"the fate of {facts.node.label} is unknown"))
        doubts = (hit.undecided for hit in hits if hit.undecided and not on_host.issuperset(hit.steps))
        return Offload(steps, next(doubts, None))

    def _kernels(self, facts: NodeFacts) -> Implementations | Unknown | None:
        knowledge, priorities = facts.world.knowledge, dict[str, Any]()
        for kernel in self._candidates[facts.key]:
            barred = (knowledge.rules[rule].fires(facts, NO_VARIABLES) for rule in kernel.unless)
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
