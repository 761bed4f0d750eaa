"""How far LZW data expands (ISO 32000-2, 7.4.4.2). qpdf can stop every filter at a size but this."""

_CLEAR, _END, _TABLE_SIZE = 256, 257, 4096


def expands_past(data: bytes, limit: int, early_change: int) -> bool:
    """Follow the codes, keeping only the length of each entry."""
    if len(data) * _TABLE_SIZE <= limit:
        return False
    lengths = [1] * (_END + 1)
    total = previous = bits = held = 0
    width = 9
    for byte in data:
        held = held << 8 | byte
        bits += 8
        if bits < width:
            continue
        bits -= width
        code, held = held >> bits, held & ((1 << bits) - 1)
        if code == _CLEAR:
            del lengths[_END + 1 :]
            previous, width = 0, 9
            continue
        if previous and len(lengths) < _TABLE_SIZE:
            lengths.append(previous + 1)
        if code == _END or code >= len(lengths):
            return False
        previous = lengths[code]
        total += previous
        if total > limit:
            return True
        width = min(12, (len(lengths) + early_change).bit_length())
    return False
