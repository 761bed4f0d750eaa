"""From the paths on the command line to the files to read."""

import os
from collections.abc import Iterable, Iterator

from ...protocol.errors import UnreadableError
from .console import say

_SUFFIXES = (".pdf", ".docx", ".docm", ".dotx", ".dotm")
# Word's lock files and macOS's metadata files are named after a document, and hold none.
_COMPANIONS = ("~$", "._")


class Files:
    """The files in the order given, with each folder's documents in the order of their names."""

    def __init__(self, arguments: Iterable[str]) -> None:
        self.paths: list[str] = []
        # A folder that cannot be listed keeps its place among the paths, and fails there.
        self.failures: dict[str, UnreadableError] = {}
        for path in _expand_wildcards(arguments):
            if os.path.isdir(path):
                self._search(path)
            else:
                self.paths.append(path)

    def _search(self, top: str) -> None:
        before, passed_over = len(self.paths), 0
        pending = self._list(top)
        while pending:
            entry = pending.pop()
            if _is_real_folder(entry):
                pending += self._list(entry.path)
            elif entry.name.lower().endswith(_SUFFIXES):
                self.paths.append(entry.path)
            elif not entry.name.startswith("."):
                passed_over += 1
        if passed_over:
            what = f"links to folders, or not named {', '.join(_SUFFIXES)}"
            say(top, f"Passed over {passed_over} of its entries ({what}). Give one's own path to read it.")
        elif len(self.paths) == before:
            say(top, "The folder holds no PDF or Word file.")

    def _list(self, folder: str) -> list[os.DirEntry[str]]:
        """The folder's entries, last first."""
        try:
            with os.scandir(folder) as entries:
                wanted = [entry for entry in entries if not entry.name.startswith(_COMPANIONS)]
        except OSError as error:
            self.paths.append(folder)
            self.failures[folder] = UnreadableError(
                f"The folder cannot be listed: {error.strerror}. Check its permissions."
            )
            return []
        return sorted(wanted, key=lambda entry: entry.name, reverse=True)


def _is_real_folder(entry: os.DirEntry[str]) -> bool:
    """Links to folders are not followed, so no loop can form. Resolving the path finds junctions too."""
    if not os.path.isdir(entry):
        return False
    return os.path.realpath(entry) == os.path.join(os.path.realpath(os.path.dirname(entry)), entry.name)


def _expand_wildcards(arguments: Iterable[str]) -> Iterator[str]:
    """Windows shells leave `*.pdf` to the program."""
    for argument in arguments:
        if "*" in argument and not os.path.lexists(argument):
            import glob

            yield from sorted(glob.glob(argument.replace("[", "[[]"))) or [argument]
        else:
            yield argument
