"""Ways to draw text, for the `spelled` fixture."""

from fixtures.pdf import literal

ADVANCE = 7.2


def lines(*texts):
    return lambda page: [page.text(text, at=(72, 500 - 14 * row)) for row, text in enumerate(texts)]


def placed(*pieces):
    """Each text at its own `x`, as a text object of its own."""
    return lambda page: [page.text(text, at=(x, 500)) for text, x in pieces]


def spread(texts, pitch):
    return placed(*((text, 72 + pitch * place) for place, text in enumerate(texts)))


def shown(*parts):
    """One `TJ` of texts and of the shifts between them."""

    def draw(page):
        written = (
            literal(page.pdf.font.encode(part)) if isinstance(part, str) else str(part) for part in parts
        )
        page.write(f"BT /F1 12 Tf 72 500 Td [{' '.join(written)}] TJ ET")

    return draw


def remap(page, drawn, text):
    """Have the font give other characters for one that has been drawn."""
    cmap = page.pdf.font.simple["ToUnicode"]
    old, new = (f"<{each.encode('utf-16-be').hex()}>".encode() for each in (drawn, text))
    cmap.data = cmap.data.replace(old, new)
