"""A password comes from a file, the environment or a prompt. Arguments are public, so never from those."""

import os
import sys
from collections.abc import Callable
from typing import TypeVar

from ...protocol.errors import Error, PasswordRequiredError, WrongPasswordError
from .console import CommandError, printable, say

T = TypeVar("T")

_ATTEMPTS = 3


class Passwords:
    def __init__(self, password_file: str | None) -> None:
        from_environment = os.environ.get("MIDASHI_PASSWORD") or None
        self.given = from_environment if password_file is None else _first_line(password_file)
        self._last_accepted: str | None = None

    def follow_up(self, file: str, first: T | Error, attempt: Callable[[str], T | Error]) -> T | Error:
        """The file's final answer. `first` came from trying the given password."""
        if isinstance(first, WrongPasswordError) and self.given and self.given != self.given.strip():
            return WrongPasswordError(f"{first} It starts or ends with white space, which counts.")
        return self._unlock(file, attempt) if isinstance(first, PasswordRequiredError) else first

    def _unlock(self, file: str, attempt: Callable[[str], T | Error]) -> T | Error:
        """Try passwords on a file that asked for one: the last that worked, then what the user types."""
        result: T | Error = PasswordRequiredError(
            "The file is encrypted. Set MIDASHI_PASSWORD, use --password-file, or type it on a terminal."
        )
        if self._last_accepted and not isinstance(again := attempt(self._last_accepted), WrongPasswordError):
            return again
        for tried in range(_ATTEMPTS):
            if tried:
                say(file, "That password does not open the file.")
            if not (password := _prompt(file)):
                break
            if not isinstance(result := attempt(password), WrongPasswordError):
                self._last_accepted = password
                break
        return result


def _prompt(file: str) -> str | None:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        return None
    import getpass

    try:
        return getpass.getpass(f"Password for {printable(file)} (Enter skips it): ", sys.stderr)
    except (EOFError, UnicodeDecodeError):
        print(file=sys.stderr)
        return None


def _first_line(path: str) -> str:
    try:
        with open(path, encoding="utf-8-sig") as file:
            password = file.readline(4096).removesuffix("\n")
    except OSError as error:
        raise CommandError(
            f"Cannot read the password file {path}: {error.strerror}. Check the path."
        ) from None
    except UnicodeDecodeError:
        raise CommandError(f"The password file {path} is not UTF-8. Save it again as UTF-8.") from None
    if not password:
        raise CommandError(f"The first line of {path} is empty. Put the password there.")
    return password
