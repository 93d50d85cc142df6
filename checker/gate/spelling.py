"""Values as people type them, in a flag or in the policy file."""

from __future__ import annotations

import re

from ..errors import InputError


def parse_shape(written: str | int | list[int]) -> list[int]:
    """1x3x224x224, 1,3,224,224 and [1, 3, 224, 224] are the same."""
    words = re.split(r"\s*[xX,*\N{MULTIPLICATION SIGN}]\s*|\s+", str(written).strip().strip("[](), "))
    if not all(re.fullmatch(r"0*[1-9][0-9]{0,11}", word) for word in words):
        raise InputError(f"{written!r} is not a shape of positive sizes such as 1x3x224x224")
    return [int(word) for word in words]


def parse_percent(written: str) -> float:
    match = re.fullmatch(r"\s*([0-9]+\.?[0-9]*|\.[0-9]+)\s*%?\s*", written)
    if not match or float(match[1]) > 100:
        raise InputError(f"{written!r} is not a percentage from 0 to 100, such as 97.5")
    return float(match[1])
