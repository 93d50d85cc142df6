"""Time and weigh one command."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass

import click

# A child starts with its parent's peak memory, so a small go-between starts the command and reports on it.
_GO_BETWEEN = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(status, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


@dataclass(frozen=True)
class Cost:
    seconds: float  # of CPU, worker processes included
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.mebibytes:.0f} MiB"


def costs_of(commands: Sequence[Sequence[object]], repeats: int) -> list[Cost]:
    """The least of several runs of each `python ARGUMENTS`. They take turns, since a machine's speed drifts."""
    rounds = [[_run(list(map(str, arguments))) for arguments in commands] for _ in range(repeats)]
    return [
        Cost(min(run.seconds for run in runs), min(run.mebibytes for run in runs)) for runs in zip(*rounds, strict=True)
    ]


def _run(arguments: list[str]) -> Cost:
    command = [sys.executable, "-c", _GO_BETWEEN, sys.executable, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    status, seconds, peak = done.stdout.split()
    if status not in ("0", "1") or "Traceback" in done.stderr:
        raise click.ClickException(f"{' '.join(arguments)} failed: {done.stderr[-500:]}")
    return Cost(float(seconds), int(peak) / (2**20 if sys.platform == "darwin" else 2**10))
