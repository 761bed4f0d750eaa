"""One client's requests: each runs on a thread, can be cancelled, and is answered exactly once."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from functools import partial
from typing import NamedTuple, Self

from msgspec import UNSET

from ... import Broker, CancelToken
from ...protocol.errors import Error
from ...protocol.values import Value
from . import rpc
from .methods import METHODS, Call, Documents, Method, OnDocument
from .rpc import Code, Fault, Id, Request

# They only wait for workers. There are enough that a page need not queue behind whole documents.
_THREADS = 64


class _Cancel(Value, frozen=True):
    id: Id


class _Close(Value, frozen=True):
    document: int


class _Pending(NamedTuple):
    method: Method
    token: CancelToken
    future: Future[object]

    def cancel(self) -> None:
        self.token.set()
        self.future.cancel()


class Session:
    """Takes message bodies from one thread, and gives bodies to `send` from any."""

    def __init__(self, broker: Broker, send: Callable[[bytes], None]) -> None:
        self._documents = Documents(broker)
        self._send = send
        self._threads = ThreadPoolExecutor(_THREADS, "midashi-sidecar")
        self._pending: dict[Id, _Pending] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for pending in self._pending.copy().values():
            pending.cancel()
        self._threads.shutdown()
        self._documents.close()

    def receive(self, body: bytes | Fault) -> None:
        message = None
        try:
            if isinstance(body, Fault):
                raise body
            message = rpc.parse(body)
            self._handle(rpc.typed(message, Request, Code.INVALID_REQUEST))
        except Fault as fault:
            self._send(rpc.failure(rpc.id_of(message), fault))

    def _handle(self, request: Request) -> None:
        try:
            self._dispatch(request)
        except Fault:
            if request.id is not UNSET:  # a notification gets no answer, not even an error
                raise

    def _dispatch(self, request: Request) -> None:
        params = {} if request.params is None else request.params
        if request.method in METHODS:
            if request.id is not UNSET:  # these only give a result, which nobody would get
                self._start(request.id, rpc.typed(params, METHODS[request.method], Code.INVALID_PARAMS))
            return
        if request.method == "$/cancelRequest":
            self._cancel(rpc.typed(params, _Cancel, Code.INVALID_PARAMS).id)
        elif request.method == "close":
            self._close(rpc.typed(params, _Close, Code.INVALID_PARAMS).document)
        else:
            raise Fault(Code.METHOD_NOT_FOUND, f"Unknown method. Use {', '.join(METHODS)} or close.")
        if request.id is not UNSET:
            self._send(rpc.result(request.id, None))

    def _cancel(self, id: Id) -> None:
        if pending := self._pending.get(id):
            pending.cancel()

    def _close(self, number: int) -> None:
        for pending in self._pending.copy().values():
            if isinstance(pending.method, OnDocument) and pending.method.document == number:
                pending.cancel()
        self._documents.remove(number).close()

    def _start(self, id: Id, method: Method) -> None:
        if id in self._pending:
            raise Fault(Code.INVALID_REQUEST, "A request with this id is still running. Give each its own.")
        call = Call(self._documents, CancelToken(), partial(self._send_part, id))
        future = self._threads.submit(method.run, call)
        self._pending[id] = _Pending(method, call.cancel, future)
        future.add_done_callback(partial(self._answer, id))

    def _send_part(self, id: Id, token: Id | None, part: object) -> None:
        self._send(rpc.progress(id if token is None else token, part))

    def _answer(self, id: Id, future: Future[object]) -> None:
        token = self._pending.pop(id).token
        try:
            body = rpc.result(id, future.result())
        except Exception as error:
            body = rpc.failure(id, _fault(CancelledError() if token.is_set() else error))
        self._send(body)


def _fault(error: Exception) -> Fault:
    match error:
        case Fault():
            return error
        case CancelledError():
            return Fault(Code.CANCELLED, "The request was cancelled.")
        case Error():
            return Fault(Code.REQUEST_FAILED, error.message, {"code": error.code})
        case IndexError() | ValueError():
            return Fault(Code.INVALID_PARAMS, str(error))
    return Fault(Code.INTERNAL_ERROR, f"midashi failed with {type(error).__name__}. Please report this.")
