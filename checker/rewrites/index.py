"""The ids and explanations of the rewrites, read without importing them."""

from __future__ import annotations

import ast
from functools import cache
from pathlib import Path

_CATALOGUE = Path(__file__).parent / "catalogue"


@cache
def rewrite_ids() -> tuple[str, ...]:
    return tuple(sorted(path.stem.replace("_", "-") for path in _CATALOGUE.glob("[a-z]*.py")))


def module_name(rewrite_id: str) -> str:
    return rewrite_id.replace("-", "_")


@cache
def explanation(rewrite_id: str) -> str:
    return ast.get_docstring(ast.parse((_CATALOGUE / f"{module_name(rewrite_id)}.py").read_bytes())) or ""


def summary(rewrite_id: str) -> str:
    return explanation(rewrite_id).partition("\n")[0]
