"""The operators and functions of the condition language. Each passes an unknown on unless the answer is certain."""

from __future__ import annotations

import ast
import math
import operator
from collections.abc import Callable
from typing import Any

from .values import MAX_ITEMS, Record, Unknown, all_of, any_of, contains, equal, first_unknown, negate, show

MAX_NUMBER = 2**256


def _arithmetic(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def apply(left: Any, right: Any) -> Any:
        if type(left) is int and type(right) is int:
            return _in_range(operation(left, right))
        if operation is operator.mod and right == 1 and type(left) is Unknown and left.identity is not None:
            return 0
        if type(left) is Unknown or type(right) is Unknown:
            return _symbolic(operation, left, right)
        if type(left) is list and operation is operator.add:
            return left + right
        if type(left) is list and operation is operator.mul:
            return left * min(right, MAX_ITEMS // max(len(left), 1) + 1)
        if not isinstance(left, int | float) or not isinstance(right, int | float):
            raise TypeError(f"arithmetic needs numbers, got {show(left)} and {show(right)}")
        return _in_range(operation(left, right))

    return apply


def _in_range(number: Any) -> Any:
    if type(number) is int and abs(number) > MAX_NUMBER:
        raise OverflowError("a number is too large")
    return number


def _symbolic(operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    """Symbolic sizes do integer arithmetic themselves, and may cancel to a number."""
    unknown = left if type(left) is Unknown else right
    sides = [side.identity if type(side) is Unknown else side for side in (left, right)]
    try:
        result = operation(*sides) if not any(isinstance(side, float | list | str) for side in sides) else None
    except TypeError:
        result = None
    return result if type(result) is int else Unknown(unknown.reason, result)


def _ordering(operation: Callable[[Any, Any], bool]) -> Callable[[Any, Any], Any]:
    def compare(left: Any, right: Any) -> Any:
        if left is None or right is None:
            return False
        if type(left) is Unknown or type(right) is Unknown:
            gap = _symbolic(operator.sub, left, right)
            return gap if type(gap) is Unknown else operation(gap, 0)
        return operation(left, right)

    return compare


def member(owner: Any, name: str) -> Any:
    """`owner.name`. Nothing has no members, so a path through an absent tensor or node gives none."""
    if isinstance(owner, Record):
        return owner[name]
    if owner is None or type(owner) is Unknown:
        return owner and Unknown(owner.reason)
    raise TypeError(f"{show(owner)} has no .{name}")


def item(owner: Any, index: Any) -> Any:
    """`owner[index]`; none past the end."""
    if type(owner) is list and type(index) is int:
        return owner[index] if -len(owner) <= index < len(owner) else None
    parts = (index.start, index.stop, index.step) if type(index) is slice else (index,)
    if unknown := first_unknown((owner, *parts)):
        return unknown
    if owner is None:
        return None
    if not isinstance(owner, list | str):
        raise TypeError(f"{show(owner)} cannot be indexed")
    return owner[index] if type(index) is slice or -len(owner) <= index < len(owner) else None


def flat(value: Any) -> Any:
    if type(value) is list:
        if list not in map(type, value):
            return value
        return [leaf for part in value for leaf in (flat(part) if type(part) is list else [part])]
    return [] if value is None else value if type(value) is Unknown else [value]


def _known(value: Any) -> bool:
    return type(value) is not Unknown and (type(value) is not list or all(map(_known, value)))


def _strict(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *arguments: first_unknown(arguments) or function(*arguments)


def _aggregate(function: Callable[[list[Any]], Any]) -> Callable[..., Any]:
    def apply(*arguments: Any) -> Any:
        values = flat(arguments[0] if len(arguments) == 1 and type(arguments[0]) is list else list(arguments))
        return first_unknown(values) or function([value for value in values if value is not None])

    return apply


def _product(values: list[Any]) -> Any:
    result = 1
    for value in values:
        result = BINARY[ast.Mult](result, value)
    return result


def _range(*bounds: int) -> list[int]:
    return list(range(*bounds)[: MAX_ITEMS + 1])


BINARY: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: _arithmetic(operator.add),
    ast.Sub: _arithmetic(operator.sub),
    ast.Mult: _arithmetic(operator.mul),
    ast.Div: _arithmetic(operator.truediv),
    ast.FloorDiv: _arithmetic(operator.floordiv),
    ast.Mod: _arithmetic(operator.mod),
}

COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: equal,
    ast.NotEq: lambda left, right: negate(equal(left, right)),
    ast.In: contains,
    ast.NotIn: lambda left, right: negate(contains(left, right)),
    ast.Lt: _ordering(operator.lt),
    ast.LtE: _ordering(operator.le),
    ast.Gt: _ordering(operator.gt),
    ast.GtE: _ordering(operator.ge),
}

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "all": _strict(all_of),
    "any": _strict(any_of),
    "len": _strict(lambda value: 0 if value is None else len(value)),
    "min": _aggregate(lambda values: min(values, default=None)),
    "max": _aggregate(lambda values: max(values, default=None)),
    "sum": _aggregate(sum),
    "prod": _aggregate(_product),
    "sorted": _aggregate(sorted),
    "unique": _aggregate(lambda values: list(dict.fromkeys(values))),
    "join": _aggregate(lambda values: ", ".join(map(show, values))[:1000]),
    "text": lambda *parts: "".join(map(show, parts))[-1000:],
    "abs": _strict(abs),
    "floor": _strict(math.floor),
    "ceil": _strict(math.ceil),
    "round": _strict(round),
    "range": _strict(_range),
    "zip": _strict(lambda *lists: [list(row) for row in zip(*(part or () for part in lists), strict=False)]),
    "flat": flat,
    "known": _known,
    "surely": lambda value: type(value) is not Unknown and bool(value),
    "is_number": lambda value: isinstance(value, int | float) if type(value) is not Unknown else Unknown(value.reason),
    "is_int": lambda value: type(value) is int if type(value) is not Unknown else Unknown(value.reason),
}
ONE_ARGUMENT = frozenset(
    {"all", "any", "len", "abs", "floor", "ceil", "round", "flat", "known", "surely", "is_number", "is_int"}
)
