"""Finds tables among placed glyphs, whether these were spotted in pixels or listed by a PDF."""
