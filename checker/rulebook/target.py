"""A target, and one choice of its version and options."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Literal, Protocol, TypeVar

from msgspec import Struct

from ..documents import did_you_mean
from ..errors import InputError
from . import schema
from .compiled import Knowledge, Scope
from .versions import in_range, release

Basis = Literal["compared", "source", "assumed"]


class _HasScope(Protocol):
    @property
    def scope(self) -> Scope: ...


Entry = TypeVar("Entry", bound=_HasScope)


class ByOp(dict[str | None, list[Entry]]):
    """The entries of a table that concern each op, in one version."""

    def __init__(self, entries: Iterable[Entry], version: str) -> None:
        self._entries, self._version = list(entries), version

    def __missing__(self, op: str | None) -> list[Entry]:
        for_op = [entry for entry in self._entries if entry.scope.ops is None or op in entry.scope.ops]
        selected = self[op] = [entry for entry in for_op if in_range(self._version, entry.scope.versions)]
        return selected


class Target(Struct, eq=False, dict=True):
    name: str
    settings: schema.TargetFile  # with those of the extended targets filled in
    compile: Callable[[], Knowledge]

    @cached_property
    def knowledge(self) -> Knowledge:
        return self.compile()

    @property
    def versions(self) -> list[str]:
        return self.settings.versions or ["1"]

    @property
    def accelerator(self) -> bool:
        return self.settings.partitioning is not None

    def basis(self, version: str) -> Basis:
        if version in (self.settings.compared or ()):
            return "compared"
        return "source" if version in (self.settings.read or ()) else "assumed"

    def configure(self, version: str | None = None, options: Mapping[str, str] | None = None) -> Setup:
        chosen = {name: option.values[0] for name, option in self.settings.options.items()}
        chosen |= {name: self._option(name, value) for name, value in (options or {}).items()}
        return Setup(self, self._version(version) if version else self.versions[-1], chosen)

    def _version(self, wanted: str) -> str:
        matching = [version for version in self.versions if version == wanted]
        matching += [version for version in self.versions if release(version) == release(wanted)]
        if matching:
            return matching[0]
        reasons = [why for span, why in (self.settings.outside or {}).items() if in_range(wanted, span)]
        known = f"{self.name} has rules for {self.versions[0]} to {self.versions[-1]}, not for {wanted}"
        raise InputError("; ".join([known, *reasons]))

    def _option(self, name: str, value: str) -> str:
        option = self.settings.options.get(name)
        if not option:
            hint = did_you_mean(name, self.settings.options) or f"; it has {', '.join(self.settings.options) or 'none'}"
            raise InputError(f"{self.name} has no option {name!r}{hint}")
        spelled = {choice.lower().lstrip("+"): choice for choice in option.values}
        words = [word.strip().lower().lstrip("+") for word in (value.split(",") if option.many else [value])]
        for word in words:
            if word not in spelled:
                raise InputError(f"{self.name}'s {name} takes {', '.join(option.values)}, not {word!r}")
        return ",".join(spelled[word] for word in words)


class Setup(Struct, frozen=True, eq=False):
    target: Target
    version: str
    options: Mapping[str, str]

    def __str__(self) -> str:
        return f"{self.target.name}@{self.version}"
