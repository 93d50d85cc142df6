"""Find the models that a path, folder or glob stands for."""

from __future__ import annotations

import glob
import os
from pathlib import Path

from ..errors import InputError


def find_models(pattern: str, base: Path = Path()) -> list[str]:
    """Sorted, and relative to the working folder. A plain path comes back as given, whether or not it exists."""
    joined = pattern if base == Path() else os.path.relpath(base / pattern)
    if Path(joined).exists() or not glob.has_magic(pattern):
        matches = [joined]
    else:
        found = glob.glob(pattern, root_dir=base, recursive=True) + glob.glob(  # noqa: PTH207
            pattern.replace(".onnx", ".[oO][nN][nN][xX]"), root_dir=base, recursive=True
        )
        paths = (match if base == Path() else os.path.relpath(base / match) for match in found)
        matches = [path for path in paths if _is_model(Path(path)) or Path(path).is_dir()]
    models = {model for match in matches for model in (_within(Path(match)) if Path(match).is_dir() else [match])}
    if not models:
        raise InputError(f"{pattern!r} matches no .onnx file")
    return sorted(models)


def _is_model(path: Path) -> bool:
    return path.suffix.lower() == ".onnx" and not path.name.startswith(".")


def _within(folder: Path) -> list[str]:
    """Hidden folders and Python environments are passed over: the onnx package alone ships a thousand models."""
    models = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "." and not Path(parent, name, "pyvenv.cfg").exists()]
        models += [str(Path(parent, name)) for name in names if _is_model(Path(name))]
    return models
