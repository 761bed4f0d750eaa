"""What nearly every PDF needs, made ahead in a template so that its forks need not."""

from .content import skim


def warm_up() -> None:
    skim.compile_ahead()
