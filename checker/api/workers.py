"""Check models in other processes, so that one that crashes hides no other."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from multiprocessing.connection import Connection, wait
from typing import cast

from ..gate.config.jobs import Job
from ..results import ModelResult
from .batch import check_job, failed
from .checking import Checker


def in_workers(checker: Checker, jobs: list[Job], workers: int) -> Generator[ModelResult, None, None]:
    done = 0
    while done < len(jobs):
        with closing(_until_a_crash(checker, jobs[done:], workers)) as results:
            for result in results:
                done += 1
                yield result
        if done < len(jobs):  # running the next job alone tells whether it is the one that kills a worker
            job, done = jobs[done], done + 1
            crashed = failed(job, f"{job.path}: the check crashed or ran out of memory on this model")
            yield from list(_until_a_crash(checker, [job], 1)) or [crashed]


def _until_a_crash(checker: Checker, jobs: list[Job], workers: int) -> Generator[ModelResult, None, None]:
    """Each worker has its own pipe. A ProcessPoolExecutor has one, and hangs if a worker dies while writing."""
    waiting, done = enumerate(jobs), 0
    in_hand: dict[Connection, int] = {}
    early: dict[int, ModelResult] = {}
    with _started(checker, min(workers, len(jobs))) as idle, suppress(EOFError, OSError):
        while done < len(jobs):
            for connection, (number, job) in zip(idle, waiting, strict=False):
                connection.send(job)
                in_hand[connection] = number
            while done in early:
                yield early.pop(done)
                done += 1
            idle = cast(list[Connection], wait(in_hand)) if in_hand else []
            for connection in idle:
                early[in_hand.pop(connection)] = connection.recv()


@contextmanager
def _started(checker: Checker, count: int) -> Iterator[list[Connection]]:
    """On the way out it does not wait for the models in hand."""
    processes: dict[Connection, multiprocessing.Process] = {}
    try:
        with _interrupts_ignored():
            for _ in range(count):
                ours, theirs = multiprocessing.Pipe()
                process = multiprocessing.Process(target=_serve, args=(checker, theirs), daemon=True)
                with theirs:
                    process.start()
                processes[ours] = process
        yield list(processes)
    finally:
        for connection, process in processes.items():
            process.kill()
            process.join()
            connection.close()


@contextmanager
def _interrupts_ignored() -> Iterator[None]:
    """Workers inherit this. One that is spawned rather than forked imports onnx before `_serve` runs."""
    if threading.current_thread() is not threading.main_thread():  # only that one may set a handler
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _serve(checker: Checker, connection: Connection) -> None:
    """Ctrl-C is the parent's to handle, and a worker never outlives it."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            result = check_job(checker, connection.recv())
            connection.send(result)
