"""Logical structure (ISO 32000-2, 14.7): which marked content a heading owns."""
