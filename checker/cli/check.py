"""tvm-compat check"""

from __future__ import annotations

import importlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import InputError
from ..files import require_writable
from ..report import FORMATS
from . import options as shared
from .output import BAD_INPUT, FAILED, complain, emit, progress, terminal_page

if TYPE_CHECKING:
    from ..gate.jobs import Run
    from ..report.document import Report


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path(readable=False))
@shared.target("targets", "A target to check and gate on; repeat it for several.", multiple=True)
@shared.target_options
@shared.input_shapes
@shared.dims
@shared.rules
@click.option("--verify", is_flag=True, help="Also run each applicable rewrite in numpy. Needs the weights.")
@shared.output_format(*FORMATS)
@click.option("-o", "--output", metavar="FILE", type=shared.PATH, help="Write the report to this file.")
@click.option("-v", "--verbose", is_flag=True, help="List every node and every partition boundary.")
@click.option(
    "--fail-on",
    type=click.Choice(["error", "warning", "never"], case_sensitive=False),
    help="The lightest finding that fails the gate.  [default: error]",
)
@click.option(
    "--min-offload", metavar="PERCENT", callback=shared.percent, help="Fail below this share of MACs offloaded."
)
@click.option("--max-partitions", metavar="N", type=click.IntRange(min=0), help="Fail above this many partitions.")
@click.option("--baseline", metavar="FILE", type=shared.PATH, help="Fail only on regressions from this file.")
@click.option("--update-baseline", is_flag=True, help="Accept today's findings into the baseline.")
@click.option("--config", metavar="FILE", type=shared.PATH, help="The policy file.  [default: the nearest one]")
@click.pass_context
def check(
    ctx: click.Context,
    paths: tuple[str, ...],
    targets: tuple[str, ...],
    rules: tuple[Path, ...],
    verify: bool,
    output_format: str,
    output: Path | None,
    verbose: bool,
    baseline: Path | None,
    update_baseline: bool,
    config: Path | None,
    **limits: Any,
) -> None:
    """Predict what each target does with the models.

    PATH is a model, a folder or a glob; without one, the policy file names the models. Without a target, every target
    is surveyed and nothing fails.
    """
    from ..gate.jobs import plan_run
    from ..gate.policy import Settings

    run = plan_run(paths, Settings(targets=list(targets) or None, **limits), rules, baseline, config)
    output = None if output == Path("-") else output
    _check_destinations(run, output, update_baseline)
    report = _report(run, update_baseline, verify, output_format, verbose or verify)
    if output_format == "terminal":
        from ..report.terminal import write_report

        with terminal_page(output) as page:
            write_report(page, report, verbose)
            if update_baseline:
                page.text(f"wrote the baseline {run.baseline}")
    else:
        emit(importlib.import_module(f"..report.{output_format}", __package__).render(report), output)
    for model in report.models:
        if model.error:
            complain(model.error)
    ctx.exit(_status(report))


def _check_destinations(run: Run, output: Path | None, update_baseline: bool) -> None:
    sources = [*(Path(job.path) for job in run.jobs), *filter(None, [run.policy_file])]
    if output:
        if output.suffix.lower() == ".onnx" or (run.baseline and output.resolve() == run.baseline.resolve()):
            raise InputError(f"{output}: a report does not belong in a model or baseline file; choose another path")
        require_writable(output, sources)
    if update_baseline and not run.baseline:
        raise InputError("--update-baseline needs --baseline FILE, or `baseline` in the policy file")
    if update_baseline and run.baseline:
        require_writable(run.baseline, sources)


def _report(run: Run, update_baseline: bool, verify: bool, output_format: str, detailed: bool) -> Report:
    from ..gate.baseline import Baseline
    from ..gate.changes import version_changes
    from ..gate.decision import decide
    from ..report.document import Report
    from .batch import Checker, check_all

    baseline = Baseline(run.baseline, must_exist=not update_baseline) if run.baseline else None
    suggest = run.gated or detailed or output_format != "terminal"  # the survey's table has no room for suggestions
    shared_pins = len(run.jobs) > 1 or run.policy_file is not None
    checker = Checker(run.rules, verify, suggest, graph=output_format == "html", skip_absent_pins=shared_pins)
    with progress("checking") as advance:
        models = check_all(checker, run.jobs, advance)
    unused = run.required_pins - {name for model in models for name in (*model.input_shapes, *model.dims)}
    if unused and not any(model.error for model in models):
        subject = models[0].path if len(models) == 1 else "the models"
        raise InputError(f"{subject}: no input or symbolic dim is called {min(unused)!r}; correct the name of that pin")
    gate = decide(run, models, baseline, update_baseline) if run.gated else None
    return Report(models=models, gate=gate, changes=version_changes(models), rule_folders=list(map(str, run.rules)))


def _status(report: Report) -> int:
    if any(model.error for model in report.models):
        return BAD_INPUT
    rewrites = [rewrite for model in report.models for result in model.targets for rewrite in result.rewrites]
    differs = any(rewrite.verification and rewrite.verification.result == "different" for rewrite in rewrites)
    return FAILED if differs or (report.gate and not report.gate.passed) else 0
