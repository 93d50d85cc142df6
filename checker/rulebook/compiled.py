"""The entries of rule files with their expressions compiled and their op sets expanded."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any

from msgspec import Struct, field

from ..documents import Document, Keys
from . import schema
from .conditions import EVALUATION_ERRORS, Expression, failed_evaluation
from .messages import Requirement, Template
from .patterns import Form
from .values import Record, Truth, Unknown


class Catalogue(Struct, frozen=True):
    """The rewrites that rules may name."""

    ids: Collection[str]
    limit_names: Callable[[str], Collection[str]]
    takes: Callable[[str, str], bool]  # whether a rewrite is for an op type


class Scope(Struct, frozen=True, eq=False):
    ops: frozenset[str] | None
    versions: str
    when: Expression | None

    def holds(self, facts: Record) -> Truth:
        return self.when is None or self.when.holds(facts)


class Case(Struct, frozen=True, eq=False):
    scope: Scope
    value: Expression


class Link(Struct, frozen=True, eq=False):
    scope: Scope
    shared: bool


class Region(Struct, frozen=True, eq=False):
    member: Expression
    through: Expression
    value: Expression


class Pattern(Struct, frozen=True, eq=False):
    forms: list[Form]
    when: Expression | None
    shared: bool | list[str]
    versions: str


class Pass(Struct, frozen=True, eq=False):
    scope: Scope
    spec: schema.Pass
    merge: Expression | None
    inputs: Expression | None
    attributes: dict[str, Expression]
    dtype: Expression | None
    location: str


class Group(Struct, frozen=True, eq=False):
    scope: Scope
    name: str
    members: Expression


class Advice(Struct, frozen=True, eq=False):
    scope: Scope
    text: Template


class Term(Struct, frozen=True):
    """A name that a rule file gives a meaning, as `explain` shows it."""

    kind: str
    doc: str
    document: Document
    keys: Keys


class Mention(Struct, frozen=True):
    """Where a file names ops or has an expression, whose spelling can be checked against ONNX."""

    owner: str  # the target whose folder holds the file
    document: Document
    keys: Keys
    ops: Collection[str] | None  # those named there, or those that the expression is evaluated on
    expression: Expression | None = None


class Step(Struct, frozen=True, eq=False):
    name: str
    when: Expression | None = None
    count: Expression | None = None
    main: bool = False
    fused_with: Expression | None = None
    aside: bool = False


class Support(Struct, frozen=True, eq=False):
    scope: Scope
    steps: list[Step]  # none for an op that is folded away


class Kernel(Struct, frozen=True, eq=False):
    scope: Scope
    name: str
    priority: Expression
    unless: list[str]
    location: str


class Rule(Struct, frozen=True, eq=False):
    scope: Scope
    spec: schema.Rule
    effect: schema.Effect
    require: Expression | None
    message: Template | Requirement
    keep_placement: Expression
    at: Expression
    rewrites: dict[str, dict[str, int]]  # each id, with the limits that the rewrite is to aim for
    advice: Sequence[Advice]
    guess: Expression
    catalogue: Catalogue
    owner: str  # the target whose folder holds it
    location: str

    @property
    def id(self) -> str:
        return self.spec.id

    def rewrites_for(self, op_types: Collection[str]) -> list[str]:
        """A rule that covers many ops names the rewrites for all of them."""
        return [r for r in self.rewrites if not op_types or any(self.catalogue.takes(r, op) for op in op_types)]

    def fires(self, facts: Record, variables: dict[str, Any]) -> Truth:
        when, require = self.scope.when, self.require
        try:
            applies = when is None or when.code(facts, {**variables})
        except EVALUATION_ERRORS as error:
            applies = failed_evaluation(error)
        if not applies:
            return False
        met = require is not None and require.holds(facts, **variables)
        return (applies if type(applies) is Unknown else True) if met is False else met is not True and met


class Knowledge(Struct):
    """All that a target's files say. In each list the entries of an extending target come first, and so win."""

    define: dict[str, list[Case]] = field(default_factory=dict)
    flows: dict[str, list[Case]] = field(default_factory=dict)
    flow_starts: dict[str, Expression] = field(default_factory=dict)
    chains: dict[str, list[Link]] = field(default_factory=dict)
    regions: dict[str, Region] = field(default_factory=dict)
    patterns: dict[str, Pattern] = field(default_factory=dict)
    passes: dict[str, Pass] = field(default_factory=dict)  # these two in the order of use, the inherited ones first
    groups: dict[str, Group] = field(default_factory=dict)
    support: list[Support] = field(default_factory=list)
    kernels: list[Kernel] = field(default_factory=list)
    rules: dict[str, Rule] = field(default_factory=dict)
    trailing: Expression | None = None
    late: Expression | None = None
    memory: dict[str, list[Case]] = field(default_factory=dict)
    terms: dict[str, list[Term]] = field(default_factory=dict)
    custom_ops: set[str] = field(default_factory=set)
    mentions: list[Mention] = field(default_factory=list)
