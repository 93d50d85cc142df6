"""The command line."""

from __future__ import annotations

import sys
from collections import Counter
from contextlib import closing

import click
import onnxruntime

from tvm_compat.errors import InputError

from .compare import Answer, observe, predict, smallest
from .compiler import Compiler
from .generate import generate


@click.command(context_settings={"show_default": True})
@click.option("--count", default=200, type=click.IntRange(1), help="How many graphs to compare.")
@click.option("--seed", default=0, type=click.IntRange(0), help="The same seed gives the same graphs.")
@click.option("--first", default=0, type=click.IntRange(0), help="The index of the first graph.")
@click.option(
    "--python",
    default=sys.executable,
    show_default="this one",
    type=click.Path(exists=True, dir_okay=False, executable=True),
    help="The Python that has apache-tvm.",
)
@click.option("--timeout", default=20.0, type=click.FloatRange(0, min_open=True), help="Seconds for one graph.")
@click.option("--shrink/--no-shrink", default=True, help="Cut each disagreement down before printing it.")
def main(count: int, seed: int, first: int, python: str, timeout: float, shrink: bool) -> None:
    """Run seeded random graphs through TVM, and print each one on which the relax rules are wrong.

    Exits with 1 if there is any.
    """
    onnxruntime.set_default_logger_severity(4)
    tally: Counter[tuple[str, str]] = Counter()
    unwarned = 0
    try:
        compiler = Compiler(python, timeout)
    except InputError as error:
        raise click.UsageError(str(error)) from error
    with closing(compiler):
        for index in range(first, first + count):
            case = generate(seed, index)
            predicted, observed = predict(case, compiler), observe(case, compiler)
            if predicted.outcome != observed.outcome:
                compiler.restart()  # an earlier graph may have written outside its tensors
                observed = observe(case, compiler)
            tally[observed.outcome, predicted.outcome] += 1
            unwarned += observed.outcome != "ok" and predicted == Answer("ok")
            if predicted.outcome != observed.outcome:
                if shrink:
                    case = smallest(case, compiler, predicted, observed)
                    predicted, observed = predict(case, compiler), observe(case, compiler)
                click.echo(f"# graph {index}\n# TVM: {observed}\n# predicted: {predicted}\n{case}\n")
    agreed = sum(number for (real, ours), number in tally.items() if real == ours)
    click.echo(f"TVM {compiler.version}, seed {seed}: {agreed} of {count} outcomes agree ({agreed / count:.1%})")
    for (real, ours), number in sorted(tally.items()):
        click.echo(f"  TVM {real:12} predicted {ours:12} {number:5}")
    click.echo(f"False all-clears, where TVM fails and the rules give not even a warning: {unwarned}")
    sys.exit(agreed < count)


if __name__ == "__main__":
    main()
