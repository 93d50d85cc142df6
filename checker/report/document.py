"""The top of the JSON report, from which every other format of `check` is made."""

from __future__ import annotations

import os
from pathlib import Path

from msgspec import Struct

from ..gate.results import Change, Failure, Gate
from ..results import ModelResult, TargetResult

SCHEMA_VERSION = 1


class Report(Struct, kw_only=True):
    schema_version: int = SCHEMA_VERSION
    models: list[ModelResult]
    gate: Gate | None = None  # None for a survey
    changes: list[Change] = []  # between the versions of a target, where several were named
    rule_folders: list[str] = []
    working_folder: str = "."  # within the repository

    def failures_of(self, path: str, result: TargetResult) -> list[Failure]:
        setup = result.target, result.version, result.options
        failures = self.gate.failures if self.gate else ()
        return [f for f in failures if f.path == path and (f.target, f.version, f.options) == setup]

    def in_repository(self, path: str) -> Path:
        """Code hosts look for a relative path from the root, wherever the command ran."""
        return Path(os.path.normpath(Path(self.working_folder, path)))
