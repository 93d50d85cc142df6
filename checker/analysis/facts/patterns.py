"""Find the small graphs that rule files describe: patterns, and the linear chains."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice
from typing import Any

from ...rulebook.compiled import Link, Pattern
from ...rulebook.patterns import ANYTHING, Form, captures
from ...rulebook.values import Record
from .records import NodeFact, NodeFacts, TensorFacts

COMMUTATIVE = frozenset({"Add", "Mul", "Sum", "Mean", "Max", "Min", "And", "Or", "Xor", "Equal"})
_MOST_TRIES = 256  # each commutative op doubles the ways in which a pattern may fit
_Bound = dict[str | int, Any]  # captures to tensors, and the positions of the parts to nodes


def pattern_facts(name: str, pattern: Pattern) -> dict[str, NodeFact]:
    """The match that a node is part of: the first to end at the node or after it."""
    names, ending = captures(pattern.forms), f"the {name} that ends here"
    ops = {op for form in pattern.forms for part in form for op in part.ops}
    reach = max(map(len, pattern.forms)) - 1

    def ending_at(last: NodeFacts) -> Record | None:
        for form in pattern.forms:
            for bound in islice(_bind_node(form, len(form) - 1, last, {}), _MOST_TRIES):
                found = {capture: bound.get(capture) for capture in names}
                nodes = sorted({bound[at] for at in range(len(form))}, key=lambda facts: facts.node.index)
                closed = len(nodes) == len(form) and _is_closed(form, bound, nodes, pattern.shared)
                if closed and (pattern.when is None or pattern.when.holds(last, **found) is True):
                    return Record(found, nodes=nodes)
        return None

    def fact(facts: NodeFacts) -> Record | None:
        if facts.key not in ops:
            return None
        matches = (last[ending] for last in _within(facts, reach, ops, _users))
        return next((match for match in matches if match and facts in match["nodes"]), None)

    return {name: fact, ending: ending_at}


def _bind_node(form: Form, at: int, facts: NodeFacts | None, bound: _Bound) -> Iterator[_Bound]:
    part = form[at]
    if facts is None or facts.key not in part.ops:
        return
    inputs, outputs = facts["inputs"], facts["outputs"]
    if len(inputs) < len(part.inputs) or len(outputs) < len(part.outputs):
        return
    written: _Bound = {name: tensor for name, tensor in zip(part.outputs, outputs, strict=False) if name != ANYTHING}
    if any(bound.get(name, tensor) is not tensor for name, tensor in written.items()):
        return
    swaps = facts.node.kind in COMMUTATIVE and len(inputs) == 2 and inputs[0] is not inputs[1]
    for order in (inputs, inputs[::-1]) if swaps else (inputs,):
        yield from _bind_inputs(form, list(zip(part.inputs, order, strict=False)), {**bound, **written, at: facts})


def _bind_inputs(form: Form, pairs: list[tuple[str, TensorFacts | None]], bound: _Bound) -> Iterator[_Bound]:
    if not pairs:
        yield bound
        return
    (name, tensor), rest = pairs[0], pairs[1:]
    if name == ANYTHING or (tensor and bound.get(name) is tensor):
        yield from _bind_inputs(form, rest, bound)
    elif tensor and name not in bound:
        source = next((at for at, part in enumerate(form) if name in part.outputs), None)
        bound = {**bound, name: tensor}
        for more in [bound] if source is None else _bind_node(form, source, tensor["producer"], bound):
            yield from _bind_inputs(form, rest, more)


def _is_closed(form: Form, bound: _Bound, nodes: list[NodeFacts], shared: bool | list[str]) -> bool:
    if shared is True:
        return True
    inner = (bound[name] for part in form[:-1] for name in part.outputs if name not in (ANYTHING, *(shared or ())))
    return all(not t["is_output"] and all(user in nodes for user in t["consumers"]) for t in inner)


def chain_facts(name: str, links: list[Link]) -> dict[str, NodeFact]:
    """The chain that a node is part of: the first to start."""
    scopes, starting = [link.scope for link in links], f"the {name} that starts here"
    ops = {op for scope in scopes for op in scope.ops or ()} if all(scope.ops for scope in scopes) else None

    def matches(position: int, facts: NodeFacts) -> Iterator[list[NodeFacts]]:
        link = links[position]
        if (link.scope.ops is not None and facts.key not in link.scope.ops) or link.scope.holds(facts) is not True:
            return
        if position == len(links) - 1:
            yield [facts]
        elif link.shared or facts["y"]["sole_consumer"]:
            for user in facts["y"]["consumers"]:
                yield from ([facts, *rest] for rest in matches(position + 1, user))

    def fact(facts: NodeFacts) -> list[NodeFacts]:
        if ops is not None and facts.key not in ops:
            return []
        chains = (head[starting] for head in _within(facts, len(links) - 1, ops, _sources))
        return next((chain for chain in chains if facts in chain), [])

    return {name: fact, starting: lambda head: next(matches(0, head), [])}


def _within(
    facts: NodeFacts, steps: int, ops: Collection[str] | None, onward: Callable[[NodeFacts], Iterable[NodeFacts]]
) -> list[NodeFacts]:
    """The node and those that it reaches through nodes with these ops, in running order."""
    found, edge = {facts}, {facts}
    for _ in range(steps):
        edge = {other for node in edge for other in onward(node) if ops is None or other.key in ops} - found
        if not edge:
            break
        found |= edge
    return sorted(found, key=lambda other: other.node.index)


def _users(facts: NodeFacts) -> Iterable[NodeFacts]:
    return (user for tensor in facts["outputs"] for user in tensor["consumers"])


def _sources(facts: NodeFacts) -> Iterable[NodeFacts]:
    return filter(None, (tensor["producer"] for tensor in facts["inputs"] if tensor))
