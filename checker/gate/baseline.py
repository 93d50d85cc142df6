"""The baseline file, format 1: the findings and figures that a team has accepted. It holds no node names."""

from __future__ import annotations

import json
import os
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Annotated
from unicodedata import normalize

import msgspec
from msgspec import Meta, Struct

from ..documents import Document
from ..errors import InputError
from ..files import staged
from ..results import Effect, Finding, ModelResult, TargetResult

FORMAT = 1
Kind = tuple[str, Effect, str]  # rule, effect, op type
Count = Annotated[int, Meta(ge=0)]


class Accepted(Struct, kw_only=True, forbid_unknown_fields=True):
    rule: str
    effect: Effect
    op_type: str
    nodes: dict[str, Count]  # by output shape; the total decides, and the shapes only point out which node is new

    @property
    def kind(self) -> Kind:
        return self.rule, self.effect, self.op_type


class Entry(Struct, kw_only=True, forbid_unknown_fields=True):
    model: str  # relative to the baseline file
    target: str
    version: str
    options: dict[str, str]
    offloaded_macs_percent: Annotated[float, Meta(ge=0, le=100)]
    partitions: Count
    findings: list[Accepted]

    def __post_init__(self) -> None:
        self.target = self.target.strip().lower()

    def __str__(self) -> str:
        return f"{self.model} on {self.target} {self.version}"


class _File(Struct, kw_only=True, forbid_unknown_fields=True):
    format: int
    entries: list[Entry]


def open_findings(result: TargetResult) -> dict[Kind, list[tuple[str, Finding]]]:
    """The errors and warnings that no ignore covers, each with the shape of its node."""
    shapes = {node.output: node.shape for node in result.nodes}
    kinds: dict[Kind, list[tuple[str, Finding]]] = defaultdict(list)
    for finding in result.findings:
        if finding.severity != "info" and finding.accepted in (None, "baseline"):
            shape = shapes.get(finding.output or "", "model")
            kinds[finding.rule, finding.effect, finding.op_type or ""].append((shape, finding))
    return kinds


class Baseline:
    def __init__(self, path: Path, must_exist: bool) -> None:
        self.path = path
        self.entries: dict[str, list[Entry]] = defaultdict(list)
        for entry in _read(path) if must_exist or path.exists() else ():
            self.entries[normalize("NFC", entry.model)].append(entry)

    def key(self, model_path: str) -> str:
        """Composed, because macOS may spell an accent in a file name as two characters."""
        return normalize("NFC", Path(os.path.relpath(model_path, self.path.parent)).as_posix())

    def entry_for(self, model_path: str, result: TargetResult) -> Entry | None:
        """The closest one for this target: after a change of version or option, what was accepted still counts."""
        entries = [entry for entry in self.entries.get(self.key(model_path), ()) if entry.target == result.target]
        return max(entries, key=lambda entry: (entry.version == result.version, _fits(entry, result)), default=None)

    def orphans(self, models: Sequence[ModelResult], whole_repo: bool) -> list[Entry]:
        """Entries for a model that is gone or, after a run of the whole policy, for anything that was not checked."""
        unreadable = {self.key(model.path) for model in models if model.error}
        used = {id(self.entry_for(model.path, result)) for model in models for result in model.targets}
        return [
            entry
            for key, entries in self.entries.items()
            for entry in entries
            if id(entry) not in used and key not in unreadable and (whole_repo or self._is_gone(key))
        ]

    def _is_gone(self, key: str) -> bool:
        return not any(os.path.lexists(self.path.parent / normalize(form, key)) for form in ("NFC", "NFD"))

    def update(self, models: Sequence[ModelResult], whole_repo: bool) -> None:
        """Entries for what was not checked this time stay."""
        dropped = {id(entry) for entry in self.orphans(models, whole_repo)}
        fresh = defaultdict(list)
        for model in models:
            key = self.key(model.path)
            for result in model.targets:
                dropped |= {id(entry) for entry in self.entries[key] if whole_repo or _is_for(entry, result)}
                fresh[key].append(_entry(key, result))
        for key in self.entries:
            self.entries[key] = [entry for entry in self.entries[key] if id(entry) not in dropped] + fresh[key]
        _write(self.path, [entry for entries in self.entries.values() for entry in entries])


def _fits(entry: Entry, result: TargetResult) -> bool:
    """A later release may give a target more options."""
    return entry.options.items() <= result.options.items()


def _is_for(entry: Entry, result: TargetResult) -> bool:
    return (entry.target, entry.version) == (result.target, result.version) and _fits(entry, result)


def _entry(key: str, result: TargetResult) -> Entry:
    findings = []
    for (rule, effect, op_type), found in sorted(open_findings(result).items()):
        nodes = dict(Counter(sorted(shape for shape, _ in found)))
        findings.append(Accepted(rule=rule, effect=effect, op_type=op_type, nodes=nodes))
    return Entry(
        model=key,
        target=result.target,
        version=result.version,
        options=dict(sorted(result.options.items())),
        offloaded_macs_percent=result.offloaded_macs_percent,
        partitions=result.partitions,
        findings=findings,
    )


def _read(path: Path) -> list[Entry]:
    remedy = "restore it from version control, or delete it and run with --update-baseline"
    try:
        document = Document(path, json.loads(path.read_bytes()))
        document.require_format(FORMAT)
        return msgspec.convert(document.data, _File).entries
    except OSError as error:
        raise InputError(
            f"{path}: cannot read the baseline: {error.strerror}; make one with --update-baseline"
        ) from error
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise InputError(f"{path}: the baseline is damaged: {error}; {remedy}") from error


def _write(path: Path, entries: Collection[Entry]) -> None:
    ordered = sorted(entries, key=lambda entry: (entry.model, entry.target, entry.version, str(entry.options)))
    with staged(path) as temporary:
        temporary.write_bytes(msgspec.json.format(msgspec.json.encode(_File(format=FORMAT, entries=ordered))) + b"\n")
