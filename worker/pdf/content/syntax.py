"""The tokens of a content stream, grouped into operations (ISO 32000-2, 7.2 and 7.8.2)."""

import re

from msgspec import Struct
from msgspec.structs import replace

from ....protocol.limits import PdfLimits
from ....protocol.patterns import compile_lazily
from ..limitation import Quota
from . import inline_images

_REGULAR = rb"[^\0\t\n\f\r ()<>\[\]{}/%]"
_TOKEN = re.compile(
    rb"(?>[\0\t\n\f\r ]++|%%[^\r\n]*+)*+"
    rb"(?:((?:[-+.\d]++|true|false|null)(?!%b)|/%b*+|<(?!<)[\dA-Fa-f\0\t\n\f\r ]*+>)"
    rb"|(%b++)|(\[|<<)|(\]|>>)|(\()|(<[^>]*+>?|.))?" % (_REGULAR, _REGULAR, _REGULAR),
    re.DOTALL,
)
_SCALAR, _KEYWORD, _OPENER, _CLOSER, _STRING, _STRAY = range(1, 7)
_NEXT_PARENTHESIS = compile_lazily(rb"(?>[^()\\]++|\\.)*+(?:(\()|\))", re.DOTALL)
_CLOSERS = {b"[": b"]", b"<<": b">>"}


class Operation(Struct, frozen=True):
    operator: bytes
    operands: list[bytes]
    """As written. An array or a dictionary is one operand."""
    start: int
    end: int


class Tokenizer:
    """Reads one stream, and holds it to the token quotas."""

    def __init__(self, limits: PdfLimits) -> None:
        self.tokens = Quota(limits, "tokens_per_page")
        self.steps = Quota(limits, "parsing_steps_per_page")
        self._token_bytes = Quota(limits, "token_bytes")
        self._operand_bytes = Quota(limits, "operand_bytes")
        self._operands = Quota(limits, "operands")
        self._nesting = Quota(limits, "operand_nesting")
        self.irregular = False
        """Something was met that other readers may take differently."""

    def read(self, data: bytes, start: int) -> Operation | None:
        """The next operation, or None at the end. An inline image is one operation, `BI`."""
        operation = self._read(data, start)
        if operation and operation.operator == b"BI":
            header = self._read(data, operation.end)
            if header and header.operator == b"ID":
                return replace(operation, end=inline_images.find_end(data, header.end + 1, header.operands))
            self.irregular = True
        return operation

    def _read(self, data: bytes, start: int) -> Operation | None:
        operands: list[bytes] = []
        closers: list[bytes] = []
        end = operand_start = start
        while (token := _TOKEN.match(data, end)) and (kind := token.lastindex):
            begin, end = token.span(kind)
            if kind == _STRING:
                end = self._string_end(data, begin)
            self.tokens.charge()
            self.steps.charge()
            self._token_bytes.check(end - begin)
            if kind == _KEYWORD:
                self.irregular |= bool(closers)
                return Operation(token[kind], operands, start, end)
            if closers:
                self._operand_bytes.check(end - operand_start)
            else:
                operand_start = begin
            if kind == _OPENER:
                closers.append(_CLOSERS[token[kind]])
                self._nesting.check(len(closers))
            elif kind == _STRAY or (kind == _CLOSER and (not closers or closers.pop() != token[kind])):
                self.irregular = True
            if not closers:
                operands.append(data[operand_start:end])
                self._operands.check(len(operands))
        self.irregular |= bool(closers)
        return None

    def _string_end(self, data: bytes, begin: int) -> int:
        depth, end = 1, begin + 1
        while depth:
            parenthesis = _NEXT_PARENTHESIS.match(data, end)
            if not parenthesis:
                self.irregular = True
                return len(data)
            depth, end = depth + (1 if parenthesis[1] else -1), parenthesis.end()
            self._token_bytes.check(end - begin)
        return end
