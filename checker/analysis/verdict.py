"""Where one node ends up, given the rules that object to it."""

from __future__ import annotations

from dataclasses import dataclass

from ..graph import Node
from ..results import Placement
from ..rulebook.compiled import Step
from .facts import NodeFacts
from .judge import Hit


@dataclass(eq=False, slots=True)
class Verdict:
    facts: NodeFacts
    hits: list[Hit]
    placement: Placement = "unknown"
    offloaded: tuple[Step, ...] = ()

    @property
    def node(self) -> Node:
        return self.facts.node

    @property
    def steps(self) -> list[Step]:
        return self.facts["#lowering"].steps

    @property
    def main_steps(self) -> list[Step]:
        """Those that carry the node's MACs."""
        return [step for step in self.steps if step.main] or self.steps

    @property
    def macs_offloaded(self) -> bool:
        return bool(self.offloaded) and all(step in self.offloaded for step in self.main_steps)

    def settle(self, accelerator: bool) -> None:
        self.offloaded = ()
        placing = [hit for hit in self.hits if hit.decides_placement]
        on_host = {step for hit in placing if hit.effect == "fallback" for step in hit.steps}
        doubted = any(hit.effect == "unknown" and hit.rule.effect != "miscompiled" for hit in placing)
        rest = tuple(step for step in self.steps if step not in on_host)
        if any(hit.effect == "rejected" for hit in placing):
            self.placement = "unsupported"
        elif not self.steps:
            self.placement = "folded"
        elif not rest:
            self.placement = "fallback"
        elif doubted or self.facts["listed"] is not True:
            self.placement = "unknown"
        elif not accelerator:
            self.placement = "supported"
        else:
            self.placement, self.offloaded = "partial" if on_host else "offload", rest
