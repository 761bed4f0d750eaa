"""The format is told from the content, and a file that we do not read is named."""

import gzip
import io
import subprocess
import sys
import tarfile
import zipfile

import pytest

import midashi
from fixtures.docx import ROOT_RELS, TYPES, archive, docx, encrypt, h, relationships
from fixtures.pdf import Pdf


def pdf():
    document = Pdf()
    document.page().add("H1", "Tides")
    return document.save()


def compound(stream):
    """An encrypted document is a compound file, like the old formats. Its streams get other names."""

    def entry(name):
        return name.encode("utf-16-le").ljust(64, b"\0") + bytes([len(name) * 2 + 2])

    return encrypt(docx(), "any").replace(entry("EncryptionInfo"), entry(stream))


def package(main, media_type):
    types = "http://schemas.openxmlformats.org/package/2006/content-types"
    override = f'<Override PartName="/{main}" ContentType="application/vnd.{media_type}.main+xml"/>'
    index = {
        TYPES: f'<Types xmlns="{types}">{override}</Types>',
        ROOT_RELS: relationships(officeDocument=main),
    }
    return archive(index | {main: "<root/>"})


def tar(content):
    data, entry = io.BytesIO(), tarfile.TarInfo("report.pdf")
    entry.size = len(content)
    with tarfile.open(fileobj=data, mode="w") as file:
        file.addfile(entry, io.BytesIO(content))
    return data.getvalue()


FOREIGN = [
    (".doc", compound("WordDocument")),
    (".xls", compound("Workbook")),
    (".ppt", compound("PowerPoint Document")),
    ("rights management", compound("DRMContent")),
    ("rights management", b".pfile\3\0\0\0" + pdf()),
    (".xlsx", package("book.xml", "openxmlformats-officedocument.spreadsheetml.sheet")),
    (".xlsm", package("xl/workbook.bin", "ms-excel.sheet.binary.macroEnabled")),
    (".pptx", package("show.xml", "openxmlformats-officedocument.presentationml.presentation")),
    (".xlsx", archive({"xl/workbook.xml": "<workbook/>"})),
    (".odt", archive({"mimetype": "application/vnd.oasis.opendocument.text"})),
    (".ods", archive({"mimetype": "application/vnd.oasis.opendocument.spreadsheet"})),
    ("EPUB", archive({"mimetype": "application/epub+zip"})),
    ("zip archive", archive({})),
    ("zip archive", archive({"mimetype": "x" * 1000})),
    ("zip archive", archive({"report.pdf": pdf()}, zipfile.ZIP_STORED)),
    ("zip archive", archive({"report.docx": docx()}, zipfile.ZIP_STORED)),
    ("tar archive", tar(pdf())),
    ("gzip archive", gzip.compress(pdf(), compresslevel=0)),
    ("RTF", rb"{\rtf1\ansi Tides}"),
    ("HTML", b"\r\n<!DOCTYPE HTML><title>Sign in</title>"),
    ("HTML", b'\xef\xbb\xbf<?xml version="1.0"?><!-- saved --><html lang="en">'),
    ("HTML", "<html><body>潮</body></html>".encode("utf-16")),
    ("HTML", b"<html><pre>\n%PDF-1.7\n1 0 obj\n%%EOF\n</pre></html>"),
    ("MHTML", b"MIME-Version: 1.0\r\nContent-Type: multipart/related\r\n\r\n<html>"),
    ("Word 2003 XML", b'<w:wordDocument xmlns:w="http://schemas.microsoft.com/office/word/2003/wordml">'),
    ("flat Word XML", b'<pkg:package xmlns:pkg="http://schemas.microsoft.com/office/2006/xmlPackage">'),
    ("XML", b'<?xml version="1.0"?><Error>AccessDenied</Error>'),
    ("PNG", b"\x89PNG\r\n\x1a\n"),
    ("JPEG", b"\xff\xd8\xff\xe0\x00\x10JFIF"),
    ("TIFF", b"II*\x00\x08"),
    ("plain text", "潮の満ち引き\r\n".encode("cp932")),
    ("plain text", b"A PDF begins with %PDF-1.7, as you know.\n"),
    ("lock file (~$)", b"\x03Ann".ljust(54) + "\x03Ann".encode("utf-16-le").ljust(108, b"\0")),
    ("zero bytes", bytes(5000)),
    ("unknown format", bytes(range(256))),
    ("unknown format", b"\x01" * 1025 + pdf()),
]


@pytest.mark.parametrize(("name", "data"), FOREIGN, ids=[name for name, _ in FOREIGN])
def test_a_file_of_another_format_is_named(broker, name, data):
    with pytest.raises(midashi.UnsupportedFormatError) as caught:
        broker.open(data)
    assert name in caught.value.message


@pytest.mark.parametrize(
    "junk",
    [
        b"",
        b"\xef\xbb\xbf\r\n",
        b"\x01" * 1000,
        b"HTTP/1.1 200 OK\r\n\r\n",
        b"<br />\n<b>Warning</b>: late header\n",
    ],
    ids=["none", "byte order mark", "binary", "headers", "markup"],
)
def test_a_pdf_may_have_junk_before_its_header(broker, junk):
    with broker.open(junk + pdf()) as document:
        assert [heading.title for heading in document.headings().headings] == ["Tides"]


@pytest.mark.parametrize(
    ("name", "data", "format"), [("a.docx", pdf(), "pdf"), ("a.PDF", docx(), "docx")], ids=["pdf", "docx"]
)
def test_the_name_of_a_file_decides_nothing(broker, tmp_path, name, data, format):
    (tmp_path / name).write_bytes(data)
    with broker.open(tmp_path / name) as document:
        assert document.format == format


@pytest.mark.parametrize("data", [pdf(), docx(h(1, "Tides"))], ids=["pdf", "docx"])
def test_a_download_that_is_cut_short_is_damaged_and_says_so(broker, data):
    with pytest.raises(midashi.DamagedError, match="cut short"):
        broker.open(data[: len(data) // 2], repair=False)


@pytest.mark.parametrize(
    ("data", "unloaded"),
    [(pdf(), {"lxml", "midashi.worker.docx"}), (docx(), {"pikepdf", "msoffcrypto", "olefile"})],
    ids=["pdf", "docx"],
)
def test_a_file_loads_only_the_libraries_of_its_format(tmp_path, data, unloaded):
    (tmp_path / "file").write_bytes(data)
    script = """if True:
        import os, sys, midashi
        from midashi.worker.formats import Input, open_reader
        open_reader(Input(os.open(sys.argv[1], os.O_RDONLY)), None, False, midashi.Limits.load()).close()
        print(*sys.modules)
    """
    loaded = subprocess.check_output([sys.executable, "-c", script, tmp_path / "file"], text=True)
    assert unloaded.isdisjoint(loaded.split())
