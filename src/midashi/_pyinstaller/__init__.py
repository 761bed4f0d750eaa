"""PyInstaller finds this folder through an entry point, so a frozen application needs no code of its own."""

import os


def hook_dirs() -> list[str]:
    return [os.path.dirname(__file__)]
