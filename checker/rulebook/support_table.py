"""What a target's rules say about each op, as far as that can be told without a model."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from .compiled import Case, Rule, Support
from .compiler import WHOLE_OP
from .target import ByOp, Setup
from .values import Record, Truth
from .versions import in_range
from .vocabulary import NODE_FACTS

_MOST_OPS = 80  # a rule for more is about something else than the op
_LIMITED = ", with limits"
_BEST_FIRST = (
    *(best + limits for best in ("offload", "supported") for limits in (_LIMITED, "")),
    *("partly on the host", "host", "miscompiled", "rejected", "unknown", "folded"),
)


@dataclass(frozen=True)
class Row:
    op: str
    status: str
    rules: list[Rule]


@dataclass(frozen=True)
class SupportTable:
    rows: list[Row]  # the last is for any op that the rules do not name
    general: list[Rule]  # those that concern all ops, or most


class _NeedsModelError(Exception):
    pass


class _Given(Record):
    def __missing__(self, name: str) -> Any:
        raise _NeedsModelError


class _OpAlone(_Given):
    """A live node of the main graph that computes at run time, of which only the op is known."""

    def __init__(self, op: str, setup: Setup) -> None:
        domain, _, name = op.rpartition(".")
        output = _Given(foldable=False, constant=False)
        super().__init__(op=name, domain=domain, is_function=False, live=True, parent=None, y=output)
        self.update(unit_name=None, lead=self, passes=[], source_op=None, rewritten=None, out_of_order=False)
        self.key, self.setup, self._asked = op, setup, set[str]()

    def __missing__(self, name: str) -> Any:
        cases = self.setup.target.knowledge.define.get(name)
        if cases is None or name in self._asked:
            raise _NeedsModelError
        self._asked.add(name)
        current = ByOp(cases, self.setup.version)[self.key]
        value = self[name] = next((case.value(self) for case in current if case.scope.holds(self)), None)
        return value


class _PlainOp(_OpAlone):
    """The same on float32 inputs of the model, with no trace of an exporter, and in no pattern."""

    def __init__(self, op: str, setup: Setup) -> None:
        super().__init__(op, setup)
        x = _Given(dtype="float32", producer=None, foldable=False, constant=False, consumers=[self], sole_consumer=self)
        self["y"].update(dtype="float32", consumers=[], sole_consumer=None, producer=self)
        knowledge = setup.target.knowledge
        self.update(
            {
                name: None
                for name in (*knowledge.patterns, *NODE_FACTS)
                if name in knowledge.patterns or name.startswith("source_")
            }
        )
        self.update({name: [] for name in (*knowledge.chains, "source_nodes", "scope_nodes")})
        self.update(node=self, name="", unit=[self], x=x, operands=[x], model=_Given(name="", static=True))


def _settled(question: Callable[..., Truth], *arguments: object) -> bool | None:
    """None where the answer depends on the model."""
    try:
        answer = question(*arguments)
    except _NeedsModelError:
        return None
    return answer if isinstance(answer, bool) else None


def support_table(setup: Setup) -> SupportTable:
    knowledge = setup.target.knowledge
    rules = [rule for rule in knowledge.rules.values() if in_range(setup.version, rule.scope.versions)]
    cases = [case for cases in knowledge.define.values() for case in cases]
    entries: list[Support | Case | Rule] = [*knowledge.support, *cases, *rules]
    ops = {op for entry in entries for op in entry.scope.ops or ()} - {"Constant"}
    on_nodes = [rule for rule in rules if rule.spec.scope == "node"]
    rows = [_row(op, setup, on_nodes) for op in (*sorted(ops), "any other op")]
    return SupportTable(rows, [rule for rule in rules if _is_general(rule)])


def _is_general(rule: Rule) -> bool:
    return (rule.scope.ops is None or len(rule.scope.ops) > _MOST_OPS) and rule.spec.steps in (None, [WHOLE_OP])


def _row(op: str, setup: Setup, rules: list[Rule]) -> Row:
    rules = ByOp(rules, setup.version)[op]
    forms = [_form(_OpAlone(op, setup), entry, rules) for entry in _entries(_OpAlone(op, setup))]
    statuses = {status for status, _ in forms}
    status = next(status for status in _BEST_FIRST if status in statuses)
    if status in ("offload", "supported") and statuses - {"folded", status}:
        status += _LIMITED
    return Row(op, status, [rule for rule in rules if any(rule in own for _, own in forms)])


def _entries(facts: _OpAlone) -> Iterator[Support | None]:
    """Each that may be the first in scope; None if some form of the op has no entry."""
    for entry in ByOp(facts.setup.target.knowledge.support, facts.setup.version)[facts.key]:
        if (applies := _settled(entry.scope.holds, facts)) is not False:
            yield entry
        if applies:
            return
    yield None


def _form(facts: _OpAlone, entry: Support | None, rules: list[Rule]) -> tuple[str, list[Rule]]:
    """The status of the op as one entry lowers it, and the rules of its own that may fire on it."""
    steps = [step.name for step in entry.steps] if entry else []
    always = {step.name for step in entry.steps if not step.when} if entry else set()
    facts.update(listed=entry is not None, folded=entry is not None and not steps)
    if always.issuperset(steps):
        facts["lowered"] = steps
    rules = [rule for rule in rules if rule.spec.steps is None or not set(steps).isdisjoint(rule.spec.steps)]
    answers = {rule: _settled(rule.fires, facts, {}) for rule in rules}
    plain = _PlainOp(facts.key, facts.setup)
    plain.update(listed=facts["listed"], folded=facts["folded"])
    for rule in rules:  # such a rule may know the op by another name, such as that of its likely source
        if answers[rule] is None and rule.effect == "fallback" and rule.scope.ops is None:
            answers[rule] = _settled(rule.fires, plain, {}) or None
    certain = [rule for rule in rules if answers[rule]]
    own = [rule for rule in rules if answers[rule] or (answers[rule] is None and not _is_general(rule))]
    for effect in ("rejected", "miscompiled", "unknown"):
        if causes := [rule for rule in certain if rule.effect == effect and rule.spec.steps is None]:
            return effect, causes
    if not steps:
        return "folded" if entry else "unknown", []
    on_host = {step for rule in certain if rule.effect == "fallback" for step in rule.spec.steps or steps}
    if on_host.issuperset(steps) or on_host & always:
        return "host" if on_host.issuperset(steps) else "partly on the host", own
    limited = any(rule.effect not in ("risk", "note") for rule in own)
    return ("offload" if facts.setup.target.accelerator else "supported") + _LIMITED * limited, own
