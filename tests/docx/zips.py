"""Archives that lie, or that zipfile would take too long to write."""

import struct
import zipfile
import zlib

from fixtures.docx import archive

MIB = 2**20
_DIRECTORY_FIELDS = {"flags": (8, "H"), "method": (10, "H"), "crc": (16, "I"), "size": (24, "I")}


def declare(data, name, **fields):
    """Change what the directory says about an entry."""
    changed = bytearray(data)
    record = data.rindex(b"PK\x01\x02", 0, data.rindex(name.encode()))
    for field, value in fields.items():
        offset, format = _DIRECTORY_FIELDS[field]
        struct.pack_into(f"<{format}", changed, record + offset, value)
    return bytes(changed)


def swollen(files, name, marker, filler, mebibytes, **declared):
    """An archive with this much filler before the marker in one part. One deflated block is repeated."""
    before, after = files[name].encode().split(marker.encode(), 1)
    after = marker.encode() + after
    block = filler.encode() * (MIB // len(filler))
    stream = _deflate(before) + _deflate(block) * mebibytes + _deflate(after, zlib.Z_FINISH)
    if "crc" not in declared:
        declared["crc"] = _checksum([before, *[block] * mebibytes, after])
    declared.setdefault("size", len(before) + len(block) * mebibytes + len(after))
    return declare(archive(files | {name: stream}, zipfile.ZIP_STORED), name, method=8, **declared)


def _deflate(data, end=zlib.Z_FULL_FLUSH):
    deflater = zlib.compressobj(wbits=-15)
    return deflater.compress(data) + deflater.flush(end)


def _checksum(pieces):
    crc = 0
    for piece in pieces:
        crc = zlib.crc32(piece, crc)
    return crc
