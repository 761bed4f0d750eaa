"""Between a page's points and a viewer's pixels (ISO 32000-2, 8.3.2 and 14.11.2)."""

from typing import Annotated, Literal

from msgspec import Meta

from .values import Index, Rect, Value

Rotation = Literal[0, 90, 180, 270]
Point = tuple[float, float]


class PageGeometry(Value, frozen=True, kw_only=True):
    """Where a page's points land in a viewer.

    Points are in the page's unrotated user space, with y upwards. Pixels count from the top left of the
    visible page, with y downwards. `scale` is pixels per 1/72 inch, and `rotation` is the user's own
    clockwise turn, on top of the page's `rotate`.
    """

    page_index: Index
    page_label: str | None = None
    media_box: Rect
    crop_box: Rect
    """The visible part: the CropBox, clipped to the MediaBox."""
    rotate: Rotation
    user_unit: Annotated[float, Meta(gt=0, le=3.5e38)]

    def size(self, scale: float = 1, rotation: int = 0) -> Point:
        """The width and height of the visible page, in pixels."""
        left, bottom, right, top = self.rect_to_pixels(self.crop_box, scale, rotation)
        return right - left, top - bottom

    def to_pixels(self, x: float, y: float, scale: float = 1, rotation: int = 0) -> Point:
        left, bottom, right, top = self.crop_box
        across, down = (
            (x - left, top - y),
            (y - bottom, x - left),
            (right - x, y - bottom),
            (top - y, right - x),
        )[self._quarter_turns(rotation)]
        return across * scale * self.user_unit, down * scale * self.user_unit

    def from_pixels(self, x: float, y: float, scale: float = 1, rotation: int = 0) -> Point:
        left, bottom, right, top = self.crop_box
        across, down = x / (scale * self.user_unit), y / (scale * self.user_unit)
        return (
            (left + across, top - down),
            (left + down, bottom + across),
            (right - across, bottom + down),
            (right - down, top - across),
        )[self._quarter_turns(rotation)]

    def rect_to_pixels(self, rect: Rect, scale: float = 1, rotation: int = 0) -> Rect:
        """From `(left, bottom, right, top)` in points to `(left, top, right, bottom)` in pixels."""
        return _span(self.to_pixels(*rect[:2], scale, rotation), self.to_pixels(*rect[2:], scale, rotation))

    def rect_from_pixels(self, rect: Rect, scale: float = 1, rotation: int = 0) -> Rect:
        """The inverse of `rect_to_pixels`."""
        return _span(
            self.from_pixels(*rect[:2], scale, rotation), self.from_pixels(*rect[2:], scale, rotation)
        )

    def _quarter_turns(self, rotation: int) -> int:
        if rotation % 90:
            raise ValueError(f"rotation must be a multiple of 90 degrees, not {rotation}")
        return (self.rotate + rotation) // 90 % 4


def _span(one: Point, other: Point) -> Rect:
    (x0, x1), (y0, y1) = sorted((one[0], other[0])), sorted((one[1], other[1]))
    return x0, y0, x1, y1
