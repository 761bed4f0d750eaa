"""The parts of the Windows API that the broker uses, as the Windows SDK declares them."""

import ctypes
import sys
from collections.abc import Callable
from ctypes import c_size_t, c_uint64, wintypes
from ctypes.wintypes import BOOL, DWORD, HANDLE, LPCWSTR, LPVOID, UINT
from typing import Any

assert sys.platform == "win32"

GENERIC_READ = 0x80000000
FILE_SHARE_READ_WRITE_DELETE = 0x1 | 0x2 | 0x4
OPEN_EXISTING = 3
DUPLICATE_SAME_ACCESS = 0x2
FILE_BASIC_INFO = 0
ERROR_HANDLE_EOF = 38

PROCESS_TERMINATE = 0x0001
PROCESS_DUP_HANDLE = 0x0040
PROCESS_SET_QUOTA = 0x0100
PROCESS_QUERY_INFORMATION = 0x0400

JOB_OBJECT_EXTENDED_LIMIT_INFORMATION = 9
JOB_OBJECT_LIMIT_ACTIVE_PROCESS = 0x0008
JOB_OBJECT_LIMIT_PROCESS_MEMORY = 0x0100
JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION = 0x0400
JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE = 0x2000

CURRENT_PROCESS = HANDLE(-1)
_INVALID_HANDLE_VALUE = HANDLE(-1).value


class Overlapped(ctypes.Structure):
    """OVERLAPPED"""

    _fields_ = (
        ("Internal", c_size_t),
        ("InternalHigh", c_size_t),
        ("Offset", DWORD),
        ("OffsetHigh", DWORD),
        ("hEvent", HANDLE),
    )


class FileBasicInfo(ctypes.Structure):
    """FILE_BASIC_INFO"""

    _fields_ = (
        ("CreationTime", wintypes.LARGE_INTEGER),
        ("LastAccessTime", wintypes.LARGE_INTEGER),
        ("LastWriteTime", wintypes.LARGE_INTEGER),
        ("ChangeTime", wintypes.LARGE_INTEGER),
        ("FileAttributes", DWORD),
    )


class BasicLimits(ctypes.Structure):
    """JOBOBJECT_BASIC_LIMIT_INFORMATION"""

    _fields_ = (
        ("PerProcessUserTimeLimit", wintypes.LARGE_INTEGER),
        ("PerJobUserTimeLimit", wintypes.LARGE_INTEGER),
        ("LimitFlags", DWORD),
        ("MinimumWorkingSetSize", c_size_t),
        ("MaximumWorkingSetSize", c_size_t),
        ("ActiveProcessLimit", DWORD),
        ("Affinity", c_size_t),
        ("PriorityClass", DWORD),
        ("SchedulingClass", DWORD),
    )


class ExtendedLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION"""

    _fields_ = (
        ("BasicLimitInformation", BasicLimits),
        ("IoInfo", c_uint64 * 6),
        ("ProcessMemoryLimit", c_size_t),
        ("JobMemoryLimit", c_size_t),
        ("PeakProcessMemoryUsed", c_size_t),
        ("PeakJobMemoryUsed", c_size_t),
    )


# A library object of our own, since the prototypes on `ctypes.windll` are shared with the host.
_library = ctypes.WinDLL("kernel32", use_last_error=True)


def _bind(name: str, result: Any, *arguments: Any) -> Callable[..., int]:
    function = getattr(_library, name)
    function.restype, function.argtypes = result, arguments

    def checked(*values: object) -> int:
        outcome: int | None = function(*values)
        if not outcome or outcome == _INVALID_HANDLE_VALUE:
            raise ctypes.WinError(ctypes.get_last_error())
        return outcome

    return checked


AssignProcessToJobObject = _bind("AssignProcessToJobObject", BOOL, HANDLE, HANDLE)
CancelIoEx = _bind("CancelIoEx", BOOL, HANDLE, LPVOID)
CloseHandle = _bind("CloseHandle", BOOL, HANDLE)
CreateFile = _bind("CreateFileW", HANDLE, LPCWSTR, DWORD, DWORD, LPVOID, DWORD, DWORD, HANDLE)
CreateJobObject = _bind("CreateJobObjectW", HANDLE, LPVOID, LPCWSTR)
DuplicateHandle = _bind(
    "DuplicateHandle", BOOL, HANDLE, HANDLE, HANDLE, wintypes.LPHANDLE, DWORD, BOOL, DWORD
)
GetFileInformationByHandleEx = _bind(
    "GetFileInformationByHandleEx", BOOL, HANDLE, ctypes.c_int, LPVOID, DWORD
)
GetFinalPathNameByHandle = _bind("GetFinalPathNameByHandleW", DWORD, HANDLE, wintypes.LPWSTR, DWORD, DWORD)
IsProcessInJob = _bind("IsProcessInJob", BOOL, HANDLE, HANDLE, wintypes.PBOOL)
OpenProcess = _bind("OpenProcess", HANDLE, DWORD, BOOL, DWORD)
ReadFile = _bind("ReadFile", BOOL, HANDLE, LPVOID, DWORD, wintypes.LPDWORD, LPVOID)
ReOpenFile = _bind("ReOpenFile", HANDLE, HANDLE, DWORD, DWORD, DWORD)
SetInformationJobObject = _bind("SetInformationJobObject", BOOL, HANDLE, ctypes.c_int, LPVOID, DWORD)
TerminateJobObject = _bind("TerminateJobObject", BOOL, HANDLE, UINT)
