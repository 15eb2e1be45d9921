"""The files that players bring: charts, lists of index numbers, and shoes."""
