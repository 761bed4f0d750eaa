"""`midashi preview`: a page as a PNG file, with each heading boxed and labelled by level."""

import os
from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from PIL import Image, ImageDraw, ImageFont

from ... import Broker, Document
from ...protocol.errors import Error
from ...protocol.pages import Ascending, to_pages
from ...protocol.picture import Picture
from ...protocol.results import Heading
from ...protocol.values import Rect
from .console import CommandError, Status, printable, say
from .passwords import Passwords
from .report import report, worst

# By level, and told apart by most colour-blind readers. The label says the same in text.
_COLOURS = ("#c44e00", "#0072b2", "#007a59", "#a8407e", "#8a6d00", "#555555")


def run(broker: Broker, options: Namespace) -> Status:
    if not options.output.lower().endswith(".png"):
        raise CommandError(f"{options.output} is not named .png. Give -o a name that ends in .png.")
    document = _open(broker, options)
    if isinstance(document, Error):
        return report(options.file, document)
    with document:
        return worst(set(_preview_each(document, options)))


def _open(broker: Broker, options: Namespace) -> Document | Error:
    def attempt(password: str | None) -> Document | Error:
        try:
            return broker.open(options.file, password, options.repair)
        except Error as error:
            return error

    passwords = Passwords(options.password_file)
    return passwords.follow_up(options.file, attempt(passwords.given), attempt)


def _preview_each(document: Document, options: Namespace) -> Iterator[Status]:
    pages = _pages(document, options)
    first_two = list(islice(pages, 2))
    for page in chain(first_two, pages):
        try:
            document.geometry(page)
        except Error as error:  # after a broken page tree no later page exists, however many the file claims
            yield report(options.file, error)
            return
        yield _preview(document, page, _target(options, page if len(first_two) > 1 else None), options)


def _pages(document: Document, options: Namespace) -> Iterator[int]:
    count = document.page_count
    if count is None:
        message = f"{options.file}: A Word file has no pages to draw. Export it as a PDF first."
        raise CommandError(message, Status.FAILED)
    if any(pages.start >= count for pages in options.pages):
        raise CommandError(f"{options.file}: The last page is {count}. Choose --pages up to that.")
    return iter(Ascending(to_pages(options.pages), count))


def _target(options: Namespace, page: int | None) -> str:
    """The file for one of several pages, or for the only one. It is not the input, under any of its names."""
    stem, suffix = options.output[:-4], options.output[-4:]
    target = options.output if page is None else f"{stem}-{page + 1}{suffix}"
    if os.path.exists(target) and os.path.samefile(target, options.file):
        raise CommandError(f"{target} is the document itself. Give -o another name.")
    return target


def _preview(document: Document, page: int, target: str, options: Namespace) -> Status:
    try:
        picture = document.render(page, options.scale, options.rotation)
        outline = document.headings(page, options.source)
    except Error as error:
        return report(options.file, error)
    except ValueError as error:
        raise CommandError(str(error)) from None
    try:
        _draw(picture, outline.headings).save(target, "PNG")
    except OSError as error:
        raise CommandError(f"Cannot write {target}: {error.strerror}. Check -o.", Status.FAILED) from None
    print(printable(target))
    for heading in outline.headings:
        if heading.rect is None:
            remark = f'H{heading.level} "{heading.title}" has no verified box. [{heading.reason}]'
            say(options.file, f"page {page + 1}", remark)
    return report(options.file, outline)


def _draw(picture: Picture, headings: Iterable[Heading]) -> Image.Image:
    image = Image.frombytes("RGB", (picture.width, picture.height), picture.pixels)
    unit = max(1, round(min(picture.scale, 8)))
    for heading in headings:
        if heading.rect:
            box = picture.geometry.rect_to_pixels(heading.rect, picture.scale, picture.rotation)
            if box[0] < image.width and box[1] < image.height and min(box[2:]) > 0:
                _mark(image, _clip(box, image, margin=2 * unit), heading.level, unit)
    return image


def _clip(box: Rect, image: Image.Image, margin: int) -> Rect:
    left, top, right, bottom = box
    return (
        max(left - margin, 0),
        max(top - margin, 0),
        min(right + margin, image.width),
        min(bottom + margin, image.height),
    )


def _mark(image: Image.Image, box: Rect, level: int, unit: int) -> None:
    """Draw the box, with its label to the left or, where there is no room, above."""
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(9 * unit)
    colour, label = _COLOURS[min(level, len(_COLOURS)) - 1], f"H{level}"
    width, height = pen.textlength(label, font) + 4 * unit, 12 * unit
    x, y = (box[0] - width, box[1]) if box[0] >= width else (box[0], max(box[1] - height, 0))
    pen.rectangle(box, outline=colour, width=unit)
    pen.rectangle((x, y, x + width, y + height), fill=colour)
    pen.text((x + width / 2, y + height / 2), label, fill="white", font=font, anchor="mm")
