"""Release numbers and ranges of them."""

from __future__ import annotations

from functools import cache

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from ..errors import InputError


@cache
def in_range(version: str, versions: str) -> bool:
    try:
        return not versions or SpecifierSet(versions).contains(Version(version), prereleases=True)
    except ValueError as error:
        raise InputError(f'{versions!r} is not a version range such as ">=0.8,<0.11"') from error


def release(version: str) -> tuple[int, ...]:
    """Major and minor: 0.27.0.post1 is the same release as 0.27."""
    try:
        parsed = Version(version)
    except ValueError as error:
        raise InputError(f"{version!r} is not a version number") from error
    return parsed.major, parsed.minor
