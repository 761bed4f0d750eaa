"""Where an inline image ends, found without decoding it (ISO 32000-2, 8.9.7)."""

import re

# Image data can hold "EI" by chance, but is then seldom followed by plain text.
_END = re.compile(
    rb"(?<![A-Za-z])EI(?=[\0\t\n\f\r /]|\Z)(?=[\t\n\f\r -~]{0,10}+(?:(?<=[\t\n\f\r -~]{10})|\Z))"
)
_END_AT_ONCE = re.compile(rb"[\0\t\n\f\r ]*+EI(?![^\0\t\n\f\r /])")
_COMPONENTS = {
    b"/G": 1, b"/DeviceGray": 1, b"/RGB": 3, b"/DeviceRGB": 3, b"/CMYK": 4, b"/DeviceCMYK": 4, None: 1
}  # fmt: skip


def find_end(data: bytes, start: int, header: list[bytes]) -> int:
    """The offset after `EI`, for an image whose data begins at `start`."""
    length = _length(dict(zip(header[::2], header[1::2], strict=False)))
    end = _END_AT_ONCE.match(data, start + length) if length else None
    end = end or _END.search(data, start)
    return end.end() if end else len(data)


def _length(header: dict[bytes, bytes]) -> int:
    """The length of the data where the header gives it away, else 0."""

    def entry(short: bytes, long: bytes) -> bytes | None:
        return header.get(short, header.get(long))

    def amount(short: bytes, long: bytes, default: int = 0) -> int:
        written = entry(short, long) or b""
        return int(written) if written.isdigit() and len(written) < 7 else default

    if entry(b"/F", b"/Filter"):
        return amount(b"/L", b"/Length")
    space = entry(b"/CS", b"/ColorSpace")
    components = 1 if space and space.startswith(b"[") else _COMPONENTS.get(space, 0)
    row_bits = amount(b"/W", b"/Width") * components * amount(b"/BPC", b"/BitsPerComponent", 1)
    return (row_bits + 7) // 8 * amount(b"/H", b"/Height")
