"""The rule file format, version 1. docs/rules.md describes each key."""

from __future__ import annotations

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct, field

FORMAT = 1
MAX_LINKS = 16

Source: TypeAlias = str | bool | int | float  # an expression; YAML may already have read a literal
Effect: TypeAlias = Literal["fallback", "rejected", "miscompiled", "unknown", "risk", "note"]
Rewrite: TypeAlias = str | dict[str, str | int]  # an id, or an id with limits
Text: TypeAlias = Annotated[str, Meta(min_length=1)]


class Strict(Struct, forbid_unknown_fields=True, kw_only=True):
    pass


class Scoped(Strict, kw_only=True):
    ops: list[str] | None = None
    versions: str = ""
    when: Source | None = None


class Case(Scoped, kw_only=True):
    value: Source


class Documented(Strict, kw_only=True):
    doc: str = ""


class Definition(Documented, kw_only=True):
    value: Source | None = None
    cases: list[Case] = []


class Flow(Documented, kw_only=True):
    start: Source = False
    cases: list[Case] = []


class Link(Scoped, kw_only=True):
    shared: bool = False


Links: TypeAlias = Annotated[list[Link], Meta(min_length=1, max_length=MAX_LINKS)]


class Chain(Documented, kw_only=True):
    links: Links


class Region(Documented, kw_only=True):
    member: Source
    through: Source = True
    value: Source


class Pattern(Documented, kw_only=True):
    match: Text | Annotated[list[Text], Meta(min_length=1)]  # several spellings of one thing
    when: Source | None = None
    shared: bool | list[str] = False  # the inner tensors that others may read too
    versions: str = ""


class Pass(Scoped, kw_only=True):
    name: Text
    doc: str = ""
    do: Literal["fold", "drop", "duplicate", "deduplicate"] | None = None
    merge: Source | None = None
    inputs: Source | None = None
    becomes: str | None = None
    fold_others: bool = False
    attributes: dict[str, Source] = {}
    dtype: Source | None = None
    repeat: bool = False


class Group(Scoped, kw_only=True):
    name: Text
    doc: str = ""
    members: Source


class Step(Strict, kw_only=True):
    name: str
    when: Source | None = None
    count: Source = 1
    main: bool = False
    fused_with: Source | None = None
    aside: bool = False  # it reads only constants


class Support(Scoped, kw_only=True):
    placement: Literal["folded"] | None = None
    steps: list[Step | str] = []


class Kernel(Scoped, kw_only=True):
    name: str
    priority: Source = 10
    unless: list[str] = []  # ids of rules, none of which may fire


class Example(Strict, kw_only=True):
    graph: str
    target: str | None = None
    opset: int | None = None
    options: dict[str, str] = {}
    torch: dict[str, str] = {}  # by a node's first output: "OP(ARGUMENTS) in CLASS", of which only OP is needed
    rewritten: dict[str, str] = {}  # by a node's first output: the rewrite that made it


class Examples(Strict, kw_only=True):
    passing: list[Example | str] = field(name="pass", default=[])
    failing: list[Example | str] = field(name="fail", default=[])
    target: str | None = None
    opset: int | None = None
    options: dict[str, str] = {}


class Advice(Scoped, kw_only=True):
    text: Text


class Rule(Scoped, kw_only=True):
    id: Annotated[str, Meta(pattern=r"^[\w.+-]+/[\w.+-]+\Z")]
    scope: Literal["node", "partition", "model"] = "node"
    steps: list[str] | None = None
    require: Source | None = None
    otherwise: Effect | None = None
    then: Effect | None = None
    keep_placement: Source = False
    at: Source = True  # for a partition, the members that get the finding
    message: str | None = None
    why: Text
    advice: str | list[Advice] | None = None
    guess: Source = False
    once: bool = False
    some_inputs: bool = False  # only some values or sizes show the fault, so a test can miss it
    rewrite: Rewrite | list[Rewrite] = []
    automatic: bool = False  # the backend makes that rewrite by itself
    source: str | None = None
    evidence: Literal["run", "source"] = "run"
    examples: Examples = field(default_factory=Examples)

    @property
    def rewrites(self) -> dict[str, dict[str, str | int]]:
        """Each id, with the limits that are passed to it."""
        entries = self.rewrite if isinstance(self.rewrite, list) else [self.rewrite]
        mappings: list[dict[str, str | int]] = [{"id": e} if isinstance(e, str) else dict(e) for e in entries]
        return {str(mapping.pop("id", "")): mapping for mapping in mappings}


class MemoryModel(Strict, kw_only=True):
    argument: Source | list[Case] | None = None
    stored_as: Source | list[Case] | None = None
    view: Source | list[Case] | None = None
    sram: Source | list[Case] | None = None
    border_copy: Source | list[Case] | None = None
    in_place: Source | list[Case] | None = None
    buffer: Source | list[Case] | None = None
    prefetch: Source | list[Case] | None = None
    most_sram: Source | list[Case] | None = None
    flash: Source | list[Case] | None = None


class RuleFile(Strict, kw_only=True):
    format: int = FORMAT
    sets: dict[str, list[str]] = {}
    custom_ops: list[str] = []
    define: dict[str, Source | list[Case] | Definition] = {}
    flows: dict[str, Flow] = {}
    chains: dict[str, Links | Chain] = {}
    regions: dict[str, Region] = {}
    patterns: dict[str, Pattern] = {}
    passes: list[Pass] = []
    groups: list[Group] = []
    support: list[Support] = []
    kernels: list[Kernel] = []
    rules: list[Rule] = []
    memory: MemoryModel | None = None


class Option(Strict, kw_only=True):
    values: Annotated[list[str], Meta(min_length=1)]  # the default first
    many: bool = False
    help: str = ""
    suggest: bool = True  # false for what the user cannot choose freely, such as the chip


class Partitioning(Strict, kw_only=True):
    strategy: Literal["per-step", "merged", "merged-forwards"]
    trailing: Source = False
    late: Source | None = None


class Confirm(Strict, kw_only=True):
    runner: str
    package: str
    install: str | dict[str, str]  # the command, or one for each version range; {version} is the predicted version
    arguments: dict[str, str] = {}  # for the runner, such as the NPU that it compiles for


class TargetFile(RuleFile, kw_only=True):
    """A setting that is left out comes from the extended target."""

    target: Annotated[str, Meta(pattern=r"^[a-z0-9][a-z0-9_.+-]*\Z")]
    title: str | None = None
    extends: str | None = None
    abstract: bool = False
    versions: Annotated[list[str], Meta(min_length=1)] | None = None  # the default last
    compared: list[str] | None = None
    read: list[str] | None = None
    outside: dict[str, str] | None = None
    caveat: str | None = None
    speedup: Annotated[int, Meta(ge=1, le=1000)] | None = None
    ignore_domains: bool | None = None
    reads: Literal["onnx", "pytorch"] | None = None
    partitioning: Partitioning | None = None
    confirm: Confirm | None = None
    options: dict[str, Option] = {}
    disable: list[str] = []
