"""Short ways to ask a real worker about a document."""

import pytest

import midashi


class Questions:
    def __init__(self, broker):
        self.broker = broker

    def outline(self, data, source="auto", **options):
        with self.broker.open(data, **options) as document:
            return document.headings(source=source)

    def sections(self, data):
        with self.broker.open(data) as document:
            return document.sections().sections

    def levels(self, data):
        return [(heading.level, heading.title) for heading in self.outline(data).headings]

    def titles(self, data):
        return [heading.title for heading in self.outline(data).headings]

    def numbers(self, data):
        return [heading.number for heading in self.outline(data).headings]

    def texts(self, data):
        return [(section.heading and section.heading.title, section.text) for section in self.sections(data)]

    def blocks(self, data):
        return [(block.kind, block.text) for section in self.sections(data) for block in section.blocks]

    def error(self, data, **options):
        with pytest.raises(midashi.Error) as caught:
            self.outline(data, **options)
        return caught.value


def codes(result):
    return [notice.code for notice in result.notices]
