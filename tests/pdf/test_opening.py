"""Passwords, other locks, and the layouts of a sound file."""

import io
import tempfile
from pathlib import Path

import pikepdf
import pytest

import midashi
from fixtures.pdf import shift
from fixtures.pdf_syntax import Object, Stream
from tests.pdf.checks import assert_exact, codes, only
from tests.pdf.damaging import revised


@pytest.mark.parametrize("revision", [2, 3, 4, 6])
def test_an_encrypted_form_heading_needs_the_password_and_the_file_stays_as_it_was(
    broker, pdf, page, tmp_path, revision
):
    form = page.form()
    element = form.add("H1", "Secret", at=(20, 30))
    page.draw(form, shift(100, 500))
    path = tmp_path / "locked.pdf"
    original = pdf.save(path, password="sesame", revision=revision)
    with pytest.raises(midashi.PasswordRequiredError):
        broker.open(path)
    with pytest.raises(midashi.WrongPasswordError):
        broker.open(path, password="barley")
    with broker.open(path, password="sesame") as document:
        assert_exact(only(document.headings()), "Secret", element.rect(shift(100, 500)))
    assert path.read_bytes() == original


@pytest.mark.parametrize(
    ("password", "given", "revision"),
    [
        ("合言葉", "合言葉", 6),
        ("sésame", "sésame", 6),
        ("sésame", "sésame", 4),
        ("x", "owner", 6),
        ("", None, 6),
    ],
)
def test_every_kind_of_request_works_behind_a_password(broker, pdf, page, password, given, revision):
    page.add("H1", "Secret")
    page.add("P", "Body")
    pdf.bookmark("Secret", [page, "/Fit"])
    with broker.open(pdf.save(password=password, revision=revision), password=given) as document:
        assert only(document.headings()).title == "Secret"
        assert only(document.headings(source="bookmarks")).precision == "exact"
        assert document.sections().sections[0].text == "Body"
        assert 0 in document.render(0).pixels


def locked(pdf, user, revision, owner=b"owner"):
    """Encrypted with these very bytes as its password. pikepdf would spell a password in its own way."""
    options = [f"--user-password={user.hex()}", f"--owner-password={owner.hex()}", *CIPHERS[revision]]
    with tempfile.TemporaryDirectory() as folder:
        plain, encrypted = Path(folder, "plain.pdf"), Path(folder, "encrypted.pdf")
        pdf.save(plain)
        flags = ["--allow-weak-crypto", "--password-mode=hex-bytes", "--encrypt", *options, "--"]
        pikepdf.Job(["qpdf", *flags, str(plain), str(encrypted)]).run()
        return encrypted.read_bytes()


CIPHERS = {
    2: ["--bits=40"],
    3: ["--bits=128", "--use-aes=n"],
    4: ["--bits=128", "--use-aes=y"],
    5: ["--bits=256", "--force-R5", "--allow-insecure"],
    6: ["--bits=256", "--allow-insecure"],
}
OLD_SPELLINGS = [
    ("m²", b"m\xb2"),
    ("½ ﬁg", b"\xbd \x93g"),
    ("5 €", b"5 \xa0"),
    ("5 €", b"5 \x80"),
    ("se\u0301same²", b"s\xe9same\xb2"),
    ("合言葉", "合言葉".encode()),
    ("x" * 40, b"x" * 32),
]
NEW_SPELLINGS = [
    ("pear\u200cwo\u00adod", b"pearwood"),
    ("pear\u1680wood", b"pear wood"),
    ("pear\u200bwood", b"pear wood"),
    ("pear\u200bwood", b"pearwood"),
    ("ｍ²", b"m2"),
    ("m²", "m²".encode()),
    ("s\u00e9same", "se\u0301same".encode()),
    ("潮" * 50, ("潮" * 50).encode()[:127]),
]


@pytest.mark.parametrize(
    ("revision", "typed", "stored"),
    [(revision, *spelling) for revision in (2, 3, 4) for spelling in OLD_SPELLINGS]
    + [(revision, *spelling) for revision in (5, 6) for spelling in NEW_SPELLINGS],
)
def test_a_password_opens_in_each_of_its_spellings(broker, pdf, page, revision, typed, stored):
    page.add("H1", "Secret")
    page.add("P", "Body")
    for data in (locked(pdf, stored, revision), locked(pdf, b"user", revision, owner=stored)):
        with broker.open(data, password=typed) as document:
            assert document.sections().sections[0].text == "Body"


@pytest.mark.parametrize("revision", [5, 6])
def test_an_empty_owner_password_is_no_password(broker, pdf, page, revision):
    page.add("H1", "Secret")
    page.add("P", "Body")
    data = locked(pdf, b"quince", revision, owner=b"")
    with pytest.raises(midashi.PasswordRequiredError):
        broker.open(data)
    with pytest.raises(midashi.WrongPasswordError):
        broker.open(data, password="barley")
    with broker.open(data, password="quince") as document:
        assert document.sections().sections[0].text == "Body"


@pytest.mark.parametrize("repair", [False, True])
@pytest.mark.parametrize(
    "handler",
    [
        {"Filter": "/Adobe.PubSec", "SubFilter": "/adbe.pkcs7.s5", "V": 4, "Recipients": [b"key"]},
        {"Filter": "/EBX_HANDLER", "V": 2},
        {"Filter": "/Standard", "V": 6, "R": 7, "O": bytes(48), "U": bytes(48), "P": -4},
    ],
    ids=["a certificate", "a rights system", "a later revision"],
)
def test_a_lock_that_takes_no_password_is_named(broker, pdf, page, handler, repair):
    pdf.trailer.update(Encrypt=Object(handler), ID=[b"id", b"id"])
    with pytest.raises(midashi.UnsupportedFormatError, match="certificate"):
        broker.open(pdf.save(), password="sesame", repair=repair)


def test_a_cipher_of_a_third_party_is_named(broker, pdf, page):
    with pytest.raises(midashi.UnsupportedFormatError, match="rights"):
        broker.open(pdf.save(password="", revision=4).replace(b"/AESV2", b"/Other"))


def attach(pdf, **entries):
    file = Object(Type="/Filespec", F="inner.pdf", EF={"F": Stream(b"%PDF-")}, **entries)
    pdf.catalog["Names"] = {"EmbeddedFiles": {"Names": ["inner.pdf", file]}}


def test_the_wrapper_of_a_rights_system_is_named(broker, pdf, page):
    attach(pdf, AFRelationship="/EncryptedPayload")
    pdf.catalog["Collection"] = {"D": "inner.pdf", "View": "/H"}
    with pytest.raises(midashi.UnsupportedFormatError, match="rights"):
        broker.open(pdf.save())


@pytest.mark.parametrize(
    ("catalog", "cause"),
    [
        ({"Collection": {"View": "/D"}}, "portfolio"),
        ({"AcroForm": {"XFA": Stream(), "Fields": [Object(T="name")]}, "NeedsRendering": True}, "XFA"),
        ({"AcroForm": {"XFA": ["template", Stream()], "Fields": []}}, "XFA"),
        ({"AcroForm": {"XFA": Stream(), "Fields": [Object(T="name")]}}, None),
        ({}, None),
    ],
    ids=["a portfolio", "a dynamic form", "a form of XFA alone", "a static form", "an attachment"],
)
def test_a_page_that_stands_in_for_the_document_is_never_complete(broker, pdf, page, catalog, cause):
    page.add("H1", "Cover")
    attach(pdf)
    pdf.catalog.update(catalog)
    with broker.open(pdf.save()) as document:
        for result in (document.headings(), document.headings(0), document.sections()):
            assert codes(result) == (["embedded_file"] if cause else [])
            assert result.complete if cause is None else cause in result.notices[0].message


def test_a_password_that_is_not_needed_does_no_harm(broker, pdf, page):
    page.add("H1", "Open")
    with broker.open(pdf.save(), password="sesame") as document:
        assert only(document.headings()).title == "Open"


def test_a_file_with_no_page_tree_is_damaged(broker, pdf):
    del pdf.catalog["Pages"]
    with pytest.raises(midashi.DamagedError):
        broker.open(pdf.save())


@pytest.mark.parametrize(("before", "after"), [(b"\xef\xbb\xbf", b""), (b"X-Junk: 1\r\n\r\n", b"\0" * 200)])
def test_bytes_around_the_file_are_passed_over(broker, pdf, page, before, after):
    element = page.add("H1", "Wrapped")
    with broker.open(before + pdf.save() + after) as document:
        assert_exact(only(document.headings()), "Wrapped", element.rect())


@pytest.mark.parametrize(
    "options", [{"linearize": True}, {"object_stream_mode": pikepdf.ObjectStreamMode.generate}, {"qdf": True}]
)
def test_every_layout_of_a_file_gives_the_same_outline(broker, read, pdf, options):
    for title in ("One", "Two"):
        pdf.page().add("H1", title)
    with pikepdf.open(io.BytesIO(pdf.save())) as original:
        original.save(rewritten := io.BytesIO(), **options)
    with broker.open(rewritten.getvalue()) as document:
        assert without_ids(document.headings()) == without_ids(read(pdf))


def without_ids(outline):
    """An ID holds an object's number, which a new layout changes."""
    return outline.notices, [heading.to_dict() | {"id": None} for heading in outline.headings]


def test_an_incremental_update_replaces_what_it_revises(broker, pdf, page):
    page.add("H1", "Revised")
    data = revised(pdf.save())
    with broker.open(data) as document:
        assert only(document.headings()).level == 2
