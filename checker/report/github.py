"""GitHub Actions annotations: one workflow command a line."""

from __future__ import annotations

from collections.abc import Iterator

from . import wording
from .document import Report
from .page import plain

_LEVELS = {"error": "error", "warning": "warning", "info": "notice"}


def render(report: Report) -> str:
    return "".join(_annotations(report))


def _annotations(report: Report) -> Iterator[str]:
    # GitHub shows only the first few of each level, so what failed the gate comes first.
    for model in report.models:
        if model.error:
            yield _command(report, "error", model.path, "unreadable model", model.error)
    failures = report.gate.failures if report.gate else []
    for failure in failures:
        title = f"{failure.rule or failure.limit} on {failure.target} {failure.version}"
        yield _command(report, "error", failure.path, title, failure.message)
    reported = {(failure.path, failure.target, failure.version, failure.rule) for failure in failures}
    for model in report.models:
        for result in model.targets:
            for cause in result.causes:
                if not cause.accepted and (model.path, result.target, result.version, cause.rule) not in reported:
                    message = f"{wording.extent(cause)}: {wording.complaint(cause)}. {cause.why}"
                    title = f"{cause.rule} on {result.target} {result.version}"
                    yield _command(report, _LEVELS[cause.severity], model.path, title, message)
    for entry in report.gate.stale if report.gate else ():
        yield f"::notice title=stale entry::{_data(entry)}\n"


def _command(report: Report, level: str, path: str, title: str, message: str) -> str:
    """The log shows only the message, so that names the model too."""
    place = _property(report.in_repository(path).as_posix())
    message = message if message.startswith(f"{path}: ") else f"{path}: {message}"
    return f"::{level} file={place},title={_property(title)}::{_data(message)}\n"


def _data(text: str) -> str:
    return plain(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
