"""Fuzz search, in PDF and Word files.

    python -m tests.fuzz.search -max_total_time=600 -rss_limit_mb=1024 -timeout=30

A word that a document's text has must be found. A query must have the same hits after another search as
before it, in shares, and from whichever page it starts.
"""

from collections import Counter

from tests.fuzz.harness import fuzz, opened

# isort: split
from fixtures import docx
from midashi.protocol.requests import ReadSections, ReadText, Search
from tests.fuzz.typesetting import WORDS, phrase, typeset

XML_WORDS = [word for word in WORDS if word not in ("\0", "\x02", "\ufffe")]
QUERY_BYTES = 12
# No hit ends before a voicing mark or a Hangul vowel, even one that follows a letter of another script.
LETTER_ENDINGS = {"\u3099", "\uff9e", "\u1161"}


def word_file(choose):
    paragraphs = []
    while choose.remaining_bytes() > QUERY_BYTES:
        paragraphs.append(docx.p(phrase(choose, XML_WORDS), phrase(choose, XML_WORDS)))
    return docx.docx(*paragraphs)


def words_of(document):
    """Each with its page, or with None in a Word file."""
    if not document.about.page_count:
        return [(word, None) for each in document.ask(ReadSections()).sections for word in each.text.split()]
    layers = (document.ask(ReadText(page)) for page in range(document.about.page_count))
    return [
        (word.text, layer.page_index)
        for layer in layers
        for word in layer.words
        if LETTER_ENDINGS.isdisjoint(layer.text[word.start + len(word.text) :][:3])
    ]


def check(choose):
    is_pdf = choose.ConsumeIntInRange(0, 7) < 7
    with opened(typeset(choose, QUERY_BYTES).save() if is_pdf else word_file(choose)) as document:
        query = phrase(choose) + choose.ConsumeUnicodeNoSurrogates(2)
        query = query if query.strip() else "tide"
        first = document.ask(Search(query))
        if words := [each for each in words_of(document) if any(map(is_letter, each[0]))]:
            word, page = choose.PickValueInList(words)
            assert page in {hit.page_index for hit in document.ask(Search(word[:1000])).hits}, word
        last = (document.about.page_count or 1) - 1
        assert document.ask(Search(query), seconds=0, shares=min(last + 1, 3)).hits == first.hits
        assert Counter(document.ask(Search(query, last)).hits) == Counter(first.hits)


def is_letter(character):
    """Search ignores Arabic's tatweel, which only stretches a word."""
    return character.isalnum() and character != "ـ"


if __name__ == "__main__":
    fuzz(check)
