"""check: what each target does with one model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from msgspec import Struct

from ..advice import next_step
from ..analysis import Assessment, describe, describe_graph, outlook
from ..analysis.cost.sizes import describe_tensors
from ..catalog import load_rulebook
from ..errors import InputError
from ..garbage import collected_rarely
from ..gate.config.policy import listed
from ..results import ModelResult, TargetResult
from ..results.model import Budget, Pins
from ..rewrites.planning.planner import predict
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
from .confirming import Confirmer, Confirming
from .loading import load


def check(
    model: ModelSource,
    targets: str | Sequence[str] = (),
    *,
    options: Options | None = None,
    input_shapes: Shapes | None = None,
    dims: Dims | None = None,
    input_values: Values | None = None,
    freeze_defaults: bool = False,
    rules: Paths = (),
    verify: bool = False,
    suggest: bool = True,
    graph: bool = False,
    skip_absent_pins: bool = False,
    inputs: Inputs | None = None,
    seed: int = 0,
    confirm: bool = False,
    python: PathLike | None = None,
    program: PathLike | None = None,
    confirm_timeout: float | None = None,
    reproducer: PathLike | None = None,
    progress: Progress | None = None,
    stage: Stage | None = None,
) -> ModelResult:
    """Predict what each target (NAME or NAME@VERSION; by default all) does with the model.

    `suggest` also tries the rewrites, options and versions that may do better, and `verify` runs those rewrites.
    `graph` adds each node's tensors. `skip_absent_pins` passes over the pins that this model has no use for.
    `confirm` also asks the real compiler, in the environment of `python`. Both run the model on `inputs`, if given.
    """
    wanted = pins(input_shapes, dims, input_values, freeze_defaults)
    confirming = Confirming(confirm, python, program, confirm_timeout, reproducer)
    with confirming.started(sources(model, rules, files(python, program, inputs)), stage) as confirmer:
        checker = Checker(paths(rules), verify, suggest, graph, confirmer, arrays(inputs), seed)
        return checker.check(model, listed(targets), target_options(options), wanted, skip_absent_pins, progress)


class Checker(Struct, frozen=True):
    """What stays the same for all the models of a run."""

    rules: Sequence[Path]
    verify: bool = False
    suggest: bool = True
    graph: bool = False
    confirmer: Confirmer | None = None
    inputs: Mapping[str, np.ndarray] | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.inputs is not None and not self.verify and not self.confirmer:
            raise InputError("--inputs has no effect without --verify or --confirm; add one of them")

    @collected_rarely()
    def check(
        self,
        model: ModelSource,
        targets: Sequence[str],
        options: Mapping[str, str],
        wanted: Pins,
        skip_absent_pins: bool,
        progress: Progress | None,
        budget: Budget | None = None,
    ) -> ModelResult:
        """The `budget` keeps what is suggested to what `fix` would do within it."""
        rulebook = load_rulebook(self.rules)
        setups = rulebook.setups(targets or list(rulebook.targets), options)
        read_weights = self.verify or self.confirmer is not None
        loaded = load(model, wanted, read_weights=read_weights, skip_absent_pins=skip_absent_pins)
        feeds = loaded.feeds(self.inputs)
        trial = Trial(feeds, self.seed, progress) if self.verify else None
        result = ModelResult(error=None, targets=[], outputs=describe_tensors(loaded.graph.outputs), **loaded.fields())
        for setup in setups:
            assessment = Assessment(loaded.graph, setup)
            predicted = _target_result(assessment, self.suggest or self.verify, trial, budget)
            if self.suggest:
                predicted.next_step = next_step(predicted, assessment, loaded.stored, loaded.pins, budget)
            if self.confirmer:
                predicted.confirmation = self.confirmer(loaded.graph, setup, predicted, feeds, self.seed)
            result.targets.append(predicted)
        if self.graph:
            result.graph = describe_graph(loaded.graph)
        return result


def _target_result(assessment: Assessment, suggest: bool, trial: Trial | None, budget: Budget | None) -> TargetResult:
    result = describe(assessment, outlook(assessment, suggest))
    if suggest:
        result.rewrites = predict(assessment, trial, budget)
    return result
