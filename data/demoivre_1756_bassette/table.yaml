format_version: 1
title: De Moivre's table of the punter's loss at Bassette
citation: >-
  Abraham De Moivre, The Doctrine of Chances, 3rd edition, 1756, Problem XIII, pp. 69–75.
provenance: >-
  Our witness is a modern retyping of pp. 69–75, not a scan, and it has not been compared with a
  copy of the book. The table is copied from it cell for cell, with *** where it has ***.
witnesses:
  - file: table.tsv
    name: retyping
model: bassette
parameters:
  y: 1/2
