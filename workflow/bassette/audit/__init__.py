"""Read printed tables and compare them with recomputed values. Nothing here knows a game."""
