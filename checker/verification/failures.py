"""Why a model did not run. `compare` reports these as "unverified"; to any other caller they are an InputError."""

from ..errors import InputError


class CannotRun(InputError):
    """No input would help: weights are missing, or an op is random or has no kernel."""


class RunFailed(CannotRun):
    """These inputs did not work, though other sizes or values might."""


class TooLarge(RunFailed):
    """These inputs need more memory or loop iterations than the limit."""


class TooNoisy(CannotRun):
    """On these inputs rounding alone moves a result so far that no difference could be told from it."""


def first_line(error: BaseException) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0][:200]
