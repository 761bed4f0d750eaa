"""From an element's type to its standard role (ISO 32000-2, 14.7.3, 14.7.4 and 14.8.4)."""

import re
from typing import Any, NamedTuple

from pikepdf import Array, Dictionary, Name, Object

from ....protocol.limits import PdfLimits
from ..limitation import Quota
from ..objects import dictionary, ref_of, text
from .nodes import Nodes, is_ref

_HEADING = re.compile(r"/H([1-9][0-9]{0,8})?")
_DEFAULT_NAMESPACE = "http://iso.org/pdf/ssn"
_STANDARD_NAMESPACES = (_DEFAULT_NAMESPACE, "http://iso.org/pdf2/ssn")


def _names(words: str) -> frozenset[str]:
    return frozenset(f"/{word}" for word in words.split())


SECTIONS = _names("Sect")
INLINE = _names(
    "Span Quote Note Reference BibEntry Code Link Annot Em Strong Sub Ruby RB RT RP Warichu WT WP "
    "Lbl LBody Formula Form NonStruct Private"
)
_STANDARD = INLINE | _names(
    "Document DocumentFragment Part Art Sect Div Aside BlockQuote Caption TOC TOCI Index P Title FENote "
    "L LI Table TR TH TD THead TBody TFoot Figure Artifact"
)


class Role(NamedTuple):
    name: str | None = None
    """The standard type, or None for one that is unknown."""
    is_heading: bool = False
    level: int | None = None
    """None for a bare H."""
    cyclic: bool = False


class _Type(NamedTuple):
    name: Any
    namespace: Dictionary | None


class Roles(dict[tuple[Any, Any], Role]):
    """Roles by an element's `S` and `NS`, each worked out once."""

    def __init__(self, root: Dictionary, nodes: Nodes, limits: PdfLimits) -> None:
        self._role_map = dictionary(root, "/RoleMap")
        self._nodes = nodes
        self._depth = Quota(limits, "structure_depth")

    def __missing__(self, key: tuple[Any, Any]) -> Role:
        name = _name(self._nodes.direct(key[0]))
        namespace = self._nodes.object(key[1]) if is_ref(key[1]) else None
        role = self[key] = Role() if name is None else self._follow(_type(name, namespace))
        return role

    def _follow(self, current: _Type) -> Role:
        chain: dict[tuple[bytes, str | None], _Type] = {}
        while _identity(current) not in chain:
            self._depth.check(len(chain))
            chain[_identity(current)] = current
            target = self._mapped(current)
            if target is None or _identity(target) == _identity(current):
                return _standard(current) or Role()
            current = target
        return next(filter(None, map(_standard, chain.values())), Role(cyclic=True))

    def _mapped(self, current: _Type) -> _Type | None:
        mapping = self._role_map if current.namespace is None else dictionary(current.namespace, "/RoleMapNS")
        target: Any = None if mapping is None else mapping.get(current.name)
        namespace = None
        if isinstance(target, Array) and len(target) == 2:
            target, namespace = target
        return _type(target, namespace) if isinstance(target, Name) else None


def _name(written: object) -> Object | None:
    if type(written) is not str or len(written) < 2:
        return None
    # qpdf marks a name that is not UTF-8, such as a style's name in Shift JIS, and escapes its bytes.
    if written.startswith("n:"):
        return Object.parse(written[2:].encode())
    return Name(written) if written[0] == "/" else None


def _type(name: Object, namespace: object) -> _Type:
    if not isinstance(namespace, Dictionary):
        return _Type(name, None)
    is_default = text(namespace, "/NS") == _DEFAULT_NAMESPACE and "/RoleMapNS" not in namespace
    return _Type(name, None if is_default else namespace)


def _identity(of: _Type) -> tuple[bytes, str | None]:
    return bytes(of.name), None if of.namespace is None else ref_of(of.namespace)


def _standard(of: _Type) -> Role | None:
    if of.namespace is not None and text(of.namespace, "/NS") not in _STANDARD_NAMESPACES:
        return None
    name = bytes(of.name).decode("latin-1")
    if heading := _HEADING.fullmatch(name):
        return Role(name, True, int(heading[1]) if heading[1] else None)
    return Role(name) if name in _STANDARD else None
