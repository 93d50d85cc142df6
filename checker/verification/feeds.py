"""The inputs of a run: the user's own, or seeded ones that suit the model."""

import math
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np

from ..errors import InputError
from .arguments import Roles, Use
from .failures import RunFailed, first_line
from .interface import Interface
from .memory import require
from .plan import Plan, Values
from .samples import Rng, Style, is_narrow_integer, sample
from .sizes import Shapes


def read_inputs(path: Path) -> dict[str, np.ndarray]:
    """The arrays of an .npz file by name. Pickled arrays are refused."""
    try:
        with zipfile.ZipFile(path) as archive:
            require(sum(entry.file_size for entry in archive.infolist()))
        with np.load(path, allow_pickle=False) as archive:
            arrays = dict(archive)
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror or first_line(error)}") from error
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"{path}: not an .npz archive; write it with numpy.savez(path, NAME=array)") from error
    except (ValueError, RuntimeError, MemoryError, RunFailed) as error:
        raise InputError(f"{path}: cannot load its arrays: {first_line(error)}") from error
    if not arrays or not all(isinstance(array, np.ndarray) for array in arrays.values()):
        raise InputError(f"{path}: must hold one array for each input; write it with numpy.savez(path, NAME=array)")
    return arrays


class Feeder:
    def __init__(self, plan: Plan, interface: Interface, given: Mapping[str, np.ndarray], rng: Rng) -> None:
        self._plan = plan
        self._interface = interface
        self._given = given
        self._rng = rng
        self._roles = Roles(plan.steps)

    def attempts(self, shapes: Shapes, style: Style) -> Iterator[Values]:
        """Inputs in a style; then, in case the model fails on those, the same with ever tamer integers."""
        dtypes = {name: self._interface.dtype(name) for name in shapes if name not in self._given}
        # Twice over, since the first ops give about as much again.
        require(2 * sum(math.prod(shapes[name]) * dtype.itemsize for name, dtype in dtypes.items()))
        integers = [name for name, dtype in dtypes.items() if dtype.kind in "iu" and not is_narrow_integer(dtype)]
        for bounds in (style.integers, (0, 1), (1, 1), (0, 0)) if integers else (style.integers,):
            feeds = dict(self._given)
            for name, dtype in dtypes.items():
                # Nothing in a graph marks a mask, and any value but 0 and 1 drowns the attention scores.
                chosen = style._replace(integers=(0, 1) if "mask" in name.lower() else bounds)
                feeds[name] = sample(self._rng, chosen, shapes[name], dtype)
            for name in dtypes:
                if name not in integers or bounds[0] != bounds[1]:
                    self._suit(feeds, name, signed=bounds[0] < 0 and dtypes[name].kind == "i")
            yield feeds

    def _suit(self, feeds: Values, name: str, signed: bool) -> None:
        shape, dtype = feeds[name].shape, feeds[name].dtype
        if not (found := self._roles.find(name, dtype)):
            return
        step, role = found

        def operand(slot: int) -> np.ndarray:
            return self._plan.part(self._plan.steps, [step.inputs[slot]]).run(feeds)[step.inputs[slot]]

        with suppress(RunFailed, ValueError, IndexError):  # reshaped on its way to the node: keep the plain sample
            values = role(Use(step, shape, operand, self._rng, signed))
            feeds[name] = np.resize(values, shape).astype(dtype)
