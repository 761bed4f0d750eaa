"""Random documents whose headings are known, and random damage to their tags."""

import math
from typing import NamedTuple

from fixtures.pdf import IDENTITY, Pdf, enclose
from fixtures.pdf_syntax import Array

WORDS = ["tide", "Quay", "beacon", "港の灯台", "(pilot)", "Ωμέγα", "jetty"]


class Planted(NamedTuple):
    level: int
    title: str
    page_index: int
    rect: tuple


class Garden:
    """A random tree over random pages and Forms. Painting order has nothing to do with logical order."""

    def __init__(self, chance):
        self.chance, self.pdf = chance, Pdf()
        self.pdf.root["RoleMap"] = {"Custom1": "/H1", "Custom2": "/Custom1", "Box": "/Div"}
        self.elements, self._planted, self._places = [], {}, {}
        for _ in range(chance.randint(1, 3)):
            self._add_canvas(self.pdf.page(), ())
        self._groups = [self.pdf.document]
        self._add_heading(self.pdf.document)
        for _ in range(chance.randint(3, 20)):
            chance.choice((self._add_group, self._add_heading, self._add_body))(chance.choice(self._groups))
        for group in self._groups:
            chance.shuffle(group["K"])
        self.headings = list(self._in_order(self.pdf.document))

    def corrupt(self):
        """Change one link among the tags. Roles and glyphs stay, so the true headings stay too."""
        chance = self.chance
        element, other = chance.choices(self.elements, k=2)
        canvas = chance.choice([canvas for canvas in self._places if canvas.slots])
        anything = chance.choice([None, 0, 1, -1, "/Name", other, element, canvas, canvas.page, Array(), {}])
        reference = {"Type": "/MCR", "MCID": chance.randrange(4), "Pg": canvas.page}
        match chance.randrange(8):
            case 0:
                element["P"] = anything
            case 1:
                element["Pg"] = anything
            case 2:
                canvas.slots[chance.randrange(len(canvas.slots))] = anything
            case 3:
                canvas["StructParents"] = chance.choice([None, "/Name", *range(-1, len(self._places))])
            case 4:
                element["K"].append(anything)
            case 5:
                element["K"][-1:] = [anything]
            case 6:
                element["K"][-1:] = [reference | ({} if canvas is canvas.page else {"Stm": canvas})]
            case 7:
                element["K"], other["K"] = other["K"], element["K"]

    def _add_canvas(self, canvas, matrices):
        self._places[canvas] = matrices
        for _ in range(self.chance.choice((0, 1, 2)) if len(matrices) < 6 else 0):
            own, caller = self.chance.choice((IDENTITY, self._matrix())), self._matrix()
            form = canvas.form(own)
            canvas.draw(form, caller)
            self._add_canvas(form, (own, caller, *matrices))

    def _matrix(self):
        uniform = self.chance.uniform
        angle, scale = self.chance.choice((0, math.pi / 2, uniform(0, 6.28))), uniform(0.8, 1.15)
        cos, sin = scale * math.cos(angle), scale * math.sin(angle)
        return tuple(round(value, 4) for value in (cos, sin, -sin, cos, uniform(-99, 99), uniform(-99, 99)))

    def _add_group(self, parent):
        self._groups.append(self._element(self.chance.choice(("Sect", "Div", "Box", "Part")), parent))

    def _add_body(self, parent):
        self._fill(self._element("P", parent))

    def _add_heading(self, parent):
        role, level = self.chance.choice([("H1", 1), ("H2", 2), ("H3", 3), ("H8", 8), ("Custom2", 1)])
        element = self._element(role, parent)
        self._planted[element] = Planted(level, *self._fill(element))

    def _element(self, role, parent):
        self.elements.append(self.pdf.element(role, parent))
        return self.elements[-1]

    def _fill(self, element):
        canvas = self.chance.choice(list(self._places))
        text = f"{' '.join(self.chance.sample(WORDS, 2))} {len(self.elements)}"
        holder = self._element("Span", element) if self.chance.random() < 0.3 else element
        with canvas.marked(holder, named=self.chance.random() < 0.3):
            boxes = canvas.text(text)
        return text, self.pdf.pages.index(canvas.page), enclose(boxes, *self._places[canvas])

    def _in_order(self, group):
        for child in group["K"]:
            if child in self._planted:
                yield self._planted[child]
            elif child in self._groups:
                yield from self._in_order(child)
