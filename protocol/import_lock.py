"""The lock that the host holds for every late import.

A fork in the middle of another thread's import would inherit that module's own lock, held for ever.
So a fork waits for this one.
"""

import _thread
import os

IMPORT_LOCK = _thread.RLock()

if hasattr(os, "register_at_fork"):
    _release = IMPORT_LOCK.release
    os.register_at_fork(before=IMPORT_LOCK.acquire, after_in_parent=_release, after_in_child=_release)
