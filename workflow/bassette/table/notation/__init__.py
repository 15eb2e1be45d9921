"""From text to numbers, and the precision that they were printed with."""
