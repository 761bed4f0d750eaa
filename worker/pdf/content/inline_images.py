"""Where an inline image ends, found without decoding it (ISO 32000-2, 8.9.7)."""

from collections.abc import Iterator

from ....protocol.patterns import compile_lazily

# Image data can hold "EI" by chance, but is then seldom followed by plain text.
_END = compile_lazily(
    rb"(?<![A-Za-z])EI(?=[\0\t\n\f\r /]|\Z)(?=[\t\n\f\r -~]{0,10}+(?:(?<=[\t\n\f\r -~]{10})|\Z))"
)
_END_AT_ONCE = compile_lazily(rb"[\0\t\n\f\r ]*+EI(?![^\0\t\n\f\r /])")
_COMPONENTS = {
    b"/G": 1, b"/DeviceGray": 1, b"/RGB": 3, b"/DeviceRGB": 3, b"/CMYK": 4, b"/DeviceCMYK": 4, None: 1
}  # fmt: skip
# Data that is written as text has "EI" and plain text by chance far more often, but it marks its own end.
_END_OF_TEXT = {b"/A85": b"~>", b"/ASCII85Decode": b"~>", b"/AHx": b">", b"/ASCIIHexDecode": b">"}
_FIRST_FILTER = compile_lazily(rb"\[?\s*(/\w+)")


def find_end(data: bytes, start: int, header: list[bytes]) -> int:
    """The offset after `EI`, for an image whose data begins at `start`."""
    for length in _lengths(data, start, dict(zip(header[::2], header[1::2], strict=False))):
        if 0 < length <= len(data) and (end := _END_AT_ONCE.match(data, start + length)):
            return end.end()
    end = _END.search(data, start)
    return end.end() if end else len(data)


def _lengths(data: bytes, start: int, header: dict[bytes, bytes]) -> Iterator[int]:
    """The lengths that the data may have, as far as the header gives them away."""

    def entry(short: bytes, long: bytes) -> bytes | None:
        return header.get(short, header.get(long))

    def amount(short: bytes, long: bytes, default: int = 0) -> int:
        written = entry(short, long) or b""
        return int(written) if written.isdigit() and len(written) < 10 else default

    if first_filter := _FIRST_FILTER.match(entry(b"/F", b"/Filter") or b""):
        yield amount(b"/L", b"/Length")
        if (mark := _END_OF_TEXT.get(first_filter[1])) and (at := data.find(mark, start)) >= 0:
            yield at + len(mark) - start
        return
    space = entry(b"/CS", b"/ColorSpace")
    # Any other colour space is indexed, or named in the resources.
    for components in (_COMPONENTS[space],) if space in _COMPONENTS else (1, 3, 4):
        row_bits = amount(b"/W", b"/Width") * components * amount(b"/BPC", b"/BitsPerComponent", 1)
        yield (row_bits + 7) // 8 * amount(b"/H", b"/Height")
