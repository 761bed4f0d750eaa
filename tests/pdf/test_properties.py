"""Seeded random documents: what was planted is found, and damage never invents a heading."""

import random

import pytest

from tests.pdf.checks import assert_exact
from tests.pdf.planting import Garden


def assert_same(heading, planted):
    assert (heading.level, heading.page_index) == (planted.level, planted.page_index)
    assert_exact(heading, planted.title, planted.rect)


@pytest.mark.parametrize("seed", range(25))
def test_planted_headings_are_found(read, seed):
    chance = random.Random(seed)
    garden = Garden(chance)
    if chance.random() < 0.5:
        garden.pdf.split_parent_tree(chance.randint(2, 4))
    outline = read(garden.pdf)
    assert outline.notices == ()
    for heading, planted in zip(outline.headings, garden.headings, strict=True):
        assert_same(heading, planted)


@pytest.mark.parametrize("seed", range(60))
def test_after_a_corruption_every_heading_is_still_true_and_a_loss_is_flagged(read, sections_of, seed):
    garden = Garden(random.Random(seed))
    garden.corrupt()
    outline = read(garden.pdf)
    unreported = {planted.title: planted for planted in garden.headings}
    for heading in outline.headings:
        assert_same(heading, unreported.pop(heading.title))
    assert not unreported or outline.structure_limited
    started = [section.heading for section in sections_of(garden.pdf, "tags").sections if section.heading]
    assert {heading.title for heading in started} <= {planted.title for planted in garden.headings}
