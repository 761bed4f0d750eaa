"""What goes to stderr about a file, and what that makes of the exit status."""

from collections.abc import Collection

from ...protocol.errors import Error
from ...protocol.results import Result
from .console import Status, say


def report(file: str, result: Result | Error) -> Status:
    if isinstance(result, Error):
        say(file, f"{result.message} [{result.code}]")
        return Status.FAILED
    for notice in result.notices:
        page = () if notice.page_index is None else (f"page {notice.page_index + 1}",)
        say(file, *page, f"{notice.message} [{notice.code}]")
    return Status.COMPLETE if result.complete else Status.INCOMPLETE


def worst(statuses: Collection[Status]) -> Status:
    return next((bad for bad in (Status.FAILED, Status.INCOMPLETE) if bad in statuses), Status.COMPLETE)
