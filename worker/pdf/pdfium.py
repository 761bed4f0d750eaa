"""The calls that we make into PDFium.

They are bound again with plain integers for handles. That makes a call several times cheaper than
through typed pointers, and lets a handle be a dictionary key.
"""

import ctypes
import mmap
from array import array
from collections import deque
from collections.abc import Callable, Collection, Sequence
from ctypes import c_char_p, c_double, c_float, c_int, c_uint, c_ulong, c_void_p
from typing import Any, Self

import pypdfium2_raw as raw

from ..system import font_folders
from .limitation import Limitation

Handle = int

TEXT_OBJECT: int = raw.FPDF_PAGEOBJ_TEXT
PATH_OBJECT: int = raw.FPDF_PAGEOBJ_PATH
FORM_OBJECT: int = raw.FPDF_PAGEOBJ_FORM
FILLED_TEXT: int = raw.FPDF_TEXTRENDERMODE_FILL
INVISIBLE_TEXT: int = raw.FPDF_TEXTRENDERMODE_INVISIBLE
STROKED_TEXT: int = raw.FPDF_TEXTRENDERMODE_STROKE
_RGB_FORMAT: int = raw.FPDFBitmap_BGR
_RENDER_FLAGS: int = raw.FPDF_ANNOT | raw.FPDF_REVERSE_BYTE_ORDER | raw.FPDF_RENDER_LIMITEDIMAGECACHE

# The result and the arguments of each call. A test holds them equal to pypdfium2's own.
PROTOTYPES: dict[str, tuple[Any, ...]] = {}


def _bind(name: str, result: Any, *arguments: Any, checked: bool = True) -> Callable[..., Any]:
    PROTOTYPES[name] = (result, *arguments)
    return ctypes.cast(getattr(raw, name), ctypes.PYFUNCTYPE(result, *arguments if checked else ()))


def _bind_unchecked(name: str, result: Any, *answers: Any) -> Callable[..., Any]:
    """For what is asked of many characters. Converting the arguments would be two thirds of the time.

    The caller must pass the page's text as a `c_void_p`, and each answer's place through `byref`.
    """
    return _bind(name, result, c_void_p, c_int, *answers, checked=False)


_P = c_void_p

count_pages = _bind("FPDF_GetPageCount", c_int, _P)
close_page = _bind("FPDF_ClosePage", None, _P)
page_box = _bind("FPDF_GetPageBoundingBox", c_int, _P, _P)
set_crop_box = _bind("FPDFPage_SetCropBox", None, _P, c_float, c_float, c_float, c_float)
page_rotation = _bind("FPDFPage_GetRotation", c_int, _P)
set_page_rotation = _bind("FPDFPage_SetRotation", None, _P, c_int)

count_page_objects = _bind("FPDFPage_CountObjects", c_int, _P)
page_object = _bind("FPDFPage_GetObject", _P, _P, c_int)
remove_page_object = _bind("FPDFPage_RemoveObject", c_int, _P, _P)
count_form_objects = _bind("FPDFFormObj_CountObjects", c_int, _P)
form_object = _bind("FPDFFormObj_GetObject", _P, _P, c_ulong)
remove_form_object = _bind("FPDFFormObj_RemoveObject", c_int, _P, _P)
destroy_object = _bind("FPDFPageObj_Destroy", None, _P)
object_type = _bind("FPDFPageObj_GetType", c_int, _P)
object_matrix = _bind("FPDFPageObj_GetMatrix", c_int, _P, _P)
set_object_matrix = _bind("FPDFPageObj_SetMatrix", c_int, _P, _P)
_object_bounds = _bind("FPDFPageObj_GetBounds", c_int, _P, _P, _P, _P, _P)
set_object_active = _bind("FPDFPageObj_SetIsActive", c_int, _P, c_int)
count_segments = _bind("FPDFPath_CountSegments", c_int, _P)
text_size = _bind("FPDFTextObj_GetFontSize", c_int, _P, _P)
_text_font = _bind("FPDFTextObj_GetFont", _P, _P)
_font_name = _bind("FPDFFont_GetBaseFontName", ctypes.c_size_t, _P, _P, ctypes.c_size_t)
_font_is_embedded = _bind("FPDFFont_GetIsEmbedded", c_int, _P)
_font_data = _bind("FPDFFont_GetFontData", c_int, _P, _P, ctypes.c_size_t, _P)
_set_stroke_width = _bind("FPDFPageObj_SetStrokeWidth", c_int, _P, c_float)
text_mode = _bind("FPDFTextObj_GetTextRenderMode", c_int, _P)
_set_text_mode = _bind("FPDFTextObj_SetTextRenderMode", c_int, _P, c_int)

count_marks = _bind("FPDFPageObj_CountMarks", c_int, _P)
object_mark = _bind("FPDFPageObj_GetMark", _P, _P, c_ulong)
mark_name = _bind("FPDFPageObjMark_GetName", c_int, _P, _P, c_ulong, _P)
mark_integer = _bind("FPDFPageObjMark_GetParamIntValue", c_int, _P, c_char_p, _P)
mark_string = _bind("FPDFPageObjMark_GetParamBlobValue", c_int, _P, c_char_p, _P, c_ulong, _P)
set_mark_string = _bind("FPDFPageObjMark_SetBlobParam", c_int, _P, _P, _P, c_char_p, c_char_p, c_ulong)
remove_mark_entry = _bind("FPDFPageObjMark_RemoveParam", c_int, _P, _P, c_char_p)

load_text = _bind("FPDFText_LoadPage", _P, _P)
close_text = _bind("FPDFText_ClosePage", None, _P)
count_characters = _bind("FPDFText_CountChars", c_int, _P)
page_string = _bind("FPDFText_GetText", c_int, _P, c_int, c_int, _P)
string_index = _bind("FPDFText_GetTextIndexFromCharIndex", c_int, _P, c_int)
character_code = _bind_unchecked("FPDFText_GetUnicode", c_uint)
character_object = _bind_unchecked("FPDFText_GetTextObject", _P)
character_unmapped = _bind_unchecked("FPDFText_HasUnicodeMapError", c_int)
character_is_wrap_hyphen = _bind("FPDFText_IsHyphen", c_int, _P, c_int)
character_box = _bind_unchecked("FPDFText_GetCharBox", c_int, _P, _P, _P, _P)
character_cell = _bind_unchecked("FPDFText_GetLooseCharBox", c_int, _P)
character_origin = _bind_unchecked("FPDFText_GetCharOrigin", c_int, _P, _P)
character_matrix = _bind_unchecked("FPDFText_GetMatrix", c_int, _P)
count_object_boxes = _bind("FPDFText_CountRects", c_int, _P, c_int, c_int)
object_box = _bind_unchecked("FPDFText_GetRect", c_int, _P, _P, _P, _P)
character_size = _bind_unchecked("FPDFText_GetFontSize", c_double)

_create_bitmap = _bind("FPDFBitmap_CreateEx", _P, c_int, c_int, c_int, _P, c_int)
_destroy_bitmap = _bind("FPDFBitmap_Destroy", None, _P)
_render_page = _bind("FPDF_RenderPageBitmapWithMatrix", None, _P, _P, _P, _P, c_int)

_start_forms = _bind("FPDFDOC_InitFormFillEnvironment", _P, _P, _P)
_end_forms = _bind("FPDFDOC_ExitFormFillEnvironment", None, _P)
_load_fields = _bind("FORM_OnAfterLoadPage", None, _P, _P)
_draw_fields = _bind("FPDF_FFLDraw", None, _P, _P, _P, c_int, c_int, c_int, c_int, c_int, c_int)
_unload_fields = _bind("FORM_OnBeforeClosePage", None, _P, _P)

_load_document = _bind("FPDF_LoadCustomDocument", _P, _P, c_char_p)
_load_from_memory = _bind("FPDF_LoadMemDocument64", _P, _P, ctypes.c_size_t, c_char_p)
_close_document = _bind("FPDF_CloseDocument", None, _P)
_load_page = _bind("FPDF_LoadPage", _P, _P, c_int)
_READ_BLOCK = ctypes.CFUNCTYPE(c_int, _P, c_ulong, _P, c_ulong)
# PDFium takes a file's length as an `unsigned long`, which on Windows ends at 4 GiB.
_LONGEST_NAME = 128  # ISO 32000-1, annex C
LONGEST_FILE = c_ulong(-1).value


def _initialize() -> object:
    """Gives what PDFium keeps a pointer to."""
    config = raw.FPDF_LIBRARY_CONFIG(version=2)
    if (folders := font_folders()) is not None:
        paths: list[Any] = [ctypes.create_string_buffer(folder.encode()) for folder in folders]
        config.m_pUserFontPaths = (ctypes.POINTER(ctypes.c_char) * (len(paths) + 1))(*paths)
    raw.FPDF_InitLibraryWithConfig(config)
    return config


_config = _initialize()


def float_structure(*values: float) -> ctypes.Array[c_float]:
    return (c_float * len(values))(*values)


def bounds(objects: Collection[Handle]) -> "array[float]":
    """Left, bottom, right and top of each object, one after the other."""
    sides = array("f", [0.0]) * (4 * len(objects))
    start, count = sides.buffer_info()
    every = range(start, start + count * sides.itemsize, sides.itemsize)
    deque(map(_object_bounds, objects, every[0::4], every[1::4], every[2::4], every[3::4]), maxlen=0)
    return sides


def has_embedded_font(text: Handle) -> bool:
    return bool(_font_is_embedded(_text_font(text)) == 1)


def font_name(text: Handle) -> bytes:
    name = ctypes.create_string_buffer(_LONGEST_NAME)
    _font_name(_text_font(text), name, _LONGEST_NAME)
    return name.value


def has_type_3_font(text: Handle) -> bool:
    """Any other font has a font program, its own or one that stands in for it."""
    size = ctypes.c_size_t()
    _font_data(_text_font(text), None, 0, ctypes.byref(size))
    return not size.value


def restyle(text: Handle, mode: int) -> None:
    """Fill a text object or give it a hairline, and have PDFium measure it again."""
    _set_text_mode(text, mode)
    _set_stroke_width(text, 0.1)
    matrix = (c_float * 6)()
    object_matrix(text, matrix)
    set_object_matrix(text, matrix)


def buffer(size: int) -> tuple["array[int]", int]:
    """Room for so many bytes, and its address. A ctypes array would need a new type for each size."""
    room = array("B", bytes(size))
    return room, room.buffer_info()[0]


def floats(call: Callable[..., Any], count: int, *arguments: object) -> list[float]:
    """What a call writes into the structure of floats that is its last argument."""
    written = (c_float * count)()
    call(*arguments, written)
    return written[:]


def unreadable() -> Limitation:
    return Limitation("page_unreadable", "PDFium cannot read the page. Try a new copy of the file.")


class _FileAccess(ctypes.Structure):
    _fields_ = (("length", c_ulong), ("read", _READ_BLOCK), ("parameter", _P))


class LoadedDocument:
    def __init__(self, handle: Handle | None, source: object) -> None:
        """`source` is whatever PDFium reads from, which must live as long as the document."""
        if not handle:
            raise unreadable()
        self.handle = handle
        self._source = source
        self._pages: list[LoadedPage] = []

    @classmethod
    def in_memory(cls, memory: mmap.mmap) -> Self:
        view = (ctypes.c_char * 1).from_buffer(memory)
        return cls(_load_from_memory(view, len(memory), None), view)

    @classmethod
    def through(cls, read: Callable[[int, int], bytes], length: int, password: bytes) -> Self:
        """The bytes come from `read(offset, size)`. A short answer is a failed read."""
        if length > LONGEST_FILE:
            message = "PDFium cannot read a file of 4 GiB or more on this system. Split the file."
            raise Limitation("input_limit", message)

        def read_block(_: object, offset: int, target: int, size: int) -> bool:
            block = read(offset, size)
            ctypes.memmove(target, block, len(block))
            return len(block) == size

        access = _FileAccess(length, _READ_BLOCK(read_block), None)
        return cls(_load_document(ctypes.byref(access), password), access)

    def load(self, page_index: int) -> "LoadedPage":
        """The page stays open, and so its fonts stay loaded, until `release` or `close`."""
        handle = _load_page(self.handle, page_index)
        if not handle:
            raise unreadable()
        self._pages.append(LoadedPage(self.handle, handle))
        return self._pages[-1]

    def release(self, keep: int) -> None:
        """Close all pages but the latest few."""
        while len(self._pages) > keep:
            self._pages.pop(0).close()

    def close(self) -> None:
        self.release(keep=0)
        _close_document(self.handle)


class LoadedPage:
    """A loaded page, and the objects that were taken off it."""

    def __init__(self, document: Handle, handle: Handle) -> None:
        self.document = document
        self.handle = handle
        self.is_open = True
        self._removed: list[Handle] = []
        self._forms: Handle | None = None

    def load_fields(self) -> None:
        """PDFium draws form fields only in a form environment. This one has no platform for scripts."""
        self._callbacks = raw.FPDF_FORMFILLINFO(version=1)  # PDFium keeps the pointer
        self._forms = _start_forms(self.document, ctypes.byref(self._callbacks))
        _load_fields(self.handle, self._forms)

    def draw(self, width: int, height: int, matrix: Sequence[float], place: Sequence[int] = ()) -> bytearray:
        """RGB rows. Fields take no matrix, but the page's left, top, width, height and quarter turns."""
        pixels = bytearray(b"\xff") * (3 * width * height)
        rows = (ctypes.c_char * 1).from_buffer(pixels)
        if not (bitmap := _create_bitmap(width, height, _RGB_FORMAT, rows, 3 * width)):
            raise MemoryError
        clip = float_structure(0, 0, width, height)
        _render_page(bitmap, self.handle, float_structure(*matrix), clip, _RENDER_FLAGS)
        if self._forms:
            _draw_fields(self._forms, bitmap, self.handle, *place, _RENDER_FLAGS)
        _destroy_bitmap(bitmap)
        return pixels

    def remove(self, obj: Handle, form: Handle | None) -> None:
        if remove_form_object(form, obj) if form else remove_page_object(self.handle, obj):
            self._removed.append(obj)

    def close(self) -> None:
        for obj in self._removed:
            destroy_object(obj)
        if self._forms:
            _unload_fields(self.handle, self._forms)
            _end_forms(self._forms)
        close_page(self.handle)
        self.is_open = False
