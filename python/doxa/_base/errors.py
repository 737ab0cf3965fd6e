"""The exceptions that doxa raises on purpose. Each message is a sentence meant for the user."""


class DoxaError(Exception):
    """Base of doxa's errors. The command line prints these without a traceback."""


class InputError(DoxaError, ValueError):
    """A file, an array or a parameter cannot be used."""


class MissingExtraError(DoxaError, ImportError):
    """The job needs an optional dependency. The message says what to install."""
