"""Errors that are shown to the user as one line: the cause, then the cure."""

NO_ANSWER = 3
"""The exit status of a search that worked and found nothing."""
FOUND = 4
"""The exit status of a command that found what `--fail-on` names."""


class SitemineError(Exception):
    """The work could not be done."""

    exit_status = 1


class UsageError(SitemineError):
    """An argument, option or setting is wrong."""

    exit_status = 2


class ReportedError(SitemineError):
    """A failure that has been printed already, so that only its exit status is left to give."""


class DatabaseError(SitemineError):
    """The database cannot be opened, read or written."""


class ConnectionLostError(DatabaseError):
    """The database's server went away, as it does when it restarts."""
