"""Verified headings of PDF and Word files that you cannot trust."""

import _thread
import os as _os

__version__ = "0.2.0"

# The host holds this lock for every late import, and a fork waits for it.
# A fork in the middle of another thread's import would inherit that module's own lock, held for ever.
_IMPORT_LOCK = _thread.RLock()
if hasattr(_os, "register_at_fork"):
    _release = _IMPORT_LOCK.release
    _os.register_at_fork(before=_IMPORT_LOCK.acquire, after_in_parent=_release, after_in_child=_release)

# Each name is imported at its first use, so that `import midashi` costs a host next to nothing.
_NAMES_BY_MODULE = {
    "concurrent.futures": "CancelledError",
    ".broker.api.aio": "AsyncBroker AsyncDocument AsyncStream",
    ".broker.api.broker": "Broker",
    ".broker.jobs.cancel": "CancelToken",
    ".broker.api.document": "Document",
    ".broker.api.shared": "headings sections",
    ".broker.api.stream": "Stream",
    ".protocol.errors": (
        "DamagedError Error LimitsError MemoryLimitError PasswordRequiredError SourceChangedError "
        "TimedOutError TooLargeError UnconfinedError UnreadableError UnsupportedFormatError "
        "WorkerCrashedError WrongPasswordError"
    ),
    ".protocol.geometry": "PageGeometry",
    ".protocol.limits": "Limits",
    ".protocol.picture": "Picture",
    ".protocol.results": (
        "RULES_VERSION Block Heading Node Notice Outline OutlinePart Passage Section Sections SectionsPart"
    ),
    ".protocol.viewing": "Hit Hits HitsPart Link TextLayer Word",
}
_MODULES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names.split()}

TYPE_CHECKING = False  # type checkers take this name as true, and `typing` is slow to import
if TYPE_CHECKING:
    from concurrent.futures import CancelledError as CancelledError

    from .broker.api.aio import AsyncBroker as AsyncBroker
    from .broker.api.aio import AsyncDocument as AsyncDocument
    from .broker.api.aio import AsyncStream as AsyncStream
    from .broker.api.broker import Broker as Broker
    from .broker.api.document import Document as Document
    from .broker.api.shared import headings as headings
    from .broker.api.shared import sections as sections
    from .broker.api.stream import Stream as Stream
    from .broker.jobs.cancel import CancelToken as CancelToken
    from .protocol.errors import DamagedError as DamagedError
    from .protocol.errors import Error as Error
    from .protocol.errors import LimitsError as LimitsError
    from .protocol.errors import MemoryLimitError as MemoryLimitError
    from .protocol.errors import PasswordRequiredError as PasswordRequiredError
    from .protocol.errors import SourceChangedError as SourceChangedError
    from .protocol.errors import TimedOutError as TimedOutError
    from .protocol.errors import TooLargeError as TooLargeError
    from .protocol.errors import UnconfinedError as UnconfinedError
    from .protocol.errors import UnreadableError as UnreadableError
    from .protocol.errors import UnsupportedFormatError as UnsupportedFormatError
    from .protocol.errors import WorkerCrashedError as WorkerCrashedError
    from .protocol.errors import WrongPasswordError as WrongPasswordError
    from .protocol.geometry import PageGeometry as PageGeometry
    from .protocol.limits import Limits as Limits
    from .protocol.picture import Picture as Picture
    from .protocol.results import RULES_VERSION as RULES_VERSION
    from .protocol.results import Block as Block
    from .protocol.results import Heading as Heading
    from .protocol.results import Node as Node
    from .protocol.results import Notice as Notice
    from .protocol.results import Outline as Outline
    from .protocol.results import OutlinePart as OutlinePart
    from .protocol.results import Passage as Passage
    from .protocol.results import Section as Section
    from .protocol.results import Sections as Sections
    from .protocol.results import SectionsPart as SectionsPart
    from .protocol.viewing import Hit as Hit
    from .protocol.viewing import Hits as Hits
    from .protocol.viewing import HitsPart as HitsPart
    from .protocol.viewing import Link as Link
    from .protocol.viewing import TextLayer as TextLayer
    from .protocol.viewing import Word as Word
else:
    __all__ = sorted(_MODULES)

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        with _IMPORT_LOCK:
            from importlib import import_module

            value = globals()[name] = getattr(import_module(_MODULES[name], __name__), name)
        return value

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
