"""A frozen application is its own worker. This runs before the application's code, and diverts it."""


def _divert_worker() -> None:  # in a function, since the application shares this namespace
    import sys

    from midashi.broker.pool.launch import WORKER_ARGUMENT

    if sys.argv[1:] == [WORKER_ARGUMENT]:
        from midashi.worker.main import main

        main()


_divert_worker()
del _divert_worker
