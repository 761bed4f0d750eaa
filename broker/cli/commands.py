"""The subcommands. Each starts its broker first, so that a worker warms up while the rest is imported."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from .console import CommandError, Status

if TYPE_CHECKING:
    from ... import Broker, Limits


def batch(options: Namespace) -> int:
    with _start_broker(options.workers, options) as broker:
        from .batch import BatchCommand

        return BatchCommand(broker, options).run()


def preview(options: Namespace) -> int:
    with _start_broker(1, options) as broker:
        from .preview import run

        return run(broker, options)


def serve(options: Namespace) -> int:
    with _start_broker(options.workers, options) as broker:
        from ..sidecar.server import serve

        serve(broker)
    return Status.COMPLETE


def doctor(options: Namespace) -> int:
    from ..doctor import run

    return run(_load_limits(options.limits), options.json, frozenset(options.require))


def schema(_: Namespace) -> int:
    import json

    from ..schema import json_schema

    print(json.dumps(json_schema(), indent=2))
    return Status.COMPLETE


def version() -> str:
    from ... import __version__

    return __version__


def _start_broker(workers: int | None, options: Namespace) -> Broker:
    from ... import Broker

    return Broker(workers, _load_limits(options.limits), require=options.require)


def _load_limits(file: str | None) -> Limits:
    from ...protocol.errors import LimitsError
    from ...protocol.limits import Limits

    try:
        return Limits.load(file)
    except LimitsError as error:
        raise CommandError(error.message) from None
