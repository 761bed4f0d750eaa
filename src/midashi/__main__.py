"""`python -m midashi` is the `midashi` command."""

from .broker.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
