"""JSON-RPC 2.0 messages. No I/O.

The standard library's JSON is used, since it carries the lone surrogates of an undecodable file name.
"""

import json
from enum import IntEnum
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import UNSET, UnsetType

T = TypeVar("T")
Id = int | str


class Code(IntEnum):
    PARSE_ERROR = -32700
    INVALID_REQUEST = -32600
    METHOD_NOT_FOUND = -32601
    INVALID_PARAMS = -32602
    INTERNAL_ERROR = -32603
    # These two are the language server protocol's.
    CANCELLED = -32800
    REQUEST_FAILED = -32803


class RpcError(Exception):
    """An error to answer with."""

    def __init__(self, code: Code, message: str, data: object = None) -> None:
        super().__init__(message)
        self.code = code
        self.data = data


class Call(msgspec.Struct, frozen=True):
    """With no `id` it is a notification, which gets no answer."""

    jsonrpc: Literal["2.0"]
    method: str
    params: Any = None
    id: Id | UnsetType = UNSET


def parse(body: bytes) -> object:
    try:
        return json.loads(body.decode("utf-8"))
    except (ValueError, RecursionError):
        # The parser's own words are left out, lest they quote a password.
        raise RpcError(
            Code.PARSE_ERROR, "The body is not JSON in UTF-8. Is Content-Length in bytes?"
        ) from None


def typed(value: object, kind: type[T], code: Code) -> T:
    try:
        return msgspec.convert(value, kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise RpcError(code, f"{error}.") from None


def id_of(message: object) -> Id | None:
    """The id of a message that may be malformed in other ways, so that its sender is not left waiting."""
    found = message.get("id") if isinstance(message, dict) else None
    return found if type(found) in (int, str) else None


def result(id: Id, value: object) -> bytes:
    return _encode(id=id, result=value)


def failure(id: Id | None, fault: RpcError) -> bytes:
    data = {} if fault.data is None else {"data": fault.data}
    return _encode(id=id, error={"code": fault.code, "message": str(fault), **data})


def progress(token: Id, value: object) -> bytes:
    return _encode(method="$/progress", params={"token": token, "value": value})


def _encode(**members: object) -> bytes:
    message = {"jsonrpc": "2.0", **members}
    return json.dumps(message, separators=(",", ":"), default=msgspec.to_builtins).encode()
