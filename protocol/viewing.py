"""What a viewer lays over a page's picture: words, hits and links."""

import re

from .results import Result
from .values import Coordinate, Fraction, Index, Rect, Value

# The addresses that a link may have. Other schemes can run a script, start a program or open a local file.
SAFE_URI = re.compile(
    r"(?:(?:https?|s?ftps?)://[^/\\]|mailto:|tel:)[^\x00-\x1f\x7f]*", re.IGNORECASE | re.ASCII
)


class Word(Value, frozen=True):
    """Text between two spaces on one line, or one Chinese or Japanese character."""

    text: str
    start: Index
    """Its index in the page's text, in code points."""
    rect: Rect


class TextLayer(Result, frozen=True, kw_only=True):
    """All of one page's text in reading order, a paragraph to a line."""

    page_index: Index
    text: str
    words: tuple[Word, ...]


class Hit(Value, frozen=True, kw_only=True):
    """A place where the query stands: on a page of a PDF, or in a paragraph of a Word file."""

    page_index: Index | None = None
    rects: tuple[Rect, ...] = ()
    """One for each line."""
    paragraph_index: Index | None = None
    excerpt: str


class Hits(Result, frozen=True, kw_only=True):
    """What a search found, in reading order from the page where it started."""

    hits: tuple[Hit, ...]


class HitsPart(Hits, frozen=True, kw_only=True):
    """The hits that a stream has found since its last part."""

    progress: Fraction


class Link(Value, frozen=True, kw_only=True):
    """An area of a page that leads to an address, or to a page and perhaps to a point on it."""

    rect: Rect
    uri: str | None = None
    page_index: Index | None = None
    x: Coordinate | None = None
    y: Coordinate | None = None
