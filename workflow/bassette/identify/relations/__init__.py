"""Relations among a table's cells: totals, differences, and columns made from other columns."""
