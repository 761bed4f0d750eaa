"""Documents with a password."""

import struct

import pytest
from msoffcrypto.method import ecma376_agile

from fixtures.docx import archive, docx, encrypt, h

PASSWORD = "満ち潮 tide"
SECRET = encrypt(docx(h(1, "Secret"), title="Plans"), PASSWORD, rounds=100)


def test_the_right_password_opens_the_document(read):
    outline = read.outline(SECRET, password=PASSWORD)
    assert (outline.title, [heading.title for heading in outline.headings]) == ("Plans", ["Secret"])


@pytest.mark.parametrize(
    ("password", "code"), [(None, "password_required"), ("", "password_required"), ("ebb", "wrong_password")]
)
def test_any_other_is_refused(read, password, code):
    assert read.error(SECRET, password=password).code == code


def test_a_password_that_is_not_needed_does_no_harm(read):
    assert read.outline(docx(h(1, "Open")), password=PASSWORD).complete


def test_the_sha1_keys_of_word_2010_are_accepted(read, monkeypatch):
    class Word2010(ecma376_agile.ECMA376AgileCipherParams):
        def __init__(self):
            super().__init__()
            self.hashName, self.hashSize, self.keyBits = "SHA1", 32, 128

    def padded(data, key, iv, encrypt=ecma376_agile._encrypt_aes_cbc):
        return encrypt(data + bytes(-len(data) % 16), key, iv)

    monkeypatch.setattr(ecma376_agile, "ECMA376AgileCipherParams", Word2010)
    monkeypatch.setattr(ecma376_agile, "_encrypt_aes_cbc", padded)
    assert read.outline(encrypt(docx(h(1, "Old")), PASSWORD), password=PASSWORD).headings[0].title == "Old"


def test_damage_under_the_right_password_is_not_blamed_on_the_password(read):
    assert read.error(encrypt(docx(h(1, "Cut"))[:-30], PASSWORD), password=PASSWORD).code == "damaged"


@pytest.mark.parametrize("length", [8, 600, len(SECRET) - 2000])
def test_an_encrypted_file_that_is_cut_short_is_damaged(read, length):
    error = read.error(SECRET[:length], password=PASSWORD)
    assert error.code == "damaged"
    assert "cut short" in error.message


@pytest.mark.parametrize("password", [None, PASSWORD])
@pytest.mark.parametrize(
    ("usual", "other"),
    [
        (b"\4\0\4\0@\0\0\0", b"\4\0\3\0\x10\0\0\0"),
        (
            b'    <keyEncryptor uri="http://schemas.microsoft.com/office/2006/keyEncryptor/password">',
            b' <keyEncryptor uri="http://schemas.microsoft.com/office/2006/keyEncryptor/certificate">',
        ),
    ],
    ids=["a third party's module", "a certificate"],
)
def test_a_lock_that_takes_no_password_is_named(read, usual, other, password):
    error = read.error(SECRET.replace(usual, other), password=password)
    assert (error.code, "certificate" in error.message) == ("unsupported_format", True)


def test_an_encrypted_workbook_is_named(read):
    workbook = encrypt(archive({"xl/workbook.xml": "<workbook/>"}), PASSWORD)
    assert ".xlsx" in read.error(workbook, password=PASSWORD).message


@pytest.mark.parametrize(("key", "needed"), [("key_rounds", 100), ("encrypted_bytes", len(SECRET))])
def test_the_work_and_the_memory_of_decrypting_have_limits(read_within, key, needed):
    assert read_within(**{key: needed}).outline(SECRET, password=PASSWORD).complete
    error = read_within(**{key: needed - 1}).error(SECRET, password=PASSWORD)
    assert error.code == "too_large"
    assert f"docx.{key}" in error.message


def test_the_description_of_the_encryption_has_a_limit(read_within):
    assert "encryption" in read_within(index_part_bytes=1000).error(SECRET, password=PASSWORD).message


def test_a_stream_whose_sectors_loop_is_not_followed_for_ever(read):
    data = bytearray(SECRET)
    entry = data.index("EncryptedPackage".encode("utf-16-le"))
    [first] = struct.unpack_from("<I", data, entry + 116)
    [table] = struct.unpack_from("<I", data, 76)
    struct.pack_into("<I", data, 512 * (table + 1) + 4 * first, first)
    struct.pack_into("<I", data, entry + 120, 2**31)
    assert read.error(bytes(data), password=PASSWORD).code == "damaged"
