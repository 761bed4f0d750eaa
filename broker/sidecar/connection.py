"""One client's requests. Each goes to the broker at once, can be cancelled, and is answered exactly once."""

import itertools
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from functools import partial
from typing import Any, Self

from msgspec import UNSET

from ... import __version__
from ...protocol.errors import Error
from ...protocol.results import RULES_VERSION
from ..api.broker import Broker
from ..api.document import Document
from ..jobs.future import JobFuture
from ..jobs.outcome import Outcome
from . import methods, rpc
from .methods import (
    METHODS,
    REQUESTS,
    CancelParameters,
    CloseParameters,
    NoParameters,
    Opened,
    OpenParameters,
    StreamEnvelope,
    Version,
)
from .outbox import Outbox
from .relay import Relay
from .rpc import Code, Id, RpcError


class Connection:
    """Takes message bodies from one thread. The futures' callbacks encode the answers, in any thread."""

    def __init__(self, broker: Broker, outbox: Outbox) -> None:
        self._broker = broker
        self._outbox = outbox
        self._documents: dict[int, Document] = {}
        self._numbers = itertools.count(1)
        self._pending: dict[Id, Outcome[Any]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for outcome in self._pending.copy().values():
            outcome.cancel()
        while self._documents:
            self._documents.popitem()[1].close()

    def receive(self, body: bytes | RpcError) -> None:
        message = None
        try:
            if isinstance(body, RpcError):
                raise body
            self._check_length(body)
            message = rpc.parse(body)
            self._handle(rpc.typed(message, rpc.Call, Code.INVALID_REQUEST))
        except RpcError as fault:
            self._outbox.send(rpc.failure(rpc.id_of(message), fault))

    def _check_length(self, body: bytes) -> None:
        """JSON can cost many times its length once parsed, so only a file's bytes may make a message long."""
        if len(body) > (most := self._broker.limits.response.frame_bytes) and b'"data"' not in body:
            raise RpcError(Code.INVALID_REQUEST, f"A message with no `data` may have {most} bytes at most.")

    def _handle(self, call: rpc.Call) -> None:
        try:
            self._dispatch(call)
        except Exception as error:
            if call.id is not UNSET:  # a notification gets no answer, not even an error
                raise _rpc_error(error) from None

    def _dispatch(self, call: rpc.Call) -> None:
        parameters = {} if call.params is None else call.params
        if call.method == "open" or call.method in REQUESTS:
            if call.id is not UNSET:  # these only give a result, which nobody would get
                self._start(call.id, call.method, parameters)
            return
        result = None
        if call.method == "$/cancelRequest":
            if outcome := self._pending.get(rpc.typed(parameters, CancelParameters, Code.INVALID_PARAMS).id):
                outcome.cancel()
        elif call.method == "close":
            number = rpc.typed(parameters, CloseParameters, Code.INVALID_PARAMS).document
            self._document(number).close()
            del self._documents[number]
        elif call.method == "version":
            rpc.typed(parameters, NoParameters, Code.INVALID_PARAMS)
            result = Version(__version__, RULES_VERSION)
        else:
            raise RpcError(Code.METHOD_NOT_FOUND, f"Unknown method. Use one of {', '.join(METHODS)}.")
        if call.id is not UNSET:
            self._outbox.send(rpc.result(call.id, result))

    def _start(self, id: Id, method: str, parameters: object) -> None:
        if id in self._pending:
            raise RpcError(
                Code.INVALID_REQUEST, "A request with this id is still running. Give each its own."
            )
        if method == "open":
            opening = rpc.typed(parameters, OpenParameters, Code.INVALID_PARAMS)
            outcome = self._broker._open(opening.file, opening.password, opening.repair, opening.options())
            self._await(id, outcome, self._register)
        else:
            self._ask(id, *methods.parse(method, parameters))

    def _ask(self, id: Id, envelope: methods.Envelope, request: Any) -> None:
        document, options = self._document(envelope.document), envelope.options()
        if isinstance(envelope, StreamEnvelope) and (token := envelope.partialResultToken) is not None:
            relay = Relay(document._stream(request, options), request.result, partial(self._send_part, token))
            self._await(id, relay.outcome, methods.present)
            relay.start()
        else:
            self._await(id, document._submit(request, options), methods.present, request.draws)

    def _await(
        self, id: Id, outcome: Outcome[Any], present: Callable[[Any], object], draws: bool = False
    ) -> None:
        self._pending[id] = outcome
        ticket = object()
        outcome.on_done(partial(self._outbox.reserve, ticket, draws))
        JobFuture(outcome).add_done_callback(partial(self._answer, id, present, ticket))

    def _answer(self, id: Id, present: Callable[[Any], object], ticket: object, future: Future[Any]) -> None:
        try:
            body = rpc.result(id, present(future.result()))
        except Exception as error:
            body = rpc.failure(id, _rpc_error(error))
        del self._pending[id]
        self._outbox.send(body, ticket)

    def _send_part(self, token: Id, part: object) -> None:
        self._outbox.send(rpc.progress(token, part))

    def _register(self, document: Document) -> Opened:
        number = next(self._numbers)  # a number is never used twice
        self._documents[number] = document
        return Opened(
            document=number, format=document.format, title=document.title, page_count=document.page_count
        )

    def _document(self, number: int) -> Document:
        if number not in self._documents:
            raise RpcError(
                Code.INVALID_PARAMS, f"Document {number} is not open. Use the number that `open` gave."
            )
        return self._documents[number]


def _rpc_error(error: Exception) -> RpcError:
    match error:
        case RpcError():
            return error
        case CancelledError():
            return RpcError(Code.CANCELLED, "The request was cancelled.")
        case Error():
            return RpcError(Code.REQUEST_FAILED, error.message, {"code": error.code})
        case IndexError() | ValueError():
            return RpcError(Code.INVALID_PARAMS, str(error))
    return RpcError(Code.INTERNAL_ERROR, f"midashi failed with {type(error).__name__}. Please report this.")
