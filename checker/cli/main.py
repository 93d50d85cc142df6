"""The command group, and how every command ends on bad input or an interrupt."""

from __future__ import annotations

import atexit
import gc
import os
from typing import Any

import click

from ..errors import InputError
from ..garbage import RARELY
from .check import check
from .compare import diff, verify
from .fix import fix
from .output import BAD_INPUT, INTERRUPTED, complain
from .reference import explain, rules, schema, targets


def _is_dashed_model(word: str) -> bool:
    return word.startswith("-") and word.lower().endswith(".onnx") and os.path.lexists(word)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            complain(str(error))
            ctx.exit(BAD_INPUT)
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:  # even asking whether a path exists raises, in a folder that may not be entered
            complain(f"{error.filename or '.'}: {error.strerror}; check the path")
            ctx.exit(BAD_INPUT)
        except KeyboardInterrupt:
            complain("interrupted")
            ctx.exit(INTERRUPTED)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        """A shell's *.onnx can yield -o.onnx, which is no option."""
        return super().resolve_command(ctx, [f"./{word}" if _is_dashed_model(word) else word for word in args])

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_Commands,
    commands=[check, fix, verify, diff, targets, explain, rules, schema],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="tvm-compat", prog_name="tvm-compat")
def main() -> None:
    """Predict what a compiler will do with an ONNX model, and fix what it gets wrong.

    Exit status: 0 pass; 1 the gate failed or the results differ; 2 bad input, bad usage, or could not verify.
    """
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")  # or numpy's idle threads each spin for 0.1 s on import
    gc.set_threshold(RARELY * 10)  # check collects between models
    atexit.register(gc.freeze)  # spares a last scan of every graph
