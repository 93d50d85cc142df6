"""Thin click commands over the public API. Each imports what it needs when it runs, so that --help stays quick."""

from .main import main

__all__ = ["main"]
