"""Check many models, in parallel where that pays, and give the results in their order."""

from __future__ import annotations

import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .. import api
from ..errors import InputError
from ..gate.jobs import Job
from ..results import ModelResult

FEWEST_FOR_WORKERS = 8
_CHUNKS_PER_WORKER = 16


@dataclass(frozen=True)
class Checker:
    rules: list[Path]
    verify: bool
    suggest: bool
    graph: bool
    skip_absent_pins: bool

    def __call__(self, job: Job, progress: api.Progress | None = None) -> ModelResult:
        """One unreadable model never hides the results of the others."""
        try:
            first, *others = [
                api.check(
                    job.path,
                    targets,
                    options=options,
                    input_shapes=job.input_shapes,
                    dims=job.settings.dims,
                    rules=self.rules,
                    verify=self.verify,
                    suggest=self.suggest,
                    graph=self.graph,
                    skip_absent_pins=self.skip_absent_pins,
                    progress=progress,
                )
                for targets, options in job.selections
            ]
        except InputError as error:
            return _failed(job, str(error))
        except Exception as error:
            return _failed(job, f"{job.path}: tvm-compat failed on this model ({error!r:.200}); please report it")
        first.targets += [result for other in others for result in other.targets]
        return first


def check_all(checker: Checker, jobs: list[Job], progress: Callable[[int, int], None]) -> list[ModelResult]:
    if len(jobs) == 1:
        return [checker(jobs[0], progress)]
    results = []
    for result in map(checker, jobs) if len(jobs) < FEWEST_FOR_WORKERS else _in_workers(checker, jobs):
        results.append(result)
        progress(len(results), len(jobs))
    return results


def _in_workers(checker: Checker, jobs: list[Job]) -> Iterator[ModelResult]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(cores, len(jobs) // 2, 16)
    done, alone = 0, False
    while done < len(jobs):
        batch = jobs[done : done + 1] if alone else jobs[done:]
        pool = ProcessPoolExecutor(workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
        try:
            for result in pool.map(checker, batch, chunksize=max(len(batch) // workers // _CHUNKS_PER_WORKER, 1)):
                done += 1
                yield result
            alone = False
        except BrokenExecutor:
            if alone:
                done += 1
                yield _failed(batch[0], f"{batch[0].path}: the check crashed or ran out of memory on this model")
            alone = not alone  # running the next job alone tells whether it is the one that kills a worker
        finally:
            pool.shutdown(cancel_futures=True)


def _failed(job: Job, error: str) -> ModelResult:
    return ModelResult(path=api.label(job.path), error=api.label(error), targets=[])
