"""Fuzz the content scanner: against qpdf's tokenizer, and skimming against reading every token.

python -m tests.fuzz.content -max_total_time=600 -rss_limit_mb=1024 -timeout=30
"""

import sys
import tempfile
from pathlib import Path

import atheris
import pikepdf

with atheris.instrument_imports(include=["midashi"], enable_loader_override=False):
    from midashi.protocol.limits import Limits
    from midashi.worker.pdf.content.syntax import Tokenizer
    from midashi.worker.pdf.excerpt.skimmer import Skimmer
    from midashi.worker.pdf.limitation import Limitation

LIMITS = Limits.load().pdf
SEEDS = [
    b"/H1<</MCID 0>>BDC q 1 0 0 1 72 700 cm BT/F1 12 Tf[(a\\(b)-20<4142>(c(d)e)]TJ ET Q EMC ",
    b"/P <</Lang (en)/MCID 1 /BBox [0 0 9 9]>> BDC BT\n1.5 0 Td <0041> Tj\nET EMC % q\n0 0 9 9 re W* n ",
    b'BT/ReversedChars BMC/Span<</ActualText<FEFF0644>>>BDC (\\\\) Tj EMC EMC 1 2 (x)" ET /X#31 Do [3 1]0 d ',
]


class Operators(pikepdf.TokenFilter):
    def __init__(self):
        super().__init__()
        self.words, self.bad = [], False

    def handle_token(self, token):
        self.bad |= token.type_ == pikepdf.TokenType.bad
        if token.type_ == pikepdf.TokenType.word:
            self.words.append(token.raw_value)


def is_operator(word):
    """qpdf calls `1.2.3` a word. PDFium reads it as a number, and so do we."""
    return word.strip(b"+-.0123456789") != b""


def read_by_qpdf(data):
    with pikepdf.new() as pdf:
        page = pdf.add_blank_page()
        page.Contents = pdf.make_stream(data)
        operators = Operators()
        page.get_filtered_contents(operators)
    return None if operators.bad else list(filter(is_operator, operators.words))


def read_by_us(data):
    tokenizer, operations = Tokenizer(LIMITS), []
    while operation := tokenizer.read(data, operations[-1].end if operations else 0):
        operations.append(operation)
    return operations, tokenizer.irregular


def check_skimming(data):
    """What is skimmed must be regular, within the quotas, free of Forms, and end between two operations."""
    for skim in (Skimmer(data, ()).over_inert, Skimmer(data, ()).over_neutral):
        end = skim(0)
        operations, irregular = read_by_us(data[:end])
        assert not irregular
        assert (operations[-1].end if operations else 0) == end
        assert not {b"Do", b"BI"} & {operation.operator for operation in operations}
    for opening, closing in (((b"q",), b"Q"), ((b"BDC", b"BMC"), b"EMC"), ((b"BT",), b"ET")):
        depth = 0
        for operation in operations:
            depth += (operation.operator in opening) - (operation.operator == closing)
            assert depth >= 0
        assert depth == 0


def run(data):
    check_skimming(data)
    try:
        operations, irregular = read_by_us(data)
    except Limitation:
        return
    operators = [operation.operator for operation in operations]
    # Readers differ on where an inline image ends, and qpdf alone takes a vertical tab for white space.
    if not irregular and not {b"BI", b"ID"} & set(operators) and b"\v" not in data:
        assert read_by_qpdf(data) in (None, operators)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(SEEDS):
            Path(corpus, str(number)).write_bytes(seed)
        atheris.Setup([*sys.argv, corpus], run)
        atheris.Fuzz()
