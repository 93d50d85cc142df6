"""The one error that users are meant to see."""


class InputError(Exception):
    """A model, rule file, setting or argument cannot be used. The message is one line that names the cause."""
