"""Finds a document's parts: through the relationships, else at their usual paths (ECMA-376 Part 2)."""

import posixpath
from collections.abc import Callable
from typing import NamedTuple

from ...protocol.errors import DamagedError, Error
from ...protocol.limits import DocxLimits
from .. import foreign
from .archive import Archive, Part
from .markup import Element
from .part_faults import PartError, PartFault, too_large
from .walk import Scope, walk

_LONGEST_MEDIA_TYPE = 255


class Parts(NamedTuple):
    main: Part
    core: Part | None
    styles: Part | None
    numbering: Part | None
    notes: dict[str, Part | None]
    """Footnotes and endnotes, by the name of the part's root."""


def find_parts(archive: Archive, limits: DocxLimits) -> Parts:
    index = _IndexParts(archive, limits)
    media_types, from_root = index.media_types(), index.targets("")
    main = from_root.get("officeDocument") or archive.find("word/document.xml")
    if main is None:
        raise _not_word(archive, media_types)
    if kind := foreign.by_media_type(media_types.get(main, "")) or foreign.by_zip_entries([main.filename]):
        raise kind.refusal()
    from_main = index.targets(main.filename.replace("\\", "/"))
    return Parts(
        main,
        core=from_root.get("core-properties") or archive.find("docProps/core.xml"),
        styles=from_main.get("styles") or archive.find("word/styles.xml"),
        numbering=from_main.get("numbering") or archive.find("word/numbering.xml"),
        notes={
            name: from_main.get(name) or archive.find(f"word/{name}.xml")
            for name in ("footnotes", "endnotes")
        },
    )


class _IndexParts:
    """The parts that describe the others. A broken one counts as empty."""

    def __init__(self, archive: Archive, limits: DocxLimits) -> None:
        self._archive = archive
        self._limits = limits

    def media_types(self) -> dict[Part, str]:
        found = {}

        def note(override: Element) -> None:
            if part := self._archive.find(override.get("PartName", "")):
                found[part] = override.get("ContentType", "")

        self._read("[Content_Types].xml", "Types", _Each("Override", note))
        return found

    def targets(self, source: str) -> dict[str, Part]:
        """The first part of each kind that `source` leads to. Strict and Transitional types end alike."""
        folder, name = posixpath.split(source)
        found: dict[str, Part] = {}

        def note(relationship: Element) -> None:
            target = posixpath.join("/", folder, relationship.get("Target", "").replace("\\", "/"))
            part = self._archive.find(posixpath.normpath(target))
            if part and relationship.get("TargetMode") != "External":
                found.setdefault(posixpath.basename(relationship.get("Type", "")), part)

        self._read(f"{folder}/_rels/{name}.rels", "Relationships", _Each("Relationship", note))
        return found

    def _read(self, name: str, root_name: str, scope: Scope) -> None:
        if (part := self._archive.find(name)) is None:
            return
        chunks = self._archive.chunks(part, self._limits.index_part_bytes)
        try:
            # Inflated first, so that the limit holds whatever the part begins with.
            for _ in walk(list(chunks), root_name, scope, self._limits.depth):
                pass
        except PartError as error:
            if error.fault is PartFault.TOO_LARGE:
                raise too_large("A list of the document's parts", "index_part_bytes") from None


class _Each(Scope):
    def __init__(self, name: str, note: Callable[[Element], None]) -> None:
        self._name = name
        self._note = note

    def enter(self, name: str, child: Element) -> None:
        if name == self._name:
            self._note(child)


def _not_word(archive: Archive, media_types: dict[Part, str]) -> Error:
    declared = " ".join([_own_media_type(archive), *media_types.values()])
    if any(name.startswith("word/") for name in archive.parts):
        return DamagedError("The DOCX has lost its main part. Use another copy, or let Word repair it.")
    return (foreign.by_zip_entries(archive.parts) or foreign.by_media_type(declared) or foreign.ZIP).refusal()


def _own_media_type(archive: Archive) -> str:
    """OpenDocument and EPUB files say what they are in an entry of their own."""
    part = archive.find("mimetype")
    try:
        return b"".join(archive.chunks(part, _LONGEST_MEDIA_TYPE)).decode("latin-1") if part else ""
    except PartError:
        return ""
