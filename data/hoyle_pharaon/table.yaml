format_version: 1
title: Four cells of a Pharaon table, quoted from Hoyle
citation: Hoyle’s Games, Improved and Enlarged, undated, p. 66.
provenance: We hold only these four cells, at second hand, and have not seen the book.
witnesses:
  - file: cells.tsv
    name: quotation
layout: list
model: pharaon
