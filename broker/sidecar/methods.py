"""The sidecar's methods. Each public request is one, with the request's fields as its parameters."""

from typing import Any, get_args

from ...protocol.geometry import PageGeometry, Rotation
from ...protocol.limits import Seconds
from ...protocol.picture import Picture
from ...protocol.requests import PublicRequest, ReadRequest, Request
from ...protocol.results import About
from ...protocol.values import Ordinal, Value
from . import rpc
from .rpc import Code, Id

REQUESTS: dict[str, type[Request[Any]]] = {
    kind.__struct_config__.tag: kind for kind in get_args(PublicRequest)
}


class OpenParameters(Value, frozen=True):
    path: str
    password: str | None = None
    repair: bool = True
    timeout: Seconds | None = None

    def __repr__(self) -> str:
        return f"<open {self.path!r}>"  # without the password


class CloseParameters(Value, frozen=True):
    document: int


class CancelParameters(Value, frozen=True):
    id: Id


class Envelope(Value, frozen=True):
    """The parameters that stand beside a request's own."""

    document: int
    timeout: Seconds | None = None
    partialResultToken: Id | None = None


class Opened(About, frozen=True, kw_only=True):
    """An open document, and the number by which later requests name it."""

    document: Ordinal


class Rendered(Value, frozen=True, kw_only=True):
    """A page as a PNG file in base64."""

    width: Ordinal
    height: Ordinal
    png: bytes
    scale: float
    rotation: Rotation
    geometry: PageGeometry


RESULT_TYPES = (Opened, *(Rendered if kind.result is Picture else kind.result for kind in REQUESTS.values()))


def parse(method: str, parameters: object) -> tuple[Envelope, Request[Any]]:
    kind, own = REQUESTS[method], dict(rpc.typed(parameters, dict[Any, Any], Code.INVALID_PARAMS))
    names = ("document", "timeout", *(("partialResultToken",) if issubclass(kind, ReadRequest) else ()))
    envelope = {name: own.pop(name) for name in names if name in own}
    return rpc.typed(envelope, Envelope, Code.INVALID_PARAMS), rpc.typed(own, kind, Code.INVALID_PARAMS)


def present(result: object) -> object:
    """A result as a client gets it."""
    if not isinstance(result, Picture):
        return result
    return Rendered(
        width=result.width,
        height=result.height,
        png=result.png(),
        scale=result.scale,
        rotation=result.rotation,
        geometry=result.geometry,
    )
