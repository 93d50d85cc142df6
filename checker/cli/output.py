"""Where reports, complaints and progress go."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..files import staged

if TYPE_CHECKING:
    from ..report.page import Page

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


def complain(message: str) -> None:
    from ..report.page import plain

    click.echo(f"error: {plain(message)}", err=True)


def emit(text: str, destination: Path | None = None) -> None:
    """Machine formats are UTF-8 whatever the locale."""
    if destination is None:
        click.echo(text.encode(), nl=False)
        return
    with staged(destination) as path:
        path.write_bytes(text.encode())


@contextmanager
def terminal_page(destination: Path | None = None) -> Iterator[Page]:
    from rich.console import Console

    from ..report.page import Page

    buffer = io.StringIO()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    page = Page(Console(file=buffer, width=100, color_system=None) if destination else Console())
    yield page
    page.show()
    if destination:
        emit(buffer.getvalue(), destination)


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on standard error, if that is a terminal. It appears at the first report and leaves no trace."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    # No refresh thread: worker processes may be forked while the bar is up.
    bar = Progress(console=Console(stderr=True), transient=True, auto_refresh=False)
    task = bar.add_task(label)

    def report(done: int, total: int) -> None:
        bar.start()
        bar.update(task, completed=done, total=total, refresh=True)

    try:
        yield report
    finally:
        if bar.live.is_started:
            bar.stop()
