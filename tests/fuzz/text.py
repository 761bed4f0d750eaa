"""Fuzz the text model: from glyphs in any script and layout to titles, sections and words.

    python -m tests.fuzz.text -max_total_time=600 -rss_limit_mb=1024 -timeout=30

Sections must have the outline's headings and no control character, however the reading is paused or
divided. Passages must lose nothing but white space.
"""

import re

from tests.fuzz.harness import fuzz, opened

# isort: split
from midashi.protocol.requests import ReadHeadings, ReadSections, ReadText
from tests.fuzz.typesetting import typeset

UNWANTED = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\xad\ufeff\ufffe]")


def check(choose):
    with opened(typeset(choose).save()) as document:
        whole = document.ask(ReadSections())
        in_shares = document.ask(ReadSections(), seconds=0, shares=min(document.about.page_count, 3))
        assert (in_shares.sections, set(in_shares.notices)) == (whole.sections, set(whole.notices))
        ids = {each.id for each in document.ask(ReadHeadings()).headings}
        assert not whole.complete or {each.heading.id for each in whole.sections if each.heading} == ids
        text = "".join(section.text for section in whole.sections)
        assert not UNWANTED.search(text + "".join("".join(section.path) for section in whole.sections))
        assert bare("".join(passage.text for passage in whole.passages(20))) == bare(text)
        for page in range(document.about.page_count):
            layer = document.ask(ReadText(page))
            assert not UNWANTED.search(layer.text)
            assert bare("".join(word.text for word in layer.words)) == bare(layer.text)


def bare(text):
    return "".join(text.split())


if __name__ == "__main__":
    fuzz(check)
