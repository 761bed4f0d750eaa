"""The tools that are compared. Each imports its library itself, so that a process holds only one."""

import zipfile
from contextlib import suppress

from .sidecar_client import SidecarClient

Found = list[tuple[int, str]]


class Tool:
    suffix = ".pdf"

    def warm_up(self, sample: str) -> None:
        """Load what is imported lazily."""
        self.whole(sample)


class Midashi(Tool):
    def __init__(self) -> None:
        from midashi import Broker

        self.broker = Broker()

    def whole(self, path: str) -> Found:
        with self.broker.open(path) as document:
            return [(heading.level, heading.title) for heading in document.headings().headings]

    def streamed(self, path: str) -> Found:
        with self.broker.open(path) as document, document.stream() as parts:
            return [(heading.level, heading.title) for part in parts for heading in part.headings]

    def search(self, path: str, query: str) -> int:
        with self.broker.open(path) as document:
            return len(document.search(query).hits)

    def pages(self, path: str, count: int) -> Found:
        with self.broker.open(path) as document:
            outlines = map(document.headings, range(min(count, document.page_count)))
            return [(heading.level, heading.title) for outline in outlines for heading in outline.headings]

    def batch(self, *paths: str) -> Found:
        """From the tags alone, as the peer reads no bookmarks."""
        return self.any_headings(*paths, source="tags")

    def any_headings(self, *paths: str, source: str = "auto") -> Found:
        """A file that fails has no headings."""
        results = (getattr(result, "headings", ()) for _, result in self.broker.map(paths, source=source))
        return [(heading.level, heading.title) for headings in results for heading in headings]

    def sections(self, *paths: str) -> Found:
        results = (getattr(result, "sections", ()) for _, result in self.broker.map(paths, sections=True))
        headings = (section.heading for sections in results for section in sections if section.heading)
        return [(heading.level, heading.title) for heading in headings]


class MidashiOnWord(Midashi):
    suffix = ".docx"


class MidashiSidecar(Tool):
    def __init__(self) -> None:
        self._client = SidecarClient()

    def whole(self, path: str) -> Found:
        return [(each["level"], each["title"]) for each in self._client.ask(path, "headings")["headings"]]


class PyMuPDF(Tool):
    def __init__(self) -> None:
        import pymupdf

        from .pymupdf_script import headings

        pymupdf.TOOLS.mupdf_display_errors(False)
        self.whole = self.streamed = self.pages = headings
        self.any_headings = self.batch

    def search(self, path: str, query: str) -> int:
        import pymupdf

        with pymupdf.open(path) as document:
            return sum(len(page.search_for(query)) for page in document)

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


class PyMuPDF4LLM(Tool):
    def sections(self, *paths: str) -> None:
        """Markdown with headings. midashi has no OCR, so that is off."""
        import pymupdf4llm

        for path in paths:
            pymupdf4llm.to_markdown(path, use_ocr=False)

    whole = sections


class PythonDocx(Tool):
    suffix = ".docx"

    def whole(self, path: str) -> Found:
        from docx import Document

        styled = ((paragraph.style.name or "", paragraph) for paragraph in Document(path).paragraphs)
        return [(int(name[8:]), paragraph.text) for name, paragraph in styled if name[:-1] == "Heading "]

    def sections(self, path: str) -> None:
        from docx import Document

        for paragraph in Document(path).paragraphs:
            _ = paragraph.style.name, paragraph.text


class Lxml(Tool):
    """The floor for any reader that is built on lxml. It looks for no headings."""

    suffix = ".docx"

    def whole(self, path: str) -> None:
        from lxml import etree

        with zipfile.ZipFile(path) as archive:
            etree.fromstring(archive.read(main_part(archive)))


def main_part(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    """In a long document it is the largest XML part."""
    parts = (part for part in archive.infolist() if part.filename.endswith(".xml"))
    return max(parts, key=lambda part: ("document" in part.filename, part.file_size))


TOOLS = {
    "midashi": Midashi,
    "midashi on Word": MidashiOnWord,
    "midashi serve": MidashiSidecar,
    "PyMuPDF": PyMuPDF,
    "pymupdf4llm": PyMuPDF4LLM,
    "python-docx": PythonDocx,
    "lxml": Lxml,
}
