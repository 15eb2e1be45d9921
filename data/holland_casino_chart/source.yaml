format_version: 1
title: Woerde’s strategy charts for Holland Casino
subject: the arithmetic of gaming
order: 5
citation:
  author: Woerde, Peter
  title: The History of the Mathematics of Card Counting
  year: undated
provenance: Read in a machine-made text.
tables:
  - file: table.yaml
    name: Woerde’s Holland Casino charts
    witnesses:
      - {name: essay, kind: machine-made text, compared_with_print: false}
    printed_cells: 200
    study: strategy_chart
    introduction: >-
      The essay prints charts for pairs, hard totals and soft totals, and gives no full rules. A dash
      means “don’t split” in the first and “stand” in the others, and S is “split”.
