"""PDF. qpdf reads the objects and the content; PDFium says which glyphs stand where."""
