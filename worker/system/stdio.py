"""Standard input and output, taken out of the libraries' reach."""

import os


def take_standard_streams() -> tuple[int, int]:
    """Move the channel to new descriptors, so that whatever a library prints goes nowhere."""
    taken = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    os.close(nowhere)
    return taken
