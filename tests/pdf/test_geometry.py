"""A page's boxes, its picture, and whether rectangles land on the glyphs."""

import io

import pytest
from PIL import Image, ImageOps

import midashi
from tests.pdf.checks import assert_exact, only

ROTATIONS = (0, 90, 180, 270)


def image_of(picture):
    return Image.frombytes("RGB", (picture.width, picture.height), picture.pixels)


@pytest.mark.parametrize("rotate", ROTATIONS)
@pytest.mark.parametrize(
    "boxes",
    [
        {},
        {"CropBox": [30, 50, 280, 170]},
        {"CropBox": [900, 170, 30, -50]},
        {"MediaBox": [-40, -25, 260, 200]},
        {"CropBox": [30, 50, 280, 170], "UserUnit": 2},
    ],
)
def test_a_rectangle_covers_the_drawn_glyphs_and_survives_the_round_trip(broker, pdf, boxes, rotate):
    page = pdf.page(**{"MediaBox": [0, 0, 300, 200], "Rotate": rotate} | boxes)
    element = page.add("H1", "Hinge pin", at=(60, 120), size=20)
    with broker.open(pdf.save()) as document:
        heading, geometry = only(document.headings()), document.geometry(0)
        assert_exact(heading, "Hinge pin", element.rect())
        for rotation in ROTATIONS:
            picture = document.render(0, scale=2, rotation=rotation)
            pixels = geometry.rect_to_pixels(heading.rect, 2, rotation)
            ink = ImageOps.invert(image_of(picture)).convert("L").point(lambda value: value > 127).getbbox()
            assert ink == pytest.approx(pixels, abs=1)  # a pixel is half a point or less
            assert geometry.rect_from_pixels(pixels, 2, rotation) == pytest.approx(heading.rect, abs=0.001)
            assert (picture.width, picture.height) == pytest.approx(geometry.size(2, rotation), abs=1)
            assert (picture.geometry, picture.scale, picture.rotation) == (geometry, 2, rotation)


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ({}, {"media_box": (0, 0, 612, 792), "crop_box": (0, 0, 612, 792), "rotate": 0, "user_unit": 1}),
        ({"MediaBox": [300, 200, 0, 0]}, {"media_box": (0, 0, 300, 200)}),
        ({"CropBox": [-5, 10.5, 900, 700]}, {"crop_box": (0, 10.5, 612, 700)}),
        ({"Rotate": -90}, {"rotate": 270}),
        ({"Rotate": 450}, {"rotate": 90}),
        ({"UserUnit": 2.5}, {"user_unit": 2.5}),
        ({"UserUnit": 0, "Rotate": "/Left", "CropBox": [1, 2]}, {"user_unit": 1, "rotate": 0}),
        ({"MediaBox": None}, {"media_box": (0, 0, 612, 792)}),
        ({"MediaBox": [0, 0, 0, 0]}, {"media_box": (0, 0, 612, 792)}),
    ],
)
def test_geometry_is_normalized(broker, pdf, entries, expected):
    pdf.page(**entries)
    with broker.open(pdf.save()) as document:
        geometry = document.geometry(0)
    assert {key: getattr(geometry, key) for key in expected} == expected


def test_boxes_and_rotation_are_inherited(broker, pdf, page):
    del page["MediaBox"]
    pdf.page_tree.update(MediaBox=[0, 0, 300, 200], CropBox=[10, 10, 110, 60], Rotate=90)
    with broker.open(pdf.save()) as document:
        picture = document.render(0)
    assert (picture.geometry.crop_box, picture.width, picture.height) == ((10, 10, 110, 60), 50, 100)


def test_a_picture_is_red_green_and_blue_on_white_and_can_be_saved(broker, pdf):
    pdf.page()
    pdf.page(MediaBox=[0, 0, 7, 4]).write("1 0 0 rg 0 2 7 2 re f")
    with broker.open(pdf.save()) as document:
        picture = document.render(1)
    assert picture.pixels == b"\xff\0\0" * 14 + b"\xff\xff\xff" * 14
    with Image.open(io.BytesIO(picture.png())) as png:
        assert png.tobytes() == picture.pixels


def test_reading_headings_does_not_change_the_picture(broker, pdf, page):
    page.add("H1", "Title")
    page.add("P", "Body")
    with broker.open(pdf.save()) as document:
        before = document.render(0)
        document.headings()
        document.sections()
        assert document.render(0) == before


def test_a_picture_may_have_as_many_pixels_as_the_limit_and_no_more(limited, pdf):
    pdf.page(MediaBox=[0, 0, 100, 100])
    pdf.page(MediaBox=[0, 0, 100, 101])
    with limited(response={"render_pixels": 40_000}).open(pdf.save()) as document:
        with pytest.raises(midashi.TooLargeError, match="scale"):
            document.render(1, scale=2)
        assert document.render(0, scale=2).width == 200


@pytest.mark.parametrize("entries", [{"MediaBox": [0, 0, 10**9, 10**9]}, {"UserUnit": 75_000}])
def test_a_vast_page_is_refused_before_it_is_drawn(broker, pdf, entries):
    pdf.page(**entries)
    with broker.open(pdf.save()) as document, pytest.raises(midashi.TooLargeError):
        document.render(0)


@pytest.mark.parametrize(
    "arguments", [{"scale": 0}, {"scale": -1}, {"scale": float("nan")}, {"rotation": 45}]
)
def test_a_senseless_scale_or_rotation_is_the_callers_mistake(broker, pdf, page, arguments):
    with broker.open(pdf.save()) as document, pytest.raises(ValueError, match=r"scale|rotation"):
        document.render(0, **arguments)


@pytest.mark.parametrize("request_name", ["geometry", "render"])
def test_a_page_behind_a_broken_node_is_neither_measured_nor_drawn(broker, pdf, request_name):
    for _ in range(3):
        pdf.page()
    pdf.page_tree["Kids"][1] = None
    with broker.open(pdf.save()) as document, pytest.raises(midashi.DamagedError):
        getattr(document, request_name)(2)
