"""Word documents: from the archive to paragraphs, and from those to headings and text."""
