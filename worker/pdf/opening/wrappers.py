"""PDFs whose pages only stand in for a document that is kept in another form."""

from pikepdf import Dictionary, Name, Object

from ....protocol.results import Notice
from ..objects import array, dictionary
from .file import locked_without_password

_PORTFOLIO = "The PDF is a portfolio, and the documents in it are not read. Extract them and give those."
_DYNAMIC_FORM = (
    "The PDF is a dynamic XFA form, whose content is not on its pages. "
    "Print it to a new PDF from a viewer that can show it."
)


def wrapper_notices(catalog: Object) -> list[Notice]:
    """Raises for the wrapper around a file that a rights system has encrypted (ISO 32000-2, 7.6.7)."""
    files = dictionary(dictionary(catalog, "/Names"), "/EmbeddedFiles")
    if files is not None and dictionary(catalog, "/Collection") is not None:
        if any(map(_is_encrypted_payload, (*(array(catalog, "/AF") or ()), *(array(files, "/Names") or ())))):
            raise locked_without_password()
        return [Notice("embedded_file", None, _PORTFOLIO)]
    return [Notice("embedded_file", None, _DYNAMIC_FORM)] if _is_dynamic_form(catalog) else []


def _is_encrypted_payload(file: object) -> bool:
    return isinstance(file, Dictionary) and (
        "/EP" in file or file.get("/AFRelationship") == Name.EncryptedPayload
    )


def _is_dynamic_form(catalog: Object) -> bool:
    """A static form has the same fields as ordinary ones too, on pages that show them."""
    form = dictionary(catalog, "/AcroForm")
    if form is None or "/XFA" not in form:
        return False
    needs_rendering: object = catalog.get("/NeedsRendering")
    return needs_rendering is True or not len(array(form, "/Fields") or ())
