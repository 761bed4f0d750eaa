"""A long document that two workers read at once gives what one worker gives."""

import random

import pytest

import midashi
from fixtures.pdf import Pdf
from midashi.broker import halves
from midashi.broker.pool import Pool
from tests.pdf.checks import assert_limited, titles
from tests.pdf.planting import Garden
from tests.pdf.test_document_quotas import warnings
from tests.workers import eventually

PAGES = 200
CHAPTERS = [f"Chapter {number}" for number in range(PAGES)]


@pytest.fixture
def pdf():
    pdf = Pdf()
    for title in CHAPTERS:
        page, section = pdf.page(), pdf.element("Sect")
        page.add("H1", title, section)
        page.add("P", "Body", section)
    return pdf


@pytest.fixture
def turns(monkeypatch):
    """What the first worker is asked for, in order. None is the whole document."""
    asked, turn_to = [], halves._InHalves._turn_to
    monkeypatch.setattr(
        halves._InHalves, "_turn_to", lambda job, half: asked.append(half) or turn_to(job, half)
    )
    return asked


def read(broker, data, **options):
    with broker.open(data, **options) as document:
        return document.headings()


def read_in_one(broker, data):
    with broker.open(data) as document:
        parts = list(document.stream())
    notices = [notice for part in parts for notice in part.notices]
    return midashi.Outline.build(parts[0], notices, headings=sum((part.headings for part in parts), ()))


def test_two_sound_halves_are_joined(pdf, turns):
    with midashi.Broker(workers=2) as broker:
        outline = read(broker, pdf.save())
    assert (titles(outline), outline.notices) == (CHAPTERS, ())
    assert turns[0] == "front" and None not in turns


def test_one_worker_reads_the_back_too_if_no_other_comes(pdf, turns, monkeypatch):
    monkeypatch.setattr(Pool, "open_once", lambda *arguments: None)
    with midashi.Broker(workers=2) as broker:
        assert titles(read(broker, pdf.save())) == CHAPTERS
    assert turns == ["front", "back"]


def test_no_other_document_gives_up_its_worker_for_a_half(pdf, turns):
    with midashi.Broker(workers=2) as broker, broker.open(pdf.save()):
        assert titles(read(broker, pdf.save())) == CHAPTERS
    assert turns == []


def test_a_password_goes_to_no_second_worker(pdf, turns):
    with midashi.Broker(workers=2) as broker:
        assert titles(read(broker, pdf.save(password="tide"), password="tide")) == CHAPTERS
    assert turns == []


@pytest.mark.parametrize("broken", [3, 104, 190])
def test_a_fault_in_either_half_costs_what_it_costs_in_one_piece(broker, pdf, broken):
    del pdf.pages[broken].slots[0]["P"]
    outline = read(broker, pdf.save())
    assert titles(outline) == CHAPTERS[:broken] + CHAPTERS[broken + 1 :]
    assert outline == read_in_one(broker, pdf.save())


def test_the_halves_share_the_documents_warnings(pdf):
    pdf.pages[5].slots[0]["Junk"], pdf.pages[195].slots[0]["Junk"] = warnings(5), warnings(4)
    with midashi.Broker(2, midashi.Limits.load(pdf={"warning_lines": 8})) as broker:
        read(broker, pdf.save())  # so that the second worker is ready
        assert_limited(read(broker, pdf.save()), "warning_limit", truncated=True)


@pytest.mark.parametrize(
    ("key", "value", "code"),
    [
        ("structure_steps_per_walk", 3 * PAGES, "structure_limit"),
        ("input_bytes_per_document", None, "input_limit"),
    ],
)
def test_the_halves_share_the_documents_quotas(pdf, key, value, code):
    value = value or sum(len(page.stream.data) for page in pdf.pages) - 1
    with midashi.Broker(2, midashi.Limits.load(pdf={key: value})) as broker:
        read(broker, pdf.save())  # so that the second worker is ready
        assert_limited(read(broker, pdf.save()), code, truncated=True)


def test_cancelling_frees_both_workers(broker, pdf, turns):
    with broker.open(pdf.save()) as document:
        future = document.submit()
        assert eventually(lambda: turns or future.done())
        future.cancel()
        assert eventually(lambda: len(broker._pool._sessions) == 1)
        assert titles(document.headings()) == CHAPTERS


@pytest.mark.parametrize("seed", [*range(60), 343])
def test_random_documents_read_alike_in_halves(broker, monkeypatch, seed):
    monkeypatch.setattr(halves, "_FEWEST_PAGES", 1)
    garden = Garden(random.Random(seed))
    if seed % 2:
        garden.corrupt()
    data = garden.pdf.save()
    assert read(broker, data) == read_in_one(broker, data)
