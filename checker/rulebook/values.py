"""What conditions compute with: plain values, records of facts, and the third truth value."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import repeat
from typing import Any, NoReturn

MAX_ITEMS = 1_000_000


class Unknown:
    """A value that the model does not settle. Two with the same identity are equal, whatever they turn out to be."""

    __slots__ = ("identity", "reason")

    def __init__(self, reason: str, identity: object = None) -> None:
        self.reason, self.identity = reason, identity

    def __repr__(self) -> str:
        return "?" if self.identity is None else str(self.identity)


class Record(dict[str, Any]):
    """Facts about one node, tensor or model, worked out by __missing__ on first use. Equal only to itself."""

    __slots__ = ()
    # Conditions use these all the time, so each is one that runs in C.
    __hash__, __eq__, __ne__ = object.__hash__, object.__eq__, object.__ne__  # type: ignore[assignment]
    __bool__ = True.__bool__

    def __repr__(self) -> str:
        try:
            return str(self["name"])
        except LookupError:
            return type(self).__name__.lower()

    def _not_a_list(self, *_: object) -> NoReturn:
        raise TypeError(f"{self!r} is not a list")

    __iter__ = __len__ = _not_a_list  # what it holds so far depends on which rules have run


Truth = bool | Unknown
_PORTABLE = frozenset({type(None), bool, int, float, str, frozenset, Unknown})


def is_portable(value: Any) -> bool:
    """Whether it holds no record, and so means the same in another graph."""
    return all(map(is_portable, value)) if type(value) is list else type(value) in _PORTABLE


def identical(left: Any, right: Any) -> bool:
    """Whether no condition or message could tell the two apart."""
    kind = type(left)
    if kind is not type(right):
        return False
    if kind is list:
        return len(left) == len(right) and all(map(identical, left, right))
    return (left.reason, left.identity) == (right.reason, right.identity) if kind is Unknown else left == right


def negate(value: Any) -> Truth:
    return value if type(value) is Unknown else not value


def all_of(values: Iterable[Any]) -> Truth:
    result: Truth = True
    for value in values:
        if type(value) is Unknown:
            result = value if result is True else result
        elif not value:
            return False
    return result


def any_of(values: Iterable[Any]) -> Truth:
    result: Truth = False
    for value in values:
        if type(value) is Unknown:
            result = result or value
        elif value:
            return True
    return result


def equal(left: Any, right: Any) -> Truth:
    if type(left) is Unknown:
        same = type(right) is Unknown and left.identity is not None and left.identity == right.identity
        return same or (right is not None and left)
    if type(right) is Unknown:
        return left is not None and right
    if type(left) is list and type(right) is list:
        return len(left) == len(right) and all_of(map(equal, left, right))
    return left == right


def contains(item: Any, collection: Any) -> Truth:
    if type(collection) is Unknown:
        return collection
    if type(collection) is list and type(item) is str and Unknown not in map(type, collection):
        return item in collection
    if type(collection) is list:
        return any_of(map(equal, repeat(item), collection))
    if isinstance(collection, Record):
        raise TypeError(f"{collection!r} is not a list")
    return item if type(item) is Unknown else collection is not None and item in collection


def first_unknown(values: Iterable[Any]) -> Unknown | None:
    """The first unknown among the values, without its identity: what is computed from it is another value."""
    for value in values:
        if type(value) is Unknown:
            return Unknown(value.reason)
    return None


def size_of(items: list[Any]) -> int:
    """With its sublists, which a few definitions could double at will. Refuses a list that is too large."""
    count = len(items)
    pending = [item for item in items if type(item) is list]
    while pending and count <= MAX_ITEMS:
        current = pending.pop()
        count += len(current)
        pending += [item for item in current if type(item) is list]
    if count > MAX_ITEMS:
        raise OverflowError(f"a list is longer than the limit of {MAX_ITEMS:,} items")
    return count


def show(value: Any, depth: int = 0) -> str:
    if isinstance(value, frozenset):
        value = sorted(value)
    if isinstance(value, list):
        shown = [show(item, depth + 1) for item in value[: 12 if depth < 3 else 0]]
        return "[" + ", ".join(shown + ["..."] * (len(value) > len(shown))) + "]"
    if isinstance(value, float):
        return f"{value:g}"
    return "none" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
