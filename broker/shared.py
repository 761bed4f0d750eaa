"""One call for one file, on a broker that starts at first use."""

from typing import Any

from ..protocol.results import Outline, Sections, Source
from .api import Broker
from .cancel import Cancel
from .handle import File
from .promise import wait_for
from .readings import Selection
from .session import Session

_shared: dict[str, Broker] = {}


def headings(
    file: File,
    *,
    password: str | None = None,
    repair: bool = False,
    page_index: int | None = None,
    source: Source = "auto",
    timeout: float | None = None,
    cancel: Cancel | None = None,
) -> Outline:
    """The headings of a PDF or Word file, given as a path, bytes or a binary file."""
    outline: Outline = _read(
        file, Session(password, repair), Selection(source, page_index=page_index), timeout, cancel
    )
    return outline


def sections(
    file: File,
    *,
    password: str | None = None,
    repair: bool = False,
    source: Source = "auto",
    timeout: float | None = None,
    cancel: Cancel | None = None,
) -> Sections:
    """The text under each heading of a PDF or Word file."""
    result: Sections = _read(
        file, Session(password, repair), Selection(source, sections=True), timeout, cancel
    )
    return result


def _read(
    file: File, session: Session, selection: Selection, timeout: float | None, cancel: Cancel | None
) -> Any:
    return wait_for(_broker()._read_once(file, session, selection, timeout, cancel).future)


def _broker() -> Broker:
    # No lock, which a fork could inherit held. The loser of a race is collected, and so closed.
    return _shared.get("broker") or _shared.setdefault("broker", Broker())
