"""The types that every part shares: transcriptions, cells, notations and findings."""
