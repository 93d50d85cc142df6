"""Shapes as people type them."""

from __future__ import annotations

import re

from ..errors import InputError


def parse_shape(written: str | int | list[int]) -> list[int]:
    """1x3x224x224, 1,3,224,224 and [1, 3, 224, 224] are the same."""
    words = re.split(r"\s*[xX,*\N{MULTIPLICATION SIGN}]\s*|\s+", str(written).strip().strip("[](), "))
    if not all(re.fullmatch(r"0*[1-9][0-9]{0,11}", word) for word in words):
        raise InputError(f"{written!r} is not a shape of positive sizes such as 1x3x224x224")
    return [int(word) for word in words]
