"""The errors that a user can cause. Each message is one line that names the cause."""


class MinisearchError(Exception):
    """The base of every error that minisearch raises on purpose."""


class SourceError(MinisearchError):
    """A source is missing, empty or malformed. The index is left as it was."""


class PageError(MinisearchError):
    """One page cannot be read. A build reports it and carries on."""


class StorageError(MinisearchError):
    """An index is missing, damaged, locked, or in a format that this release cannot read."""


class UsageError(MinisearchError, ValueError):
    """An argument or setting is unknown or out of range."""


class ConvergenceError(MinisearchError):
    """PageRank did not reach its tolerance."""
