"""A graph is a million small objects that live to the end of a check. Scanning them for cycles doubles its time."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager

RARELY = 1_000_000  # new objects between two collections


@contextmanager
def collected_rarely() -> Iterator[None]:
    """Leaves the setting alone if the caller, or another thread, has done as much."""
    usual = gc.get_threshold()
    if gc.isenabled() and usual[0] > gc.get_count()[0] > RARELY:
        gc.collect(0)  # what earlier models left
    if not 0 < usual[0] < RARELY:
        yield
        return
    gc.set_threshold(RARELY)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
