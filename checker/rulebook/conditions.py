"""Compile the whitelisted subset of Python expressions to closures. Nothing in a rule file is ever executed."""

from __future__ import annotations

import ast
import copy
import operator
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ..documents import did_you_mean
from ..errors import InputError
from .budget import FREE_ITEMS, counted, metered, spend
from .functions import BINARY, COMPARISONS, FUNCTIONS, MAX_NUMBER, ONE_ARGUMENT, item, member
from .values import Record, Truth, Unknown, all_of, negate
from .vocabulary import LOOKUPS

MAX_LENGTH = 4000
MAX_DEPTH = 40
_OPERATIONS_PER_STEP = 16
EVALUATION_ERRORS = (ArithmeticError, LookupError, TypeError, ValueError, RecursionError)

Code = Callable[[Record, dict[str, Any]], Any]


class Names(Struct, frozen=True):
    """What an expression may mention."""

    facts: Collection[str]
    members: Collection[str]
    constants: Mapping[str, Any]
    variables: frozenset[str] = frozenset()
    trusted: bool = False  # the project's tests have checked it, so it is compiled only if a model needs it
    hiding: Collection[str] = ()  # the user's own names that built-in files use for something else

    def given(self, *variables: str) -> Names:
        return replace(self, variables=self.variables | set(variables))

    def key(self, name: str) -> str:
        """Under which the fact is kept."""
        return f"the user's {name}" if name in self.hiding else name


class Expression:
    __slots__ = ("_source", "code", "names")

    def __init__(self, source: object, names: Names) -> None:
        self._source, self.names = source, names
        self.code: Code = self._first_run
        if not names.trusted:
            self.compile()

    @property
    def tree(self) -> ast.expr:
        if not isinstance(self._source, ast.expr):
            self._source = _parse(str(self._source))
        return self._source

    def compile(self) -> None:
        self.code = _compile(self.tree, self.names, 0)

    def _first_run(self, facts: Record, local: dict[str, Any]) -> Any:
        self.compile()
        return self.code(facts, local)

    def __str__(self) -> str:
        return source_of(self.tree)

    def __call__(self, facts: Record, **variables: Any) -> Any:
        try:
            return self.code(facts, variables)
        except EVALUATION_ERRORS as error:
            return failed_evaluation(error)

    def holds(self, facts: Record, **variables: Any) -> Truth:
        try:
            value = self.code(facts, variables)
        except EVALUATION_ERRORS as error:
            return failed_evaluation(error)
        return value if type(value) is Unknown else bool(value)


def source_of(tree: ast.expr) -> str:
    """As ast.unparse, which would write `all((c for i in items))`."""
    return ast.unparse(_BareGenerators().visit(copy.deepcopy(tree)))


class _BareGenerators(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        if len(node.args) == 1 and isinstance(node.args[0], ast.GeneratorExp):
            node.args = [ast.Name(ast.unparse(node.args[0])[1:-1])]
        return node


def failed_evaluation(error: Exception) -> Unknown:
    cause = "it depends on itself" if isinstance(error, RecursionError) else error
    return Unknown(f"a rule does not fit this node ({cause})")


@lru_cache(maxsize=4096)  # targets that extend one another share most conditions
def _parse(source: str) -> ast.expr:
    if len(source) > MAX_LENGTH:
        raise InputError(f"the expression is longer than the limit of {MAX_LENGTH} characters")
    source = source.replace("\N{NO-BREAK SPACE}", " ")  # comes with text that is copied from a web page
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
            if type(value) is int and value > MAX_NUMBER:
                raise InputError(f"a number is larger than the limit of 2**{MAX_NUMBER.bit_length() - 1}")
            return lambda facts, local: value
        case ast.Name(id=name):
            return _name(name, names)
        case ast.Attribute(value=owner_tree, attr=name):
            if name not in names.members:
                raise InputError(f"unknown property .{name}{did_you_mean(name, names.members)}")
            return _member(part(owner_tree), names.key(name), owner_tree, names)
        case ast.Subscript(value=owner_tree, slice=index_tree):
            owner, index = part(owner_tree), part(index_tree)
            if isinstance(index_tree, ast.Slice):
                return lambda facts, local: counted(local, item(owner(facts, local), index(facts, local)))
            return lambda facts, local: item(owner(facts, local), index(facts, local))
        case ast.Slice(lower=lower, upper=upper, step=step):
            bounds = [part(lower), part(upper), part(step)]
            return lambda facts, local: slice(*[bound(facts, local) for bound in bounds])
        case ast.List(elts=trees) | ast.Tuple(elts=trees):
            items = list(map(part, trees))
            if all(isinstance(element, ast.Constant) for element in trees):
                literal = [code(Record(), {}) for code in items]
                return lambda facts, local: literal
            return lambda facts, local: counted(local, [code(facts, local) for code in items])
        case ast.UnaryOp(op=ast.Not(), operand=operand_tree):
            operand = part(operand_tree)
            return lambda facts, local: value if type(value := operand(facts, local)) is Unknown else not value
        case ast.UnaryOp(op=ast.USub(), operand=operand_tree):
            return _binary(BINARY[ast.Sub], part(ast.Constant(0)), part(operand_tree))
        case ast.BinOp(left=left, op=op, right=right) if type(op) in BINARY:
            return _binary(BINARY[type(op)], part(left), part(right))
        case ast.BoolOp(op=op, values=trees):
            return (_either if isinstance(op, ast.Or) else _both)(list(map(part, trees)))
        case ast.Compare(left=left, ops=ops, comparators=others) if all(type(op) in COMPARISONS for op in ops):
            sides = list(map(part, [left, *others]))
            tests = [COMPARISONS[type(op)] for op in ops]
            if len(tests) == 1:
                return _against_constant(ops[0], sides[0], others[0], names) or _binary(tests[0], *sides)
            return _chain(tests, sides)
        case ast.IfExp(test=test, body=body, orelse=orelse):
            return _choice(part(test), part(body), part(orelse))
        case ast.GeneratorExp() | ast.ListComp():
            return _comprehension(tree, names, depth)
        case ast.Call(func=ast.Name(id="all" | "any" as name), args=[ast.GeneratorExp() as generator], keywords=[]):
            return _comprehension(generator, names, depth, name)
        case ast.Call(func=ast.Name(id=name), args=[ast.Constant(value=str() as key)], keywords=[]) if name in LOOKUPS:
            fact = f"{name}:{key}"
            return lambda facts, local: facts[fact]
        case ast.Call(func=ast.Name(id=name), args=trees, keywords=[]):
            if name not in FUNCTIONS:
                hint = "takes one quoted name" if name in LOOKUPS else f"is unknown{did_you_mean(name, FUNCTIONS)}"
                raise InputError(f"the function {name}() {hint}")
            return _call(name, list(map(part, trees)))
    raise InputError(f"this kind of expression ({type(tree).__name__}) is not allowed in a condition")


def _name(name: str, names: Names) -> Code:
    if name in names.variables:
        return lambda facts, local: local[name]
    if name in names.constants:
        constant = names.constants[name]
        return lambda facts, local: constant
    if name not in names.facts:
        raise InputError(f"unknown name {name!r}{did_you_mean(name, [*names.facts, *names.constants])}")
    key = names.key(name)
    return lambda facts, local: facts[key]


def _member(owner: Code, name: str, owner_tree: ast.expr, names: Names) -> Code:
    """`t.name` is the commonest part of a condition, so it gets by with one call."""
    key = owner_tree.id if isinstance(owner_tree, ast.Name) else None
    if key is not None and key in names.variables:
        return lambda facts, local: value[name] if isinstance(value := local[key], Record) else member(value, name)
    if key is not None and key not in names.constants and key not in names.hiding:
        return lambda facts, local: value[name] if isinstance(value := facts[key], Record) else member(value, name)
    return lambda facts, local: value[name] if isinstance(value := owner(facts, local), Record) else member(value, name)


def _against_constant(op: ast.cmpop, left: Code, right: ast.expr, names: Names) -> Code | None:
    """A short cut for the commonest tests: plain text, a whole number or none against literals."""
    if isinstance(right, ast.Name) and right.id not in names.variables:
        constant = names.constants.get(right.id, NotImplemented)
    elif isinstance(right, ast.List) and all(isinstance(element, ast.Constant) for element in right.elts):
        constant = ast.literal_eval(right)
    else:
        constant = right.value if isinstance(right, ast.Constant) else NotImplemented
    if isinstance(op, ast.In | ast.NotIn) and isinstance(constant, list | frozenset):
        matches = frozenset(constant)
    elif isinstance(op, ast.Eq | ast.NotEq) and isinstance(constant, str | int | None):
        matches = frozenset([constant])
    else:
        return None
    general, wanted = COMPARISONS[type(op)], isinstance(op, ast.In | ast.Eq)

    def run(facts: Record, local: dict[str, Any]) -> Any:
        value = left(facts, local)
        if type(value) is str or type(value) is int or value is None:
            return (value in matches) is wanted
        return general(value, constant)

    return run


def _call(name: str, arguments: list[Code]) -> Code:
    function = FUNCTIONS[name]
    if not arguments or (name in ONE_ARGUMENT and len(arguments) > 1):
        raise InputError(f"the function {name}() takes {'' if name in ONE_ARGUMENT else 'at least '}one argument")
    if name in ("len", "surely", "is_number", "is_int"):  # these read no items
        (only,) = arguments
        return lambda facts, local: function(only(facts, local))
    if len(arguments) == 1:
        return lambda facts, local: metered(local, function, arguments[0](facts, local))
    return lambda facts, local: metered(local, function, *[argument(facts, local) for argument in arguments])


def _binary(function: Callable[[Any, Any], Any], left: Code, right: Code) -> Code:
    def run(facts: Record, local: dict[str, Any]) -> Any:
        a, b = left(facts, local), right(facts, local)
        return metered(local, function, a, b) if type(a) is list or type(b) is list else function(a, b)

    return run


def _chain(tests: list[Callable[[Any, Any], Any]], sides: list[Code]) -> Code:
    """`a < b < c`, with b worked out once: twice would double the cost at each level of nesting."""

    def answers(facts: Record, local: dict[str, Any]) -> Iterator[Any]:
        right = sides[0](facts, local)
        for test, side in zip(tests, sides[1:], strict=True):
            left, right = right, side(facts, local)
            yield metered(local, test, left, right)

    return lambda facts, local: all_of(answers(facts, local))


def _either(operands: list[Code]) -> Code:
    """As in Python it gives an operand, so `axes or [0]` works."""

    def run(facts: Record, local: dict[str, Any]) -> Any:
        unknown = value = None
        for operand in operands:
            if value := operand(facts, local):
                if type(value) is not Unknown:
                    return unknown if unknown and value is not True else value
                unknown = unknown or value
        return unknown or value

    return run


def _both(operands: list[Code]) -> Code:
    def run(facts: Record, local: dict[str, Any]) -> Any:
        unknown = value = None
        for operand in operands:
            if not (value := operand(facts, local)):
                return value
            if type(value) is Unknown:
                unknown = unknown or value
        return unknown or value

    return run if len(operands) > 1 else operands[0]


def _choice(test: Code, body: Code, orelse: Code) -> Code:
    def run(facts: Record, local: dict[str, Any]) -> Any:
        chosen = test(facts, local)
        if type(chosen) is not Unknown:
            return (body if chosen else orelse)(facts, local)
        either = body(facts, local)
        return either if metered(local, operator.eq, either, orelse(facts, local)) else Unknown(chosen.reason)

    return run


def _loop_cost(tree: ast.expr) -> tuple[int, int]:
    """A short loop that calls and builds nothing can only multiply the work around it by a little."""
    parts = [part for part in ast.walk(tree) if isinstance(part, ast.expr)]
    simple = all(isinstance(part, ast.Name | ast.Attribute | ast.UnaryOp) for part in parts[1:])
    return 1 + len(parts) // _OPERATIONS_PER_STEP, FREE_ITEMS if simple else 0


def _comprehension(tree: ast.GeneratorExp | ast.ListComp, names: Names, depth: int, quantifier: str = "") -> Code:
    (loop, *more) = tree.generators
    targets = loop.target.elts if isinstance(loop.target, ast.Tuple) else [loop.target]
    variables = [target.id for target in targets if isinstance(target, ast.Name)]
    if more or loop.is_async or not variables or len(variables) != len(targets):
        raise InputError("a comprehension takes one `for` over plain names")
    inner = names.given(*variables)
    source, element = _compile(loop.iter, names, depth + 1), _compile(tree.elt, inner, depth + 1)
    tests = [_compile(test, inner, depth + 1) for test in loop.ifs]
    wanted = _both(tests) if tests else None
    unpacks, variable = isinstance(loop.target, ast.Tuple), variables[0]
    cost, free_rows = 0, 0  # the cost of one row, and how many need no counting; set on first use
    settles = {"all": False, "any": True}.get(quantifier)  # the item's value that ends the loop

    def run(facts: Record, outer: dict[str, Any]) -> Any:
        nonlocal cost, free_rows
        rows = source(facts, outer)
        if not rows:
            return [] if settles is None else not settles
        if type(rows) is Unknown:
            return Unknown(rows.reason)
        if len(rows) > free_rows:
            if not cost:
                cost, free_rows = _loop_cost(tree)
            spend(outer, len(rows) * cost)
        local = dict(outer)
        values, unknown = [], None
        for row in rows:
            if unpacks:
                local.update(zip(variables, row, strict=True))
            else:
                local[variable] = row
            keep = wanted(facts, local) if wanted else True
            if not keep:
                continue
            value = element(facts, local)
            # An item that may or may not be there matters only if it would change the answer.
            if type(keep) is Unknown and (settles is None or negate(value) is not settles):
                value = Unknown(keep.reason)
            if settles is None:
                values.append(value)
            elif type(value) is Unknown:
                unknown = unknown or value
            elif bool(value) is settles:
                return settles
        return counted(local, values) if settles is None else unknown or not settles

    return run
