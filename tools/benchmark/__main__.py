"""Run each measurement and print it beside its goal."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import click
import onnx

from tvm_compat.catalog import load_rulebook

from . import models
from .measure import Cost, costs_of

SAMPLES = Path(__file__).parents[2] / "sample_models"
Row = tuple[str, str, float, float]  # what, the raw figures, the figure that has a goal, and the most that it may be
IMPORTS = ("-c", "import numpy, click, rich.console, yaml")
LOOKUPS = ("--help", "targets", "targets relax", "explain acl/pool-dilation", "explain exact-window")


def tool(*arguments: object) -> list[object]:
    return ["-m", "tvm_compat", *arguments]


def floor_of(model: Path) -> list[object]:
    return ["-c", f"import onnx; onnx.load({str(model)!r}, load_external_data=False)"]


@dataclass
class Bench:
    folder: Path
    repeats: int
    large: Path | None

    def costs(self, *commands: Sequence[object]) -> list[Cost]:
        return costs_of(commands, self.repeats)

    def saved(self, name: str, model: onnx.ModelProto) -> Path:
        onnx.save(model, self.folder / name)
        return self.folder / name

    def resnet50(self) -> Iterator[Row]:
        path = self.saved("resnet50.onnx", models.resnet(50))
        floor, peer, survey, full, *lookups = self.costs(
            floor_of(path),
            ["-m", "onnxruntime.tools.check_onnx_model_mobile_usability", path],
            tool("check", path),
            tool("check", path, *(f"-t{name}" for name in load_rulebook().targets)),
            *(tool(*words.split()) for words in LOOKUPS),
        )
        for label, ours in (("survey", survey), ("all full reports", full)):
            figures = f"{ours}; peer {peer}; floor {floor}"
            yield f"ResNet-50, {label}: CPU time over the peer's", figures, ours.seconds / peer.seconds, 0.8
            yield f"ResNet-50, {label}: peak memory over the peer's", "", ours.mebibytes / peer.mebibytes, 0.5
        for words, ours in zip(LOOKUPS, lookups, strict=True):
            yield f"`{words}`: time over that floor's", str(ours), ours.seconds / floor.seconds, 0.75

    def small_model(self) -> Iterator[Row]:
        floor, ours = self.costs(IMPORTS, tool("check", SAMPLES / "tiny_cnn.onnx", "-t", "acl"))
        yield "tiny_cnn on acl: time over the imports'", f"{ours}; imports {floor}", ours.seconds / floor.seconds, 2.2

    def large_model(self) -> Iterator[Row]:
        if not self.large:
            return
        call = "import tvm_compat; tvm_compat.check({!r}, 'relax', suggest={})"
        plain, gains = self.costs(*(["-c", call.format(str(self.large), suggest)] for suggest in (False, True)))
        what = f"{self.large.stem} on relax: time with gains over without"
        yield what, f"{gains}; {plain}", gains.seconds / plain.seconds, 2

    def scaling(self) -> Iterator[Row]:
        flags = {"check": ["-t", "ethos-u55"], "fix": ["-t", "tosa@0.6", "-o", str(self.folder / "out.onnx")]}
        for shape in ("chain", "wide"):
            paths = [self.saved(f"{size}.onnx", models.long_graph(size, shape == "wide")) for size in (3_000, 30_000)]
            for command in flags:
                small, large = self.costs(*(tool(command, path, *flags[command]) for path in paths))
                what = f"`{command}`, {shape}: time for 30,000 nodes over 3,000"
                yield what, f"{large}; {small}", large.seconds / small.seconds, 10

    def external_weights(self) -> Iterator[Row]:
        path = self.folder / "huge.onnx"
        models.save_huge(path, gigabytes=5)
        (present,) = self.costs(tool("check", path))
        path.with_name("huge.data").unlink()
        (absent,) = self.costs(tool("check", path))
        what = "5 GiB of external weights: memory over the graph's alone"
        yield what, f"{present}; {absent}", present.mebibytes / absent.mebibytes, 1.02

    def many_models(self) -> Iterator[Row]:
        (repo := self.folder / "repo").mkdir()
        samples = sorted(SAMPLES.glob("*.onnx"))
        for number in range(1000):
            (repo / f"{number}.onnx").write_bytes(samples[number % len(samples)].read_bytes())
        targets = load_rulebook().targets
        for target, ours in zip(targets, self.costs(*(tool("check", repo, "-t", t) for t in targets)), strict=True):
            yield f"1,000 sample models on {target}: CPU ms each", str(ours), ours.seconds, 10

    def inference(self) -> Iterator[Row]:
        command = [
            sys.executable,
            "-m",
            "tools.benchmark.inference",
            str(self.saved("resnet18.onnx", models.resnet(18))),
        ]
        one_thread = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        ours, theirs = map(float, subprocess.check_output(command, env=one_thread).split())
        yield (
            "ResNet-18 in numpy: time over onnxruntime's",
            f"{ours * 1000:.0f} ms; {theirs * 1000:.0f} ms",
            ours / theirs,
            3,
        )


PARTS = ("resnet50", "small_model", "large_model", "scaling", "external_weights", "many_models", "inference")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--large", type=click.Path(exists=True, path_type=Path), help="A real model with thousands of nodes.")
@click.option("--repeats", default=3, show_default=True, help="Runs of each command; the least counts.")
def main(parts: tuple[str, ...], large: Path | None, repeats: int) -> None:
    """Print a Markdown table of the PARTS, or of all. Exits 1 if a goal is missed."""
    missed = False
    click.echo("| Measure | Result | Goal | Figures |\n|---|--:|--:|---|")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), repeats, large)
        for what, figures, result, goal in (row for part in parts or PARTS for row in getattr(bench, part)()):
            missed |= result > goal
            click.echo(f"| {what} | {result:.2f}{' (missed)' * (result > goal)} | {goal:g} | {figures} |")
    sys.exit(missed)


main()
