"""Where headings and sections come from: the tags, or the bookmarks."""
