from fixtures.docx import docx, h, note, p, reference, row, table


def test_a_hit_in_a_heading_a_cell_or_a_note_names_its_paragraph(broker):
    body = (
        h(1, "Tides"),
        p("No."),
        table(row(p("a"), p("neap ", "TIDE"))),
        p("See", reference(1)),
        h(1, "Last tide"),
    )
    with broker.open(docx(*body, footnotes=[note(1, "On the tide")])) as document:
        found = document.search("tide")
        assert found.hits[-1].paragraph_index == document.headings().headings[-1].paragraph_index
    hits = [(hit.paragraph_index, hit.excerpt) for hit in found.hits]
    assert hits == [(0, "Tides"), (3, "neap TIDE"), (4, "On the tide"), (5, "Last tide")]
    assert found.complete


def test_a_search_that_could_not_read_the_notes_is_not_complete(broker):
    assert broker.open(docx(p("See", reference(1)))).search("tide").unavailable_reason == "notes_broken"


def test_progress_rises_while_nothing_is_found(broker):
    progress = [part.progress for part in broker.open(docx(*[p("Calm sea.")] * 50_000)).stream_search("tide")]
    assert progress == sorted(set(progress))
    assert progress[0] < progress[-1] == 1
