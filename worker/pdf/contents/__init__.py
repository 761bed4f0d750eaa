"""Printed tables of contents: their entries, and the lines in the body that those name."""
