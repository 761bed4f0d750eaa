"""The sample that the docs use."""

from pathlib import Path

from fixtures import report_pdf

SAMPLE = Path(report_pdf.__file__).with_name("report.pdf")
HEADINGS = [
    (3 if role == "Aside" else int(role[1]), text, index, label)
    for index, (source, label) in enumerate(zip(report_pdf.PAGES, ("i", "1", "2", "A-1"), strict=True))
    for role, text in report_pdf.blocks(source)
    if role in ("H1", "H2", "H3", "Aside")
]


def test_the_sample_is_what_its_script_writes():
    assert SAMPLE.read_bytes() == report_pdf.build().save()


def test_its_tags_and_its_bookmarks_give_the_same_exact_headings(read):
    tags, bookmarks = (read(report_pdf.build(), source) for source in ("tags", "bookmarks"))
    for outline in (tags, bookmarks):
        assert [(h.level, h.title, h.page_index, h.page_label) for h in outline.headings] == HEADINGS
        assert {heading.precision for heading in outline.headings} == {"exact"}
        assert (outline.title, outline.notices) == (report_pdf.TITLE, ())
    assert [heading.rect for heading in tags.headings] == [heading.rect for heading in bookmarks.headings]


def test_its_sections_have_every_paragraph_and_no_running_header(sections_of):
    lines = [
        line for section in sections_of(report_pdf.build()).sections for line in section.text.split("\n")
    ]
    paragraphs = [text for page in report_pdf.PAGES for role, text in report_pdf.blocks(page) if role == "P"]
    assert [line for line in lines if line in paragraphs] == paragraphs
    assert lines.count(report_pdf.TITLE) == 1
