"""The worker processes, and the one thread that decides what each of them does."""
