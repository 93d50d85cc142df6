"""The configuration file, format 1: tvm-compat.yaml, or [tool.tvm-compat] in pyproject.toml."""

from __future__ import annotations

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from ..documents import Document, read_yaml
from ..errors import InputError

FORMAT = 1
FailOn = Literal["error", "warning", "never"]


class _Keys(Struct, forbid_unknown_fields=True, kw_only=True, rename="kebab"):
    pass


class Ignore(_Keys, kw_only=True):
    rule: str
    reason: Annotated[str, Meta(pattern=r"\S")]
    node: str = "*"  # a pattern for the node's name or first output
    target: str | None = None


class TargetEntry(_Keys, kw_only=True):
    name: str
    version: str | None = None
    options: dict[str, str] = {}


class Settings(_Keys, kw_only=True):
    """What the file, each of its overrides, and the command line can set."""

    targets: list[TargetEntry | str] | None = None
    options: dict[str, str] = {}
    input_shapes: dict[str, str | int | list[int]] = {}
    dims: dict[str, Annotated[int, Meta(gt=0)]] = {}
    fail_on: FailOn | None = None
    min_offload: Annotated[float, Meta(ge=0, le=100)] | None = None
    max_partitions: Annotated[int, Meta(ge=0)] | None = None
    ignore: list[Ignore] = []

    def overridden_by(self, other: Settings) -> Settings:
        return Settings(
            targets=other.targets or self.targets,
            options=self.options | other.options,
            input_shapes=self.input_shapes | other.input_shapes,
            dims=self.dims | other.dims,
            fail_on=other.fail_on or self.fail_on,
            min_offload=self.min_offload if other.min_offload is None else other.min_offload,
            max_partitions=self.max_partitions if other.max_partitions is None else other.max_partitions,
            ignore=self.ignore + other.ignore,
        )


class Override(Settings, kw_only=True):
    models: list[str] | str


class Policy(Settings, kw_only=True):
    format: int = FORMAT
    models: list[str] | str = []
    rules: list[str] | str = []
    baseline: str | None = None
    overrides: list[Override] = []


def find_policy(start: Path) -> Path | None:
    """The nearest one in this folder or above it, within the repository."""
    for folder in (start, *start.parents):
        for name in ("tvm-compat.yaml", "tvm-compat.yml"):
            if (folder / name).is_file():
                return folder / name
        project = folder / "pyproject.toml"
        if project.is_file() and b"tvm-compat" in project.read_bytes() and _toml_section(project) is not None:
            return project
        if (folder / ".git").exists():
            break
    return None


def read_policy(path: Path) -> tuple[Policy, Document]:
    document = Document(path, _toml_section(path)) if path.suffix.lower() == ".toml" else read_yaml(path)
    if document.data is None:
        raise document.error((), "there are no settings here; name at least `models` and `targets`")
    document.require_format(FORMAT)
    return document.convert(Policy), document


def _toml_section(path: Path) -> Any:
    try:
        tools = tomllib.loads(path.read_text(encoding="utf-8-sig")).get("tool")
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"{path}: cannot be read as TOML in UTF-8: {error}") from error
    return tools.get("tvm-compat") if isinstance(tools, dict) else None
