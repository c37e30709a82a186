"""What gpueq raises, and how it warns."""

import warnings


class GpueqError(Exception):
    """A failure with a one-line explanation, such as a backend that does not work."""


class InputError(GpueqError, ValueError):
    """The request is wrong. The message names the cause."""


class GpueqWarning(UserWarning):
    """The work goes on, but perhaps not as the user meant."""


def warn(message: str) -> None:
    warnings.warn(message, GpueqWarning, stacklevel=3)
