"""Write files so that a failure or an interrupt leaves the old ones whole."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import InputError


@contextmanager
def staged(destination: Path) -> Iterator[Path]:
    """Gives a path to write instead. On success it, and any file written beside it, moves into place; it goes last."""
    final = destination.resolve()
    try:
        with tempfile.TemporaryDirectory(prefix=".tvm-compat-", dir=final.parent) as folder:
            yield Path(folder, final.name)
            for path in sorted(Path(folder).iterdir(), key=lambda path: path.name == final.name):
                path.replace(final.parent / path.name)
    except OSError as error:
        raise InputError(f"{destination}: cannot write the file: {error.strerror}; choose another path") from error


def require_writable(destination: Path, protected: Iterable[Path] = ()) -> None:
    """Refuse early what `staged` would refuse late, and a destination that is one of the files being read."""
    if not destination.resolve().parent.is_dir():
        raise InputError(f"{destination}: cannot write the file: its folder does not exist; create it first")
    if not destination.exists():
        return
    if not destination.is_file():
        raise InputError(f"{destination}: cannot write the file: this is not a regular file; choose another path")
    if any(path.exists() and destination.samefile(path) for path in protected):
        raise InputError(f"{destination}: this file is an input and is never overwritten; choose another path")
