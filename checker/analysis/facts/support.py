"""The steps that each node lowers to, which of them the accelerator takes, and its kernels."""

from __future__ import annotations

from collections.abc import Callable, Collection
from operator import itemgetter
from typing import Any, NamedTuple

from ...results import Implementations
from ...rulebook import Rule
from ...rulebook.compiled import Step
from ...rulebook.compiler import WHOLE_OP
from ...rulebook.values import Unknown, all_of, negate
from .hits import NO_VARIABLES, Hit, hit_of
from .records import Facts, NodeFact, NodeFacts

_WHOLE = [Step(WHOLE_OP)]


class Entry(NamedTuple):
    """What the `support` table says about a node."""

    listed: bool | Unknown
    steps: list[Step]


class Offload(NamedTuple):
    steps: list[Step]  # those that nothing sends to the host
    doubt: Unknown | None


def _called(names: Collection[str], steps: list[Step]) -> list[Step]:
    return [step for step in steps if step.name in names]


class Support:
    # Facts that no condition can spell.
    entry: Callable[[NodeFacts], Entry] = itemgetter("the entry")
    fallbacks: Callable[[NodeFacts], list[Hit]] = itemgetter("the fallbacks")
    offload: Callable[[NodeFacts], Offload] = itemgetter("the offload")
    kernels: Callable[[NodeFacts], Implementations | Unknown | None] = itemgetter("the kernels")

    def __init__(
        self, world: Facts, waived: Collection[Rule], fallbacks: Callable[[NodeFacts], list[Hit]] | None
    ) -> None:
        """`fallbacks` gives those hits where partitioning has already settled them."""
        self.world, self._waived = world, waived
        rules = [rule for rule in world.knowledge.rules.values() if rule.spec.scope == "node"]
        self._placing = [rule for rule in rules if rule.effect == "fallback"]
        self._others = [rule for rule in rules if rule.effect != "fallback"]
        self._settled = fallbacks

    def table(self) -> dict[str, NodeFact]:
        def kernel_fact(field: str) -> NodeFact:
            return lambda f: getattr(k, field) if isinstance(k := self.kernels(f), Implementations) else k

        return {
            "the entry": self._entry,
            "the fallbacks": self._settled or self._fallbacks,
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
        return self._hits(self.world.entries("others", self._others, facts.key), facts)

    def _fallbacks(self, facts: NodeFacts) -> list[Hit]:
        if not self.entry(facts).steps:
            return []
        hits = self._hits(self.world.entries("placing", self._placing, facts.key), facts)
        settled = {step for hit in hits if not hit.undecided for step in hit.steps}
        return [hit for hit in hits if not (hit.undecided and settled.issuperset(hit.steps))]

    def _hits(self, rules: list[Rule], facts: NodeFacts) -> list[Hit]:
        hits, all_steps = [], self.entry(facts).steps
        for rule in rules:
            steps, named = all_steps, rule.spec.steps
            if named is not None and not (steps := _called(named, steps)):
                continue
            fires = rule.fires(facts, NO_VARIABLES)
            if fires and rule not in self._waived and (hit := hit_of(rule, fires, facts, steps)):
                hits.append(hit)
                self.world.trail.append(rule)
        return hits

    def _entry(self, facts: NodeFacts) -> Entry:
        for entry in self.world.entries("support", self.world.knowledge.support, facts.key):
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
        unit = self.world.lowered.grouped.get(facts.node)
        if not unit or not own.steps:
            return own
        members = [self._own_offload(member) for member in self.world.visit_all(unit.nodes) if self.entry(member).steps]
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
        knowledge, priorities = self.world.knowledge, dict[str, Any]()
        for kernel in self.world.entries("kernels", knowledge.kernels, facts.key):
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
