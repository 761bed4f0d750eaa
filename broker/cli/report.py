"""What goes to stderr about a file, and what that makes of the exit status."""

from collections.abc import Collection
from dataclasses import dataclass

from ...protocol.codes import LIMITATION_CODES
from ...protocol.errors import Error
from ...protocol.results import Result
from .console import Status, say


class Remarks:
    """Prints what is worth knowing about a file, though nothing went wrong."""

    def add(self, kind: str, file: str, *message: str) -> None:
        say(file, *message)

    def finish(self) -> None:
        pass


@dataclass
class _RemarkCount:
    first: tuple[str, ...]
    latest_file: str
    remarks: int = 0
    files: int = 1


class SummedRemarks(Remarks):
    """Prints one line for each kind of remark, at the end, so that a batch's failures stand out."""

    def __init__(self) -> None:
        self._tallies: dict[str, _RemarkCount] = {}

    def add(self, kind: str, file: str, *message: str) -> None:
        tally = self._tallies.setdefault(kind, _RemarkCount((file, *message), file))
        tally.remarks += 1
        tally.files += file != tally.latest_file
        tally.latest_file = file

    def finish(self) -> None:
        for tally in self._tallies.values():
            file, *message = tally.first
            files = "1 file" if tally.files == 1 else f"{tally.files} files"
            count = files if tally.remarks == tally.files else f"{tally.remarks} times in {files}"
            say(file if tally.remarks == 1 else f"{count}, first in {file}", *message)


def report(file: str, result: Result | Error, remarks: Remarks | None = None) -> Status:
    if isinstance(result, Error):
        say(file, f"{result.message} [{result.code}]")
        return Status.FAILED
    for notice in result.notices:
        page = () if notice.page_index is None else (f"page {notice.page_index + 1}",)
        message = *page, f"{notice.message} [{notice.code}]"
        if remarks and notice.code not in LIMITATION_CODES:
            remarks.add(notice.code, file, *message)
        else:
            say(file, *message)
    return Status.COMPLETE if result.complete else Status.INCOMPLETE


def worst(statuses: Collection[Status]) -> Status:
    return next((bad for bad in (Status.FAILED, Status.INCOMPLETE) if bad in statuses), Status.COMPLETE)
