import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from midashi.protocol.geometry import PageGeometry

ROTATIONS = st.sampled_from((0, 90, 180, 270))
COORDINATES = st.floats(-5000, 5000)


def page(rotate=0, user_unit=1):
    """The visible part is 200 wide and 100 high."""
    boxes = {"media_box": (0, 0, 612, 792), "crop_box": (10, 20, 210, 120)}
    return PageGeometry(page_index=0, rotate=rotate, user_unit=user_unit, **boxes)


@pytest.mark.parametrize(
    ("rotate", "rotation", "pixel", "size"),
    [
        (0, 0, (5, 2), (200, 100)),
        (90, 0, (98, 5), (100, 200)),
        (0, 90, (98, 5), (100, 200)),
        (90, 90, (195, 98), (200, 100)),
        (0, -90, (2, 195), (100, 200)),
        (270, 90, (5, 2), (200, 100)),
    ],
)
def test_a_point_near_the_top_left_goes_round_clockwise(rotate, rotation, pixel, size):
    assert page(rotate).to_pixels(15, 118, rotation=rotation) == pixel
    assert page(rotate).size(rotation=rotation) == size


def test_scale_and_user_unit_multiply():
    assert page(user_unit=2).size(scale=1.5) == (600, 300)


def test_a_rectangle_in_pixels_has_its_top_first():
    assert page().rect_to_pixels((20, 100, 50, 110), scale=2) == (20, 20, 80, 40)


def test_a_rotation_must_be_in_quarter_turns():
    with pytest.raises(ValueError, match="90"):
        page().to_pixels(0, 0, rotation=45)


@settings(derandomize=True, deadline=None, database=None)
@given(ROTATIONS, ROTATIONS, st.floats(0.1, 20), st.floats(0.1, 20), COORDINATES, COORDINATES)
def test_a_rectangle_survives_the_round_trip(rotate, rotation, user_unit, scale, x, y):
    geometry, rect = page(rotate, user_unit), (x, y, x + 30, y + 7)
    pixels = geometry.rect_to_pixels(rect, scale, rotation)
    assert geometry.rect_from_pixels(pixels, scale, rotation) == pytest.approx(rect, abs=1e-6)
