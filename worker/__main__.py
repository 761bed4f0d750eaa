"""`python -m midashi.worker` is what a broker starts."""

from .main import main

if __name__ == "__main__":
    main()
