"""A PySide6 viewer that never parses a file itself: python -m examples.viewer [FILE]

| File           | Job                                                      |
|----------------|----------------------------------------------------------|
| `window.py`    | Puts the parts together, with the toolbar                |
| `requests.py`  | Brings the broker's answers to the window's thread       |
| `source.py`    | Opens a file, asks for its password, and watches it      |
| `sidebar.py`   | The outline                                              |
| `find_bar.py`  | The query, and stepping through its hits                 |
| `pdf_view.py`  | Paints the pages with their marks, and takes the mouse   |
| `scroller.py`  | Scrolls, zooms and turns the pages                       |
| `layout.py`    | Where each page stands                                   |
| `tiles.py`     | The pages' pixels                                        |
| `selection.py` | Selected words, and copying them                         |
| `links.py`     | Following links                                          |
| `word_view.py` | A Word file's text                                       |
"""
