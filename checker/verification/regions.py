"""Runs the two sides of each replacement alone, where nothing later in the model can hide a difference."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..results import Precision
from .anchors import Anchor
from .arguments import Roles
from .dataflow import Step, value_dependent
from .failures import RunFailed, TooLarge, TooNoisy
from .pair import Diverged, Pair
from .plan import Plan, Values
from .program import Region
from .samples import Style, is_narrow_integer, sample
from .tolerance import REGION_TOLERANCE, is_float, measure


@dataclass(frozen=True)
class _Sides:
    pair: Pair
    roles: Roles
    sources: dict[str, str]
    """For each input of the second side, the tensor of the first model that it stands for."""


class Regions:
    def __init__(self, models: Pair, regions: Sequence[Region], precision: Precision) -> None:
        self._models = models
        self._activations = value_dependent(models.before.steps, models.before.inputs)
        self._live = _positions(models.before)
        self._in_after = _positions(models.after)
        self._stand_in = {name: other for region in regions for name, other in region.outputs.items() if name != other}
        self._stands_for = {other: name for name, other in self._stand_in.items()}
        prepared = [self._prepare(region, precision) for region in regions]
        self._all = sorted(
            filter(None, prepared), key=lambda sides: min(map(self._live.__getitem__, sides.pair.outputs))
        )
        self.captured = {
            name
            for sides in self._all
            for name in (*sides.pair.before.inputs, *sides.pair.outputs, *sides.sources.values())
        }
        """What a run of the first model must keep for `check`."""
        unmatched = [name for sides in self._all for name in sides.pair.after.inputs if name not in sides.sources]
        self._unmatched = models.after.part(models.after.steps if unmatched else [], unmatched)

    def __len__(self) -> int:
        return len(self._all)

    def _successor(self, name: str) -> str:
        """The name that a tensor of the first model goes by in the second, through any run of dropped nodes."""
        trail: list[str] = []
        while name in self._stand_in and len(trail) <= len(self._stand_in):
            trail.append(name)
            if (name := self._stand_in[name]) in self._in_after:
                break
        self._stand_in.update(dict.fromkeys(trail, name))
        return name

    def _prepare(self, region: Region, precision: Precision) -> _Sides | None:
        before, after = self._models.before, self._models.after
        old, new = [Step.of(node) for node in region.before], [Step.of(node) for node in region.after]
        local = {name for step in new for name in step.outputs} | {name for step in old for name in step.inputs}
        # An output that nothing reads, or that a neighbouring replacement made needless, has nothing to compare.
        outputs = {
            name: other
            for name, other in region.outputs.items()
            if name in self._live and (other in local or other in self._in_after or other in after.weights)
        }
        if not outputs:
            return None
        sides = before.part(old, outputs), after.part(new, outputs.values())
        pair = Pair(*sides, outputs, precision, REGION_TOLERANCE, self._models.tally, self._models.rng)
        own = {self._successor(name): name for name in pair.before.inputs} | {n: n for n in pair.before.inputs}
        sources = {
            name: own.get(name, name if name in self._live else self._stands_for.get(name, ""))
            for name in pair.after.inputs
        }
        return _Sides(
            pair, Roles(pair.before.steps), {n: source for n, source in sources.items() if source in self._live}
        )

    def check(self, feeds: Values, captured: Values, style: Style) -> dict[str, Anchor]:
        """Judges every region on real and on fresh data. Returns the boundaries where the two models drift apart."""
        extra = self._unmatched.run(feeds)
        anchors: dict[str, Anchor] = {}
        for sides in self._all:
            pair = sides.pair
            real = {name: captured[name] for name in (*pair.before.inputs, *sides.sources.values())}
            actual = self._judge(sides, real, captured, extra, "")
            for name, other in pair.outputs.items():
                if not measure(captured[name], actual[other], 0.0).ok:
                    anchors[other] = Anchor(actual[other], captured[name])
            if fresh := self._fresh(sides, real, style):
                expected = None
                with suppress(RunFailed):  # data that the original cannot take shows nothing
                    expected = pair.before.run(real | fresh)
                if expected is not None:
                    with suppress(TooNoisy):
                        self._judge(sides, real | fresh, expected, extra, " on random data fed to its region")
        return anchors

    def _fresh(self, sides: _Sides, real: Values, style: Style) -> Values:
        """New values for a region's activations. Shapes, indices, scales and constants keep their real ones."""
        pair = sides.pair
        outside = [source for source in sides.sources.values() if source not in pair.before.inputs]
        if not self._activations.isdisjoint(outside) or len(sides.sources) < len(pair.after.inputs):
            return {}  # the second side reads a tensor that would not change in step with the others
        samples: Values = {}
        names = [name for name in pair.before.inputs if name in self._activations and _is_data(real[name])]
        names = [name for name in names if not sides.roles.find(name, real[name].dtype)]
        for name in names:
            samples[self._successor(name)] = sample(pair.rng, style, real[name].shape, real[name].dtype)
        return {name: samples[self._successor(name)] for name in names}

    def _judge(self, sides: _Sides, values: Values, expected: Values, extra: Values, where: str) -> Values:
        pair = sides.pair
        feeds = {name: values[name] for name in pair.before.inputs}
        after_feeds = {n: values[sides.sources[n]] if n in sides.sources else extra[n] for n in pair.after.inputs}
        try:
            return pair.judge(feeds, expected, after_feeds)
        except Diverged as error:
            raise Diverged(error.tensor, f"{error}{where}", error.error) from None
        except TooLarge:
            raise
        except RunFailed as error:
            name = next(iter(pair.outputs))
            raise Diverged(name, f"the replacement for {name!r} does not run{where}: {error}") from None


def _positions(plan: Plan) -> dict[str, int]:
    produced = {name: index for index, step in enumerate(plan.steps) for name in step.outputs if name}
    return dict.fromkeys(plan.inputs, -1) | produced


def _is_data(value: Any) -> bool:
    return is_float(value) or (isinstance(value, np.ndarray) and is_narrow_integer(value.dtype))
