"""Compile the whitelisted subset of Python expressions to closures. Nothing in a rule file is ever executed."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..documents import did_you_mean
from ..errors import InputError
from .functions import BINARY, COMPARISONS, FUNCTIONS, item, member
from .values import MAX_ITEMS, Record, Truth, Unknown, all_of, any_of, bounded, negate
from .vocabulary import LOOKUPS

MAX_LENGTH = 4000
MAX_DEPTH = 40
_STEPS = ""  # the key, among the local variables, of the loop steps that are left

Code = Callable[[Record, dict[str, Any]], Any]


@dataclass(frozen=True)
class Names:
    """What an expression may mention."""

    facts: Collection[str]
    members: Collection[str]
    constants: Mapping[str, Any]
    variables: frozenset[str] = frozenset()

    def given(self, *variables: str) -> Names:
        return Names(self.facts, self.members, self.constants, self.variables | set(variables))


class Expression:
    __slots__ = ("_code", "names", "tree")

    def __init__(self, source: object, names: Names) -> None:
        self.tree = source if isinstance(source, ast.expr) else _parse(str(source))
        self.names = names
        self._code = _compile(self.tree, names, 0)

    def __str__(self) -> str:
        return ast.unparse(self.tree)

    def __call__(self, facts: Record, **variables: Any) -> Any:
        try:
            return self._code(facts, variables)
        except (ArithmeticError, LookupError, TypeError, ValueError, RecursionError) as error:
            cause = "it depends on itself" if isinstance(error, RecursionError) else error
            return Unknown(f"a rule does not fit this node ({cause})")

    def holds(self, facts: Record, **variables: Any) -> Truth:
        value = self(facts, **variables)
        return value if type(value) is Unknown else bool(value)


def _parse(source: str) -> ast.expr:
    if len(source) > MAX_LENGTH:
        raise InputError(f"the expression is longer than the limit of {MAX_LENGTH} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(f"({source}\n)", mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise InputError(f"cannot parse {source[:80]!r}: {getattr(error, 'msg', 'it is nested too deeply')}") from error


def _compile(tree: ast.expr, names: Names, depth: int) -> Code:
    if depth > MAX_DEPTH:
        raise InputError(f"the expression is nested deeper than the limit of {MAX_DEPTH}")

    def part(child: ast.expr | None) -> Code:
        return _compile(child or ast.Constant(None), names, depth + 1)

    match tree:
        case ast.Constant(value=None | bool() | int() | float() | str() as value):
            return lambda facts, local: value
        case ast.Name(id=name):
            return _name(name, names)
        case ast.Attribute(value=owner_tree, attr=name):
            if name not in names.members:
                raise InputError(f"unknown property .{name}{did_you_mean(name, names.members)}")
            owner = part(owner_tree)
            return lambda facts, local: member(owner(facts, local), name)
        case ast.Subscript(value=owner_tree, slice=index_tree):
            owner, index = part(owner_tree), part(index_tree)
            return lambda facts, local: item(owner(facts, local), index(facts, local))
        case ast.Slice(lower=lower, upper=upper, step=step):
            bounds = [part(lower), part(upper), part(step)]
            return lambda facts, local: slice(*[bound(facts, local) for bound in bounds])
        case ast.List(elts=trees) | ast.Tuple(elts=trees):
            items = list(map(part, trees))
            if all(isinstance(element, ast.Constant) for element in trees):
                literal = [code(Record(), {}) for code in items]
                return lambda facts, local: literal
            return lambda facts, local: bounded([code(facts, local) for code in items])
        case ast.UnaryOp(op=ast.Not(), operand=operand_tree):
            operand = part(operand_tree)
            return lambda facts, local: negate(operand(facts, local))
        case ast.UnaryOp(op=ast.USub(), operand=operand_tree):
            return _binary(BINARY[ast.Sub], part(ast.Constant(0)), part(operand_tree))
        case ast.BinOp(left=left, op=op, right=right) if type(op) in BINARY:
            return _binary(BINARY[type(op)], part(left), part(right))
        case ast.BoolOp(op=op, values=trees):
            return _logic(list(map(part, trees)), stop_at=isinstance(op, ast.Or))
        case ast.Compare(left=left, ops=ops, comparators=others) if all(type(op) in COMPARISONS for op in ops):
            sides = list(map(part, [left, *others]))
            links = [_binary(COMPARISONS[type(op)], *sides[i : i + 2]) for i, op in enumerate(ops)]
            return links[0] if len(links) == 1 else _logic(links, stop_at=False)
        case ast.IfExp(test=test, body=body, orelse=orelse):
            return _choice(part(test), part(body), part(orelse))
        case ast.GeneratorExp() | ast.ListComp():
            return _comprehension(tree, names, depth, lambda values: bounded(list(values)))
        case ast.Call(func=ast.Name(id="all" | "any" as name), args=[ast.GeneratorExp() as generator], keywords=[]):
            return _comprehension(generator, names, depth, all_of if name == "all" else any_of, name)
        case ast.Call(func=ast.Name(id=name), args=[ast.Constant(value=str() as key)], keywords=[]) if name in LOOKUPS:
            return lambda facts, local: facts[f"{name}:{key}"]
        case ast.Call(func=ast.Name(id=name), args=trees, keywords=[]):
            if name not in FUNCTIONS:
                hint = "takes one quoted name" if name in LOOKUPS else f"is unknown{did_you_mean(name, FUNCTIONS)}"
                raise InputError(f"the function {name}() {hint}")
            function, arguments = FUNCTIONS[name], list(map(part, trees))
            return lambda facts, local: function(*[argument(facts, local) for argument in arguments])
    raise InputError(f"this kind of expression ({type(tree).__name__}) is not allowed in a condition")


def _name(name: str, names: Names) -> Code:
    if name in names.variables:
        return lambda facts, local: local[name]
    if name in names.constants:
        constant = names.constants[name]
        return lambda facts, local: constant
    if name not in names.facts:
        raise InputError(f"unknown name {name!r}{did_you_mean(name, [*names.facts, *names.constants])}")
    return lambda facts, local: facts[name]


def _binary(function: Callable[[Any, Any], Any], left: Code, right: Code) -> Code:
    return lambda facts, local: function(left(facts, local), right(facts, local))


def _logic(operands: list[Code], stop_at: bool) -> Code:
    """`or` and `and`. As in Python they give an operand, so `axes or [0]` works."""

    def run(facts: Record, local: dict[str, Any]) -> Any:
        unknown = value = None
        for operand in operands:
            value = operand(facts, local)
            if type(value) is Unknown:
                unknown = unknown or value
            elif bool(value) is stop_at:
                return unknown if unknown and stop_at and value is not True else value
        return unknown or value

    return run


def _choice(test: Code, body: Code, orelse: Code) -> Code:
    def run(facts: Record, local: dict[str, Any]) -> Any:
        chosen = test(facts, local)
        if type(chosen) is not Unknown:
            return (body if chosen else orelse)(facts, local)
        either = body(facts, local)
        return either if either == orelse(facts, local) else Unknown(chosen.reason)

    return run


def _comprehension(
    tree: ast.GeneratorExp | ast.ListComp, names: Names, depth: int, collect: Callable[[Any], Any], quantifier: str = ""
) -> Code:
    (loop, *more) = tree.generators
    targets = loop.target.elts if isinstance(loop.target, ast.Tuple) else [loop.target]
    variables = [target.id for target in targets if isinstance(target, ast.Name)]
    if more or loop.is_async or len(variables) != len(targets):
        raise InputError("a comprehension takes one `for` over plain names")
    inner = names.given(*variables)
    source, element = _compile(loop.iter, names, depth + 1), _compile(tree.elt, inner, depth + 1)
    wanted = _logic([_compile(test, inner, depth + 1) for test in loop.ifs or [ast.Constant(True)]], stop_at=False)

    def values(rows: Any, facts: Record, local: dict[str, Any]) -> Iterator[Any]:
        for row in rows:
            local[_STEPS][0] -= 1
            if local[_STEPS][0] < 0:
                raise OverflowError(f"more than {MAX_ITEMS:,} loop steps")
            local.update(zip(variables, row if isinstance(loop.target, ast.Tuple) else [row], strict=True))
            keep = wanted(facts, local)
            if type(keep) is Unknown:
                # An item that may or may not be there matters only if it would change the answer.
                if not quantifier or negate(element(facts, local)) is not (quantifier == "any"):
                    yield Unknown(keep.reason)
            elif keep:
                yield element(facts, local)

    def run(facts: Record, local: dict[str, Any]) -> Any:
        rows = source(facts, local)
        if type(rows) is Unknown:
            return Unknown(rows.reason)
        return collect(values(rows or (), facts, {_STEPS: [MAX_ITEMS], **local}))

    return run
