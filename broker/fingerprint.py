"""Telling whether an open file's content has changed.

A program can write a file and then set its modification time back, but not its change time. That also
moves when the file is merely renamed, deleted or tagged, after which the open file is as good as before.
"""

import os
import zlib

from . import system

# Up to this size, a checksum costs a few milliseconds and settles the question.
_CHECKSUM_UP_TO_BYTES = 16 * 2**20
_CHUNK_BYTES = 2**18


class Fingerprint:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        status = os.fstat(descriptor)
        self._size, self._modified = status.st_size, status.st_mtime_ns
        self._is_small = self._size <= _CHECKSUM_UP_TO_BYTES
        self._seen = system.change_time(descriptor, status), self._evidence(status)

    def matches(self) -> bool:
        try:
            status = os.fstat(self._descriptor)
            return (status.st_size, status.st_mtime_ns) == (self._size, self._modified) and self._accept(
                status
            )
        except OSError:  # as when a network share has gone
            return False

    def _accept(self, status: os.stat_result) -> bool:
        """A new change time is harmless if the checksum holds, or if a large file's entry explains it."""
        (earlier_time, earlier), changed_at = self._seen, system.change_time(self._descriptor, status)
        if changed_at == earlier_time:
            return True
        evidence = self._evidence(status)
        is_harmless = evidence == earlier if self._is_small else evidence != earlier
        if is_harmless:
            self._seen = changed_at, evidence
        return is_harmless

    def _evidence(self, status: os.stat_result) -> object:
        if not self._is_small:
            return system.describe_entry(self._descriptor, status)
        checksum = 0
        for offset in range(0, self._size, _CHUNK_BYTES):
            checksum = zlib.crc32(system.read_at(self._descriptor, offset, _CHUNK_BYTES), checksum)
        return checksum
