"""Where Linux systems keep their fonts: the only files that a confined worker may open there."""

import os

_NIXOS = "/run/current-system/sw/share/X11/fonts"

# PDFium's own four, then those of Flatpak and NixOS.
FONT_FOLDERS = (
    "/usr/share/fonts",
    "/usr/share/X11/fonts/Type1",
    "/usr/share/X11/fonts/TTF",
    "/usr/local/share/fonts",
    "/run/host/fonts",
    "/run/host/local-fonts",
    "/app/share/fonts",
    _NIXOS,
)
# The fonts of NixOS are links into its store, which holds packages and no user's files.
READABLE_FOLDERS = tuple(filter(os.path.isdir, FONT_FOLDERS)) + (
    ("/nix/store",) if os.path.isdir(_NIXOS) else ()
)
