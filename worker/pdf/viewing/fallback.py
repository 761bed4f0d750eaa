"""Putting PDFium's two fallback fonts back into one known state.

They are variable fonts, which PDFium adjusts for each glyph that it draws and then leaves so. A font that
is not embedded and lists no widths is measured in whatever state the last picture left behind.
"""

from .. import pdfium
from ..writing import write_stream

_FONT = b"<</Subtype/TrueType/BaseFont/F%d/FirstChar 72/Widths[%d]/FontDescriptor<</Flags %d>>>>"
# With these widths of "H", each font is as wide as before any drawing, and so as the text layer has it.
_SANS, _SERIF = _FONT % (1, 707, 32), _FONT % (2, 820, 34)
# It has no table of objects, so PDFium makes its own.
_SAMPLE = b"""%%PDF-1.7
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj
3 0 obj<</Type/Page/MediaBox[0 0 8 8]/Contents 4 0 R/Resources<</Font<</A %b/B %b>>>>>>endobj
4 0 obj%b endobj
trailer<</Root 1 0 R>>
""" % (_SANS, _SERIF, write_stream(b"BT 2 2 Td /A 4 Tf (H) Tj /B 4 Tf (H) Tj ET"))
_SIDE = 8


def reset_fallback_fonts() -> None:
    """Draws a glyph in each. No other page may be loaded, or PDFium could take them from its cache."""
    sample = pdfium.LoadedDocument.through(lambda at, size: _SAMPLE[at : at + size], len(_SAMPLE), b"")
    sample.load(0).draw(_SIDE, _SIDE, (1, 0, 0, 1, 0, 0))
    sample.close()
