"""Read each cell from its ink, and say how sure the reading is."""
