"""`python -m midashi.worker` is what a broker starts."""

import gc

if __name__ == "__main__":
    gc.disable()  # imports leave next to no garbage
    from .main import main

    main()
