"""Pictures never disturb a reading."""

from fixtures.pdf import Pdf
from fixtures.pdf_syntax import Object
from tests.workers import eventually, script, titles


def test_drawing_moves_no_rectangle_in_this_document_or_the_next(limited):
    """PDFium replaces these fonts with one variable font, and adjusts it for each glyph that it draws."""
    pdf = Pdf()
    for name, stem, width in (("Thin", 30, 300), ("Heavy", 200, 900)):
        descriptor = Object(Type="/FontDescriptor", FontName=f"/{name}", Flags=32, StemV=stem)
        font = Object(Type="/Font", Subtype="/TrueType", BaseFont=f"/{name}", FontDescriptor=descriptor)
        font.update(FirstChar=32, LastChar=126, Widths=[width] * 95, Encoding="/WinAnsiEncoding")
        page = pdf.page(Resources={"Font": {"F1": font}})
        with page.marked(pdf.element("H1")):
            page.write(f"BT /F1 40 Tf 72 700 Td ({name} Wombat) Tj ET")
    broker = limited(worker={"documents_per_worker": 64})
    with broker.open(pdf.save()) as document:
        undisturbed = document.headings()
    with broker.open(pdf.save()) as document:
        for index in (0, 1):
            document.render(index)
        assert document.headings() == undisturbed == broker.open(pdf.save()).headings()
    assert [heading.precision for heading in undisturbed.headings] == ["exact"] * 2


def test_cancelling_pictures_costs_a_reading_nothing(scripted):
    drawing_hangs = "Script.answer = lambda *_: hang()"
    file = script("for n in range(200): yield heading(os.getpid()); time.sleep(0.005)", opening=drawing_hangs)
    document = scripted(worker={"cancel_grace_seconds": 0.01}).open(file)
    stream, parts = document.stream(), []
    for _ in range(5):
        parts.append(next(stream))
        assert document.submit_render(0, timeout=0.1).exception().code == "timeout"
    found = titles(*parts, *stream)
    assert (len(found), len(set(found))) == (200, 1)


def test_a_picture_that_is_stuck_holds_up_no_other_request(scripted):
    document = scripted().open(script("yield heading('read')", opening="Script.answer = lambda *_: hang()"))
    picture = document.submit_render(0)
    assert titles(document.headings(), document.headings()) == ["read"] * 2
    assert picture.cancel()


def test_pictures_are_drawn_by_as_many_workers_as_are_free(scripted):
    stamped = "time.sleep(0.1); yield picture(pixels=os.getpid().to_bytes(12))"
    document = scripted(2).open(script(stamped))

    def draw():
        return {future.result().pixels for future in [document.submit_render(0) for _ in range(10)]}

    assert eventually(lambda: len(draw()) == 2)


def test_a_visible_page_of_higher_priority_is_drawn_before_200_thumbnails(scripted):
    drawing = """
        counts = itertools.count(1)
        def answer(_, query):
            latest["was_visible"] = latest.get("was_visible") or query.page_index == 1
            time.sleep(0 if latest["was_visible"] else 0.1)
            return picture(pixels=next(counts).to_bytes(12), geometry=geometry(query.page_index))
        Script.answer = answer
    """
    document = scripted(1).open(script(opening=drawing))
    thumbnails = [document.submit_render(0) for _ in range(200)]
    thumbnails[0].result()
    visible = document.submit_render(1, priority=1)
    done_before = sum(thumbnail.done() for thumbnail in thumbnails)
    # One was being drawn, and the future of the one before it may not have been done yet.
    assert int.from_bytes(visible.result().pixels) <= done_before + 3
    assert [int.from_bytes(each.result().pixels) for each in thumbnails[-2:]] == [200, 201]
