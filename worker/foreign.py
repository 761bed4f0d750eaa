"""Names the files that midashi does not read, and says what to do with each."""

import codecs
import re
from collections.abc import Collection
from typing import NamedTuple

from ..protocol.errors import UnsupportedFormatError

_SAVE = "Open it in a word processor and save it as .docx."
_EXPORT = "Export it as a PDF."
_UNPACK = "Unpack it and give the files inside."
_UNPROTECT = "Save a copy without the protection."
_CHECK = "Check that it is the file that you meant."


class Kind(NamedTuple):
    name: str
    advice: str

    def refusal(self) -> UnsupportedFormatError:
        return UnsupportedFormatError(f"The file is {self.name}, not a PDF or DOCX. {self.advice}")


def _image(name: str) -> Kind:
    return Kind(f"an image ({name})", "Use the document that it was made from.")


_SIGNATURES = {
    rb"\{\\rtf": Kind("an RTF document", _SAVE),
    rb"\xffWPC": Kind("a WordPerfect document", _SAVE),
    rb"\xdb\xa5\x2d\x00": Kind("a Word 2 document (.doc)", _SAVE),
    rb"%!PS": Kind("PostScript", "Convert it to PDF."),
    rb"\x89PNG": _image("PNG"),
    rb"\xff\xd8\xff": _image("JPEG"),
    rb"GIF8[79]a": _image("GIF"),
    rb"II\*\x00|MM\x00\*": _image("TIFF"),
    rb"BM.{4}\x00{4}": _image("BMP"),
    rb"RIFF.{4}WEBP": _image("WebP"),
    rb".{4}ftyp(?:heic|heix|mif1|avif)": _image("HEIF"),
    rb"AT&TFORM": _image("DjVu"),
    rb"\x1f\x8b\x08": Kind("a gzip archive", _UNPACK),
    rb"7z\xbc\xaf": Kind("a 7-Zip archive", _UNPACK),
    rb"Rar!\x1a": Kind("a RAR archive", _UNPACK),
    rb".{257}ustar[\x00 ]": Kind("a tar archive", _UNPACK),
    rb"\.pfile": Kind("a file under rights management (.pfile or .ppdf)", _UNPROTECT),
    rb"\x00\x05\x16\x07": Kind("the metadata that macOS keeps beside a file (._)", "Leave it out."),
}

_MARKUP = {
    r"<.*schemas\.microsoft\.com/office/word/2003/wordml": Kind("a Word 2003 XML document", _SAVE),
    r"<.*schemas\.microsoft\.com/office/2006/xmlPackage": Kind("a flat Word XML document", _SAVE),
    r"<.*<office:document\b": Kind("a flat OpenDocument file", _SAVE),
    r"(?:<.*)?<svg\b": _image("SVG"),
    r"<\?xml|<\w": Kind("XML", _CHECK),
    r"MIME-Version:": Kind("a web archive or an e-mail (MHTML)", _SAVE),
}
_HTML = Kind("an HTML page", "If it was downloaded, the server sent a page instead: download it again.")
_HTML_TAG = r"(?:<.*)?<(?:!doctype html|html|head|body|script|meta|div|br|h1|p)[\s/>]"

# By a word in the media type of an Office package's main part, or in the `mimetype` entry of others.
_MEDIA_TYPES = {
    "spreadsheetml": Kind("an Excel workbook (.xlsx)", _EXPORT),
    "ms-excel": Kind("an Excel workbook (.xlsx, .xlsm or .xlsb)", _EXPORT),
    "presentationml": Kind("a PowerPoint presentation (.pptx)", _EXPORT),
    "ms-powerpoint": Kind("a PowerPoint presentation (.pptx or .pptm)", _EXPORT),
    "ms-visio": Kind("a Visio drawing (.vsdx)", _EXPORT),
    "fixeddocumentsequence": Kind("an XPS document", "Convert it to PDF."),
    "opendocument.text": Kind("an OpenDocument text (.odt)", _SAVE),
    "opendocument.spreadsheet": Kind("an OpenDocument spreadsheet (.ods)", _EXPORT),
    "opendocument.presentation": Kind("an OpenDocument presentation (.odp)", _EXPORT),
    "opendocument": Kind("an OpenDocument file", _EXPORT),
    "epub": Kind("an EPUB book", "Convert it to PDF or DOCX."),
}

_ZIP_ENTRIES = {
    "xl/workbook.xml": _MEDIA_TYPES["spreadsheetml"],
    "ppt/presentation.xml": _MEDIA_TYPES["presentationml"],
    "index/document.iwa": Kind("a Pages, Numbers or Keynote file", "Export it as a PDF or DOCX."),
}

RIGHTS_MANAGED = Kind("an Office file under rights management, or locked by a certificate", _UNPROTECT)

_COMPOUND_STREAMS = {
    "worddocument": Kind("a Word 97-2003 document (.doc)", _SAVE),
    "workbook": Kind("an Excel 97-2003 workbook (.xls)", _EXPORT),
    "book": Kind("an Excel 95 workbook (.xls)", _EXPORT),
    "powerpoint document": Kind("a PowerPoint 97-2003 presentation (.ppt)", _EXPORT),
    "__properties_version1.0": Kind("an Outlook message (.msg)", "Save its attachments and give those."),
    "encryptedpackage": RIGHTS_MANAGED,
}

ZIP = Kind("a zip archive with no Word document", _UNPACK)
COMPOUND = Kind("in an old binary Office format such as .doc", _SAVE)

_OWNER_FILE_SIZES = (162, 165)  # Word's, and Excel's or PowerPoint's
_OWNER_FILE = Kind("the lock file (~$) that Word keeps beside an open document", "Give the document itself.")


def refuse_content(head: bytes) -> UnsupportedFormatError:
    """The error for a file that begins with these bytes."""
    return (by_signature(head) or by_markup(head) or _by_look(head)).refusal()


def by_signature(head: bytes) -> Kind | None:
    return next((kind for start, kind in _SIGNATURES.items() if re.match(start, head, re.DOTALL)), None)


def by_markup(head: bytes) -> Kind | None:
    text = as_text(head).lstrip()
    patterns = {_HTML_TAG: _HTML, **_MARKUP}
    return next((kind for start, kind in patterns.items() if re.match(start, text, re.DOTALL | re.I)), None)


def by_media_type(media_type: str) -> Kind | None:
    return next((kind for word, kind in _MEDIA_TYPES.items() if word in media_type), None)


def by_zip_entries(names: Collection[str]) -> Kind | None:
    return next((kind for name, kind in _ZIP_ENTRIES.items() if name in names), None)


def by_compound_streams(names: Collection[str]) -> Kind:
    return next((kind for name, kind in _COMPOUND_STREAMS.items() if name in names), COMPOUND)


def as_text(head: bytes) -> str:
    wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return head.decode("utf-16" if wide else "utf-8", "replace").removeprefix("\ufeff")


def _by_look(head: bytes) -> Kind:
    if not any(head):
        return Kind("blank: it begins with nothing but zero bytes", "Copy or download it again.")
    if not re.search(r"[\x00-\x08\x0e-\x19\x1c-\x1f]", as_text(head)):
        return Kind("plain text", _CHECK)
    if len(head) in _OWNER_FILE_SIZES:
        return _OWNER_FILE
    return Kind("in an unknown format", _CHECK)
