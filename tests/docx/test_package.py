"""Finding the parts, and what a broken one costs."""

import random
import zipfile

import pytest

import midashi
from fixtures.docx import (
    CORE,
    MAIN,
    MAIN_RELS,
    NAMESPACES,
    ROOT_RELS,
    STYLES,
    TYPES,
    archive,
    docx,
    h,
    p,
    parts,
    relationships,
    root,
    style,
    text_box,
)
from tests.docx.random_documents import random_parts
from tests.docx.reading import codes
from tests.docx.zips import declare

FILES = parts(p("潮汐", style="1"), h(2, "Spelled"), styles=[style("1", "heading 1")], title=" Tide\n tables")
BY_STYLE, BY_SPELLING = [(1, "潮汐"), (2, "Spelled")], [(2, "Spelled")]


def rewritten(*changes):
    files = dict(FILES)
    for old, new in changes:
        files = {name: xml.replace(old, new) for name, xml in files.items()}
    return files


def renamed(change):
    return {change(name): xml for name, xml in FILES.items()}


def without(*names):
    return {name: xml for name, xml in FILES.items() if name not in names}


def encoded(codec, label, mark=""):
    return {name: (mark + xml.replace("UTF-8", label)).encode(codec) for name, xml in FILES.items()}


def with_doctype(xml, declarations):
    return xml.replace("?>", f"?><!DOCTYPE x [{declarations}]>", 1)


SAVED_AS = {
    "usual": FILES,
    "strict": rewritten(
        (NAMESPACES["w"], "http://purl.oclc.org/ooxml/wordprocessingml/main"),
        ("schemas.openxmlformats.org/officeDocument/2006", "purl.oclc.org/ooxml/officeDocument"),
    ),
    "another prefix": rewritten(("w:", "ns0:"), ("xmlns:w=", "xmlns:ns0=")),
    "default namespace": rewritten(
        ("<w:", "<"), ("</w:", "</"), (" xmlns:w=", f' xmlns="{NAMESPACES["w"]}" xmlns:w=')
    ),
    "space in a namespace": rewritten((NAMESPACES["v"], "urn:a b")),
    "indented": rewritten(("><", ">\r\n  <")),
    "docm": rewritten(
        ("openxmlformats-officedocument.wordprocessingml.document", "ms-word.document.macroEnabled")
    ),
    "dotx": rewritten(("document.main", "template.main")),
    "dotm": rewritten(
        ("openxmlformats-officedocument.wordprocessingml.document", "ms-word.template.macroEnabledTemplate")
    ),
    "byte order mark": encoded("utf-8", "UTF-8", "\ufeff"),
    "UTF-16LE": encoded("utf-16-le", "UTF-16", "\ufeff"),
    "UTF-16BE": encoded("utf-16-be", "UTF-16", "\ufeff"),
    "backslashes": renamed(lambda name: name.replace("/", "\\")),
    "upper case": renamed(str.upper),
    "no relationships": without(ROOT_RELS, MAIN_RELS, TYPES),
    "broken relationships": FILES | dict.fromkeys([ROOT_RELS, MAIN_RELS, TYPES], "<Rel"),
    "parts elsewhere": {
        ROOT_RELS: relationships(officeDocument="/text/main%202.xml", core="about.xml"),
        "text/_rels/main 2.xml.rels": relationships(styles="../looks.xml"),
        "text/main 2.xml": FILES[MAIN],
        "looks.xml": FILES[STYLES],
        "about.xml": FILES[CORE],
        MAIN: parts(h(1, "Decoy"))[MAIN],
        STYLES: root("styles"),
    },
}


@pytest.mark.parametrize("files", SAVED_AS.values(), ids=SAVED_AS)
def test_a_document_reads_the_same_however_it_was_saved(read, files):
    outline = read.outline(archive(files))
    assert [(heading.level, heading.title) for heading in outline.headings] == BY_STYLE
    assert (outline.title, outline.notices) == ("Tide tables", ())


def test_a_text_box_in_a_strict_file_has_a_namespace_of_its_own(read):
    main = parts(p(text_box(h(1, "Boxed"))))[MAIN].replace("w:txbxContent", "wne:txbxContent")
    declared = '<w:body xmlns:wne="http://schemas.microsoft.com/office/word/2006/wordml">'
    assert read.titles(archive(FILES | {MAIN: main.replace("<w:body>", declared)})) == ["Boxed"]


def test_an_external_target_is_no_part(read):
    external = relationships(styles="other.xml").replace("Target=", 'TargetMode="External" Target=')
    assert read.levels(archive(FILES | {MAIN_RELS: external, "word/other.xml": root("styles")})) == BY_STYLE


def with_styles(xml):
    return archive(FILES | {STYLES: xml})


def ending_with(xml):
    return with_styles(FILES[STYLES].replace("</w:styles>", f"{xml}</w:styles>"))


BROKEN_STYLES = {
    "unmatched tag": (ending_with("<w:style></w:name>"), "styles_malformed"),
    "stray ampersand": (ending_with("a & b"), "styles_malformed"),
    "unknown entity": (ending_with("&nbsp;"), "styles_malformed"),
    "unbound prefix": (ending_with("<x:y/>"), "styles_malformed"),
    "bad formatting": (ending_with("<w:sz w:val=1/>"), "styles_malformed"),
    "too deep": (ending_with(style("a", props="<w:rPr>" * 300 + "</w:rPr>" * 300)), "styles_malformed"),
    "not XML": (with_styles("These are no styles."), "styles_malformed"),
    "DTD": (with_styles(with_doctype(FILES[STYLES], '<!ENTITY a "b">')), "styles_malformed"),
    "cut between tags": (with_styles(FILES[STYLES].removesuffix("</w:styles>")), "styles_cut_short"),
    "cut in a tag": (with_styles(FILES[STYLES][:-30]), "styles_cut_short"),
    "cut in the root's tag": (with_styles(FILES[STYLES][:100]), "styles_cut_short"),
    "empty": (with_styles(""), "styles_no_root"),
    "declaration alone": (with_styles('<?xml version="1.0"?>\n<!-- styles -->'), "styles_no_root"),
    "another root": (with_styles(root("fonts", style("1", "heading 1"))), "styles_wrong_root"),
    "root inside another": (with_styles(root("fonts", "<w:styles/>")), "styles_wrong_root"),
    "another namespace": (with_styles(FILES[STYLES].replace(NAMESPACES["w"], "urn:x")), "styles_wrong_root"),
    "wrong checksum": (declare(archive(FILES), STYLES, crc=1), "styles_undecodable"),
    "not deflate": (declare(archive(FILES, zipfile.ZIP_STORED), STYLES, method=8), "styles_undecodable"),
    "unknown method": (declare(archive(FILES), STYLES, method=99), "styles_undecodable"),
    "zip password": (declare(archive(FILES), STYLES, flags=1), "styles_undecodable"),
}


@pytest.mark.parametrize(("data", "code"), BROKEN_STYLES.values(), ids=BROKEN_STYLES)
def test_a_broken_styles_part_is_dropped_whole_with_one_notice(read, data, code):
    outline = read.outline(data)
    assert [(heading.level, heading.title) for heading in outline.headings] == BY_SPELLING
    assert (codes(outline), outline.structure_limited, outline.truncated) == ([code], True, False)


def test_without_its_styles_a_document_has_no_numbers(read):
    files = random_parts(random.Random(1), blocks=100)
    assert any(read.numbers(archive(files)))
    assert set(read.numbers(archive(files | {STYLES: ""}))) == {None}


@pytest.mark.parametrize(
    "data",
    [archive(FILES | {CORE: FILES[CORE][:-5]}), declare(archive(FILES), CORE, crc=1)],
    ids=["XML", "zip"],
)
def test_broken_properties_cost_only_the_title(read, data):
    outline = read.outline(data)
    assert (outline.title, len(outline.headings), codes(outline)) == (None, 2, ["properties_broken"])


def test_a_blank_title_is_none(read):
    assert read.outline(docx(title=" ")).title is None


DAMAGED = {
    "download is cut short": archive(FILES)[:-40],
    "lost its main part": archive(without(MAIN)),
    "main part is cut short": archive(FILES | {MAIN: FILES[MAIN][:-30]}),
    "not well-formed": archive(FILES | {MAIN: FILES[MAIN].replace("</w:p>", "", 1)}),
    "wrong root": archive(FILES | {MAIN: FILES[STYLES]}),
    "no root": archive(FILES | {MAIN: ""}),
    "cannot be inflated": archive(FILES, zipfile.ZIP_BZIP2),
}


@pytest.mark.parametrize("cause", DAMAGED)
def test_a_damaged_document_fails_and_names_the_cause(read, cause):
    error = read.error(DAMAGED[cause])
    assert error.code == "damaged"
    assert cause in error.message


def test_no_entity_is_expanded_and_nothing_external_is_loaded(read, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("secret")
    laughs = "".join(f'<!ENTITY e{n} "{f"&e{n + 1};" * 10}">' for n in range(9)) + '<!ENTITY e9 "ha">'
    for declarations in ('<!ENTITY e0 "text">', f'<!ENTITY e0 SYSTEM "{secret.as_uri()}">', laughs):
        main = with_doctype(FILES[MAIN].replace("Spelled", "&e0;"), declarations)
        assert read.error(archive(FILES | {MAIN: main})).code == "damaged"


def test_a_file_with_bytes_changed_gets_a_result_or_a_typed_error(read):
    chance, sound = random.Random(0), archive(FILES)
    outcomes = set()
    for _ in range(150):
        data = bytearray(sound)
        data[chance.randrange(len(data) * chance.randrange(3) // 3, len(data))] = chance.randrange(256)
        try:
            outcomes.add(read.outline(bytes(data)).complete)
        except midashi.Error as error:
            outcomes.add(error.code)
    assert {True, False, "damaged"} <= outcomes <= {True, False, "damaged", "unsupported_format"}
