"""fix: rewrite one model for one target."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

import onnx

from ..advice import step_after_fix
from ..analysis import Assessment, describe
from ..catalog import load_rulebook
from ..documents import did_you_mean
from ..errors import InputError
from ..files import share_a_file
from ..garbage import collected_rarely
from ..gate.config.limits import parse_limit
from ..gate.config.policy import listed
from ..gate.decisions.limits import outside_budget
from ..graph.declarations import with_valid_declarations
from ..results import FixResult
from ..results.model import Budget
from ..rewrites import rewrite_ids
from ..rewrites.editing.writing import keeps_data_apart, referred_files, save, to_proto
from ..rewrites.planning.planner import Plan
from ..rewrites.planning.verifying import Trial
from .arguments import (
    Dims,
    Inputs,
    ModelSource,
    Options,
    PathLike,
    Paths,
    Progress,
    Shapes,
    Stage,
    Values,
    arrays,
    files,
    paths,
    pins,
    sources,
    target_options,
)
from .confirming import Confirming
from .loading import load


@collected_rarely()
def fix(
    model: ModelSource,
    target: str,
    output: PathLike | None = None,
    *,
    options: Options | None = None,
    input_shapes: Shapes | None = None,
    dims: Dims | None = None,
    input_values: Values | None = None,
    freeze_defaults: bool = False,
    rules: Paths = (),
    rewrites: str | Sequence[str] = (),
    max_partitions: int | None = None,
    max_sram: int | str | None = None,
    max_flash: int | str | None = None,
    inputs: Inputs | None = None,
    seed: int = 0,
    allow_unverified: bool = False,
    confirm: bool = False,
    python: PathLike | None = None,
    confirm_timeout: float | None = None,
    reproducer: PathLike | None = None,
    progress: Progress | None = None,
    stage: Stage | None = None,
) -> FixResult:
    """Apply the named `rewrites`, then all that improve the result on the target, and verify each.

    The model is written to `output`, if there is one, only when its results were shown to be unchanged, or when they
    could not be compared and `allow_unverified` is set. With `confirm`, the real compiler must have taken it too.
    On the same terms, the fixed form of a ModelProto is the result's `model`.
    """
    (setup,) = load_rulebook(paths(rules)).setups([target], target_options(options))
    for rewrite in set(listed(rewrites)) - set(rewrite_ids()):
        raise InputError(f"unknown rewrite {rewrite!r}{did_you_mean(rewrite, rewrite_ids())}")
    limits = {"max_partitions": max_partitions, "max_sram": max_sram, "max_flash": max_flash}
    budget = Budget(**{name: parse_limit(name, written) for name, written in limits.items()})
    confirming = Confirming(confirm, python, None, confirm_timeout, reproducer)
    if confirm and setup.target.settings.reads == "pytorch":
        raise InputError(
            f"the compiler of {setup.target.name} reads PyTorch, so it cannot take the output of fix; "
            "make the change in the module, and run check --confirm --program MODEL.pt2"
        )
    if output is not None and reproducer is not None and share_a_file(Path(output), Path(reproducer)):
        raise InputError(f"{reproducer}: that is the output; choose another path for the reproducer")
    loaded = load(model, pins(input_shapes, dims, input_values, freeze_defaults))
    feeds = loaded.feeds(arrays(inputs))
    read = sources(model, rules, files(python, inputs, *referred_files(loaded.stored)))
    if output is not None:
        read.require_free_for_model(Path(output), with_data=keeps_data_apart(loaded.graph.model, loaded.stored))

    with confirming.started(read, stage) as confirmer:
        before = Assessment(loaded.graph, setup)
        plan = Plan(before, Trial(feeds, seed, progress), budget)
        plan.force(listed(rewrites))
        plan.improve()
        verification, after = plan.verification(), describe(plan.current)
        allowed = ("equivalent", "unverified") if allow_unverified else ("equivalent",)
        usable = verification is None or verification.result in allowed
        fixed = with_valid_declarations(plan.current.graph, loaded.stored)
        if confirmer and usable:
            after.confirmation = confirmer(fixed, setup, after, feeds, seed)
            usable = after.confirmation.outcome == "ok"

    if output is not None and usable:
        read.require_free_for_model(Path(output), with_data=keeps_data_apart(fixed.model, loaded.stored))
        save(fixed, loaded.stored, Path(output))
    result = FixResult(
        output=os.fspath(output) if output is not None and usable else None,
        before=describe(before),
        after=after,
        applied=plan.applied,
        skipped=list(plan.skipped.values()),
        verification=verification,
        budget=budget,
        over_budget=outside_budget(after, budget),
        **loaded.fields(),
    )
    after.next_step = step_after_fix(result, before, loaded.stored, loaded.pins)
    if isinstance(model, onnx.ModelProto) and usable:
        result.model = to_proto(fixed, keep_references=True)
    return result
