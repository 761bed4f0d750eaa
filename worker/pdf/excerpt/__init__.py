"""The fast path: a page cut down to its headings and the state that they are drawn in.

Headings are a fiftieth of a book, and PDFium spends nearly all its time on the rest. An excerpt is only a
smaller page for the same glyph reader.
"""
