"""Parts of a picture, and form fields in it."""

import pytest
from PIL import Image, ImageChops

import midashi
from fixtures.pdf_syntax import Object, Stream


def image_of(picture):
    return Image.frombytes("RGB", (picture.width, picture.height), picture.pixels)


def ink(picture):
    return ImageChops.invert(image_of(picture)).getbbox()


def add_field(pdf, page, rect, **entries):
    font = Object(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica")
    form = pdf.catalog.setdefault(
        "AcroForm", {"Fields": [], "DA": "/Helv 12 Tf 0 g", "DR": {"Font": {"Helv": font}}}
    )
    field = Object(
        Type="/Annot", Subtype="/Widget", FT="/Tx", T=f"f{len(form['Fields'])}", Rect=rect, F=4, **entries
    )
    form["Fields"].append(field)
    page.setdefault("Annots", []).append(field)


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize(
    "entries", [{}, {"Rotate": 90, "CropBox": [50.3, 41.7, 590, 760]}, {"Rotate": 270, "UserUnit": 1.25}]
)
def test_tiles_add_up_to_exactly_the_whole(broker, pdf, rotation, entries):
    page = pdf.page(**entries)
    for row in range(40):
        page.text("The spring tide follows the new moon. " * 2, at=(55.5, 60 + 17 * row))
    page.write("0 0 m 300 900 400 -100 612 792 c S")
    add_field(pdf, page, [100, 400, 500, 420], V="Filled in")
    with broker.open(pdf.save()) as document:
        whole = document.render(0, 2.3, rotation)
        joined = Image.new("RGB", (whole.width, whole.height))
        for top in range(0, whole.height, 701):
            for left in range(0, whole.width, 333):
                tile = document.render(0, 2.3, rotation, (left, top, left + 333, top + 701))
                joined.paste(image_of(tile), (tile.left, tile.top))
    assert joined.tobytes() == whole.pixels


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_the_pixel_limit_counts_the_clip_which_shows_its_own_part(limited, pdf, rotation):
    page = pdf.page(Rotate=90, CropBox=[20, 30, 600, 780])
    page.write("300 400 4 6 re f")
    with limited(response={"render_pixels": 512 * 512}).open(pdf.save()) as document:
        left, top, right, bottom = document.geometry(0).rect_to_pixels((300, 400, 304, 406), 32, rotation)
        tile = document.render(0, 32, rotation, (left - 200, top - 200, left + 312, top + 312))
        assert ink(tile) == pytest.approx((200, 200, 200 + right - left, 200 + bottom - top), abs=1)
        with pytest.raises(midashi.TooLargeError, match="render_pixels"):
            document.render(0, 32, clip=(0, 0, 513, 512))
        with pytest.raises(midashi.TooLargeError, match="smaller scale"):
            document.render(0, 1e300, clip=(0, 0, 1, 1))


def test_a_clip_is_cut_to_the_page_and_must_touch_it(broker, pdf, page):
    with broker.open(pdf.save()) as document:
        tile = document.render(0, clip=(600.5, -10, 1e9, 9.5))
        assert (tile.left, tile.top, tile.width, tile.height) == (600, 0, 12, 10)
        for clip in (612, 0, 700, 10), (-9, -9, 0, 0):
            with pytest.raises(ValueError, match="outside the page, which has 612 x 792 pixels"):
                document.render(0, clip=clip)
        for clip in (5, 0, 5, 9), (0, 9, 9, 0), (0, 0, 9), (0, 0, 9, float("nan")):
            with pytest.raises(ValueError, match="clip must be"):
                document.submit_render(0, clip=clip)
        assert document.render(0).width == 612


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_field_is_drawn_in_its_place_and_colour(broker, pdf, rotation):
    page = pdf.page(Rotate=90, CropBox=[20, 30, 600, 780])
    look = Stream(b"1 0 0 rg 0 0 50 20 re f", Subtype="/Form", BBox=[0, 0, 50, 20])
    add_field(pdf, page, [100, 400, 150, 420], AP={"N": look})
    picture = broker.open(pdf.save()).render(0, 3, rotation)
    assert ink(picture) == pytest.approx(
        picture.geometry.rect_to_pixels((100, 400, 150, 420), 3, rotation), abs=1
    )
    assert image_of(picture).crop(ink(picture)).getpixel((9, 9)) == (255, 0, 0)


def test_a_field_with_no_appearance_shows_its_value_and_runs_no_script(broker, pdf):
    script = {"S": "/JavaScript", "JS": "event.value = 'Changed by a script'"}
    add_field(pdf, pdf.page(), [100, 400, 400, 420], V="Typed")
    add_field(pdf, pdf.page(), [100, 400, 400, 420], V="Typed", AA={"F": script, "C": script})
    with broker.open(pdf.save()) as document:
        plain, scripted, again = (document.render(index) for index in (0, 1, 0))
    assert ink(plain)
    assert plain.pixels == scripted.pixels == again.pixels


@pytest.mark.parametrize("flags", [32, 34], ids=["sans", "serif"])
def test_a_picture_does_not_depend_on_what_was_drawn_before(limited, pdf, flags):
    """PDFium measures a font that has no widths with its fallback font, which each drawn glyph adjusts."""
    for name, widths in ("Bare", {}), ("Wide", {"FirstChar": 32, "LastChar": 126, "Widths": [900] * 95}):
        descriptor = Object(FontName=f"/{name}", Flags=flags, StemV=200)
        font = Object(Subtype="/TrueType", BaseFont=f"/{name}", FontDescriptor=descriptor, **widths)
        pdf.page(Resources={"Font": {"F1": font}}).write("BT /F1 40 Tf 72 700 Td (Hot Wombat) Tj ET")
    with limited().open(pdf.save()) as document:
        first, _, again = (document.render(index) for index in (0, 1, 0))
        last_word = document.text(0).words[-1]
    assert ink(first)[2] == pytest.approx(last_word.rect[2], abs=3)
    assert first == again
