"""Fuzz the reader of printed contents.

    python -m tests.fuzz.printed_contents -max_total_time=600 -rss_limit_mb=1024 -timeout=30

The input sets a book and its contents, and strews lines and links over it. No two headings may share their
place, the levels may leave none out, and pages and sections must have the headings of the whole.
"""

from tests.fuzz.harness import fuzz, opened

# isort: split
from fixtures.contents import CHAPTERS, LEFT, PITCH, RIGHT, TOP, Book
from midashi.protocol.requests import ReadHeadings, ReadSections

TITLES = [title for _, title in CHAPTERS]
TITLES += [
    "I Land",
    "II Water",
    "Part 2",
    "1.0 Sea",
    "2.3.1 Reef",
    "第1章 港",
    "第２節",
    "נמל",
    "Quays",
    "A.1 Map",
]
PIECES = [*TITLES, "1", "12", "2.1", "A", "I", "iv", "ıx", "- 3 -", "3-4", "²", "٣", "９", "①", "....", ". "]
PIECES += [" ", "  ", "\t", "•", "-", "…", "\xad", "Chapter 2", "Figure 1", "Contents", "that goes on " * 6]
NUMBERS = ["{}", "{}", "{}", "- {} -", "0{}", "A-{}", "2-{}", "{}0", "iii", "0", "9999"]
LEADERS = [".", " .", " ", "…", "-", None]
LEFTS = [LEFT, LEFT, 48, 90, 200, 318, 520]
SIZES = [10, 10, 12, 16, 0.1, 0, 300]


def phrase(choose):
    return "".join(choose.PickValueInList(PIECES) for _ in range(choose.ConsumeIntInRange(1, 3)))


def write_book(choose):
    book, pick = Book(), choose.PickValueInList
    front = [book.page() for _ in range(choose.ConsumeIntInRange(1, 2))]
    outline = [(choose.ConsumeIntInRange(1, 4), pick(TITLES)) for _ in range(pick([0, 3, 12]))]
    show = pick([lambda title: [title], lambda title: title.split(" ", 1)])
    book.write(CHAPTERS[: pick([8, 3, 0])] + outline, pick(NUMBERS).format, show)
    lists = pick([front, [book.page()]])
    half = pick([len(book.headings), len(book.headings) // 2])
    for page, headings in ((lists[0], book.headings[:half]), (lists[-1], book.headings[half:])):
        left, right = pick([(LEFT, RIGHT), (LEFT, 294), (318, RIGHT)])
        style = {"leader": pick(LEADERS), "linked": choose.ConsumeBool(), "indent": pick([12, 0, 30])}
        book.list(page, headings, top=pick([TOP, 400, 770]), left=left, right=right, **style)
    return book, lists


def strew(book, lists, choose):
    pages, pick = book.pdf.pages, choose.PickValueInList
    while choose.remaining_bytes():
        page, x = pick(pick([lists, pages])), pick(LEFTS)
        y = TOP + PITCH // 2 * choose.ConsumeIntInRange(-94, 14)
        match choose.ConsumeIntInRange(0, 5):
            case 0:
                rect = (x, y - 2, x + pick([9, 90, 460, -9]), y + pick([10, 40]))
                book.link(page, rect, choose.ConsumeIntInRange(0, len(pages) - 1), pick([514, None, -9999]))
            case 1 if book.headings:
                entry = pick(book.headings)._replace(title=f"{phrase(choose)} x", number=pick(PIECES[18:31]))
                book.entry(page, entry, y, leader=pick(LEADERS), linked=choose.ConsumeBool())
            case 2:
                text = phrase(choose)
                for each in pages:
                    each.text(text, at=(x, y))
            case 3:
                page["Rotate"] = pick([90, 180])
                book.pdf.label(pages.index(page), S=pick(["/r", "/D", "/A"]))
            case _:
                page.text(phrase(choose), at=(x, y), size=pick(SIZES))


def check(choose):
    book, lists = write_book(choose)
    strew(book, lists, choose)
    with opened(book.pdf.save()) as document:
        headings = document.ask(ReadHeadings(source="contents")).headings
        assert len({(each.page_index, each.id) for each in headings}) == len(headings)
        levels = {each.level for each in headings}
        assert levels == set(range(1, len(levels) + 1))
        if headings:
            page = headings[-1].page_index
            alone = document.ask(ReadHeadings(source="contents", page_index=page)).headings
            assert alone == tuple(each for each in headings if each.page_index == page)
            sections = document.ask(ReadSections(source="contents"), seconds=0).sections
            assert tuple(each.heading for each in sections if each.heading) == headings


if __name__ == "__main__":
    fuzz(check, most_bytes=160)
