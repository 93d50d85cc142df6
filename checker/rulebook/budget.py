"""Count the work of one evaluation, so that no condition can run for long."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .values import size_of

MAX_STEPS = 2_000_000  # a step is a list item that is made or read, or a few operations in a loop
FREE_ITEMS = 8  # nearly every list is a shape, which is quicker to use than to count
_LEFT = ""  # the key, among the local variables, of the steps that are left


def spend(local: dict[str, Any], steps: int) -> None:
    """Copies of `local` that are made from now on share its budget."""
    left = local.get(_LEFT) or local.setdefault(_LEFT, [MAX_STEPS])
    left[0] -= steps
    if left[0] < 0:
        raise OverflowError(f"it takes more than the limit of {MAX_STEPS:,} steps")


def counted(local: dict[str, Any], value: Any) -> Any:
    if type(value) is list and (len(value) > FREE_ITEMS or list in map(type, value)):
        spend(local, size_of(value))
    return value


def metered(local: dict[str, Any], function: Callable[..., Any], *arguments: Any) -> Any:
    """No function of the language does more than a constant amount for each item that it takes or gives."""
    for argument in arguments:
        if type(argument) is list:
            if len(argument) > FREE_ITEMS or list in map(type, argument):
                spend(local, size_of(argument))
        elif type(argument) is frozenset:
            spend(local, len(argument))
    result = function(*arguments)
    return counted(local, result) if type(result) is list else result
