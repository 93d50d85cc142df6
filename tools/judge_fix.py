"""Judge `fix -t relax` by a real TVM and by onnxruntime: python -m tools.judge_fix MODEL..."""

from __future__ import annotations

import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import islice, product
from pathlib import Path

import click
import numpy as np
import onnx
import onnxruntime

import tvm_compat
from tvm_compat.cli.options import input_shapes, inputs
from tvm_compat.graph import build_graph, load_model, pin
from tvm_compat.graph.constants import numpy_dtype
from tvm_compat.verification import read_inputs

from .live_relax.case import Array, Case, difference
from .live_relax.compiler import Compiler

Shapes = dict[str, list[int]]
Feeds = dict[str, Array]
_INTEGER_RANGES = ((-2, 2), (0, 2), (1, 3), (0, 1), (1, 1), (0, 0))
_SYMBOLIC_SIZES = (8, 7, 4, 3, 2, 1)
_INPUTS_PER_MODEL = 2


def accepted_inputs(model: onnx.ModelProto, shapes: Shapes, given: Feeds) -> Iterator[tuple[Case, list[Array]]]:
    """Seeded inputs on which onnxruntime runs the model, each with the outputs."""
    tensors, generator = build_graph(pin(load_model(model), shapes, {})).inputs, np.random.default_rng(0)
    for (low, high), symbolic in product(_INTEGER_RANGES, _SYMBOLIC_SIZES):
        feeds = {}
        for tensor in (tensor for tensor in tensors if tensor.dtype and tensor.dtype != "string"):
            shape = [size if isinstance(size, int) else symbolic for size in tensor.shape or ()]
            dtype = numpy_dtype(tensor.dtype or "")
            bounds = (0, 255) if dtype.itemsize == 1 and dtype.kind != "b" else (low, high)
            whole = generator.integers(*bounds, shape, endpoint=True)
            feeds[tensor.name] = np.asarray(generator.normal(size=shape) if dtype.kind == "f" else whole).astype(dtype)
        feeds |= given
        if (expected := Case(model, feeds).reference()) is not None:
            yield Case(model, feeds), expected


def judge(path: Path, shapes: Shapes, given: Feeds, compiler: Compiler, output: Path) -> tuple[str, str]:
    result = tvm_compat.fix(path, compiler.target, output, input_shapes=shapes)
    if not result.output:
        return "not written", result.verification.reason if result.verification else ""
    fixed, mended = onnx.load(output), result.after.outcome == "ok"
    may_round = result.verification and any("quantization step" in note for note in result.verification.notes)
    verdict, errors = "correct" if mended else "correct on these inputs only", []
    for case, expected in islice(accepted_inputs(onnx.load(path), shapes, given), _INPUTS_PER_MODEL):
        in_onnxruntime = Case(fixed, case.feeds).reference()
        change = "onnxruntime refuses it" if in_onnxruntime is None else difference(in_onnxruntime, expected)
        if change and not (may_round and in_onnxruntime):
            return "changed", change
        actual = compiler.run(Case(fixed, case.feeds))
        failure = actual if isinstance(actual, str) else difference(actual, expected)
        if isinstance(actual, str) or (failure and not may_round):
            return "still wrong, unreported" if mended else "still wrong, as fix said", str(failure)
        verdict = "rounds differently" if failure else verdict
        gaps = (np.abs(np.asarray(got, float) - wanted) for got, wanted in zip(actual, expected, strict=True))
        errors += [np.nan_to_num(gap).max(initial=0) for gap in gaps]
    return (verdict, f"largest error {max(errors):.2g}") if errors else ("not judged", "onnxruntime cannot run it")


@click.command()
@click.argument("models", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--python", default=sys.executable, help="The Python that has apache-tvm.  [default: this one]")
@input_shapes
@inputs
def main(models: tuple[Path, ...], python: str, input_shapes: Shapes, inputs: Path | None) -> None:
    """Fix each model, compile the output with TVM, and compare it with the original in onnxruntime.

    Where a quantized model rounds differently, hold the largest error against its output's scale. Exits with 1 if a
    result changed, or if TVM fails on a model that fix called mended.
    """
    onnxruntime.set_default_logger_severity(4)
    given = read_inputs(inputs) if inputs else {}
    tally: Counter[str] = Counter()
    with closing(Compiler(python, timeout=900)) as compiler, tempfile.TemporaryDirectory() as folder:
        for path in models:
            verdict, detail = judge(path, input_shapes, given, compiler, Path(folder, "fixed.onnx"))
            tally[verdict] += 1
            click.echo(f"{path.name}: {verdict} ({detail})")
    click.echo(f"TVM {compiler.version}: " + "; ".join(f"{count} {verdict}" for verdict, count in tally.most_common()))
    sys.exit(bool(tally["changed"] or tally["still wrong, unreported"]))


if __name__ == "__main__":
    main()
