"""What conditions compute with: plain values, records of facts, and the third truth value."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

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
    __hash__ = object.__hash__  # type: ignore[assignment]

    def __eq__(self, other: object) -> bool:
        return self is other

    def __ne__(self, other: object) -> bool:
        return self is not other

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return str(self["name"])


Truth = bool | Unknown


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
    return negate(all_of(map(negate, values)))


def equal(left: Any, right: Any) -> Truth:
    if type(left) is list and type(right) is list:
        return len(left) == len(right) and all_of(map(equal, left, right))
    for one, other in ((left, right), (right, left)):
        if type(one) is Unknown:
            same = type(other) is Unknown and one.identity is not None and one.identity == other.identity
            return same or (other is not None and one)
    return left == right


def contains(item: Any, collection: Any) -> Truth:
    if type(collection) is Unknown:
        return collection
    if type(collection) is list:
        return any_of(equal(item, member) for member in collection)
    return item if type(item) is Unknown else collection is not None and item in collection


def first_unknown(values: Iterable[Any]) -> Unknown | None:
    """The first unknown among the values, without its identity: what is computed from it is another value."""
    return next((Unknown(value.reason) for value in values if type(value) is Unknown), None)


def bounded(items: list[Any]) -> list[Any]:
    """Refuse a list that is too large with its sublists counted, which a few definitions could double at will."""
    if len(items) < MAX_ITEMS and list not in map(type, items):
        return items
    pending, count = [items], 0
    while pending:
        current = pending.pop()
        count += len(current) + 1
        if count > MAX_ITEMS:
            raise OverflowError(f"a list of more than {MAX_ITEMS:,} items")
        pending += [item for item in current if type(item) is list]
    return items


def show(value: Any) -> str:
    if isinstance(value, list):
        return "[" + ", ".join([*map(show, value[:12]), *["..."] * (len(value) > 12)]) + "]"
    if isinstance(value, float):
        return f"{value:g}"
    return "none" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
