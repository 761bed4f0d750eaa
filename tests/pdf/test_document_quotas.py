"""Quotas that are counted over a whole document, or over one walk of a tree."""

import pytest

import midashi
from fixtures.pdf import Pdf
from fixtures.pdf_syntax import Object, Raw, Stream
from tests.pdf.checks import assert_limited, codes, only, titles


def book(pages):
    pdf = Pdf()
    for number in range(pages):
        pdf.page().add("H1", f"Chapter {number}")
    return pdf


def warnings(count):
    """qpdf warns once for each stray word, in an array that nothing needs."""
    return [Raw("stray")] * count


def test_warnings_may_meet_their_quota(limited):
    pdf = book(2)
    pdf.catalog["Junk"], pdf.pages[1].slots[0]["Junk"] = warnings(4), warnings(4)
    with limited(pdf={"warning_lines": 8}).open(pdf.save()) as document:
        outline = document.headings()
    assert (len(outline.headings), outline.notices) == (2, ())


def test_past_the_warning_quota_that_request_reads_no_more_and_others_go_on(limited):
    pdf = book(3)
    pdf.catalog["Junk"], pdf.pages[1].slots[0]["Junk"] = warnings(4), warnings(5)
    with limited(pdf={"warning_lines": 8}).open(pdf.save()) as document:
        for outline in map(document.headings, (1, None)):
            assert titles(outline) in ([], ["Chapter 0"])
            assert_limited(outline, "warning_limit", truncated=True)
            assert "unknown token" not in repr(outline)
            assert only(document.headings(2)).title == "Chapter 2"
            assert 0 in document.render(1).pixels


@pytest.mark.parametrize("quota", [{"warning_lines": 4}, {"warning_bytes": 600}], ids=["lines", "bytes"])
def test_warnings_count_from_the_first_parse(limited, capfd, quota):
    broker, pdf = limited(pdf=quota), book(1)
    pdf.trailer["Junk"] = warnings(4)
    with broker.open(pdf.save()) as document:
        assert only(document.headings()).title == "Chapter 0"
    pdf.trailer["Junk"] = warnings(5)
    with pytest.raises(midashi.TooLargeError) as raised:
        broker.open(pdf.save())
    assert "unknown token" not in raised.value.message
    assert capfd.readouterr() == ("", "")


def test_one_documents_warnings_are_not_charged_to_the_next(limited):
    pdf = book(1)
    pdf.trailer["Junk"] = warnings(4)
    assert all(outline.complete for _, outline in limited(pdf={"warning_lines": 4}).map([pdf.save()] * 6))


@pytest.mark.parametrize(
    "habit",
    [
        lambda data: data.replace(b"/Rotate 00/Unused 0", b"/Rotate 00/Rotate 0"),
        lambda data: data.replace(b"\nstream\n", b"stream \n"),
        lambda data: data.replace(b"\nstream\n", b"\nstream\r"),
        lambda data: data.replace(b"/Unused", b"/Un#sed"),
        lambda data: data.replace(b"endobj\n", b"      \n"),
    ],
    ids=["a repeated key", "a space after stream", "a lone CR", "a stray #", "no endobj"],
)
def test_a_warning_that_changes_no_reading_is_not_counted(limited, habit):
    pdf = book(40)
    for page in pdf.pages:
        page.update(Rotate=Raw("00"), Unused=0)
    assert habit(pdf.save()) != pdf.save()
    with limited(pdf={"warning_lines": 1, "warning_bytes": 1}).open(habit(pdf.save())) as document:
        outline = document.headings()
    assert (len(outline.headings), outline.notices) == (40, ())


def heavy(*sizes):
    pdf = book(len(sizes))
    for page, size in zip(pdf.pages, sizes, strict=True):
        page.write(" " * size)
    return pdf.save()


def test_one_page_may_read_only_so_much_input(limited):
    with limited(pdf={"input_bytes_per_operation": 200_000}).open(
        heavy(190_000, 200_001, 190_000)
    ) as document:
        outline = document.headings()
    assert titles(outline) == ["Chapter 0", "Chapter 2"]
    assert_limited(outline, "input_limit", truncated=True)


def test_a_request_may_read_only_so_much_whatever_was_asked_before(limited):
    with limited(pdf={"input_bytes_per_document": 400_000}).open(heavy(190_000, 190_000, 30_000)) as document:
        for index in (2, 0, 1, 0, 2):
            assert only(document.headings(index)).page_index == index
        outline = document.headings()
    assert titles(outline) == ["Chapter 0", "Chapter 1"]
    assert_limited(outline, "input_limit", truncated=True)


def test_opening_may_read_only_so_much_input(limited):
    broker = limited(pdf={"input_bytes_per_operation": 40_000})
    pdf = book(1)
    broker.open(pdf.save()).close()
    pdf.catalog["Unused"] = [Object() for _ in range(3000)]  # 20 bytes each in the cross-reference table
    with pytest.raises(midashi.TooLargeError):
        broker.open(pdf.save())


def test_images_and_fonts_are_not_charged_as_input(limited):
    pdf = book(1)
    pdf.font.simple["FontDescriptor"]["FontFile2"].data += bytes(10**6)
    image = Stream(bytes(10**6), Subtype="/Image", Width=1000, Height=1000, ColorSpace="/DeviceGray")
    image["BitsPerComponent"] = 8
    pdf.pages[0].draw(image)
    broker = limited(pdf={"input_bytes_per_operation": 100_000, "input_bytes_per_document": 100_000})
    with broker.open(pdf.save()) as document:
        assert only(document.headings()).title == "Chapter 0"
        assert document.sections().complete
        assert 0 in document.render(0).pixels


def bury(pdf, index, levels):
    """Put so many more nodes between the top of the page tree and one page."""
    for _ in range(levels):
        kid = pdf.page_tree["Kids"][index]
        kid["Parent"] = Object(Type="/Pages", Parent=pdf.page_tree, Kids=[kid], Count=1)
        pdf.page_tree["Kids"][index] = kid["Parent"]


def test_the_page_tree_may_be_only_so_deep_and_later_pages_are_lost_too(limited):
    pdf = book(3)
    bury(pdf, 0, 4)
    bury(pdf, 1, 5)
    with limited(pdf={"page_tree_depth": 5}).open(pdf.save()) as document:
        assert only(document.headings(0)).title == "Chapter 0"
        for index in (1, 2):
            assert_limited(document.headings(index), "page_tree_limit", truncated=True)


def test_only_so_many_page_tree_nodes_are_visited_and_only_when_needed(limited):
    with limited(pdf={"page_tree_nodes": 5}).open(book(6).save()) as document:
        assert only(document.headings(3)).title == "Chapter 3"
        assert_limited(document.headings(4), "page_tree_limit", truncated=True)
        whole = document.headings()
    assert len(whole.headings) == 4
    assert_limited(whole, "page_tree_limit", truncated=True)


def assert_met_then_passed(broker, make, limit, code, **request):
    with broker.open(make(limit).save()) as document:
        outline = document.headings(**request)
        assert outline.headings
        assert outline.complete, outline.notices
    with broker.open(make(limit + 1).save()) as document:
        assert_limited(document.headings(**request), code, truncated=True)


def test_only_so_many_page_tree_nodes_may_be_pending(limited):
    assert_met_then_passed(limited(pdf={"page_tree_pending": 5}), book, 5, "page_tree_limit", page_index=0)


def test_only_so_many_parent_tree_nodes_may_be_pending(limited):
    def make(leaves):
        pdf = book(leaves)
        pdf.split_parent_tree(leaves)
        for leaf in pdf.parent_tree["Kids"]:
            del leaf["Limits"]
        return pdf

    assert_met_then_passed(limited(pdf={"parent_tree_pending": 5}), make, 5, "structure_limit", page_index=0)


def test_the_parent_tree_may_be_only_so_deep(limited):
    def make(depth):
        pdf = book(1)
        for _ in range(depth - 1):
            pdf.root["ParentTree"]["Limits"] = [0, 0]
            pdf.root["ParentTree"] = Object(Kids=[pdf.root["ParentTree"]])
        return pdf

    assert_met_then_passed(limited(pdf={"structure_depth": 5}), make, 5, "structure_limit", page_index=0)


@pytest.mark.parametrize("derived", [False, True])
def test_a_walk_of_the_whole_tree_has_only_so_many_steps(limited, derived):
    def make(elements):
        pdf = book(1)
        for _ in range(elements - 2):
            pdf.element("P")
        if derived:
            del pdf.root["ParentTree"]
        return pdf

    assert_met_then_passed(limited(pdf={"structure_steps_per_walk": 50}), make, 50, "structure_limit")


@pytest.mark.parametrize("key", ["structure_steps_per_walk", "structure_depth"])
def test_bookmarks_may_be_only_so_many_and_so_deep(limited, key):
    def make(count):
        pdf, item = book(1), None
        for _ in range(count):
            item = pdf.bookmark("Mark", [pdf.pages[0], "/Fit"], item if key == "structure_depth" else None)
        return pdf

    assert_met_then_passed(limited(pdf={key: 20}), make, 20, "structure_limit", source="bookmarks")


def test_a_label_tree_past_its_quota_costs_only_the_labels(limited):
    pdf = book(1)
    pdf.catalog["PageLabels"] = Object(Nums=[0, {"S": "/D"}])
    for _ in range(9):
        pdf.catalog["PageLabels"] = Object(Kids=[pdf.catalog["PageLabels"]])
    with limited(pdf={"structure_depth": 5}).open(pdf.save()) as document:
        outline = document.headings()
    assert (only(outline).page_label, codes(outline)) == (None, ["page_labels_broken"])


def test_a_warning_that_quotes_bytes_outside_utf_8_costs_nothing(broker):
    pdf = book(1)
    twice_in_shift_jis = Raw("<</#8c#a9 1/#8c#a9 2>>")
    pdf.trailer["Junk"] = pdf.pages[0].slots[0]["Junk"] = twice_in_shift_jis
    with broker.open(pdf.save()) as document:
        outline = document.headings()
    assert (len(outline.headings), outline.complete) == (1, True)
