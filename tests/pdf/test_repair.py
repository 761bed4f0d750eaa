"""Damage, and what repair makes of it: the sound file's result, a flagged one, or an error."""

import random
import re
import zlib

import pikepdf
import pytest

import midashi
from fixtures.pdf_syntax import Object, Raw, Stream
from tests.pdf.checks import assert_exact, assert_limited, codes, only, titles
from tests.pdf.damaging import revised, rewritten, survey, with_a_fault_on_the_second_page

PACKED = {"object_stream_mode": pikepdf.ObjectStreamMode.generate}
LAYOUTS = {
    "plain": lambda data: data,
    "revised": revised,
    "linearized": lambda data: rewritten(data, linearize=True),
    "packed": lambda data: rewritten(data, **PACKED),
    "packed and encrypted": lambda data: rewritten(data, encryption=pikepdf.Encryption(owner="x"), **PACKED),
}


def start_at(offset):
    return lambda data: data[: data.rindex(b"startxref")] + b"startxref\n%d\n%%%%EOF\n" % offset


def spoil_table(data):
    if b"/XRef" not in data:
        return re.sub(rb"\nxref\n", b"\nxxxx\n", data)
    at = data.index(b"stream", data.rindex(b"/XRef")) + 12
    return data[:at] + bytes(8) + data[at + 8 :]


DAMAGE = {
    "a wrong startxref": start_at(17),
    "a startxref past the end": start_at(10**9),
    "no startxref": lambda data: data[: data.rindex(b"startxref")],
    "zeros after the end": lambda data: data + bytes(80_000),
    "a web page after the end": lambda data: data + b"<p>Served in 12 ms</p>\n" * 100,
    "a table overwritten": spoil_table,
    "a line put in": lambda data: data.replace(b"\n", b"\n% A remark, which moves every object.\n", 1),
}


def everything(broker, data, **options):
    with broker.open(data, **options) as document:
        return document.headings(), document.sections()


def content(outline, sections):
    return outline.title, outline.headings, sections.sections


def assert_repaired(broker, damaged, sound):
    results = everything(broker, damaged, repair=True)
    assert content(*results) == content(*everything(broker, sound))
    assert list(map(codes, results)) == [["repaired"]] * 2


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_file_whose_objects_are_whole_reads_as_the_sound_one(broker, layout, damage):
    sound = layout(survey().save())
    assert_repaired(broker, damage(sound), sound)
    with pytest.raises(midashi.DamagedError, match="turn repair on"):
        broker.open(damage(sound), repair=False)


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_repair_says_nothing_of_a_sound_file(broker, layout):
    assert list(map(codes, everything(broker, layout(survey().save()), repair=True))) == [[], []]


def test_a_table_that_is_numbered_from_1_is_repaired(broker):
    sound = survey().save()
    assert_repaired(broker, sound.replace(b"\nxref\n0 ", b"\nxref\n1 "), sound)


def test_a_startxref_that_leads_to_an_earlier_revision_does_not_hide_the_later(broker):
    first = survey().save()
    assert_repaired(broker, start_at(first.index(b"\nxref") + 1)(revised(first)), revised(first))


def test_an_earlier_table_does_not_stand_in_for_a_later_one_that_is_spoilt(broker):
    sound = revised(survey().save())
    at = sound.rindex(b"\nxref")
    assert_repaired(broker, sound[:at] + spoil_table(sound[at:]), sound)


def test_a_linearized_files_first_table_does_not_hide_an_update(broker):
    first = LAYOUTS["linearized"](survey().save())
    front = first.index(b"\nxref") + 1
    entries = re.search(rb"/Info (\d+) 0 R /Root \d+ 0 R /Size \d+", first)
    body = first + b"%b 0 obj\n<</Title (Revised)>>\nendobj\n" % entries[1]
    table = b"xref\n%b 1\n%010d 00000 n \ntrailer\n<<%b/Prev %d>>\n" % (
        entries[1],
        len(first),
        entries[0],
        front,
    )
    sound = body + table + b"startxref\n%d\n%%%%EOF\n" % len(body)
    assert everything(broker, sound, repair=True)[0].title == "Revised"
    assert_repaired(broker, start_at(front)(sound), sound)


def test_a_table_that_leaves_out_what_an_object_stream_holds_is_repaired(broker):
    """As when the second table of a hybrid file, which Word writes, is lost."""
    data = survey().save()
    element = re.search(rb"(\d+) 0 obj\n(<</Type /StructElem/S /H1.*?)\nendobj", data, re.DOTALL)
    first = with_entry(data, b"/S /H1", lambda _: b"0000000000 65535 f").replace(
        element[0], b" " * len(element[0])
    )
    root, previous = re.search(rb"trailer\n<<(.*)/Size \d+>>\nstartxref\n(\d+)", first).groups()
    packed = element[1].ljust(7) + b"0 " + element[2]
    body = first + b"99 0 obj\n<</Type/ObjStm/N 1/First 9/Length %d>>stream\n%b\nendstream\nendobj\n" % (
        len(packed),
        packed,
    )
    table = b"xref\n99 1\n%010d 00000 n \ntrailer\n<<%b/Size 100/Prev %b>>\n" % (len(first), root, previous)
    assert_repaired(broker, body + table + b"startxref\n%d\n%%%%EOF\n" % len(body), data)


def test_a_misspelt_key_does_not_hide_a_revision_or_the_title(broker):
    sound = revised(survey().save())
    assert_repaired(broker, sound.replace(b"/Prev", b"/Prxv"), sound)
    outline, _ = everything(broker, sound.replace(b"/Info", b"/Inf0"), repair=True)
    assert (outline.title, codes(outline)) == (None, ["repaired", "object_unreadable"])


def with_entry(data, marker, entry):
    """Replace the table's entry of the object that holds the marker."""
    offset = data.rindex(b"endobj\n", 0, data.index(marker)) + len(b"endobj\n")
    return data.replace(b"%010d 00000 n" % offset, entry(offset))


ENTRIES = {
    "shifted": lambda offset: b"%010d 00000 n" % (offset + 9),
    "zero": lambda offset: b"0000000000 00000 n",
    "another generation": lambda offset: b"%010d 00003 n" % offset,
    "freed": lambda offset: b"%010d 00000 f" % offset,
}


@pytest.mark.parametrize("layout", [LAYOUTS["plain"], revised], ids=["plain", "revised"])
@pytest.mark.parametrize("marker", [b"/StructTreeRoot/K", b"/Type /FontDescriptor", b"(Field 1)"])
@pytest.mark.parametrize("entry", ENTRIES.values(), ids=ENTRIES)
def test_one_wrong_entry_is_repaired_whichever_parser_needs_it(broker, layout, marker, entry):
    sound = layout(survey().save())
    assert_repaired(broker, with_entry(sound, marker, entry), sound)


@pytest.mark.parametrize("marker", [b"/Type /FontDescriptor", b"(Field 1)"])
@pytest.mark.parametrize("entry", ENTRIES.values(), ids=ENTRIES)
def test_one_wrong_entry_in_a_long_table_is_repaired_or_flagged(broker, marker, entry):
    pdf = survey()
    pdf.catalog["Unused"] = [Object() for _ in range(6000)]
    results = everything(broker, with_entry(pdf.save(), marker, entry), repair=True)
    assert content(*results) == content(*everything(broker, pdf.save())) or not any(
        r.complete for r in results
    )
    assert all(map(codes, results))


def test_a_number_that_is_listed_but_never_used_is_no_damage(broker):
    pdf = survey()
    pdf.catalog["Unused"] = Object(Gone=1)
    data = with_entry(pdf.save(), b"/Gone", ENTRIES["zero"])
    data = re.sub(rb"\d+ 0 obj\n<</Gone 1>>\nendobj", lambda found: b" " * len(found[0]), data)
    assert list(map(codes, everything(broker, data, repair=True))) == [[], []]


def test_objects_inside_an_attached_pdf_are_not_taken_for_the_files_own(broker):
    pdf = survey()
    pdf.catalog["Attached"] = Stream(survey(5).save(), Length=1)
    assert_repaired(broker, spoil_table(pdf.save()), pdf.save())


def test_a_file_that_is_cut_within_an_update_is_not_taken_for_the_earlier_revision(broker):
    first = survey().save()
    whole = revised(first)
    for length in (len(first) + 2, len(first) + 40, whole.rindex(b"\nxref"), whole.rindex(b"/Prev")):
        for result in everything(broker, whole[:length], repair=True):
            assert_limited(result, "object_unreadable")
        with pytest.raises(midashi.DamagedError, match="cut short"):
            broker.open(whole[:length], repair=False)


def test_a_file_without_its_trailer_is_read_and_flagged(broker):
    data = survey().save()
    outline, _ = everything(broker, data[: data.index(b"\nxref")], repair=True)
    assert (titles(outline), codes(outline)) == (["Field 0", "Field 1"], ["repaired", "object_unreadable"])


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_no_damage_to_the_table_or_the_end_gives_a_wrong_result_that_is_complete(broker, layout):
    sound, chance = layout(survey().save()), random.Random(1)
    expected = content(*everything(broker, sound))
    tables = [found.span(1) for found in re.finditer(rb"\nxref(.*?)trailer", sound, re.DOTALL)]
    tables += [found.span(1) for found in re.finditer(rb"/XRef.*?stream(.*?)endstream", sound, re.DOTALL)]
    for _ in range(25):
        at = chance.randrange(*chance.choice(tables))
        overwritten = sound[:at] + bytes([chance.choice(b"0123456789f\0")]) + sound[at + 1 :]
        try:
            cut = sound[: -chance.randrange(1, len(sound) // 4)]
            results = everything(broker, chance.choice([overwritten, cut]), repair=True)
        except midashi.DamagedError:
            continue
        assert content(*results) == expected or not any(result.complete for result in results)


@pytest.mark.parametrize("repair", [False, True])
@pytest.mark.parametrize("length", [9, 60])
def test_a_download_cut_short_is_damaged(broker, length, repair):
    with pytest.raises(midashi.DamagedError, match="cut short"):
        broker.open(survey().save()[:length], repair=repair)


def test_repair_holds_only_where_both_parsers_count_the_same_pages(broker):
    pdf = survey(3)
    # Without Kids PDFium takes the node itself for the one page, whatever its Count.
    del pdf.page_tree["Kids"]
    with pytest.raises(midashi.DamagedError):
        broker.open(DAMAGE["no startxref"](pdf.save()), repair=True)


def test_repair_leaves_the_page_tree_as_it_is(broker):
    pdf = survey(3)
    pdf.page_tree["Kids"][1] = None
    with pytest.raises(midashi.DamagedError):
        broker.open(spoil_table(pdf.save()), repair=True)


def test_a_repaired_stream_leaves_the_pages_before_a_broken_node_readable(broker):
    pdf = survey(3)
    pdf.pages[0].stream["Length"], pdf.page_tree["Kids"][1] = 9, None
    outline, _ = everything(broker, pdf.save(), repair=True)
    assert titles(outline) == ["Field 0"]
    assert {"repaired", "page_tree_broken"} <= set(codes(outline))


@pytest.mark.parametrize("after", [b"\r\n0\r\n\r\n", b"1735689600", b"% signed\n"])
def test_a_few_bytes_after_the_end_are_not_taken_for_an_update(broker, after):
    assert list(map(codes, everything(broker, survey().save() + after, repair=False))) == [[], []]


def test_repair_runs_under_the_quotas(limited):
    data = spoil_table(survey().save())
    limited(pdf={"input_bytes_per_document": len(data)}).open(data, repair=True).close()
    for quota in ({"warning_lines": 1}, {"input_bytes_per_document": len(data) - 1}):
        with pytest.raises(midashi.TooLargeError):
            limited(pdf=quota).open(data, repair=True)


@pytest.mark.parametrize("repair", [False, True])
def test_an_object_that_is_gone_is_never_taken_for_no_headings(broker, pdf, page, repair):
    page.add("H1", "Misplaced")
    data = re.sub(rb"obj(\n<</Type /StructElem/S /H1)", rb"xxx\1", pdf.save())
    with broker.open(data, repair=repair) as document:
        assert document.headings().structure_limited
        assert document.headings(0).structure_limited


def test_an_object_that_repair_cannot_recover_is_flagged(broker, pdf, page):
    page.add("H1", "Lost")["Junk"] = Raw(")" * 30)
    with broker.open(DAMAGE["no startxref"](pdf.save()), repair=True) as document:
        assert codes(document.headings()) == ["repaired", "object_unreadable"]


def flushed(data):
    packer = zlib.compressobj()
    return packer.compress(data) + packer.flush(zlib.Z_SYNC_FLUSH)


def in_flate(pack, **entries):
    def spoil(stream):
        stream.data = pack(stream.data)
        stream.update(Filter="/FlateDecode", **entries)

    return spoil


STREAMS = {
    "a Length of 0": lambda stream: stream.update(Length=0),
    "a short Length": lambda stream: stream.update(Length=9),
    "a long Length": lambda stream: stream.update(Length=10**12),
    "a negative Length": lambda stream: stream.update(Length=-1),
    "no Length": lambda stream: stream.update(Length=None),
    "a Length that is no number": lambda stream: stream.update(Length=Object()),
    "a short Length in Flate": in_flate(zlib.compress, Length=9),
    "no last block": in_flate(flushed),
    "no last block and a short Length": in_flate(flushed, Length=9),
    "no checksum": in_flate(lambda data: zlib.compress(data)[:-4]),
}


@pytest.mark.parametrize("spoil", STREAMS.values(), ids=STREAMS)
def test_streams_with_a_wrong_end_are_repaired_however_many(broker, spoil):
    pdf = survey(40)
    sound = pdf.save()
    for page in pdf.pages:
        spoil(page.stream)
    outline, sections = everything(broker, pdf.save(), repair=True)
    assert_exact(outline.headings[0], "Field 0", pdf.pages[0].slots[0].rect())
    assert [each.text for each in sections.sections] == [
        each.text for each in everything(broker, sound)[1].sections
    ]
    assert (codes(outline), codes(sections)) == (["repaired"], ["repaired"])
    strict, _ = everything(broker, pdf.save(), repair=False)
    assert not strict.complete and "turn repair on" in strict.notices[-1].message


def test_flate_that_stops_within_a_block_has_lost_something(broker):
    pdf = survey(1)
    in_flate(lambda data: zlib.compress(data)[:-12])(pdf.pages[0].stream)
    assert_limited(everything(broker, pdf.save(), repair=True)[0], "content_undecodable")


@pytest.mark.parametrize("fault", ["repaired", "object_unreadable"])
def test_a_fault_shows_in_just_the_requests_that_meet_it(broker, fault):
    with broker.open(with_a_fault_on_the_second_page(fault), repair=True) as document:
        for _ in range(2):
            assert only(document.headings(2)) and codes(document.headings(0)) == []
            assert fault in codes(document.headings(1))
            assert fault in codes(document.headings())
