import pickle

import pytest

from midashi.protocol.errors import LimitsError
from midashi.protocol.limits import Limits

KIB, MIB = 2**10, 2**20
PROMISED = {
    "worker": {
        "memory_bytes": 1024 * MIB,
        "operation_seconds": 10,
        "request_seconds": 300,
        "cancel_grace_seconds": 0.05,
        "documents_per_worker": 1,
    },
    "response": {"headings_per_page": 1_000, "title_units": 4_096, "frame_bytes": 512 * KIB},
    "pdf": {
        "input_bytes_per_operation": 64 * MIB,
        "input_bytes_per_document": 256 * MIB,
        "warning_lines": 100_000,
        "warning_bytes": 16 * MIB,
        "page_tree_depth": 64,
        "page_tree_nodes": 200_000,
        "page_tree_pending": 100_000,
        "stream_bytes": 48 * MIB,
        "page_content_bytes": 64 * MIB,
        "tokens_per_page": 20_000_000,
        "parsing_steps_per_page": 1_000_000,
        "token_bytes": 64 * KIB,
        "operand_bytes": MIB,
        "operands": 256,
        "operand_nesting": 64,
        "form_calls_per_page": 2_000_000,
        "form_depth": 64,
        "objects_per_page": 250_000,
        "object_depth": 64,
        "characters_per_page": 2_000_000,
        "structure_steps_per_page": 500_000,
        "structure_steps_per_walk": 2_000_000,
        "parent_tree_pending": 10_000,
        "structure_depth": 64,
    },
    "docx": {"decompressed_bytes": 256 * MIB},
}


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8", **tables):
        (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
        return Limits.load(tmp_path / "mine.toml", **tables)

    return load


@pytest.mark.parametrize("table", PROMISED)
def test_the_defaults_are_the_promised_ones(table):
    assert PROMISED[table].items() <= Limits.load().to_dict()[table].items()


def test_a_file_overrides_only_what_it_names_and_tables_override_the_file(load):
    limits = load("[pdf]\nform_depth = 8\noperands = 9\n[worker]\nrequest_seconds = 5", pdf={"operands": 10})
    assert (limits.pdf.form_depth, limits.pdf.operands, limits.worker.request_seconds) == (8, 10, 5)
    assert (limits.pdf.object_depth, Limits.load().pdf.form_depth) == (64, 64)


def test_a_file_saved_by_notepad_is_read(load):
    assert load("# 制限\r\n[pdf]\r\nform_depth = 8\r\n", "utf-8-sig").pdf.form_depth == 8


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[pdf]\nform_dept = 8", "pdf.form_dept"),
        ("[pfd]\nform_depth = 8", "pfd"),
        ("form_depth = 8", "form_depth"),
        ("pdf = 8", "pdf"),
        ("[pdf]\nform_depth = 0", "pdf.form_depth"),
        ("[pdf]\noperands = -1", "pdf.operands"),
        ("[pdf]\noperands = 1.5", "pdf.operands"),
        ("[pdf]\noperands = true", "pdf.operands"),
        ("[worker]\nmemory_bytes = '1 GiB'", "worker.memory_bytes"),
        ("[worker]\nmemory_bytes = 200", "worker.memory_bytes"),
        ("[worker]\nrequest_seconds = nan", "worker.request_seconds"),
        ("[worker]\nrequest_seconds = inf", "worker.request_seconds"),
        ("[pdf\n", "TOML"),
    ],
)
def test_a_mistake_is_named_with_its_file(load, text, named):
    with pytest.raises(LimitsError, match=r"mine\.toml") as raised:
        load(text)
    assert named in raised.value.message


def test_a_file_in_another_encoding_says_how_to_save_it(load):
    with pytest.raises(LimitsError, match="UTF-8"):
        load("[pdf]", "utf-16")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(LimitsError, match=r"absent\.toml"):
        Limits.load(tmp_path / "absent.toml")


def test_limits_are_frozen_and_picklable():
    limits = Limits.load()
    assert pickle.loads(pickle.dumps(limits)) == limits
    with pytest.raises(AttributeError):
        limits.pdf.form_depth = 1
