"""Seeded random graphs of several ops, each valid according to onnxruntime."""

from __future__ import annotations

import numpy as np

from .case import Case
from .draft import Draft
from .recipes import RECIPES

_OPSETS = (9, 11, 11, 12, 13, 13, 14, 16, 17, 17, 18, 18, 19, 20, 21, 23)


def generate(seed: int, index: int) -> Case:
    """Any one graph of a run can be made again from its seed and index."""
    random = np.random.default_rng([seed, index])
    while (case := _graph(random)).reference() is None:
        pass  # onnxruntime took each step, but now and then refuses the whole
    return case


def _graph(random: np.random.Generator) -> Case:
    draft = Draft(random, int(random.choice(_OPSETS)), symbolic=random.random() < 0.35)
    steps = draft.between(2, 5)
    while len(draft.results) < steps:
        draft.attempt(draft.choose(*RECIPES))
    read = {name for node in draft.nodes for name in node.input}
    unread = [(name, node) for node in draft.nodes for name in node.output if name not in read]
    return draft.case([name for name, node in unread if name == node.output[0] or draft.chance(0.5)])
