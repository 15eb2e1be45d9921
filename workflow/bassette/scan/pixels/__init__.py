"""From the pixels of a page to its glyphs, and to what each cell says. No formula reaches it."""
