"""The rules of text: from runs to lines, paragraphs and reading order. Nothing here calls PDFium."""
