"""A worker's life. In the states that end in -ING, its thread is carrying out an order."""

import enum


class State(enum.Enum):
    STARTING = enum.auto()
    SPARE = enum.auto()
    """It is confined, and holds no document."""
    OPENING = enum.auto()
    IDLE = enum.auto()
    """It holds a document, and perhaps readings that are under way."""
    WORKING = enum.auto()
    CLOSING = enum.auto()
    """It gives up its document to take another, which only a raised `documents_per_worker` allows."""
    ENDING = enum.auto()
    ENDED = enum.auto()


class Event(enum.Enum):
    OPEN = enum.auto()
    WORK = enum.auto()
    CLOSE = enum.auto()
    END = enum.auto()
    DONE = enum.auto()
    """The order is over, in success or failure. Killing the process is what cuts an order short."""


TRANSITIONS: dict[State, dict[Event, State]] = {
    State.STARTING: {Event.DONE: State.SPARE},
    State.SPARE: {Event.OPEN: State.OPENING, Event.END: State.ENDING},
    State.OPENING: {Event.DONE: State.IDLE},
    State.IDLE: {Event.WORK: State.WORKING, Event.CLOSE: State.CLOSING, Event.END: State.ENDING},
    State.WORKING: {Event.DONE: State.IDLE},
    State.CLOSING: {Event.DONE: State.SPARE},
    State.ENDING: {Event.DONE: State.ENDED},
    State.ENDED: {},
}
