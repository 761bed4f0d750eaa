"""Verified headings of PDF and Word files that you cannot trust."""
