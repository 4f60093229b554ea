"""Exceptions with a one-sentence, user-facing message."""


class GammonError(Exception):
    """Displayed verbatim, in the GUI or on standard error."""


class CommandRejectedError(GammonError):
    """The command violates the rules; the state is unchanged."""
