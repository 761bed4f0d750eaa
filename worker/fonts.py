"""Where the system keeps its fonts: the only files that a confined worker may open."""

FONT_FOLDERS = ("/usr/share/fonts", "/usr/share/X11/fonts", "/usr/local/share/fonts")
