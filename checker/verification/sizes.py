"""Sizes to try for symbolic dimensions."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from ..errors import InputError

Shapes = dict[str, tuple[int, ...]]
_Place = tuple[str, int]

# (batch, size, spread): free dimensions take size, size + spread and size + 2 * spread in turn, so that a swap of two
# shows. The first rungs differ modulo small strides; then come equal sizes, and the multiples that detectors need.
_LADDER = (
    *((1, 17, 2), (2, 22, 2), (3, 4, 1), (1, 36, 3), (1, 17, 0), (2, 22, 0), (1, 22, 0)),
    *((1, 32, 32), (2, 64, 32), (1, 64, 0), (2, 96, 0), (1, 48, 0), (1, 128, 0), (1, 224, 0), (1, 256, 0), (1, 512, 0)),
    *((size, size, 0) for size in (4, 3, 2, 1, 8, 12, 16)),
    *((batch, size, 0) for size in (4, 3, 2, 1) for batch in (1, 2)),
)
_SAMPLE_COUNTS = (256, 512, 576, 1024, 16000)
_MOST_WEIGHT_SIZES = 12


class Dimensions:
    """The axes of all inputs, grouped by which of them must be equal."""

    def __init__(self) -> None:
        self.ranks: dict[str, tuple[int, str]] = {}
        self._groups: dict[_Place, list[_Place]] = {}
        self._symbols: dict[tuple[str, str], _Place] = {}
        self._fixed: dict[_Place, tuple[int, str]] = {}

    def declare(self, name: str, shape: Sequence[int | str | None], source: str) -> None:
        rank, origin = self.ranks.setdefault(name, (len(shape), source))
        if rank != len(shape):
            raise InputError(f"input {name!r} has rank {rank} in {origin} but {len(shape)} in {source}")
        for axis, size in enumerate(shape):
            place = (name, axis)
            group = self._groups.setdefault(place, [place])
            if isinstance(size, str):
                other = self._groups[self._symbols.setdefault((source, size), place)]
                if other is not group:
                    if group[0] in self._fixed:
                        self._fix(other[0], *self._fixed[group[0]])
                    other += group
                    self._groups.update(dict.fromkeys(group, other))
            elif size is not None:
                self._fix(place, size, source)

    def _fix(self, place: _Place, size: int, source: str) -> None:
        known, origin = self._fixed.setdefault(self._groups[place][0], (size, source))
        if known != size:
            raise InputError(f"axis {place[1]} of input {place[0]!r} is {known} in {origin} but {size} in {source}")

    def _free(self) -> list[list[_Place]]:
        return [group for place, group in self._groups.items() if place == group[0] and place not in self._fixed]

    def free_inputs(self) -> list[str]:
        return list(dict.fromkeys(name for group in self._free() for name, _ in group))

    def candidates(self, weight_sizes: Iterable[int]) -> Iterator[Shapes]:
        """Distinct shapes, most useful first. A free channel count can only be a size that the weights have."""
        free = self._free()
        inner = [group for group in free if not any(axis == 0 and self.ranks[name][0] > 1 for name, axis in group)]
        last = [group for group in free if any(axis == self.ranks[name][0] - 1 for name, axis in group)]
        from_weights = [(1, size, 0) for size in list(dict.fromkeys(weight_sizes))[:_MOST_WEIGHT_SIZES] if size]
        attempts = chain(
            ((*rung, inner) for rung in _LADDER),
            ((batch, size, 0, last) for size in _SAMPLE_COUNTS for batch in (1, 2)),
            ((*rung, inner) for rung in from_weights),
        )
        seen = []
        for batch, size, spread, groups in attempts:
            sizes = {group[0]: batch for group in free} | {place: fixed for place, (fixed, _) in self._fixed.items()}
            sizes.update((group[0], size + spread * (index % 3)) for index, group in enumerate(groups))
            shapes = {
                name: tuple(sizes[self._groups[name, axis][0]] for axis in range(rank))
                for name, (rank, _) in self.ranks.items()
            }
            if shapes not in seen:
                seen.append(shapes)
                yield shapes
