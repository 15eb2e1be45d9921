# How to audit this table. Edit it freely. An inferred key that you delete is inferred anew.
format_version: 1
title: Table II. The miles in a degree of longitude  # inferred from the first line
# citation: ""  # the book and page
# provenance: ""  # who transcribed it
formula: 60*cos(radians(row))
table: 2
identified_as: cosines, times 60  # found from the numbers; delete this if you change it, or know it to be the author's
layout: grid  # inferred: grid; list for lines of row, column, entry; or pairs for cells such as 3 = 219
decimal: point  # inferred: the decimal mark: point or comma
# header_line: 32  # inferred; stating it would change the audit
witnesses:
  - file: book.md
