"""The smallest documents that take a reader down its usual paths, for the template to rehearse with."""

import io
import zlib

_CONTENT = zlib.compress(b"""q 0 0 99 99 re W n 1 0 0 1 0 9 cm /Plain gs
/H1<</MCID 0>>BDC q BT/F 12 Tf 1 0 0 1 9 70 Tm[(A)-9( t)]TJ(itle)Tj ET BT/F 12 Tf 40 70 Td( )Tj ET Q EMC Q
q 9 0 0 9 0 0 cm /Rule Do Q
BT/F 6 Tf/P<</MCID 1>>BDC 9 60 Td[(Its)-300(text goes)]TJ 0 -8 Td(on.)Tj 0 -8 Td EMC
/H2<</MCID 2>>BDC 9 0 Td(A title )Tj 0 -8 Td(again)Tj EMC ET""")
_XMP = b'<li xmlns="http://purl.org/dc/elements/1.1/"><title/></li>'
_PDF_OBJECTS = (
    b"<</Type/Catalog/Pages 2 0 R/StructTreeRoot 5 0 R/Outlines<</First 9 0 R>>/Metadata 12 0 R"
    b"/PageLabels<</Nums[0<</S/D>>]>>>>",
    b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
    b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 99.5 99]/Contents 4 0 R/StructParents 0"
    b"/Resources<</Font<</F 10 0 R>>/XObject<</Rule 11 0 R>>/ExtGState<</Plain<</CA 1>>>>>>>>",
    b"<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream" % (len(_CONTENT), _CONTENT),
    b"<</Type/StructTreeRoot/K[6 0 R 7 0 R 8 0 R]/RoleMap<</Body/P>>"
    b"/ParentTree<</Nums[0[6 0 R 7 0 R 8 0 R]]>>>>",
    b"<</S/H1/P 5 0 R/Pg 3 0 R/K 0>>",
    b"<</S/Body/P 5 0 R/Pg 3 0 R/K[1]>>",
    b"<</S/H2/P 5 0 R/T(Again)/K<</Type/MCR/Pg 3 0 R/MCID 2>>>>",
    b"<</Title(A title)/Dest[3 0 R/XYZ 9 92 0]>>",
    b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    b"<</Subtype/Form/BBox[0 0 1 1]/Length 13>>stream\n0 0 m 1 0 l S\nendstream",
    b"<</Length %d>>stream\n%b\nendstream" % (len(_XMP), _XMP),
)
_WORD_BODY = (
    '<document xmlns="{0}" xmlns:w="{0}"><body><p><pPr><pStyle w:val="Heading1"/></pPr>'
    "<r><t>A title</t></r></p><p><r><t>Its text.</t></r></p></body></document>"
).format("http://schemas.openxmlformats.org/wordprocessingml/2006/main")


def _pdf() -> bytes:
    file, table = bytearray(b"%PDF-1.7\n"), b"xref\n0 %d\n0000000000 65535 f \n" % (len(_PDF_OBJECTS) + 1)
    for number, body in enumerate(_PDF_OBJECTS, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    trailer = b"trailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (len(_PDF_OBJECTS) + 1, len(file))
    return bytes(file + table + trailer)


def _docx() -> bytes:
    import zipfile  # the Word reader has loaded it, and a template for PDFs is spared it

    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", _WORD_BODY)
    return file.getvalue()


SAMPLES = {"pdf": _pdf, "docx": _docx}
