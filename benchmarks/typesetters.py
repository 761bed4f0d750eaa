"""Each function writes a manuscript as one producer would."""

import importlib.util
import os
import shutil
import subprocess
import tempfile
import textwrap
from pathlib import Path

from fixtures.pdf import Pdf, literal
from fixtures.pdf_syntax import Object

from .manuscript import LANGUAGES, ManuscriptBlock


def chromium(blocks: list[ManuscriptBlock], code: str, target: Path) -> None:
    flags = ["--headless", "--disable-gpu", "--no-first-run", "--no-pdf-header-footer"]
    flags += ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
    flags += ["--disable-sync", "--generate-pdf-document-outline"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")  # Chromium does not start as root without it
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        source = _write_html(blocks, code, folder)
        _run(
            "chromium",
            *flags,
            f"--user-data-dir={folder}/profile",
            f"--print-to-pdf={target}",
            source.as_uri(),
        )


def libreoffice(blocks: list[ManuscriptBlock], code: str, target: Path) -> None:
    export = 'pdf:writer_pdf_Export:{"UseTaggedPDF":{"type":"boolean","value":"true"}}'
    with tempfile.TemporaryDirectory() as folder:
        source = _write_html(blocks, code, folder)
        flags = ["--headless", f"-env:UserInstallation={Path(folder, 'profile').as_uri()}"]
        _run(
            "soffice",
            *flags,
            "--infilter=HTML (StarWriter)",
            "--convert-to",
            export,
            "--outdir",
            folder,
            source,
        )
        shutil.move(source.with_suffix(".pdf"), target)


def weasyprint(blocks: list[ManuscriptBlock], code: str, target: Path) -> None:
    from weasyprint import HTML

    HTML(string=_html(blocks, code)).write_pdf(target, pdf_variant="pdf/ua-1")


def typst(blocks: list[ManuscriptBlock], code: str, target: Path) -> None:
    from typst import compile

    preamble = f'#set text(font: "{LANGUAGES[code].font}", lang: "{code}")\n#set page(numbering: "1")'
    body = (f"{'=' * level} {text}" if level else text for level, text in blocks)
    target.write_bytes(compile("\n\n".join((preamble, *body)).encode()))


def plain(blocks: list[ManuscriptBlock], code: str, target: Path) -> None:
    """Our own builder, for English only. Every block is a child of one element."""
    pdf = Pdf()
    pdf.fonts["F1"] = Object(Type="/Font", Subtype="/Type1", BaseFont="/Times-Roman")
    page = pdf.page()
    for level, text in blocks:
        lines = textwrap.wrap(text, 100)
        if page.baseline - 14 * len(lines) < 60:
            page = pdf.page()
        with page.marked(pdf.element(f"H{level}" if level else "P")):
            shown = " ".join(f"{literal(line.encode())} '" for line in lines)
            page.write(f"BT /F1 11 Tf 14 TL 72 {page.baseline} Td {shown} ET")
        page.baseline -= 14 * len(lines) + 8
    for page in pdf.pages:
        page.stream.encode()
    pdf.save(target)


def word(blocks: list[ManuscriptBlock], code: str, target: Path, *, run_per_word: bool = False) -> None:
    """A run for each word gives the bulk of XML that a much-edited document has."""
    from docx import Document

    document = Document()
    for level, text in blocks:
        paragraph = document.add_heading(level=level) if level else document.add_paragraph()
        for run in textwrap.wrap(text, 12, drop_whitespace=False) if run_per_word else [text]:
            paragraph.add_run(run)
    document.save(str(target))


def installed() -> list[str]:
    found = {
        "chromium": shutil.which("chromium"),
        "libreoffice": shutil.which("soffice"),
        "typst": importlib.util.find_spec("typst"),
        "weasyprint": importlib.util.find_spec("weasyprint"),
    }
    return [name for name, place in found.items() if place]


def _html(blocks: list[ManuscriptBlock], code: str) -> str:
    language = LANGUAGES[code]
    style = f"body, h1, h2, h3, p {{font-family: '{language.font}'}} p {{font-size: 11pt}}"
    body = "\n".join(f"<h{level}>{text}</h{level}>" if level else f"<p>{text}</p>" for level, text in blocks)
    return (
        f'<!doctype html><html lang="{code}"><head><meta charset="utf-8"><title>Book</title>'
        f'<style>{style}</style></head><body dir="{language.direction}">{body}</body></html>'
    )


def _write_html(blocks: list[ManuscriptBlock], code: str, folder: str) -> Path:
    source = Path(folder, "book.html")
    source.write_text(_html(blocks, code), encoding="utf-8")
    return source


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True, capture_output=True)
