"""The errors that users can meet. Each has a stable code, and travels between programs as an RFC 9457 problem."""

from typing import ClassVar

from pydantic import BaseModel, Field


class Problem(BaseModel):
    """What went wrong, as RFC 9457 describes."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str = Field(description="The cause and, where there is one, the remedy.")
    code: str = Field(description="A stable name for this kind of error.")


class UnshelveError(Exception):
    """The base of all errors. The message names the cause and the remedy."""

    status: ClassVar[int] = 500
    code: ClassVar[str] = "internal"
    title: ClassVar[str] = "Internal error"

    def problem(self) -> Problem:
        return Problem(title=self.title, status=self.status, detail=str(self), code=self.code)

    @staticmethod
    def from_problem(problem: Problem) -> "UnshelveError":
        """The error that another program reported, as the class that it raised."""
        kinds = {kind.code: kind for kind in UnshelveError.__subclasses__()}
        return kinds.get(problem.code, UnshelveError)(problem.detail)


class Unauthorized(UnshelveError):
    status, code, title = 401, "unauthorized", "A valid key is needed"


class NotFound(UnshelveError):
    status, code, title = 404, "not_found", "Not found"


class Conflict(UnshelveError):
    status, code, title = 409, "conflict", "Conflict"


class TooLarge(UnshelveError):
    status, code, title = 413, "too_large", "Past a limit"


class InvalidInput(UnshelveError):
    status, code, title = 422, "invalid_input", "Invalid input"


class UnreadableFile(UnshelveError):
    status, code, title = 422, "unreadable_file", "The file cannot be read"


class UnknownLanguage(UnshelveError):
    status, code, title = 422, "unknown_language", "Unknown Tesseract model"


class TooFewLines(UnshelveError):
    status, code, title = 422, "too_few_lines", "Too few training lines"


class RefusedAddress(UnshelveError):
    status, code, title = 422, "refused_address", "The server may not connect to this address"


class FetchFailed(UnshelveError):
    status, code, title = 424, "fetch_failed", "Another server did not deliver"


class NotInstalled(UnshelveError):
    status, code, title = 501, "not_installed", "Something that this needs is not installed"


class Unavailable(UnshelveError):
    status, code, title = 503, "unavailable", "A service does not answer"
