"""Documents of random shape, with everything in them that the reader knows about."""

from fixtures import docx
from fixtures.docx import definition, level, num, override, p, r, style, values, w

FORMATS = ["decimal", "upperRoman", "lowerLetter", "japaneseCounting", "ordinalText", "bullet", "none"]
STYLES = [
    w("docDefaults", w("rPrDefault", w("rPr", values(lang="en-GB")))),
    *(style(f"Heading{n}", f"heading {n}", num=1, ilvl=n - 1, outline=n - 1) for n in (1, 2, 3)),
    style("Derived", "Derived", based_on="Heading2"),
    style("Contents", "TOC Heading", based_on="Heading1", outline=9),
    style("Secret", "Secret", type="character", run=w("vanish")),
    style("List", "List", type="numbering", num=1),
]
PARAGRAPH_STYLES = [None] * 6 + ["Heading1", "Heading2", "Heading3", "Derived", "Contents", "Heading7"]
MARKS = [""] * 8 + [w("rPr", w("del")), w("rPr", w("moveFrom")), w("sectPr"), values(outlineLvl=1, jc="left")]
RUN_PROPERTIES = [""] * 5 + [w("vanish"), values(rStyle="Secret"), w("b") + values(sz=20)]
SIGNS = [w("tab"), w("br"), w("sym", font="Symbol", char="F061"), w("noBreakHyphen")]


def random_parts(chance, blocks=6):
    levels = [level(n, f"%1.%{n + 1}", chance.choice(FORMATS), legal=n == 2) for n in range(3)]
    numbering = [
        definition(0, *levels),
        definition(1, values(numStyleLink="List")),
        num(1, 0),
        num(2, 0, override(0, start=5), override(1, level(1, "(%2)", restart=0))),
        num(3, 1),
    ]
    body = [_block(chance, 3) for _ in range(blocks)]
    notes = [docx.note(id, _blocks(chance, 2)) for id in range(3)]
    return docx.parts(*body, styles=STYLES, numbering=numbering, footnotes=notes, title="Random")


def _blocks(chance, depth):
    return "".join(_block(chance, depth - 1) for _ in range(chance.randint(1, 2)))


def _block(chance, depth):
    match chance.randrange(12) if depth else None:
        case 0:
            cells = [_blocks(chance, depth) for _ in range(2)]
            return docx.table(docx.row(*cells, props=chance.choice(["", "", w("del")])))
        case 1:
            return docx.control(_blocks(chance, depth))
        case 2:
            return docx.alternatives(_blocks(chance, depth), p("fallback"))
        case 3:
            return docx.bookmark(f"before{chance.randrange(100)}")
    content = [_inline(chance, depth) for _ in range(chance.randrange(4))]
    list_id = chance.choice([None] * 8 + [0, 1, 2, 3])
    return p(*content, style=chance.choice(PARAGRAPH_STYLES), num=list_id, props=chance.choice(MARKS))


def _inline(chance, depth):
    match chance.randrange(16) if depth else None:
        case 0:
            return docx.text_box(_blocks(chance, depth))
        case 1 | 2:
            return w(chance.choice(["ins", "del", "moveFrom", "hyperlink"]), _inline(chance, depth - 1))
        case 3:
            return docx.field("PAGE", _inline(chance, depth - 1))
        case 4:
            return docx.bookmark(f"on{chance.randrange(100)}")
        case 5:
            return r(chance.choice(SIGNS))
        case 6:
            return docx.reference(chance.randrange(3))
        case 7:
            return docx.form_field(w("ddList", values(result=1, listEntry="a"), values(listEntry="b")))
    return r(f"word{chance.randrange(1000)} ", props=chance.choice(RUN_PROPERTIES))
