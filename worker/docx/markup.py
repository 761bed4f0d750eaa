"""The XML vocabulary, under short names that are the same for Transitional and Strict."""

import re

from lxml import etree

Element = etree._Element

_WORD = (
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "http://purl.oclc.org/ooxml/wordprocessingml/main",
)
_MATH = (
    "http://schemas.openxmlformats.org/officeDocument/2006/math",
    "http://purl.oclc.org/ooxml/officeDocument/math",
)
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_MICROSOFT = "http://schemas.microsoft.com/office/word"
_SYMBOLS = f"{_MICROSOFT}/2015/wordml/symex"

_VOCABULARY = {
    _WORD: """
        document body p tbl tr tc sdt sdtPr sdtEndPr altChunk subDoc txbxContent bookmarkStart
        r t tab ptab br cr noBreakHyphen sym fldChar instrText fldSimple hyperlink rt del moveFrom
        footnotes footnote footnoteReference endnotes endnote endnoteReference
        ffData ddList listEntry checkBox textInput default result checked
        pPr rPr trPr tcPr sectPr numPr pStyle rStyle outlineLvl numId ilvl vanish lang
        styles docDefaults rPrDefault style name basedOn
        numbering abstractNum num abstractNumId lvl lvlOverride startOverride
        start numFmt lvlText suff lvlRestart isLgl styleLink numStyleLink
    """,
    _MATH: "r t",
    ("http://schemas.openxmlformats.org/markup-compatibility/2006",): "AlternateContent Choice Fallback",
    (f"{_MICROSOFT}/2006/wordml",): "txbxContent",  # where Word puts text boxes in a Strict file
    (_SYMBOLS,): "symEx",
    (f"{_PACKAGE}/relationships",): "Relationships Relationship",
    (f"{_PACKAGE}/content-types",): "Types Default Override",
    (f"{_PACKAGE}/metadata/core-properties",): "coreProperties",
    ("http://purl.org/dc/elements/1.1/",): "title",
}

NAMES: dict[object, str] = {
    f"{{{namespace}}}{name}": name
    for namespaces, names in _VOCABULARY.items()
    for namespace in namespaces
    for name in names.split()
}

_ATTRIBUTE_PREFIXES = tuple(f"{{{namespace}}}" for namespace in (*_WORD, _SYMBOLS))
_INTEGER = re.compile(r"\s*[+-]?[0-9]{1,10}\s*", re.ASCII)


def tags(name: str) -> list[str]:
    """The qualified tags that have this short name."""
    return [str(tag) for tag, short in NAMES.items() if short == name]


def attribute(element: Element, name: str = "val") -> str | None:
    for prefix in _ATTRIBUTE_PREFIXES:
        if (value := element.get(prefix + name)) is not None:
            return value
    return None


def integer(value: str | None) -> int | None:
    return int(value) if value and _INTEGER.fullmatch(value) else None


def is_on(value: str | None) -> bool:
    """ST_OnOff: an element that is there says yes, unless its value says no."""
    return value not in (None, "0", "false", "off")
