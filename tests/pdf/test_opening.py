"""Passwords, damage and repair."""

import io
import re

import pikepdf
import pytest

import midashi
from fixtures.pdf import shift
from fixtures.pdf_syntax import Raw
from tests.pdf.checks import assert_exact, codes, only


@pytest.mark.parametrize("revision", [2, 3, 4, 6])
def test_an_encrypted_form_heading_needs_the_password_and_the_file_stays_as_it_was(
    broker, pdf, page, tmp_path, revision
):
    form = page.form()
    element = form.add("H1", "Secret", at=(20, 30))
    page.draw(form, shift(100, 500))
    path = tmp_path / "locked.pdf"
    original = pdf.save(path, password="sesame", revision=revision)
    with pytest.raises(midashi.PasswordRequiredError):
        broker.open(path)
    with pytest.raises(midashi.WrongPasswordError):
        broker.open(path, password="barley")
    with broker.open(path, password="sesame") as document:
        assert_exact(only(document.headings()), "Secret", element.rect(shift(100, 500)))
    assert path.read_bytes() == original


@pytest.mark.parametrize(
    ("password", "given", "revision"),
    [
        ("合言葉", "合言葉", 6),
        ("sésame", "sésame", 6),
        ("sésame", "sésame", 4),
        ("x", "owner", 6),
        ("", None, 6),
    ],
)
def test_every_kind_of_request_works_behind_a_password(broker, pdf, page, password, given, revision):
    page.add("H1", "Secret")
    page.add("P", "Body")
    pdf.bookmark("Secret", [page, "/Fit"])
    with broker.open(pdf.save(password=password, revision=revision), password=given) as document:
        assert only(document.headings()).title == "Secret"
        assert only(document.headings(source="bookmarks")).precision == "exact"
        assert document.sections().sections[0].text == "Body"
        assert 0 in document.render(0).pixels


def test_a_password_that_is_not_needed_does_no_harm(broker, pdf, page):
    page.add("H1", "Open")
    with broker.open(pdf.save(), password="sesame") as document:
        assert only(document.headings()).title == "Open"


DAMAGE = {
    "a wrong startxref": lambda data: re.sub(rb"startxref\n\d+", b"startxref\n17", data),
    "no startxref": lambda data: data[: data.rindex(b"startxref")],
    "a table overwritten": lambda data: data.replace(b"xref\n0 ", b"xxxx\n0 "),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_broken_cross_reference_table_opens_only_with_repair(broker, pdf, page, damage):
    element = page.add("H1", "Recovered")
    data = damage(pdf.save())
    with pytest.raises(midashi.DamagedError, match="repair"):
        broker.open(data)
    with broker.open(data, repair=True) as document:
        for outline in (document.headings(), document.headings(0)):
            assert_exact(only(outline), "Recovered", element.rect())
            assert codes(outline) == ["repaired"]
        assert "repaired" in codes(document.sections())


def test_repair_says_nothing_of_a_sound_file(broker, pdf, page):
    page.add("H1", "Sound")
    with broker.open(pdf.save(), repair=True) as document:
        assert document.headings().notices == ()


def test_repair_holds_only_where_both_parsers_count_the_same_pages(broker, pdf):
    for title in ("One", "Two", "Three"):
        pdf.page().add("H1", title)
    # Without Kids PDFium takes the node itself for the one page, whatever its Count.
    del pdf.page_tree["Kids"]
    with pytest.raises(midashi.DamagedError):
        broker.open(DAMAGE["no startxref"](pdf.save()), repair=True)


def test_repair_runs_under_the_warning_quota(limited, pdf, page):
    page.add("H1", "Recovered")
    with pytest.raises(midashi.TooLargeError):
        limited(pdf={"warning_lines": 1}).open(DAMAGE["no startxref"](pdf.save()), repair=True)


@pytest.mark.parametrize("repair", [False, True])
@pytest.mark.parametrize("length", [9, 60])
def test_a_download_cut_short_is_damaged(broker, pdf, page, length, repair):
    with pytest.raises(midashi.DamagedError):
        broker.open(pdf.save()[:length], repair=repair)


def test_a_file_with_no_page_tree_is_damaged(broker, pdf):
    del pdf.catalog["Pages"]
    with pytest.raises(midashi.DamagedError):
        broker.open(pdf.save())


@pytest.mark.parametrize(("before", "after"), [(b"\xef\xbb\xbf", b""), (b"X-Junk: 1\r\n\r\n", b"\0" * 200)])
def test_bytes_around_the_file_are_passed_over(broker, pdf, page, before, after):
    element = page.add("H1", "Wrapped")
    with broker.open(before + pdf.save() + after) as document:
        assert_exact(only(document.headings()), "Wrapped", element.rect())


def test_an_object_that_is_not_where_the_table_says_is_never_taken_for_no_headings(broker, pdf, page):
    page.add("H1", "Misplaced")
    data = re.sub(rb"obj(\n<</Type /StructElem/S /H1)", rb"xxx\1", pdf.save())
    with broker.open(data) as document:
        assert document.headings().structure_limited
        assert document.headings(0).structure_limited


@pytest.mark.parametrize(
    "options", [{"linearize": True}, {"object_stream_mode": pikepdf.ObjectStreamMode.generate}, {"qdf": True}]
)
def test_every_layout_of_a_file_gives_the_same_outline(broker, read, pdf, options):
    for title in ("One", "Two"):
        pdf.page().add("H1", title)
    with pikepdf.open(io.BytesIO(pdf.save())) as original:
        original.save(rewritten := io.BytesIO(), **options)
    with broker.open(rewritten.getvalue()) as document:
        assert document.headings() == read(pdf)


def test_an_incremental_update_replaces_what_it_revises(broker, pdf, page):
    page.add("H1", "Revised")
    data = pdf.save()
    element = re.search(rb"(\d+) 0 obj\n<</Type /StructElem/S /H1.*?endobj\n", data, re.DOTALL)
    trailer, previous = re.search(rb"trailer\n<<(.*)>>\nstartxref\n(\d+)", data).groups()
    table = b"xref\n%b 1\n%010d 00000 n \n" % (element[1], len(data))
    data += element[0].replace(b"/H1", b"/H2")
    data += b"%btrailer\n<<%b/Prev %b>>\nstartxref\n%d\n%%%%EOF\n" % (table, trailer, previous, len(data))
    with broker.open(data) as document:
        assert only(document.headings()).level == 2


@pytest.mark.parametrize("length", [0, 9])
def test_a_wrong_stream_length_is_flagged_and_repair_finds_the_end(broker, pdf, page, length):
    element = page.add("H1", "Recovered")
    page.stream["Length"] = length
    with broker.open(pdf.save()) as document:
        outline = document.headings()
    assert not outline.complete and "repair" in outline.notices[-1].message
    with broker.open(pdf.save(), repair=True) as document:
        outline = document.headings()
    assert_exact(only(outline), "Recovered", element.rect())
    assert codes(outline) == ["repaired"]


def test_an_object_that_repair_cannot_recover_is_flagged(broker, pdf, page):
    page.add("H1", "Lost")["Junk"] = Raw(")" * 30)
    with broker.open(DAMAGE["no startxref"](pdf.save()), repair=True) as document:
        assert codes(document.headings()) == ["repaired", "object_unreadable"]
