"""The tools that are compared. Each imports its library itself, so that a process holds only one."""

import zipfile
from contextlib import suppress

Found = list[tuple[int, str]]


class Midashi:
    def __init__(self) -> None:
        from midashi import Broker

        self.broker = Broker()

    def whole(self, path: str) -> Found:
        with self.broker.open(path) as document:
            return [(heading.level, heading.title) for heading in document.headings().headings]

    def pages(self, path: str, count: int) -> Found:
        with self.broker.open(path) as document:
            outlines = map(document.headings, range(min(count, document.page_count)))
            return [(heading.level, heading.title) for outline in outlines for heading in outline.headings]

    def batch(self, *paths: str) -> Found:
        # From the tags alone, as the peer reads no bookmarks. A file that fails has no headings.
        results = (getattr(result, "headings", ()) for _, result in self.broker.map(paths, source="tags"))
        return [(heading.level, heading.title) for headings in results for heading in headings]

    def sections(self, *paths: str) -> Found:
        results = (getattr(result, "sections", ()) for _, result in self.broker.map(paths, sections=True))
        headings = (section.heading for sections in results for section in sections if section.heading)
        return [(heading.level, heading.title) for heading in headings]


class PyMuPDF:
    def __init__(self) -> None:
        import pymupdf

        from .pymupdf_script import headings

        pymupdf.TOOLS.mupdf_display_errors(False)
        self.whole = self.pages = headings

    def batch(self, *paths: str) -> Found:
        found = []
        for path in paths:
            with suppress(Exception):  # MuPDF's errors share no narrower base
                found += self.whole(path)
        return found

    def sections(self, *paths: str) -> None:
        """Every page's text with its structure, of which a caller would still have to make sections."""
        import pymupdf

        for path in paths:
            with suppress(Exception), pymupdf.open(path) as document:
                for page in document:
                    page.get_text("dict", flags=pymupdf.TEXT_COLLECT_STRUCTURE)


class PythonDocx:
    def whole(self, path: str) -> Found:
        from docx import Document

        styled = ((paragraph.style.name or "", paragraph) for paragraph in Document(path).paragraphs)
        return [(int(name[8:]), paragraph.text) for name, paragraph in styled if name[:-1] == "Heading "]

    def sections(self, path: str) -> None:
        from docx import Document

        for paragraph in Document(path).paragraphs:
            _ = paragraph.style.name, paragraph.text


class Lxml:
    """The floor for any reader that is built on lxml. It looks for no headings."""

    def whole(self, path: str) -> None:
        from lxml import etree

        with zipfile.ZipFile(path) as archive:
            etree.fromstring(archive.read(main_part(archive)))


def main_part(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    """In a long document it is the largest XML part."""
    parts = (part for part in archive.infolist() if part.filename.endswith(".xml"))
    return max(parts, key=lambda part: ("document" in part.filename, part.file_size))


TOOLS = {"midashi": Midashi, "PyMuPDF": PyMuPDF, "python-docx": PythonDocx, "lxml": Lxml}
