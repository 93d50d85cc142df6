"""The options that several commands share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from pathlib import Path
from typing import Any, TypeVar

import click

from ..gate.config.spelling import parse_dim, parse_pairs, parse_shape, parse_value
from ..report import FORMATS

Command = TypeVar("Command", bound=Callable[..., Any])
PATH = click.Path(path_type=Path, readable=False)


def _pairs(convert: Callable[[str], Any], fold_case: bool = False) -> Callable[..., dict[str, Any]]:
    def parse(ctx: click.Context, param: click.Parameter, words: Sequence[str]) -> dict[str, Any]:
        pairs = parse_pairs(words, param.opts[-1], str(param.metavar))
        return {name.lower() if fold_case else name: convert(value) for name, value in pairs.items()}

    return parse


def further_reports(ctx: click.Context, param: click.Parameter, words: Sequence[str]) -> list[tuple[str, Path]]:
    reports = [(name.lower(), path) for name, _, path in (word.partition("=") for word in words)]
    if not all(name in FORMATS and path for name, path in reports):
        raise click.BadParameter(f"it takes FORMAT=FILE, where FORMAT is one of {', '.join(FORMATS)}")
    return [(name, Path(path)) for name, path in reports]


def complete_target(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    from ..catalog import load_rulebook

    targets = load_rulebook().targets.values()
    names = (
        [f"{t.name}@{version}" for t in targets for version in t.versions]
        if "@" in typed
        else [t.name for t in targets]
    )
    return [name for name in names if name.startswith(typed)]


def complete_rewrite(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    from ..rewrites import rewrite_ids

    return [name for name in rewrite_ids() if name.startswith(typed)]


def target(name: str, help_text: str, **settings: Any) -> Callable[[Command], Command]:
    return click.option(
        "-t", "--target", name, metavar="NAME[@VERSION]", shell_complete=complete_target, help=help_text, **settings
    )


def pins(command: Command) -> Command:
    return input_shapes(dims(input_values(freeze_defaults(command))))


def limit(flag: str, metavar: str, help_text: str) -> Callable[[Command], Command]:
    def parse(ctx: click.Context, param: click.Parameter, text: str | None) -> Any:
        from ..gate.config.limits import parse_limit  # with msgspec, which --help does without

        return parse_limit(str(param.name), text)

    return click.option(flag, metavar=metavar, callback=parse, help=help_text)


def confirmation(help_text: str) -> Callable[[Command], Command]:
    options = [
        click.option("--confirm", is_flag=True, help=help_text),
        click.option("--python", metavar="EXECUTABLE", help="The Python that has the compiler.  [default: this one]"),
        click.option(
            "--confirm-timeout",
            metavar="SECONDS",
            type=float,
            help="Give up on the compiler after this long, for each model.  [default: 1800]",
        ),
        click.option(
            "--reproducer",
            metavar="FILE.onnx",
            type=PATH,
            help="Write the smallest part of the model on which the compiler and the rules disagree.",
        ),
    ]
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(options), command)


def output_format(*formats: str) -> Callable[[Command], Command]:
    choice = click.Choice(formats, case_sensitive=False)
    return click.option("--format", "output_format", type=choice, default=formats[0], help="How to report.")


target_options = click.option(
    "-O",
    "--option",
    "options",
    metavar="KEY=VALUE",
    multiple=True,
    callback=_pairs(str, fold_case=True),
    help="Set an option of the target; `targets` lists them.",
)
input_shapes = click.option(
    "--input-shape",
    "input_shapes",
    metavar="NAME=1x3x224x224",
    multiple=True,
    callback=_pairs(parse_shape),
    help="Pin the shape of an input. ? leaves an axis as it is, and a name makes it that symbolic dim.",
)
dims = click.option(
    "--dim", "dims", metavar="NAME=SIZE", multiple=True, callback=_pairs(parse_dim), help="Pin a symbolic dim."
)
input_values = click.option(
    "--input-value",
    "input_values",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_pairs(parse_value),
    help="Make an input a constant, such as sr=16000.",
)
freeze_defaults = click.option(
    "--freeze-defaults",
    is_flag=True,
    default=None,
    help="Make constants of the initializers that are also inputs.",
)
rules = click.option("--rules", metavar="DIR", type=PATH, multiple=True, help="Add or override targets.")
inputs = click.option("--inputs", metavar="FILE.npz", type=PATH, help="Run on these inputs, named as in the model.")
seed = click.option("--seed", metavar="N", type=click.IntRange(min=0), default=0, help="Seed of the generated inputs.")
