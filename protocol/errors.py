"""The ways in which a request fails."""

from typing import ClassVar


class Error(Exception):
    """A failure with a fixed `code`, and a message that says the cause and what to do."""

    code: ClassVar[str]

    @property
    def message(self) -> str:
        return str(self)


class UnreadableError(Error):
    """The path is missing, is no regular file, or may not be read."""

    code = "unreadable"


class UnsupportedFormatError(Error):
    """The content is neither PDF nor DOCX."""

    code = "unsupported_format"


class PasswordRequiredError(Error):
    """The file is encrypted, and no password was given."""

    code = "password_required"


class WrongPasswordError(Error):
    """The password does not open the file."""

    code = "wrong_password"


class DamagedError(Error):
    """The file is a PDF or DOCX, but cannot be read as it stands."""

    code = "damaged"


class TooLargeError(Error):
    """A limit was passed where no part of the result can be given."""

    code = "too_large"


class SourceChangedError(Error):
    """The file changed after it was opened."""

    code = "source_changed"


class TimedOutError(Error, TimeoutError):
    """The work made no progress, or took longer than allowed."""

    code = "timeout"


class MemoryLimitError(Error):
    """The worker needed more memory than allowed."""

    code = "memory_limit"


class WorkerCrashedError(Error):
    """The worker died, could not start, or broke the protocol."""

    code = "worker_crashed"


class UnconfinedError(Error):
    """This machine's workers lack a protection that the host requires, so none was given the file."""

    code = "unconfined"


# The ways in which a request can fail. The table is made here, before a host can add a subclass.
BY_CODE = {kind.code: kind for kind in Error.__subclasses__()}


class LimitsError(Error, ValueError):
    """A limits file cannot be used. The caller's settings are at fault, not a document."""

    code = "invalid_limits"
