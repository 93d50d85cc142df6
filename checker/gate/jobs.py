"""Combine the policy and the command line into what to check for each model."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..catalog import load_rulebook
from ..documents import Document, Keys, did_you_mean
from ..errors import InputError
from ..rulebook import Rulebook
from .discovery import find_models
from .policy import Policy, Settings, TargetEntry, find_policy, read_policy
from .shapes import parse_shape


@dataclass(frozen=True)
class Job:
    path: str
    settings: Settings
    selections: list[tuple[list[str], dict[str, str]]]  # targets that share their options; none named means all
    input_shapes: dict[str, list[int]]


@dataclass(frozen=True)
class Run:
    jobs: list[Job]
    rules: list[Path]
    baseline: Path | None
    policy_file: Path | None
    whole_repo: bool  # every model and target of the policy, so whatever goes unmatched is stale
    required_pins: set[str]  # each must fit at least one model

    @property
    def gated(self) -> bool:
        """Without a target or a limit, the run is a survey."""
        limits = [(s.targets, s.fail_on, s.min_offload, s.max_partitions) for s in (job.settings for job in self.jobs)]
        return self.baseline is not None or any(value is not None for values in limits for value in values)


def plan_run(
    paths: Sequence[str], flags: Settings, rules: Sequence[Path], baseline: Path | None, config: Path | None
) -> Run:
    policy_file = config or find_policy(Path.cwd())
    policy_file = policy_file and Path(os.path.relpath(policy_file))
    policy, document = read_policy(policy_file) if policy_file else (Policy(), Document(Path()))
    base = policy_file.parent if policy_file else Path()
    folders = [*(base / folder for folder in _listed(policy.rules)), *rules]
    rulebook = load_rulebook(folders)
    _validate(policy, document, (), rulebook)
    models = [model for path in paths for model in find_models(path)] or _policy_models(
        policy.models, document, (), base
    )
    if not models:
        raise InputError("no model to check; name one, or list `models` in tvm-compat.yaml")
    overrides = []
    for position, override in enumerate(policy.overrides):
        _validate(override, document, ("overrides", position), rulebook)
        matched = _policy_models(override.models, document, ("overrides", position), base)
        overrides.append((override, {Path(model).resolve() for model in matched}))
    jobs = []
    for model in dict.fromkeys(models):
        settings = Settings().overridden_by(policy)
        for override, matched_paths in overrides:
            settings = settings.overridden_by(override) if Path(model).resolve() in matched_paths else settings
        jobs.append(_job(model, settings, flags, rulebook))
    whole_repo = not paths and not flags.targets
    pinning = [flags, *([policy, *policy.overrides] if not paths else [])]
    required = {name for settings in pinning for name in (*settings.input_shapes, *settings.dims)}
    baseline = baseline or (base / policy.baseline if policy.baseline else None)
    return Run(jobs, folders, baseline, policy_file, whole_repo, required)


def _listed(value: list[str] | str) -> list[str]:
    return [value] if isinstance(value, str) else value


def _policy_models(patterns: list[str] | str, document: Document, keys: Keys, base: Path) -> list[str]:
    models = []
    for position, pattern in enumerate(_listed(patterns)):
        with document.at((*keys, "models", position)):
            found = find_models(pattern.replace("\\", "/"), base)
            if not os.path.lexists(found[0]):
                raise InputError(f"{pattern!r} matches no .onnx file")
            models += found
    return models


def _spec(entry: TargetEntry | str) -> tuple[str, dict[str, str]]:
    if isinstance(entry, str):
        return entry, {}
    return entry.name + (f"@{entry.version}" if entry.version else ""), entry.options


def _validate(settings: Settings, document: Document, keys: Keys, rulebook: Rulebook) -> None:
    for position, (spec, options) in enumerate(map(_spec, settings.targets or ())):
        with document.at((*keys, "targets", position)):
            rulebook.setups([spec], options)
    for name in settings.options:
        with document.at((*keys, "options", name)):
            known = [target for target in rulebook.targets.values() if name in target.settings.options]
            if not known:
                names = [option for target in rulebook.targets.values() for option in target.settings.options]
                raise InputError(f"no target has an option {name!r}{did_you_mean(name, names)}")
    for name, shape in settings.input_shapes.items():
        with document.at((*keys, "input-shapes", name)):
            parse_shape(shape)
    for position, ignore in enumerate(settings.ignore):
        with document.at((*keys, "ignore", position)):
            targets = [rulebook.target(ignore.target)] if ignore.target else rulebook.targets.values()
            ids = {rule for target in targets for rule in target.knowledge.rules}
            if ignore.rule not in ids:
                raise InputError(f"unknown rule {ignore.rule!r}{did_you_mean(ignore.rule, ids)}")


def _job(path: str, configured: Settings, flags: Settings, rulebook: Rulebook) -> Job:
    settings = configured.overridden_by(flags)
    own = {spec.partition("@")[0].lower(): options for spec, options in map(_spec, configured.targets or ())}
    entries = [_spec(entry) for entry in settings.targets or rulebook.targets]
    if flags.targets:  # a target that is named again on the command line keeps the options that the file gives it
        entries = [(spec, own.get(spec.partition("@")[0].lower(), {})) for spec, _ in entries]
    rulebook.setups([spec for spec, _ in entries], flags.options)  # refuses a flag that fits no target
    selections: list[tuple[list[str], dict[str, str]]] = []
    if all(not options for _, options in entries):
        entries_by_options = [([spec for spec, _ in entries], dict[str, str]())]
    else:
        entries_by_options = [([spec], options) for spec, options in entries]
    for specs, options in entries_by_options:
        offered = {name for spec in specs for name in rulebook.target(spec.partition("@")[0]).settings.options}
        chosen = {k: v for k, v in (configured.options | options | flags.options).items() if k in offered}
        rulebook.setups(specs, chosen)
        selections.append((specs, chosen))
    return Job(path, settings, selections, {name: parse_shape(shape) for name, shape in settings.input_shapes.items()})
