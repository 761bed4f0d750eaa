"""The sidecar's methods. Each public request is one, with the request's fields as its parameters."""

from typing import Any, NamedTuple, get_args

from ...protocol.geometry import PageGeometry, Rotation
from ...protocol.limits import Seconds
from ...protocol.picture import Picture
from ...protocol.requests import PublicRequest, Request
from ...protocol.results import About
from ...protocol.values import Index, Ordinal, Value
from ..jobs.job import Options
from . import rpc
from .rpc import Code, Id

REQUESTS: dict[str, type[Request[Any]]] = {
    kind.__struct_config__.tag: kind for kind in get_args(PublicRequest)
}


class Scheduling(Value, frozen=True, kw_only=True):
    timeout: Seconds | None = None
    priority: int = 0

    def options(self) -> Options:
        return {"timeout": self.timeout, "priority": self.priority}


class OpenParameters(Scheduling, frozen=True):
    path: str | None = None
    data: bytes | None = None
    password: str | None = None
    repair: bool = True

    def __repr__(self) -> str:
        return f"<open {self.path!r}>"  # without the password

    @property
    def file(self) -> str | bytes:
        given = [each for each in (self.path, self.data) if each is not None]
        if len(given) != 1:
            raise ValueError("Give either `path`, or the file's bytes in base64 as `data`.")
        return given[0]


class NoParameters(Value, frozen=True):
    pass


class CloseParameters(Value, frozen=True):
    document: int


class CancelParameters(Value, frozen=True):
    id: Id


class Envelope(Scheduling, frozen=True):
    """The parameters that stand beside a request's own."""

    document: int


class StreamEnvelope(Envelope, frozen=True):
    partialResultToken: Id | None = None


class Version(Value, frozen=True):
    """The release of midashi, and the `rules_version` of its results."""

    version: str
    rules_version: int


class Opened(About, frozen=True, kw_only=True):
    """An open document, and the number by which later requests name it."""

    document: Ordinal


class Rendered(Value, frozen=True, kw_only=True):
    """A page, or a part of one, as a PNG file in base64."""

    left: Index
    top: Index
    width: Ordinal
    height: Ordinal
    png: bytes
    scale: float
    rotation: Rotation
    geometry: PageGeometry


class Method(NamedTuple):
    parameters: tuple[type[Any], ...]
    """The classes whose fields it takes."""
    result: Any
    part: Any = None


def _method_of(kind: type[Request[Any]]) -> Method:
    part = getattr(kind, "part", None)
    result = Rendered if kind.result is Picture else kind.result
    return Method((StreamEnvelope if part else Envelope, kind), result, part)


METHODS = {
    "version": Method((NoParameters,), Version),
    "open": Method((OpenParameters,), Opened),
    **{name: _method_of(kind) for name, kind in REQUESTS.items()},
    "close": Method((CloseParameters,), None),
}


def parse(method: str, parameters: object) -> tuple[Envelope, Request[Any]]:
    envelope, kind = METHODS[method].parameters
    own = dict(rpc.typed(parameters, dict[Any, Any], Code.INVALID_PARAMS))
    shared = {name: own.pop(name) for name in envelope.__struct_fields__ if name in own}
    return rpc.typed(shared, envelope, Code.INVALID_PARAMS), rpc.typed(own, kind, Code.INVALID_PARAMS)


def present(result: object) -> object:
    """A result as a client gets it."""
    if not isinstance(result, Picture):
        return result
    return Rendered(
        left=result.left,
        top=result.top,
        width=result.width,
        height=result.height,
        png=result.png(),
        scale=result.scale,
        rotation=result.rotation,
        geometry=result.geometry,
    )
