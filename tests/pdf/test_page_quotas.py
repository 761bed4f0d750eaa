"""Quotas that cost one page: each is met exactly on one page and passed by one on the next."""

import pytest

import midashi
from fixtures.pdf import shift
from fixtures.pdf_syntax import Stream, deflate_repeated, lzw
from tests.pdf.checks import assert_limited, codes, only, titles

MIB = 2**20
HEADING_STEPS = 2
HEADING_TOKENS = 17  # /H1 << /MCID 0 >> BDC, BT /F1 12 Tf x y Td (title) Tj ET, EMC


def pad(stream, length):
    stream.data += b" " * (length - len(stream.data))
    return stream


def stream_bytes(page, amount):
    pad(page.stream, amount).encode()


def plain_stream_bytes(page, amount):
    pad(page.stream, amount)


def bytes_after_two_filters(page, amount):
    pad(page.stream, amount).encode().encode("/LZWDecode")


def form_stream_bytes(page, amount):
    page.draw(pad(page.form(), amount).encode())


def page_bytes(page, amount):
    page.draw(pad(page.form(), 1000))
    page["Contents"] = [pad(page.stream, 1000), pad(Stream(), amount - 2000).encode()]


def tokens(page, amount):
    page.write("0 0 m (a b) [1 2] n % a comment is white space")
    page.write("n \r\n " * (amount - HEADING_TOKENS - 9))


def tokens_of_every_kind(page, amount):
    """All of them are passed over in bulk, and so counted in another way."""
    page.write("/Span<</Lang(e n)/A[1 2/B]>>BDC BT/F1 9 Tf[(a\\))-2<41>]TJ ET EMC q[3 1]0 d Q")
    page.write("n " * (amount - HEADING_TOKENS - 32))


def tokens_in_a_form(page, amount):
    form = page.form()
    form.write("n " * (amount - HEADING_TOKENS - 2))
    page.write("/X0 Do")


def parsing_steps(page, amount):
    """Of the heading, `BDC` and `EMC` are steps. So is each token after a form feed."""
    page.write("\fn" * (amount - HEADING_STEPS))


def string_bytes(page, amount):
    page.write(f"({'a' * (amount - 2)}) n")


def nested_string_bytes(page, amount):
    page.write(f"((({'a' * (amount - 6)}))) n")


def name_bytes(page, amount):
    page.write(f"/{'a' * (amount - 1)} MP")


def hex_string_bytes(page, amount):
    page.write(f"<{'4' * (amount - 2)}> n")


def array_bytes(page, amount):
    page.write(f"[{('1 ' * amount)[: amount - 2]}] 0 d")


def dictionary_bytes(page, amount):
    page.write(f"/Tag <</A [{('1 ' * amount)[: amount - 9]}]>> DP")


def operands(page, amount):
    page.write("[1 2 3] " + "1 " * (amount - 1) + "n")


def nesting(page, amount):
    page.write("/Tag <</A " + "[" * (amount - 1) + "]" * (amount - 1) + ">> DP")


def form_calls(page, amount):
    outer = page.form()
    outer.draw(outer.form())
    for place in range(amount // 2):
        page.draw(outer, shift(place, 0))
    if amount % 2:
        page.draw(page.form())


def form_depth(page, amount):
    canvas = page
    with page.marked(page.slots[0]):
        for _ in range(amount):
            canvas.draw(form := canvas.form())
            canvas = form
    canvas.write("0 0 9 9 re f")


def objects_in_the_heading(page, amount):
    with page.marked(page.slots[0]):
        page.write("0 0 9 9 re f " * (amount - 1))


def characters_in_the_heading(page, amount):
    """PDFium adds no space or line break to text that goes on in the same place."""
    page.extend(page.slots[0], "ab" * amount, at=(72 + 7.2 * len("Title"), page.baseline))
    page.stream.data = page.stream.data.replace(b"ab" * amount, (b"ab" * amount)[: amount - len("Title")])


def elements(page, amount):
    """The ParentTree's root, the document and the heading are the first three."""
    for _ in range(amount - 3):
        page.claim(page.pdf.element("P"))


def depth_below_the_heading(page, amount):
    element = page.slots[0]
    for _ in range(amount - 2):
        element = page.pdf.element("Span", element)
    page.claim(element)


def depth_above_the_heading(page, amount):
    element = None
    for _ in range(amount - 2):
        element = page.pdf.element("Div", element)
    page.add("H2", " ", element)


def role_steps(page, amount):
    names = [f"Role{amount}.{step}" for step in range(amount)] + ["H1"]
    page.pdf.root.setdefault("RoleMap", {}).update(
        zip(names, (f"/{name}" for name in names[1:]), strict=False)
    )
    page.slots[0]["S"] = f"/{names[0]}"


QUOTAS = [
    (stream_bytes, "stream_bytes", 5000, "content_limit"),
    (plain_stream_bytes, "stream_bytes", 5000, "content_limit"),
    (bytes_after_two_filters, "stream_bytes", 5000, "content_limit"),
    (form_stream_bytes, "stream_bytes", 5000, "content_limit"),
    (page_bytes, "page_content_bytes", 5000, "content_limit"),
    (tokens, "tokens_per_page", 500, "token_limit"),
    (tokens_in_a_form, "tokens_per_page", 500, "token_limit"),
    (tokens_of_every_kind, "tokens_per_page", 500, "token_limit"),
    (parsing_steps, "parsing_steps_per_page", 500, "token_limit"),
    (string_bytes, "token_bytes", 100, "token_limit"),
    (nested_string_bytes, "token_bytes", 100, "token_limit"),
    (name_bytes, "token_bytes", 100, "token_limit"),
    (hex_string_bytes, "token_bytes", 100, "token_limit"),
    (array_bytes, "operand_bytes", 100, "token_limit"),
    (dictionary_bytes, "operand_bytes", 100, "token_limit"),
    (operands, "operands", 20, "token_limit"),
    (nesting, "operand_nesting", 8, "token_limit"),
    (form_calls, "form_calls_per_page", 20, "form_limit"),
    (form_depth, "form_depth", 5, "form_limit"),
    (form_depth, "object_depth", 5, "object_limit"),
    (objects_in_the_heading, "objects_per_page", 50, "object_limit"),
    (characters_in_the_heading, "characters_per_page", 50, "character_limit"),
    (elements, "structure_steps_per_page", 50, "structure_limit"),
    (depth_below_the_heading, "structure_depth", 8, "structure_limit"),
    (depth_above_the_heading, "structure_depth", 8, "structure_limit"),
    (role_steps, "structure_depth", 8, "structure_limit"),
]


def assert_only_the_second_page_is_lost(broker, pdf, code):
    with broker.open(pdf.save()) as document:
        assert only(document.headings(0)).page_index == 0
        over = document.headings(1)
        assert (over.headings, over.notices[:1] and over.notices[0].page_index) == ((), 1)
        assert_limited(over, code, truncated=True)
        assert only(document.headings(2)).page_index == 2
        whole = document.headings()
        assert [heading.page_index for heading in whole.headings] == [0, 2]
        assert_limited(whole, code, truncated=True)
        assert_limited(document.sections(), code, truncated=True)


@pytest.fixture
def pages(pdf):
    for _ in range(3):
        pdf.page().add("H1", "Title")
    return pdf.pages


@pytest.mark.parametrize(("spend", "key", "limit", "code"), QUOTAS)
def test_a_page_may_meet_a_quota_but_not_pass_it(limited, pdf, pages, spend, key, limit, code):
    spend(pages[0], limit)
    spend(pages[1], limit + 1)
    assert_only_the_second_page_is_lost(limited(pdf={key: limit}), pdf, code)


@pytest.mark.parametrize(
    ("key", "code", "body"),
    [
        ("objects_per_page", "object_limit", "BT /F1 9 Tf 9 9 Td " + "(a) Tj " * 60 + "ET"),
        ("characters_per_page", "character_limit", f"BT /F1 9 Tf 9 9 Td ({'ab' * 30}) Tj ET"),
    ],
)
def test_pdfiums_quotas_hold_for_body_text_too(limited, pdf, pages, key, code, body):
    with pages[1].marked(pdf.element("P")):
        pages[1].write(body)
    assert_only_the_second_page_is_lost(limited(pdf={key: 50}), pdf, code)


@pytest.mark.parametrize(
    ("spend", "limit"),
    [
        (string_bytes, 65_536),
        (hex_string_bytes, 65_536),
        (name_bytes, 65_536),
        (operands, 256),
        (nesting, 64),
    ],
)
def test_token_quotas_hold_at_their_defaults_where_content_is_skimmed(broker, pdf, pages, spend, limit):
    spend(pages[0], limit)
    spend(pages[1], limit + 1)
    assert_only_the_second_page_is_lost(broker, pdf, "token_limit")


def in_flate(stream, length):
    pad(stream, length).encode()


def in_lzw(stream, length):
    stream.data, stream["Filter"] = lzw(stream.data, length - len(stream.data)), "/LZWDecode"


@pytest.mark.parametrize("pack", [in_flate, in_lzw])
def test_a_stream_may_inflate_to_48_mib_and_no_more(broker, pdf, pages, pack):
    pack(pages[0].stream, 48 * MIB)
    pack(pages[1].stream, 48 * MIB + 1)
    assert_only_the_second_page_is_lost(broker, pdf, "content_limit")


@pytest.fixture(scope="module")
def bombs():
    flate = Stream(deflate_repeated(b" " * MIB, 1024), Filter=["/FlateDecode"])
    return {
        "Flate": flate,
        "Flate twice": Stream(flate.data, **flate).encode(),
        "many streams": [Stream(deflate_repeated(b" " * MIB, 32), Filter="/FlateDecode") for _ in range(32)],
        "LZW": Stream(lzw(b"", 1024 * MIB), Filter="/LZWDecode"),
        "run lengths": Stream(
            deflate_repeated(b"\x81 " * MIB, 8), Filter=["/FlateDecode", "/RunLengthDecode"]
        ),
    }


@pytest.mark.parametrize("kind", ["Flate", "Flate twice", "LZW", "run lengths", "many streams"])
def test_a_bomb_of_1_gib_is_stopped_while_it_inflates(limited, pdf, pages, bombs, kind):
    pages[1]["Contents"] = [pages[1].stream, *(bombs[kind] if kind == "many streams" else [bombs[kind]])]
    assert_only_the_second_page_is_lost(limited(worker={"memory_bytes": 150 * MIB}), pdf, "content_limit")


def test_bookmarks_and_pictures_do_not_open_a_bomb_either(limited, pdf, pages, bombs):
    pages[1]["Contents"] = [pages[1].stream, bombs["Flate"]]
    pdf.bookmark("Title", [pages[1], "/Fit"])
    with limited(worker={"memory_bytes": 150 * MIB}).open(pdf.save()) as document:
        assert [heading.reason for heading in document.headings(source="bookmarks").headings] == [
            "page_not_read"
        ]
        assert_limited(document.sections(source="bookmarks"), "content_limit", truncated=True)
        with pytest.raises(midashi.TooLargeError):
            document.render(1)


def test_a_bomb_in_the_metadata_costs_only_the_title(limited, pdf, pages, bombs):
    pdf.catalog["Metadata"] = bombs["Flate"]
    with limited(worker={"memory_bytes": 150 * MIB}).open(pdf.save()) as document:
        assert (document.title, len(document.headings().headings)) == (None, 3)


def test_forms_may_be_as_deep_as_a_limits_file_can_allow(limited, pdf, pages):
    form_depth(pages[0], 200)
    with limited(pdf={"form_depth": 200, "object_depth": 200}).open(pdf.save()) as document:
        assert only(document.headings(0)).title == "Title"
        assert document.sections().complete


def test_forms_that_double_at_every_level_are_stopped(limited, pdf, pages):
    canvas = pages[1]
    for _ in range(40):
        form = canvas.form()
        canvas.write("/X0 Do /X0 Do")
        canvas = form
    assert_only_the_second_page_is_lost(limited(pdf={"form_calls_per_page": 500}), pdf, "form_limit")


def test_a_long_flat_k_costs_one_step(limited, pdf):
    for number in range(300):
        pdf.page().add("H1", f"Chapter {number}")
    with limited(pdf={"structure_steps_per_page": 10}).open(pdf.save()) as document:
        assert only(document.headings(299)).title == "Chapter 299"
        assert document.headings().complete


def test_a_page_with_too_many_headings_keeps_the_first_ones(limited, pdf):
    for page, text in ((pdf.page(), "ABC"), (pdf.page(), "DEFG"), (pdf.page(), "H")):
        for title in text:
            page.add("H1", title)
            pdf.bookmark(title, [page, "/Fit"])
    with limited(response={"headings_per_page": 3}).open(pdf.save()) as document:
        for source in ("tags", "bookmarks"):
            assert document.headings(0, source).complete
            for outline, kept in (
                (document.headings(1, source), "DEF"),
                (document.headings(None, source), "ABCDEFH"),
            ):
                assert titles(outline) == list(kept)
                assert_limited(outline, "heading_limit", truncated=True)


@pytest.mark.parametrize(("title", "cut"), [("abcde𠮷", "abcde"), ("abcdefg", "abcdef")])
def test_a_title_that_is_too_long_is_cut_at_a_code_point(limited, pdf, title, cut):
    pdf.page().add("H1", "abcd𠮷")
    pdf.page().add("H1", title)
    with limited(response={"title_units": 6}).open(pdf.save()) as document:
        assert only(document.headings(0)).title == "abcd𠮷"
        outline = document.headings(1)
    assert (titles(outline), codes(outline)) == ([cut], ["title_limit"])
    assert_limited(outline, "title_limit", truncated=True)


def test_an_outline_takes_as_many_frames_as_it_needs(limited, pdf, page):
    for number in range(300):
        page.add("H1", f"Heading {number}", size=1)
    with limited(response={"frame_bytes": 4096}).open(pdf.save()) as document:
        outline = document.headings(0)
    assert (titles(outline), outline.complete) == ([f"Heading {number}" for number in range(300)], True)
