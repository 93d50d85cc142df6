"""Confirm predictions, with one process for each compiler however many models there are."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from typing import Self

import numpy as np
import onnx

from ..files import staged
from ..graph import Graph
from ..graph.pins import run_time_inputs
from ..results import Confirmation, TargetResult
from ..rulebook import Setup
from .compiler import Observation, examine, observe
from .differences import cannot_show, differences
from .handover import write_as_stored
from .installation import how_to_get, require_version
from .programs import require_same_module
from .runners.protocol import Answer, CannotAsk
from .shrink import smallest_disagreement
from .worker import DEFAULT_TIMEOUT, NoPython, NotInstalled, Progress, Worker

RUNNERS = Path(__file__).with_name("runners")
_DIFFERENCES_IN_DETAIL = 3


class Compilers:
    """Use it in a `with`, which ends the processes. `progress` gets a few words whenever a new stage starts."""

    def __init__(
        self,
        python: str | os.PathLike[str] | None = None,
        timeout: float = DEFAULT_TIMEOUT,
        progress: Progress | None = None,
    ) -> None:
        self._python, self._timeout, self._progress = python, timeout, progress or (lambda text: None)
        self._workers: dict[str, Worker] = {}
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._cleanup.close()

    def worker(self, setup: Setup) -> Worker:
        """A started one. Raises CannotAsk, with the install command, if there is no such compiler."""
        spec = setup.target.settings.confirm
        if spec is None:
            raise CannotAsk(f"{setup.target.name} names no compiler: its target.yaml has no `confirm` key")
        # A rule file is data, and must not be able to name code.
        runners = sorted({path.stem for path in RUNNERS.glob("[a-z]*.py")} - {"protocol", "serve"})
        if spec.runner not in runners:
            raise CannotAsk(f"{setup.target.name} names the runner {spec.runner!r}; there are {', '.join(runners)}")
        if spec.runner not in self._workers:
            worker = Worker(
                spec.runner, self._python, self._timeout, lambda stage: self._progress(f"{spec.package}: {stage}")
            )
            self._workers[spec.runner] = self._cleanup.enter_context(worker)
        worker = self._workers[spec.runner]
        try:
            _ = worker.version
        except NoPython as error:
            raise CannotAsk(f"{error}; --python takes an environment's Python, such as venv/bin/python") from error
        except NotInstalled as error:
            raise CannotAsk(f"cannot load {spec.package} ({error}); {how_to_get(setup, worker.python)}") from error
        return worker

    def confirm(
        self,
        graph: Graph,
        setup: Setup,
        result: TargetResult,
        *,
        program: Path | None = None,
        inputs: Mapping[str, np.ndarray] | None = None,
        seed: int = 0,
        reproducer: Path | None = None,
    ) -> Confirmation:
        """What the compiler does with the graph, held against `result`, the prediction for it.

        `program` is the .pt2 file, for a target that reads PyTorch. On a disagreement, the smallest part of the model
        that still shows it is written to `reproducer`.
        """
        compiler, reads_pytorch = None, setup.target.settings.reads == "pytorch"
        try:
            worker = self.worker(setup)
            assert setup.target.settings.confirm
            compiler = f"{setup.target.settings.confirm.package} {worker.version}"
            require_version(worker.version, setup, worker.python)
            if not reads_pytorch:
                seen = examine(worker, setup, graph, result, inputs, seed)
            elif program:
                seen = Observation(graph, (), observe(worker, setup, program), result)
                require_same_module(program, seen.answer, graph, result)
            else:
                raise CannotAsk("this compiler reads PyTorch: pass --program MODEL.pt2, made by torch.export.save")
            if cannot_show(seen.answer, result):
                raise CannotAsk(
                    "it takes the model but cannot run it here, so the predicted wrong result stands untested"
                )
            if seen.answer.outcome == "ok" and not set(run_time_inputs(graph.model)) <= set(inputs or ()):
                _require_plain_faults(setup, result)
        except CannotAsk as error:
            return Confirmation(status="not-run", compiler=compiler, detail=str(error))
        confirmation = _confirmation(compiler, seen.answer, result)
        if reproducer and confirmation.status == "disagrees" and reads_pytorch:
            confirmation.notes.append("no reproducer was written: a part of the ONNX model is no PyTorch program")
        elif reproducer and confirmation.status == "disagrees":
            _write_reproducer(smallest_disagreement(seen, worker, setup, self._timeout), compiler, setup, reproducer)
            confirmation.reproducer = str(reproducer)
        return confirmation


def _require_plain_faults(setup: Setup, result: TargetResult) -> None:
    """Generated inputs cannot clear a fault that only some inputs show."""
    for finding in result.findings:
        if finding.effect == "miscompiled" and setup.target.knowledge.rules[finding.rule].spec.some_inputs:
            raise CannotAsk(
                f"only some inputs show {finding.rule}, and the generated ones did not; pass real ones with --inputs"
            )


def _confirmation(compiler: str, answer: Answer, result: TargetResult) -> Confirmation:
    found = [str(difference) for difference in differences(answer, result)]
    more = len(found) - _DIFFERENCES_IN_DETAIL
    parts = [*found[:_DIFFERENCES_IN_DETAIL], f"and {more:,} more" if more > 0 else None, answer.message]
    return Confirmation(
        status="disagrees" if found else "agrees",
        compiler=compiler,
        outcome=answer.outcome,  # type: ignore[arg-type]
        partitions=answer.partitions,
        detail="; ".join(filter(None, parts)) or None,
        message=answer.message,
        differences=found,
        placements=answer.placements,
        delegated_ops=answer.delegated_ops,
        host_ops=answer.host_ops,
        sram_bytes=answer.sram_bytes,
        flash_bytes=answer.flash_bytes,
        cycles=answer.cycles,
        notes=list(answer.notes),
    )


def _write_reproducer(part: Observation, compiler: str, setup: Setup, destination: Path) -> None:
    """Its doc string is the bug report."""
    options = "".join(f" -O {key}={value}" for key, value in setup.options.items())
    header = onnx.ModelProto(ir_version=part.graph.model.header.ir_version, producer_name="tvm-compat")
    header.graph.name = "reproducer"
    header.doc_string = (
        f"tvm-compat {metadata.version('tvm-compat')} and {compiler} disagree: "
        f"{_confirmation(compiler, part.answer, part.result).detail}\n"
        f"To see it: tvm-compat check FILE -t {setup}{options} --confirm"
    )
    with staged(destination) as path:
        write_as_stored(replace(part.graph, model=replace(part.graph.model, header=header)), path)
