"""Re-synchronises the second graph with the first, so that an accepted difference is not magnified downstream."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .dataflow import Step, value_dependent
from .plan import Hook, Plan, Values
from .rounding import rounds
from .tolerance import OUTPUT_TOLERANCE, measure

_MOST_TIPPED_SHARE = 0.2


class Anchor(NamedTuple):
    """Where the second graph gives `seen`, or all but, it carries on with `instead`, the first graph's value."""

    seen: Any
    instead: Any
    harmless: Callable[[Any], bool] = lambda value: True


def anchoring(anchors: Mapping[str, Anchor]) -> Hook:
    def hook(name: str, value: Any) -> Any:
        anchor = anchors.get(name)
        if anchor and measure(anchor.seen, value, OUTPUT_TOLERANCE).ok and anchor.harmless(value):
            return anchor.instead
        return value

    return hook


def rounding_anchors(before: Plan, after: Plan, feeds: Values) -> dict[str, Anchor]:
    """An anchor at each activation that both graphs name alike and then round."""
    shared = {step.inputs[0] for step in after.steps if rounds(step)}
    shared &= value_dependent(before.steps, feeds) - feeds.keys()
    steps = {step.inputs[0]: step for step in before.steps if rounds(step) and step.inputs[0] in shared}
    if not steps:
        return {}
    values = before.run(feeds, keep={name for step in steps.values() for name in step.reads})
    return {
        name: Anchor(values[name], values[name], partial(_tips_few, before, step, values))
        for name, step in steps.items()
    }


def _tips_few(plan: Plan, step: Step, values: Values, changed: Any) -> bool:
    """Noise tips the odd value that lies on an edge; a shift that tips most of them is a real difference."""
    output = step.outputs[-1 if step.op_type == "TopK" else 0]
    alone = plan.part([step], [output])
    operands = {name: values[name] for name in alone.inputs}
    old, new = alone.run(operands)[output], alone.run(operands | {step.inputs[0]: changed})[output]
    return bool(np.count_nonzero(old != new) <= _MOST_TIPPED_SHARE * old.size)
