"""Finding out what a worker is kept from doing, by having it try."""

import os
import tempfile

from ...protocol.messages import TryEscapes
from ...protocol.protections import Protection
from .. import failures, system
from .process import Process


def try_escapes(process: Process) -> frozenset[Protection]:
    """The worker has seen no document, so its word can be taken. It aims at a file that is made for it."""
    try:
        with tempfile.TemporaryDirectory(prefix="midashi-", ignore_cleanup_errors=True) as folder:
            path = os.path.join(folder, "target")
            with open(path, "xb") as file:
                file.write(b"target")
            descriptor = system.open_path(path)
            try:
                command = TryEscapes(os.fsencode(path), process.child.lend(descriptor), os.getpid())
                refused: frozenset[Protection] = process.ask(command, frozenset[Protection])
            finally:
                os.close(descriptor)
    except OSError as error:
        raise failures.refused(error) from None
    return refused
