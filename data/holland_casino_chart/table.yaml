format_version: 1
title: The basic strategy charts for Holland Casino
citation: Peter Woerde, The History of the Mathematics of Card Counting, appendix.
provenance: >-
  Our witness is a machine-made text of the essay, not a scan. Labels and entries are copied character
  for character, with its look-alike letters and broken lines. The three titles are ours.
witnesses:
  - file: charts.tsv
    name: essay
model: blackjack
rules:
  preset: holland
