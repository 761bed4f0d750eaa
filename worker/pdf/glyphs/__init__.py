"""What PDFium says is drawn: characters, their boxes, and the marked content that they belong to."""
