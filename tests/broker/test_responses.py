"""What becomes of a reader's items, whatever the format: sections, and the response limits."""

import pytest

import midashi
from fixtures.docx import docx, h, p
from tests.workers import REPORT, pdf_with, script, scripted_broker, titles


@pytest.fixture(scope="module")
def broker():
    with scripted_broker(response={"frame_bytes": 4096}) as shared:
        yield shared


def sections(broker, items):
    with broker.open(script(f"yield from [{items}]")) as document:
        whole = document.sections().sections
        assert tuple(section for part in document.stream_sections() for section in part.sections) == whole
    return [(each.path, each.text, each.first_page_index, each.last_page_index) for each in whole]


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ("", [((), "", None, None)]),
        ("Text('a', 0), Text('', 1), Text('b', 2)", [((), "a\nb", 0, 2)]),
        ("Text('', 0), heading('A', 1)", [(("A",), "", 1, 1)]),
        ("Text('a', 0), heading('A', 1), Text('', 3)", [((), "a", 0, 0), (("A",), "", 1, 3)]),
    ],
)
def test_sections_are_assembled_from_headings_and_text(broker, items, expected):
    assert sections(broker, items) == expected


def test_fragments_stay_blocks_of_their_own_and_are_joined_in_the_text(broker):
    items = """Text('Spring', 0, 'item', (1, 2, 3, 4)), Text('ti', 1, 'item', joint=' '),
        Text('des' * 2000, 2, 'item', joint=''), Text('a\\tb', 2, 'row')"""
    with broker.open(script(f"yield from [{' '.join(items.split())}]")) as document:
        (section,) = document.sections().sections
    assert section.text == "Spring ti" + "des" * 2000 + "\na\tb"
    assert section.blocks == (
        midashi.Block(kind="item", text="Spring", page_index=0, rect=(1, 2, 3, 4)),
        midashi.Block(kind="item", text="ti", page_index=1, continued=True),
        midashi.Block(kind="item", text="des" * 2000, page_index=2, continued=True),
        midashi.Block(kind="row", text="a\tb", page_index=2),
    )


def test_the_first_block_of_a_section_continues_nothing(broker):
    with broker.open(script("yield from [Text('a', 0), heading('A'), Text('b', 1, joint=' ')]")) as document:
        section = document.sections().sections[1]
    assert (section.text, section.blocks[0].continued) == ("b", False)


def test_a_path_lists_the_headings_above_across_skipped_levels(broker):
    items = "heading(title, level=level) for title, level in zip('ABCDE', (2, 4, 3, 3, 1))"
    assert ["".join(path) for path, *_ in sections(broker, items)] == ["A", "AB", "AC", "AD", "E"]


def test_a_long_section_a_long_title_and_a_picture_take_as_many_frames_as_they_need(broker):
    title, line = "潮" * 4096, "𠮷a" * 50_000
    with broker.open(docx(h(1, title), p(line), p("end"))) as document:
        (section,) = document.sections().sections
    assert (section.heading.title, section.text) == (title, line + "\nend")
    with broker.open(REPORT) as document:
        picture = document.render(0)
    assert len(picture.pixels) == 3 * picture.width * picture.height > 100 * 4096


def test_many_headings_and_notices_cross_in_small_frames(broker):
    items = "for n in range(500): yield heading('𠮷' * n); yield Notice('repaired', None, '𠮷' * n)"
    with broker.open(script(items)) as document:
        outline = document.headings()
    assert titles(outline) == [notice.message for notice in outline.notices] == ["𠮷" * n for n in range(500)]


@pytest.mark.parametrize("build", [pdf_with, lambda title: docx(h(1, title))], ids=["pdf", "docx"])
def test_a_title_over_the_limit_is_cut_at_a_code_point_with_a_notice(limited, build):
    broker = limited(response={"title_units": 5})
    under, over = (broker.open(build(title)).headings() for title in ("abc𠮷", "abcd𠮷"))
    assert (titles(under), under.complete) == (["abc𠮷"], True)
    assert (titles(over), over.truncated, over.unavailable_reason) == (["abcd"], True, "title_limit")


def test_the_documents_title_is_cut_and_an_endless_label_is_left_out(broker):
    file = script("yield heading(page_label='i' * 5000)", opening="about['title'] = 't' * 5000")
    with broker.open(file) as document:
        outline = document.headings()
    assert (outline.title, outline.headings[0].page_label) == ("t" * 4096, None)
    assert [notice.code for notice in outline.notices] == ["title_limit"] * 2


def test_a_result_under_the_size_limit_is_whole_and_one_over_it_is_refused(limited):
    broker = limited(response={"result_bytes": 100_000})
    assert len(broker.open(docx(p("x" * 45_000))).sections().sections[0].text) == 45_000
    with pytest.raises(midashi.TooLargeError, match="result_bytes"):
        broker.open(docx(p("x" * 100_000))).sections()
    with pytest.raises(midashi.TooLargeError, match="result_bytes"):
        broker.open(REPORT).render(0, scale=0.4)
