"""What a Windows process can give up for good, with no administrator. Each step may raise `OSError`."""

import ctypes
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes.wintypes import DWORD, HANDLE, LPVOID

assert sys.platform == "win32"

_TOKEN_QUERY, _TOKEN_ADJUST_PRIVILEGES, _TOKEN_ADJUST_DEFAULT = 0x0008, 0x0020, 0x0080
# Members of TOKEN_INFORMATION_CLASS and of PROCESS_MITIGATION_POLICY.
_TOKEN_PRIVILEGES, _TOKEN_INTEGRITY_LEVEL = 3, 25
_PROCESS_CHILD_PROCESS_POLICY = 13
_NO_CHILD_PROCESS_CREATION = 0x1
_SE_PRIVILEGE_REMOVED, _SE_GROUP_INTEGRITY = 0x04, 0x20
# S-1-16-0: revision 1, 1 subauthority, SECURITY_MANDATORY_LABEL_AUTHORITY, SECURITY_MANDATORY_UNTRUSTED_RID.
_UNTRUSTED_SID = struct.pack("<BB6BI", 1, 1, 0, 0, 0, 0, 0, 16, 0)
_CURRENT_PROCESS = HANDLE(-1)

_kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
_advapi32 = ctypes.WinDLL("advapi32", use_last_error=True)


class _Privilege(ctypes.Structure):
    """LUID_AND_ATTRIBUTES"""

    _fields_ = (("Luid", DWORD * 2), ("Attributes", DWORD))


class _Privileges(ctypes.Structure):
    """TOKEN_PRIVILEGES, with room for several times as many as Windows has."""

    _fields_ = (("PrivilegeCount", DWORD), ("Privileges", _Privilege * 256))


class _Label(ctypes.Structure):
    """TOKEN_MANDATORY_LABEL, which is one SID_AND_ATTRIBUTES."""

    _fields_ = (("Sid", LPVOID), ("Attributes", DWORD))


def forbid_child_processes() -> None:
    """It came with Windows 10 1709."""
    policy = DWORD(_NO_CHILD_PROCESS_CREATION)
    size = ctypes.c_size_t(ctypes.sizeof(policy))
    _check(_kernel32.SetProcessMitigationPolicy(_PROCESS_CHILD_PROCESS_POLICY, ctypes.byref(policy), size))


def remove_privileges() -> None:
    """One that is only disabled could be enabled again."""
    held, length = _Privileges(), DWORD()
    with _own_token(_TOKEN_QUERY | _TOKEN_ADJUST_PRIVILEGES) as token:
        room = ctypes.byref(held), ctypes.sizeof(held)
        _check(_advapi32.GetTokenInformation(token, _TOKEN_PRIVILEGES, *room, ctypes.byref(length)))
        for privilege in held.Privileges[: held.PrivilegeCount]:
            privilege.Attributes = _SE_PRIVILEGE_REMOVED
        _check(_advapi32.AdjustTokenPrivileges(token, False, ctypes.byref(held), 0, None, None))


def lower_integrity() -> None:
    """An untrusted process may write to no file, key or process that has not been labelled untrusted too."""
    sid = ctypes.create_string_buffer(_UNTRUSTED_SID)
    label = _Label(ctypes.addressof(sid), _SE_GROUP_INTEGRITY)
    size = ctypes.sizeof(label) + len(_UNTRUSTED_SID)
    with _own_token(_TOKEN_ADJUST_DEFAULT) as token:
        _check(_advapi32.SetTokenInformation(token, _TOKEN_INTEGRITY_LEVEL, ctypes.byref(label), size))


@contextmanager
def _own_token(access: int) -> Iterator[HANDLE]:
    token = HANDLE()
    _check(_advapi32.OpenProcessToken(_CURRENT_PROCESS, access, ctypes.byref(token)))
    try:
        yield token
    finally:
        _kernel32.CloseHandle(token)


def _check(succeeded: int) -> None:
    if not succeeded:
        raise ctypes.WinError(ctypes.get_last_error())
